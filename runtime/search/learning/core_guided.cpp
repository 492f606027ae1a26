#include "runtime/search/learning/core_guided.hpp"

#include <algorithm>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/propagators/post_linear.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kConflictsToDropOne = 20;

void post_at_most(TrailStore& store, LinearSum sum, Wide bound) {
  const SumReach reach = reach_of(sum, [&](Var var) { return store.range(var); });
  post_inequality(store, std::move(sum), bound, kTrueLit, reach);
}

}  // namespace

CoreGuided::CoreGuided(const Context& context) : Strategy(context) {
  const Objective& objective = *state_->objective;
  for (const auto [weight, var] : objective.sum.vars) penalties_.push_back({weight, std::nullopt, var});
  for (const auto [weight, lit] : objective.sum.lits) penalties_.push_back({weight, lit, {}});
  for (const Penalty& penalty : penalties_) stratum_ = std::max(stratum_, (penalty.weight + 1) / 2);
  usable_ = penalties_.size() > 2 && reach_of(objective.sum, engine_->problem()).fits_int(objective.offset);
}

Interval CoreGuided::range(const Penalty& penalty) const {
  const TrailStore& store = cdcl_->store();
  if (!penalty.lit) return {store.root_lower(penalty.var), -store.root_lower(-penalty.var)};
  const bool settled = !store.is_open(*penalty.lit) && store.position_of(*penalty.lit) == 0;
  return settled ? Interval{Int{store.is_true(*penalty.lit)}, Int{store.is_true(*penalty.lit)}}
                 : Interval{0, 1};
}

Fact CoreGuided::at_most(const Penalty& penalty, Int value) {
  if (!penalty.lit) return Fact::at_most(View{penalty.var}, value);
  return Fact(value > 0 ? kTrueLit : value < 0 ? kFalseLit : ~*penalty.lit);
}

void CoreGuided::add_to(LinearSum& sum, const Penalty& penalty, Int weight) {
  penalty.lit ? sum.lits.push_back({weight, *penalty.lit}) : sum.vars.push_back({weight, penalty.var});
}

Wide CoreGuided::bound() const {
  Wide total = state_->objective->offset;
  for (const Penalty& penalty : penalties_) total += Wide{penalty.weight} * range(penalty).min;
  return total;
}

EpisodeLimit CoreGuided::start() {
  TrailStore& store = cdcl_->store();
  const Wide least = bound();
  store.impose(Fact::at_least(state_->objective->value, saturate(least)));
  const Wide gap = state_->limit.value_or(kMaxMagnitude) - least;
  assumed_.clear();
  for (std::size_t index = 0; index < penalties_.size() && !store.impossible(); ++index) {
    const Penalty& penalty = penalties_[index];
    const Interval values = range(penalty);
    store.impose(at_most(penalty, saturate(values.min + gap / penalty.weight)));
    if (penalty.weight < stratum_ || values.min == values.max) continue;
    assumed_.push_back(index);
    cdcl_->assume(at_most(penalty, values.min));
  }
  store.spend(20 * penalties_.size());
  cdcl_->brancher().use(CdclBrancher::Rule::Vsids);
  return {200 * lengths_.next(), patience()};
}

void CoreGuided::finish(Verdict verdict) {
  if (verdict == Verdict::Solved) lower_stratum();
  if (verdict != Verdict::Refuted || cdcl_->store().impossible()) return;
  std::vector<std::size_t> core = shrink(cdcl_->core());
  for (std::size_t& index : core) index = assumed_[index];
  cdcl_->return_to_root();
  if (cdcl_->store().impossible()) return;
  const Wide known = cdcl_->store().min(state_->objective->value);
  if (core.size() > 1) merge(core);
  if (bound() > known) ++contribution.gains;
}

// Takes and gives positions among the assumptions. It asks again without each member in turn, briefly.
std::vector<std::size_t> CoreGuided::shrink(std::vector<std::size_t> core) {
  constexpr std::size_t kLargestShrunk = 100;
  const std::vector<Fact> facts(cdcl_->assumptions().begin(), cdcl_->assumptions().end());
  const Work until = cdcl_->store().work() + kMillisecondOfWork;
  for (std::size_t needed = 0; needed < core.size() && core.size() > 1 && core.size() <= kLargestShrunk;) {
    std::vector<std::size_t> rest = core;
    rest.erase(rest.begin() + static_cast<Int>(needed));
    cdcl_->return_to_root();
    for (const std::size_t index : rest) cdcl_->assume(facts[index]);
    const Verdict verdict = cdcl_->search(cdcl_->statistics().failures + kConflictsToDropOne, until);
    if (verdict == Verdict::Paused || cdcl_->store().impossible()) break;
    if (verdict != Verdict::Refuted) {
      ++needed;
      continue;
    }
    std::vector<std::size_t> kept = cdcl_->core();
    std::ranges::sort(kept);
    needed = std::ranges::lower_bound(kept, needed) - kept.begin();
    core.clear();
    for (const std::size_t position : kept) core.push_back(rest[position]);
  }
  // The penalties may have risen at the root since, in which case the core has nothing more to say.
  cdcl_->return_to_root();
  if (std::ranges::any_of(core, [&](std::size_t index) { return cdcl_->store().holds(~facts[index]); }))
    return {};
  std::vector<Lit> clause;
  clause.reserve(core.size());
  for (const std::size_t index : core) clause.push_back(cdcl_->store().lit_of(~facts[index]));
  cdcl_->store().add_clause(clause);
  return core;
}

void CoreGuided::merge(std::span<const std::size_t> core) {
  TrailStore& store = cdcl_->store();
  Int lightest = kMaxMagnitude;
  Interval total{1, 0};
  LinearSum sum;
  for (const std::size_t index : core) {
    lightest = std::min(lightest, penalties_[index].weight);
    total = {total.min + range(penalties_[index]).min, total.max + range(penalties_[index]).max};
    add_to(sum, penalties_[index], 1);
  }
  if (total.min > total.max) return;
  for (const std::size_t index : core) penalties_[index].weight -= lightest;
  std::erase_if(penalties_, [](const Penalty& penalty) { return penalty.weight == 0; });
  const Var merged = store.add_variable(total.min, total.max);
  penalties_.push_back({lightest, std::nullopt, merged});
  sum.vars.push_back({1, -merged});
  post_at_most(store, std::move(sum), 0);
  if (++merges_ > restated_at_ + restated_at_ / 2) restate_objective();
}

// Lets the other strategies profit from the cores.
void CoreGuided::restate_objective() {
  restated_at_ = merges_;
  const Objective& objective = *state_->objective;
  LinearSum sum;
  for (const Penalty& penalty : penalties_) add_to(sum, penalty, penalty.weight);
  sum.vars.push_back({1, -objective.value.var});
  post_at_most(cdcl_->store(), std::move(sum), objective.value.offset - objective.offset);
}

void CoreGuided::lower_stratum() {
  Int next = 0;
  for (const Penalty& penalty : penalties_) {
    if (penalty.weight < stratum_) next = std::max(next, penalty.weight);
  }
  stratum_ = (next + 1) / 2;
}

}  // namespace btlang
