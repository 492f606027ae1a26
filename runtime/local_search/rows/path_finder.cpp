#include "runtime/local_search/rows/path_finder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/model/hash.hpp"

namespace btlang::local {
namespace {

constexpr float kEndless = std::numeric_limits<float>::max();
constexpr float kWeightOfAMiss = 0.6F;
constexpr float kLeastGain = 0.001F;
constexpr std::size_t kTwinSlots = 4096;

template <class Operation>
Usage each(const Usage& first, const Usage& second, Operation operation) {
  Usage result;
  for (std::size_t at = 0; at < kMostResources; ++at) result[at] = operation(first[at], second[at]);
  return result;
}

Usage plus(const Usage& first, const Usage& second) { return each(first, second, std::plus()); }

// The order of the additions suits vector registers.
float dot(const Usage& first, const Usage& second) {
  const Usage terms = each(first, second, std::multiplies());
  return ((terms[0] + terms[4]) + (terms[2] + terms[6])) + ((terms[1] + terms[5]) + (terms[3] + terms[7]));
}

// How far each amount lies above the other, or 0.
Usage above(const Usage& first, const Usage& second) {
  return each(first, second,
              [](float one, float other) { return (one - other + std::abs(one - other)) / 2; });
}

bool is_zero(const Usage& usage) { return dot(usage, usage) == 0; }

}  // namespace

void PathFinder::complete_all(const RowGraph& graph, std::span<const float> costs, const Usage& prices) {
  letter_costs_.clear();
  for (const auto& [cell, usage] : graph.letters) letter_costs_.push_back(costs[cell] + dot(usage, prices));
  to_end_.resize(std::max<std::size_t>(to_end_.size(), graph.start() + 1));
  completions_.resize(to_end_.size());
  to_end_[0] = -dot(graph.limits, prices);
  for (std::uint32_t node = 1; node <= graph.start(); ++node) {
    float least = kEndless;
    std::uint32_t best = graph.first_arcs[node];
    for (std::uint32_t at = best; at < graph.first_arcs[node + 1]; ++at) {
      const float cost = letter_costs_[graph.arcs[at].letter] + to_end_[graph.arcs[at].to];
      best = cost < least ? at : best;
      least = std::min(least, cost);
    }
    const RowGraph::Arc arc = graph.arcs[best];
    to_end_[node] = least;
    completions_[node] = {plus(completions_[arc.to].usage, graph.letters[arc.letter].usage), arc};
  }
  work_ += (2 * graph.arcs.size()) + (2 * (graph.start() + graph.letters.size()));
}

// A step grows while its direction holds, and shrinks when it turns, as in Rprop (Riedmiller and Braun,
// 1993).
void PathFinder::adjust(const RowGraph& graph, ResourcePrices& prices) const {
  constexpr float kGrowth = 1.3F;
  constexpr float kLeastStep = 0.02F;
  constexpr float kGreatestStep = 1000;
  for (std::size_t at = 0; at < kMostResources; ++at) {
    const float excess = completions_[graph.start()].usage[at] - graph.limits[at];
    if (graph.units[at] == 0 || excess == 0 || (excess < 0 && prices.prices[at] == 0)) continue;
    float& step = prices.steps[at];
    const float unit = scale_ / graph.units[at];
    step = std::copysign(std::clamp(std::abs(step) * (step * excess > 0 ? kGrowth : 0.5F), kLeastStep * unit,
                                    kGreatestStep * unit),
                         excess);
    prices.prices[at] = std::max(0.0F, prices.prices[at] + step);
  }
}

// A label ranks by its bound, and worse as far as its completion misses a limit or leaves a priced one slack.
void PathFinder::extend(const RowGraph& graph, std::uint32_t parent, const ResourcePrices& prices) {
  static constexpr Usage kHashFactors{1, 37, 613, 1531, 211, 2749, 89, 3571};
  const Label from = labels_[parent];
  for (const auto [to, letter] : graph.arcs_from(from.node)) {
    const float cost = from.cost + letter_costs_[letter];
    const float bound = cost + to_end_[to];
    work_ += 2;
    if (bound >= cost_to_beat_) continue;
    work_ += 16;
    const Label label{plus(from.used, graph.letters[letter].usage), cost, to, parent, letter};
    if (!is_zero(above(plus(label.used, graph.least_to_end[to]), graph.limits))) continue;
    const Usage total = plus(label.used, completions_[to].usage);
    const Usage excess = above(total, graph.limits);
    const float slack_cost = dot(above(graph.limits, total), prices.prices);
    if (bound + slack_cost < cost_to_beat_ && is_zero(excess)) {
      cost_to_beat_ = bound + slack_cost - (kLeastGain * scale_);
      best_ = label;
    }
    const float rank =
        bound + (kWeightOfAMiss * (slack_cost + dot(excess, prices.prices))) + dot(excess, excess_prices_);
    std::uint32_t& twin = twins_[mix_hash(to, static_cast<Int>(dot(label.used, kHashFactors))) % kTwinSlots];
    if (twin >= candidates_.size() || candidates_[twin].node != to || candidates_[twin].used != label.used) {
      twin = candidates_.size();
      candidates_.push_back(label);
      ranks_.emplace_back(rank, twin);
    } else if (cost < candidates_[twin].cost) {
      candidates_[twin] = label;
      ranks_[twin].first = rank;
    }
  }
}

void PathFinder::keep_best(std::size_t width) {
  if (ranks_.size() > width) {
    work_ += 12 * ranks_.size();
    std::ranges::nth_element(ranks_, ranks_.begin() + static_cast<std::ptrdiff_t>(width), {},
                             [](auto rank) { return rank.first; });
    ranks_.resize(width);
  }
  for (const auto& [rank, candidate] : ranks_) labels_.push_back(candidates_[candidate]);
  ranks_.clear();
  candidates_.clear();
}

void PathFinder::trace(const RowGraph& graph, RowPath& path) const {
  path.clear();
  for (const Label* label = &*best_; label->parent != kNone; label = &labels_[label->parent])
    path.push_back(graph.letters[label->letter].cell);
  std::ranges::reverse(path);
  for (std::uint32_t node = best_->node; node != 0; node = completions_[node].arc.to)
    path.push_back(graph.letters[completions_[node].arc.letter].cell);
}

void PathFinder::improve(const RowGraph& graph, std::span<const float> costs, std::size_t width,
                         ResourcePrices& prices, RowPath& path) {
  cost_to_beat_ = path.empty() ? kEndless : -kLeastGain * scale_;
  for (const std::uint32_t cell : path) cost_to_beat_ += costs[cell];
  complete_all(graph, costs, prices.prices);
  for (std::size_t at = 0; at < kMostResources; ++at)
    excess_prices_[at] = kWeightOfAMiss * scale_ / std::max(1.0F, graph.units[at]);
  best_.reset();
  twins_.resize(kTwinSlots);
  labels_.assign(1, {{}, 0, graph.start(), kNone, kNone});
  for (std::uint32_t next = 0; next < labels_.size(); keep_best(width)) {
    while (next < labels_.size()) extend(graph, next++, prices);
  }
  if (best_) trace(graph, path);
  adjust(graph, prices);
}

}  // namespace btlang::local
