#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace btlang {

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
};

// Covers the edges of a graph by cliques, greedily and within a bounded effort. It polls the StopScope.
class CliqueCover {
 public:
  CliqueCover(std::span<const Edge> edges, std::size_t nodes);

  // Grows a clique from each edge not yet covered. One that `take` accepts covers its edges.
  void search(const std::function<bool(std::span<const std::uint32_t>)>& take);
  // During a call of `take`: the position of the edge from which its clique grew.
  [[nodiscard]] std::size_t seed() const { return seed_; }
  [[nodiscard]] bool covers(Edge edge) const { return covered_[place_of(edge)]; }

 private:
  [[nodiscard]] std::span<const std::uint32_t> neighbours(std::uint32_t node) const {
    return {neighbours_.data() + starts_[node], neighbours_.data() + starts_[node + 1]};
  }
  [[nodiscard]] std::size_t place_of(Edge edge) const;

  std::span<const Edge> edges_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> neighbours_;
  std::vector<bool> covered_;
  std::size_t seed_ = 0;
};

}  // namespace btlang
