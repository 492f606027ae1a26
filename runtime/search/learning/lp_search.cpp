#include "runtime/search/learning/lp_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace btlang {
namespace {

constexpr double kLeastPromise = 0.02;
constexpr double kMostPromise = 6;
constexpr double kMostPromiseUntried = 2;

// What is left of its promise when its pace is poor.
constexpr double kLeastKept = 0.4;
constexpr double kLeastShareWhenClose = 0.4;
constexpr std::uint64_t kRestartUnit = 100;

// What propagation alone refutes is no merit of the relaxation's.
bool raise_by_propagation(TrailStore& store, View value) {
  constexpr int kHalvings = 10;
  Int open = store.max(value);
  for (int halving = 0; halving < kHalvings && store.min(value) < open; ++halving) {
    const Int middle = std::midpoint(store.min(value), open);
    store.decide(Fact::at_most(value, middle));
    const bool possible = store.propagate();
    store.backtrack(0);
    if (possible) {
      open = middle;
    } else if (!store.impose(~Fact::at_most(value, middle)) || !store.propagate()) {
      return false;
    }
  }
  return true;
}

}  // namespace

double LpSearch::share_of_gap_closed() const {
  if (state_->objective == nullptr) return 0;
  const double base = relaxation_->root_bound() - relaxation_->root_gain();
  const double gap = static_cast<double>(state_->limit.value_or(kMaxMagnitude)) + 1 - base;
  return std::clamp(relaxation_->root_gain() / std::max(gap, 1.0), 0.0, 1.0);
}

double LpSearch::lead_over_restarts() const {
  double lead = 10;
  for (const Strategy* rival : engine_->shared().restarts) {
    if (rival->yield.conflicts > 0) lead = std::min(lead, yield.pace() - rival->yield.pace());
  }
  return std::exp2(lead);
}

Relaxation* LpSearch::if_close() const {
  if (!relaxation_ || relaxation_->root_values().empty()) return nullptr;
  return (state_->limit ? share_of_gap_closed() > kLeastShareWhenClose : relaxation_->root_gain() >= 1)
             ? relaxation_.get()
             : nullptr;
}

double LpSearch::promise() const {
  // It works from the root, which a listing leaves for good.
  if (state_->objective == nullptr && !cdcl_->assumptions().empty()) return 0;
  if (!relaxation_) return 1;
  if (!relaxation_->usable()) return 0;
  const double for_its_bound = kMostPromise * std::pow(share_of_gap_closed(), 3);
  const double benefit_of_doubt = 0.5 / (1 + yield.work / (10 * kMillisecondOfWork));
  if (!relaxation_->root_solved()) return std::clamp(for_its_bound, benefit_of_doubt, kMostPromiseUntried);
  if (state_->objective == nullptr)
    return std::clamp(lead_over_restarts(), kLeastPromise, yield.conflicts < 50 ? 0.1 : kMostPromiseUntried);
  if (!state_->limit) return 1;
  // A close bound makes up for slow nodes.
  const double closeness = 0.5 / std::max(1 - share_of_gap_closed(), 0.01);
  return std::max(for_its_bound * std::clamp(lead_over_restarts() * closeness, kLeastKept, 1.0),
                  kLeastPromise);
}

EpisodeLimit LpSearch::start() {
  TrailStore& store = cdcl_->store();
  if (!store.propagate()) return {};
  if (!relaxation_) {
    if (state_->objective != nullptr && !raise_by_propagation(store, state_->objective->value)) return {};
    const Objective objective =
        state_->objective != nullptr ? *state_->objective : Objective{{store.add_variable(0, 0)}, {}};

    relaxation_ = std::make_unique<Relaxation>(store, objective);
  }
  if (!relaxation_->usable()) return {};
  if (!relaxation_->root_solved() || relaxation_->add_cuts()) {
    relaxation_->wake();
    return {};
  }
  cdcl_->consult(relaxation_.get());
  cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
  return {kRestartUnit * lengths_.next(), 2 * patience()};
}

}  // namespace btlang
