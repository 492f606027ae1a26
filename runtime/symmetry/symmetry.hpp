#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/model/integer.hpp"

namespace btlang {

// Turns each solution of a Model into one that is as good: a variable takes the value of its source, renamed.
struct Symmetry {
  // Only the values that change.
  using Renaming = std::map<Int, Int>;

  struct Image {
    std::uint32_t source = 0;
    std::uint32_t renaming = 0;
  };

  std::vector<Image> images;                    // One for each variable.
  std::vector<Renaming> renamings{Renaming()};  // The first changes nothing.

  [[nodiscard]] bool moves(std::uint32_t variable) const {
    return images[variable].source != variable || images[variable].renaming != 0;
  }
  [[nodiscard]] Int renamed(std::uint32_t variable, Int value) const {
    const Renaming& renaming = renamings[images[variable].renaming];
    const auto entry = renaming.find(value);
    return entry == renaming.end() ? value : entry->second;
  }
};

}  // namespace btlang
