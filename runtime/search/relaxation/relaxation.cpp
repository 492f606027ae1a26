#include "runtime/search/relaxation/relaxation.hpp"

#include <algorithm>
#include <cmath>

#include <utility>

#include "runtime/search/random.hpp"
#include "runtime/search/relaxation/rounding_cuts.hpp"

namespace btlang {
namespace {

using Result = Simplex::Result;

constexpr double kWhole = 1e-4;
// Of adding broken rows.
constexpr int kRoundsAtNode = 3;
constexpr std::size_t kMostCutRounds = 60;
// Of the gap, closed by the last few rounds of cuts.
constexpr double kStallingShare = 0.03;

struct RelaxationPropagator {
  static constexpr Cost kCost = Cost::Last;

  void subscribe(Triggers& /*triggers*/) const {}
  bool propagate(TrailStore& /*store*/) const { return relaxation->propagate(); }
  void explain(Explanation& why, std::uint32_t hint, Int needed) const {
    relaxation->explain(why, hint, needed);
  }

  Relaxation* relaxation;
};

}  // namespace

Relaxation::Relaxation(TrailStore& store, const Objective& objective)
    : store_(&store), value_(objective.value) {
  std::optional<LinearProgramme> programme = relax(store, objective);
  const auto largest_value = static_cast<double>(std::max(store.max(value_), -store.min(value_)));
  store.spend(100 * store.problem().primitives.size() + 100 * store.problem().clauses.size());
  if (!programme) return;
  programme_ = std::move(*programme);
  objective_magnitude_ = magnitude_of(programme_.objective, programme_) + largest_value +
                         std::abs(static_cast<double>(value_.offset));
  Int heaviest = 1;
  for (const auto entry : programme_.objective.entries)
    heaviest = std::max(heaviest, magnitude(entry.weight));
  cost_scale_ = 1 / static_cast<double>(heaviest);
  std::vector<double> costs(programme_.columns.size());
  for (const auto [column, weight] : programme_.objective.entries)
    costs[column] = cost_scale_ * static_cast<double>(weight);
  // Slightly different costs keep the simplex from stalling among ties.
  RandomDraws random;
  for (std::size_t column = 0; column < costs.size(); ++column) {
    const Interval bounds = programme_.columns[column].bounds;
    const double noise = 1e-8 * static_cast<double>(1000 + random.below(1000));
    costs[column] += noise * cost_scale_ / static_cast<double>(std::max(bounds.max, -bounds.min));
  }
  pool_.emplace(programme_, simplex_.emplace(std::move(costs)));
  history_.resize(programme_.columns.size());
  bounds_.resize(programme_.columns.size());
  store.add(RelaxationPropagator{this});
  propagator_ = store.last_added();
}

Interval Relaxation::bounds_of(const LinearProgramme::Column& column) const {
  if (column.lit) return {Int{store_->is_true(*column.lit)}, Int{!store_->is_false(*column.lit)}};
  return store_->range(column.var);
}

Fact Relaxation::at_least(std::size_t column, Int value) const {
  const LinearProgramme::Column& about = programme_.columns[column];
  return about.lit ? Fact(*about.lit) : Fact(about.var, value);
}

Result Relaxation::solve() {
  const bool at_root = store_->level() == 0;
  solved_at_root_ = at_root;
  for (std::size_t column = 0; column < bounds_.size(); ++column) {
    const Interval bounds = bounds_[column] = bounds_of(programme_.columns[column]);
    simplex_->set_bounds(column, static_cast<double>(bounds.min), static_cast<double>(bounds.max));
  }
  const Work start = simplex_->work();
  const Work budget = (at_root ? 5 : 2) * kMillisecondOfWork;
  const double cutoff = programme_.objective.entries.empty()
                            ? Simplex::kInfinity
                            : cost_scale_ * (static_cast<double>(store_->max(value_)) +
                                             static_cast<double>(programme_.objective.bound) + 0.05);
  Work other_work = 12 * bounds_.size();
  const auto spent = [&] { return other_work + simplex_->work() - start; };
  Result result = simplex_->solve(cutoff, budget);
  for (int round = 0;
       result == Result::Optimal && (at_root || round < kRoundsAtNode) && pool_->add_broken_rows(other_work);
       ++round) {
    result = spent() < budget ? simplex_->solve(cutoff, budget) : Result::Unfinished;
  }
  if (at_root) {
    root_solved_ = root_solved_ || result != Result::Unfinished;

    const double known = std::max(root_bound_, static_cast<double>(store_->min(value_)));
    root_bound_ = std::max(
        root_bound_, simplex_->objective() / cost_scale_ - static_cast<double>(programme_.objective.bound));
    root_gain_ += std::max(root_bound_ - known, 0.0);
    if (result == Result::Optimal) keep_root_values();
  }
  store_->spend(spent());
  return result;
}

void Relaxation::keep_root_values() {
  root_values_.assign(store_->problem().variables.size(), std::nullopt);
  for (std::size_t column = 0; column < bounds_.size(); ++column) {
    const LinearProgramme::Column& about = programme_.columns[column];
    const Int value = std::llround(simplex_->value(column));
    if (std::abs(simplex_->value(column) - static_cast<double>(value)) > kWhole) continue;
    if (!about.lit) {
      root_values_[about.var.index()] = value;
      continue;
    }
    const Atom& atom = store_->atom(*about.lit);
    if (store_->problem().variables[atom.var.index()].only_literal)
      root_values_[atom.var.index()] = atom.value - 1 + value;
    if (atom.kind == Atom::Kind::Equal && value == 1) root_values_[atom.var.index()] = atom.value;
  }
}

bool Relaxation::add_cuts() {
  constexpr std::size_t kRoundsCompared = 3;
  const double gap = static_cast<double>(store_->max(value_)) + 1 - root_bound_;
  // Gains that were slight beside a wide gap may close a narrow one.
  if (!cutting_ && gap < gap_when_cut_ / 2) {
    cutting_ = true;
    bounds_by_round_.clear();
  }
  if (!cutting_) return false;
  if (!solved_at_root_) {
    wake();
    if (!store_->propagate()) return false;
  }
  if (!has_solution_ || !solved_at_root_) return false;
  gap_when_cut_ = gap;
  bounds_by_round_.push_back(root_bound_);
  const std::size_t rounds = bounds_by_round_.size();
  const bool stalls = rounds > kRoundsCompared &&
                      root_bound_ - bounds_by_round_[rounds - 1 - kRoundsCompared] < kStallingShare * gap;
  Work work = 0;
  std::vector<LinearProgramme::Row> cuts;
  if (!stalls && rounds <= kMostCutRounds)
    cuts = rounding_cuts(programme_, bounds_, pool_->active(), *simplex_, work);
  store_->spend(work);
  cutting_ = !cuts.empty();
  root_solved_ = !cutting_;
  pool_->add_cuts(std::move(cuts));
  return cutting_;
}

bool Relaxation::propagate() {
  const Work before = simplex_->work();
  if (has_solution_) pool_->drop_idle_rows(cutting_ && store_->level() == 0);
  store_->spend(simplex_->work() - before);
  const Result result = solve();
  has_solution_ = result == Result::Optimal;
  learn_from_branch(result);
  return enforce(result);
}

// Fills weights_, and returns the bound that they and the weighted objective's variable keep to.
std::optional<Wide> Relaxation::combine_rows(Result result, Int& objective_weight) {
  const auto rows = pool_->active();
  const auto multiplier = [&](std::size_t row) {
    const double amount = simplex_->multiplier(row, result) * rows[row].scale / cost_scale_;
    return programme_.rows[rows[row].index].equal ? amount : std::max(amount, 0.0);
  };
  double magnitude = result == Result::Infeasible ? 0 : objective_magnitude_;
  for (std::size_t row = 0; row < rows.size(); ++row)
    magnitude += std::abs(multiplier(row)) * rows[row].magnitude;
  // Rounding towards 0 keeps every sum below within 2 ** 58.
  const double scale = std::floor(std::min(0x1p58 / magnitude, 0x1p40));
  if (!std::isfinite(magnitude) || scale < 1) return std::nullopt;
  weights_.assign(programme_.columns.size(), 0);
  Wide bound = 0;
  const auto add = [&](const LinearProgramme::Row& row, Int times) {
    if (times == 0) return;
    for (const auto [column, weight] : row.entries) weights_[column] += times * weight;
    bound += Wide{times} * row.bound;
    store_->spend(row.entries.size());
  };
  objective_weight = result == Result::Infeasible ? 0 : static_cast<Int>(scale);
  add(programme_.objective, objective_weight);
  for (std::size_t row = 0; row < rows.size(); ++row)
    add(programme_.rows[rows[row].index], static_cast<Int>(scale * multiplier(row)));
  return bound + Wide{objective_weight} * value_.offset;
}

bool Relaxation::enforce(Result result) {
  Int objective_weight = 0;
  const std::optional<Wide> combined = combine_rows(result, objective_weight);
  if (!combined) return true;
  auto bound = static_cast<Int>(*combined);
  Int slack = bound - objective_weight * store_->lower(-value_.var);
  for (std::size_t column = 0; column < weights_.size(); ++column) {
    slack -= weights_[column] * (weights_[column] > 0 ? bounds_[column].min : bounds_[column].max);
  }
  // A literal that is not true, and that the slack has room for, can be left out.
  LinearSum sum;
  bool prunes = slack < 0 || store_->level() == 0;
  for (std::size_t column = 0; column < weights_.size(); ++column) {
    const Int weight = weights_[column];
    if (weight == 0) continue;
    const LinearProgramme::Column& about = programme_.columns[column];
    const bool too_wide =
        slack >= 0 && magnitude(weight) * (bounds_[column].max - bounds_[column].min) > slack;
    prunes = prunes || too_wide;
    if (!about.lit) {
      sum.vars.push_back({magnitude(weight), weight > 0 ? about.var : -about.var});
      continue;
    }
    const Lit costly = weight > 0 ? *about.lit : ~*about.lit;
    bound -= std::min<Int>(weight, 0);
    if (too_wide || store_->is_true(costly)) sum.lits.push_back({magnitude(weight), costly});
  }
  if (!prunes) return true;
  if (objective_weight != 0) sum.vars.push_back({objective_weight, -value_.var});
  store_->spend(20 * sum.size());
  while (!derived_.empty() && derived_.back().position >= store_->trail_size()) derived_.pop_back();
  const std::uint32_t first_hint =
      derived_.empty() ? 0 : derived_.back().first_hint + derived_.back().inequality.hint_count();
  derived_.push_back({Inequality<Int>(std::move(sum), bound, kTrueLit), first_hint, store_->trail_size()});
  return derived_.back().inequality.enforce(*store_, slack, first_hint);
}

void Relaxation::explain(Explanation& why, std::uint32_t hint, Int needed) const {
  const Derived& derived = *(std::ranges::upper_bound(derived_, hint, {}, &Derived::first_hint) - 1);
  derived.inequality.explain(why, hint - derived.first_hint, needed);
}

void Relaxation::learn_from_branch(Result result) {
  const std::optional<Branch> branch = std::exchange(last_branch_, std::nullopt);
  if (!branch || branch->level != store_->level() || result == Result::Infeasible) return;
  for (History* history : {&history_[branch->column], &overall_}) {
    history->gain[branch->up ? 1 : 0] +=
        std::max(simplex_->objective() - branch->objective, 0.0) / branch->distance;
    ++history->count[branch->up ? 1 : 0];
  }
}

double Relaxation::expected_gain(std::size_t column, bool up) const {
  const std::size_t side = up ? 1 : 0;
  const double usual = (overall_.gain[side] + 1e-6) / (overall_.count[side] + 1);
  return (history_[column].gain[side] + usual) / (history_[column].count[side] + 1);
}

bool Relaxation::is_outdated() const {
  if (!has_solution_) return true;
  store_->spend(3 * bounds_.size());
  for (std::size_t column = 0; column < bounds_.size(); ++column) {
    const Interval bounds = bounds_of(programme_.columns[column]);
    const double value = simplex_->value(column);
    if (value < static_cast<double>(bounds.min) - kWhole || value > static_cast<double>(bounds.max) + kWhole)
      return true;
  }
  return false;
}

std::optional<Fact> Relaxation::branch() {
  if (!has_solution_) return std::nullopt;
  std::optional<Fact> towards_solution;
  double highest = -1;
  store_->spend(3 * bounds_.size());
  for (std::size_t column = 0; column < bounds_.size(); ++column) {
    const double value = simplex_->value(column);
    if (bounds_[column].min == bounds_[column].max ||
        value < static_cast<double>(bounds_[column].min) + kWhole)
      continue;
    const auto above = static_cast<Int>(std::ceil(value - kWhole));
    const Interval bounds = bounds_of(programme_.columns[column]);
    if (above <= bounds.min || above > bounds.max) continue;
    const double rise = static_cast<double>(above) - value;
    if (rise < kWhole) {
      if (!towards_solution) towards_solution = at_least(column, above);
      continue;
    }
    const double up = rise * expected_gain(column, true);
    const double down = (1 - rise) * expected_gain(column, false);
    const double score = up * down * (programme_.columns[column].lit ? 1 : 1e-3);
    if (score <= highest) continue;
    highest = score;
    const bool go_up = rise < 0.5;
    last_branch_ = {column, go_up, go_up ? rise : 1 - rise, simplex_->objective(), store_->level() + 1};
  }
  if (highest < 0 || !last_branch_) return towards_solution;
  const Fact up =
      at_least(last_branch_->column, static_cast<Int>(std::ceil(simplex_->value(last_branch_->column))));
  return last_branch_->up ? up : ~up;
}

}  // namespace btlang
