#include "runtime/search/dfs/narrower.hpp"

#include <algorithm>

#include "runtime/compile/linear_sums.hpp"

namespace btlang {
namespace {

// It is asked after each demand, so it must be quick.
constexpr std::size_t kMostVariables = 512;
constexpr std::size_t kGainNeeded = 2;

// How many variables, and how many items of an AllDifferent together, are too broad for one mask.
template <class BoundsOf>
std::size_t breadth_of(const Problem& problem, const BoundsOf& bounds_of) {
  const auto is_broad = [](Interval bounds) { return Wide{bounds.max} - bounds.min >= kMaskBits; };
  std::size_t breadth = 0;
  for (std::size_t variable = 0; variable < problem.variables.size(); ++variable)
    breadth += is_broad(bounds_of(Var::at(variable))) ? 1 : 0;
  for (const Primitive& primitive : problem.primitives) {
    const auto* different = std::get_if<AllDifferent>(&primitive);
    if (different == nullptr) continue;
    Interval hull{kMaxMagnitude, -kMaxMagnitude};
    for (const auto [var, offset] : different->items) {
      hull = {std::min(hull.min, bounds_of(var).min + offset),
              std::max(hull.max, bounds_of(var).max + offset)};
    }
    breadth += is_broad(hull) ? different->items.size() : 0;
  }
  return breadth;
}

}  // namespace

std::optional<Problem> Narrower::narrowed(const Job& job, std::span<const Range> cube, Work& work) {
  const std::size_t count = problem_->variables.size();
  if (count > kMostVariables) return std::nullopt;
  if (!breadth_) breadth_ = breadth_of(*problem_, [&](Var var) { return bounds_of(var, *problem_); });
  if (kGainNeeded * *breadth_ <= count) return std::nullopt;

  PackedStore& store = store_ ? *store_ : store_.emplace(*problem_);
  const Work before = store.work();
  const bool stable = store.restart(job.clues, cube) && job.apply_limits(store) &&
                      store.propagate(before + kMillisecondOfWork) == PackedStore::State::Stable;
  work += store.work() - before;
  const auto bounds_now = [&](Var var) { return Interval{store.min({var}), store.max({var})}; };
  const std::size_t breadth = breadth_of(*problem_, bounds_now);
  if (!stable || kGainNeeded * breadth > *breadth_) return std::nullopt;

  breadth_ = breadth;
  Problem problem = *problem_;
  for (std::size_t variable = 0; variable < count; ++variable) {
    const auto [min, max] = bounds_now(Var::at(variable));
    problem.variables[variable].domain = problem.variables[variable].domain.intersection({min, max});
  }
  return problem;
}

}  // namespace btlang
