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
constexpr unsigned kEpisodesPerRecord = 4;

}  // namespace

Guide::Guide(TrailStore& store, const Structure& structure, std::uint64_t seed)
    : store_(&store), structure_(&structure), random_(seed), varied_(seed != 0) {
  const Problem& problem = store.problem();
  blame_.resize(problem.variables.size());
  leans_.resize(problem.variables.size());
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

void Guide::use(Tactic tactic) {
  tactic_ = tactic;
  // An old record would hold the search in one place for ever.
  if (tactic == Tactic::Record && ++record_episodes_ % kEpisodesPerRecord == 0) record_length_ = 0;
}

void Guide::note_record() {
  Position length = store_->trail_size();
  while (store_->event(length - 1).level == store_->level()) --length;
  if (length <= record_length_) return;
  record_length_ = length;
  record_.resize(blame_.size());
  for (std::size_t index = 0; index < record_.size(); ++index) {
    const ProblemVariable& variable = store_->problem().variables[index];
    const Interval range = store_->range(Var::at(index));
    if (range.min == range.max)
      record_[index] = range.min;
    else if (!variable.domain.contains(record_[index]))
      record_[index] = variable.domain.min();
  }
  store_->spend(4 * record_.size());
}

void Guide::aim_at(const Objective& objective) { leans_ = leans_towards(objective, store_->problem()); }

void Guide::use_scratch_activity(bool scratch) {
  if (std::exchange(scratch_, scratch) != scratch) std::swap(activity_, other_activity_);
}

void Guide::leave_alone(Var var) {
  left_alone_.resize(store_->variable_count());
  left_alone_[var.index()] = true;
}

void Guide::learn(std::span<const Lit> atoms_met, double decay) {
  if (tactic_ == Tactic::Record) note_record();
  for (const Lit lit : atoms_met) {
    const std::uint32_t variable = store_->atom(lit).var.index();
    if (variable < blame_.size()) {
      ++blame_[variable];
    } else if (variable < left_alone_.size() && left_alone_[variable]) {
      continue;
    }
    activity_.bump(lit.atom());
  }
  activity_.decay(decay);
  store_->spend(15 * atoms_met.size());
}

void Guide::backtrack(Level level) {
  activity_.backtrack(level);
  for (Agenda* agenda : {&stated_, &own_}) {
    while (agenda->progress.back().level > level) agenda->progress.pop_back();
  }
}

std::optional<Fact> Guide::next() {
  if (tactic_ == Tactic::Activity || tactic_ == Tactic::Greed || tactic_ == Tactic::Record) {
    if (const auto lit = activity_.best(*store_)) return side_of(*lit);
  }
  const bool stated_first =
      tactic_ == Tactic::Stated || (tactic_ == Tactic::Activity && target_.empty() && !varied_);
  if (const auto picked = stated_first ? pick(stated_, SIZE_MAX) : std::nullopt) {
    return confine(Var::at(picked->var.index()), first_values(*store_, picked->var, picked->first, random_));
  }
  const auto picked = pick(own_, tactic_ == Tactic::Activity && !target_.empty() ? 1 : kMostScanned);
  return picked ? std::optional(own_value(picked->var)) : std::nullopt;
}

std::optional<Guide::Picked> Guide::pick(Agenda& agenda, std::size_t most_scanned) {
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
      const double priority = pick_priority(*store_, item, phase.pick, degree, blame_[index]);
      if (priority <= highest) continue;
      highest = priority;
      best = item;
    }
    store_->spend(6 * count);
    return Picked{best.var, phase.first};
  }
  return std::nullopt;
}

Fact Guide::confine(Var var, Interval values) const {
  if (values.min == values.max && store_->keeps_values(var)) return Fact(store_->value_lit(var, values.min));
  return values.min > store_->range(var).min ? store_->at_least(var, values.min)
                                             : store_->at_least(-var, -values.max);
}

Fact Guide::towards(Var var, Int value) const {
  const Interval range = store_->range(var);
  value = std::clamp(value, range.min, range.max);
  return confine(var, store_->has(var, value) ? Interval{value, value} : Interval{range.min, value});
}

// An active value stands for its variable: ruling values out one by one would only add levels.
Fact Guide::side_of(Lit lit) const {
  const Atom& atom = store_->atom(lit);
  const std::vector<Int>& target = tactic_ == Tactic::Record ? record_ : target_;
  const bool has_target = atom.var.index() < target.size() && tactic_ != Tactic::Greed;
  if (tactic_ == Tactic::Greed && atom.var.index() < leans_.size()) {
    const Lean lean = leans_[atom.var.index()];
    if (lean.lookup != nullptr && store_->keeps_values(atom.var))
      return towards(atom.var, lean.cheapest(*store_));
    if (lean.sign != 0 && atom.kind == Atom::Kind::AtLeast) return Fact(lean.sign < 0 ? lit : ~lit);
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

Fact Guide::own_value(Var var) {
  const Interval range = store_->range(var);
  const Lean lean = leans_[var.index()];
  const bool wide = Wide{range.max} - range.min > kWidestTriedByValue && !store_->keeps_values(var);
  const auto rule = [&](Try first) { return confine(var, first_values(*store_, var, first, random_)); };
  if (structure_->is_time[var.index()] && lean.sign >= 0 && !varied_) return rule(Try::Min);
  if (!target_.empty() && tactic_ == Tactic::Activity) {
    const Int value = target_[var.index()];
    if (store_->can_take(var, value) || lean.lookup == nullptr) return towards(var, value);
  }
  if (lean.lookup != nullptr && store_->keeps_values(var)) return towards(var, lean.cheapest(*store_));
  if (lean.sign != 0) return rule(lean.sign > 0 ? Try::Min : Try::Max);
  if (varied_ || (tactic_ == Tactic::FailFirst && store_->keeps_values(var))) return rule(Try::Random);
  if (wide) return rule(Try::LowerHalf);
  const ProblemVariable& variable = store_->problem().variables[var.index()];
  return variable.only_literal ? Fact(store_->last_side(Lit::of_atom(variable.first_atom)))
                               : towards(var, store_->last_value(var));
}

}  // namespace btlang
