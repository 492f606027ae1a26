#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace btlang {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::size_t find(std::size_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  // False if the two were in one set already.
  bool join(std::size_t first, std::size_t second) {
    first = find(first);
    second = find(second);
    parent_[first] = second;
    return first != second;
  }

 private:
  std::vector<std::size_t> parent_;
};

}  // namespace btlang
