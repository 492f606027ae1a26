#pragma once

#include "runtime/local_search/rows/row_graph.hpp"
#include "runtime/model/work.hpp"

namespace btlang::local {

// A cell for each variable of a row.
using RowPath = std::vector<std::uint32_t>;

// The Lagrange multipliers of a row's resources, which carry over from one search to the next.
struct ResourcePrices {
  Usage prices{};
  Usage steps{};  // Each has the sign of the last change.
};

// Finds cheap paths within the resources' limits. Shortest paths with the resources priced give bounds and
// completions, which guide a beam of labels. It is exact unless the beam overflows.
class PathFinder {
 public:
  // `scale` is the least difference in cost that matters.
  explicit PathFinder(float scale) : scale_(scale) {}

  // Replaces the path, which may be empty, if it finds a cheaper one. `costs` goes by cell.
  void improve(const RowGraph& graph, std::span<const float> costs, std::size_t width, ResourcePrices& prices,
               RowPath& path);
  [[nodiscard]] Work work() const { return work_; }

 private:
  struct Label {
    Usage used;
    float cost;  // With the resources priced.
    std::uint32_t node;
    std::uint32_t parent;
    std::uint32_t letter;
  };
  struct Completion {
    Usage usage;
    RowGraph::Arc arc;
  };

  void complete_all(const RowGraph& graph, std::span<const float> costs, const Usage& prices);
  void adjust(const RowGraph& graph, ResourcePrices& prices) const;
  void extend(const RowGraph& graph, std::uint32_t parent, const ResourcePrices& prices);
  void keep_best(std::size_t width);
  void trace(const RowGraph& graph, RowPath& path) const;

  float scale_;
  std::vector<float> letter_costs_;
  std::vector<float> to_end_;
  std::vector<Completion> completions_;
  std::vector<Label> labels_;
  std::vector<Label> candidates_;
  std::vector<std::pair<float, std::uint32_t>> ranks_;
  std::vector<std::uint32_t> twins_;  // Candidates by their hashes.
  std::optional<Label> best_;
  float cost_to_beat_ = 0;
  Usage excess_prices_{};
  Work work_ = 0;
};

}  // namespace btlang::local
