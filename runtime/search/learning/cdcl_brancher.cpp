#include "runtime/search/learning/cdcl_brancher.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/search/phase_rules.hpp"

namespace btlang {
namespace {

using Pick = SearchPhase::Pick;
using Try = SearchPhase::Try;

// So that a choice costs no more in a huge model.
constexpr std::size_t kMostScanned = 1024;
// A wider variable is halved, lest the search try its values one by one.
constexpr Int kWidestTriedByValue = 1024;
constexpr unsigned kEpisodesPerTarget = 4;

}  // namespace

CdclBrancher::CdclBrancher(TrailStore& store, const ProblemStructure& structure, std::uint64_t seed)
    : store_(&store), structure_(&structure), random_(seed), varied_(seed != 0) {
  const Problem& problem = store.problem();
  conflicts_.resize(problem.variables.size());
  slopes_.resize(problem.variables.size());
  own_phases_ = {{{}, Pick::FewestValuesPerFailure, Try::Min},
                 {{}, Pick::SmallestValue, Try::Min},
                 {{}, Pick::InOrder, Try::Min}};
  for (std::size_t index = 0; index < problem.variables.size(); ++index) {
    const ProblemVariable& variable = problem.variables[index];
    const bool stated = index < problem.model->variables.size();
    const bool chosen = stated && variable.role == Role::Decision;
    const bool narrow = variable.value_count != 0 || variable.domain.size() <= kMaskBits;
    // A time that compiling added follows from the others, and trying its values in turn could take for ever.
    own_phases_[stated && structure.is_time[index] ? 1
                : chosen && narrow                 ? 0
                                                   : 2]
        .items.push_back({Var::at(index)});
  }
  stated_.phases = problem.phases;
  own_.phases = own_phases_;
}

void CdclBrancher::use(Rule rule) {
  rule_ = rule;
  // An old target would hold the search in one place for ever.
  if (rule == Rule::TargetPhase && ++target_episodes_ % kEpisodesPerTarget == 0) target_length_ = 0;
}

void CdclBrancher::update_target() {
  Position length = store_->trail_size();
  while (store_->event(length - 1).level == store_->level()) --length;
  if (length <= target_length_) return;
  target_length_ = length;
  target_.resize(conflicts_.size());
  for (std::size_t index = 0; index < target_.size(); ++index) {
    const ProblemVariable& variable = store_->problem().variables[index];
    const Interval range = store_->range(Var::at(index));
    if (range.min == range.max)
      target_[index] = range.min;
    else if (!variable.domain.contains(target_[index]))
      target_[index] = variable.domain.min();
  }
  store_->spend(4 * target_.size());
}

void CdclBrancher::aim_at(const Objective& objective) {
  slopes_ = objective_slopes(objective, store_->problem());
}

void CdclBrancher::use_scratch_activity(bool scratch) {
  if (std::exchange(scratch_, scratch) != scratch) std::swap(activity_, other_activity_);
}

void CdclBrancher::leave_alone(Var var) {
  left_alone_.resize(store_->variable_count());
  left_alone_[var.index()] = true;
}

void CdclBrancher::learn(std::span<const Lit> atoms_met, double decay) {
  if (rule_ == Rule::TargetPhase) update_target();
  for (const Lit lit : atoms_met) {
    const std::uint32_t variable = store_->atom(lit).var.index();
    if (variable < conflicts_.size()) {
      ++conflicts_[variable];
    } else if (variable < left_alone_.size() && left_alone_[variable]) {
      continue;
    }
    activity_.bump(lit.atom());
  }
  activity_.decay(decay);
  store_->spend(15 * atoms_met.size());
}

void CdclBrancher::backtrack(Level level) {
  activity_.backtrack(level);
  for (Agenda* agenda : {&stated_, &own_}) {
    while (agenda->progress.back().level > level) agenda->progress.pop_back();
  }
}

std::optional<Fact> CdclBrancher::next() {
  if (rule_ == Rule::Vsids || rule_ == Rule::ObjectivePhase || rule_ == Rule::TargetPhase) {
    if (const auto lit = activity_.best(*store_)) return side_of(*lit);
  }
  const bool stated_first = rule_ == Rule::Fixed || (rule_ == Rule::Vsids && incumbent_.empty() && !varied_);
  if (const auto picked = stated_first ? pick(stated_, SIZE_MAX) : std::nullopt) {
    return confine(Var::at(picked->var.index()), first_values(*store_, picked->var, picked->first, random_));
  }
  const auto picked = pick(own_, rule_ == Rule::Vsids && !incumbent_.empty() ? 1 : kMostScanned);
  return picked ? std::optional(own_value(picked->var)) : std::nullopt;
}

std::optional<CdclBrancher::Picked> CdclBrancher::pick(Agenda& agenda, std::size_t most_scanned) {
  if (agenda.progress.back().level < store_->level()) agenda.progress.push_back(agenda.progress.back());
  auto& [level, phase_index, first] = agenda.progress.back();
  level = store_->level();
  for (; phase_index < agenda.phases.size(); ++phase_index, first = 0) {
    const Phase& phase = agenda.phases[phase_index];
    for (; first < phase.items.size() && !is_open(phase.items[first].var); ++first) store_->spend(2);
    if (first == phase.items.size()) continue;
    View best = phase.items[first];
    double highest = -std::numeric_limits<double>::infinity();
    const std::size_t count =
        phase.pick == Pick::InOrder ? 0 : std::min(phase.items.size() - first, most_scanned);
    for (const View item : std::span(phase.items).subspan(first, count)) {
      if (!is_open(item.var)) continue;
      const std::uint32_t index = item.var.index();
      const auto degree =
          &agenda == &own_ ? 1 : static_cast<double>(structure_->constraints_on(index).size());
      const double priority = pick_priority(*store_, item, phase.pick, degree, conflicts_[index]);
      if (priority <= highest) continue;
      highest = priority;
      best = item;
    }
    store_->spend(6 * count);
    return Picked{best.var, phase.first};
  }
  return std::nullopt;
}

Fact CdclBrancher::confine(Var var, Interval values) const {
  if (values.min == values.max && store_->keeps_values(var)) return Fact(store_->value_lit(var, values.min));
  return values.min > store_->range(var).min ? store_->at_least(var, values.min)
                                             : store_->at_least(-var, -values.max);
}

Fact CdclBrancher::towards(Var var, Int value) const {
  const Interval range = store_->range(var);
  value = std::clamp(value, range.min, range.max);
  return confine(var, store_->has(var, value) ? Interval{value, value} : Interval{range.min, value});
}

// An active value stands for its variable: ruling values out one by one would only add levels.
Fact CdclBrancher::side_of(Lit lit) const {
  const Atom& atom = store_->atom(lit);
  const std::vector<Int>& target = rule_ == Rule::TargetPhase ? target_ : incumbent_;
  const bool has_target = atom.var.index() < target.size() && rule_ != Rule::ObjectivePhase;
  if (rule_ == Rule::ObjectivePhase && atom.var.index() < slopes_.size()) {
    const Slope slope = slopes_[atom.var.index()];
    if (slope.lookup != nullptr && store_->keeps_values(atom.var))
      return towards(atom.var, slope.cheapest(*store_));
    if (slope.sign != 0 && atom.kind == Atom::Kind::AtLeast) return Fact(slope.sign < 0 ? lit : ~lit);
  }
  const Int value = has_target ? target[atom.var.index()] : store_->last_value(atom.var);
  // Sums reason about bounds, so their variables are halved.
  if (atom.kind == Atom::Kind::Equal && structure_->is_quantity[atom.var.index()]) {
    const Interval range = store_->range(atom.var);
    const Int middle = range.min + (range.max - range.min) / 2;
    return value > middle ? Fact(atom.var, middle + 1) : Fact(-atom.var, -middle);
  }
  if (atom.kind == Atom::Kind::Equal)
    return Fact(store_->contains(View{atom.var}, value) ? store_->value_lit(atom.var, value) : lit);
  if (!has_target) return Fact(store_->last_side(lit));
  return Fact(value >= atom.value ? lit : ~lit);
}

Fact CdclBrancher::own_value(Var var) {
  const Interval range = store_->range(var);
  const Slope slope = slopes_[var.index()];
  const bool wide = Wide{range.max} - range.min > kWidestTriedByValue && !store_->keeps_values(var);
  const auto first_of = [&](Try first) { return confine(var, first_values(*store_, var, first, random_)); };
  if (structure_->is_time[var.index()] && slope.sign >= 0 && !varied_) return first_of(Try::Min);
  if (!incumbent_.empty() && rule_ == Rule::Vsids) {
    const Int value = incumbent_[var.index()];
    if (store_->can_take(var, value) || slope.lookup == nullptr) return towards(var, value);
  }
  if (slope.lookup != nullptr && store_->keeps_values(var)) return towards(var, slope.cheapest(*store_));
  if (slope.sign != 0) return first_of(slope.sign > 0 ? Try::Min : Try::Max);
  if (varied_ || (rule_ == Rule::DomWdeg && store_->keeps_values(var))) return first_of(Try::Random);
  if (wide) return first_of(Try::LowerHalf);
  const ProblemVariable& variable = store_->problem().variables[var.index()];
  return variable.only_literal ? Fact(store_->last_side(Lit::of_atom(variable.first_atom)))
                               : towards(var, store_->last_value(var));
}

}  // namespace btlang
