#include "runtime/search/dfs/brancher.hpp"

#include "runtime/search/dfs/initial_weights.hpp"
#include "runtime/search/phase_rules.hpp"

namespace btlang {

Brancher::Brancher(PackedStore& store)
    : store_(&store), branchings_(store), initial_weights_(initial_weights_of(store.problem())) {
  const Problem& problem = store.problem();
  if (!problem.objectives.empty()) slopes_ = objective_slopes(problem.objectives[0], problem);
}

void Brancher::begin(const Request& request, bool counting) {
  variables().set_weights(initial_weights_);
  random_ = RandomDraws(request.seed);
  optimising_ = request.optimise && !slopes_.empty() && !counting;
  at_random_ = request.seed != 0;
  follows_phases_ = !counting;
  may_repeat_ = request.goal == Goal::One;
}

void Brancher::vary() {
  at_random_ = true;
  follows_phases_ = !follows_phases_;
}

std::optional<Brancher::Choice> Brancher::choose(Cursor& cursor) {
  using Kind = Branchings::Branching::Kind;
  if (follows_phases_) {
    if (const auto choice = follow_phases(cursor)) return choice;
  }
  Branchings::Branching branching = branchings_.on_decisions(cursor.branchings);
  const bool decided = branching.kind == Kind::None;
  if (decided) branching = branchings_.on_the_rest(cursor.branchings);
  if (branching.kind == Kind::None) return std::nullopt;
  if (branching.kind == Kind::Value)
    return choice_of(branching.subject, first_values_of(branching.subject), decided);
  return Choice{branchings_.branch(branching, at_random_ ? random_.below(branching.ways) : 0),
                1 / static_cast<double>(branching.ways)};
}

std::optional<Brancher::Choice> Brancher::follow_phases(Cursor& cursor) {
  const auto usable = [&](View item) {
    return !store_->fixed(item) && (may_repeat_ || branchings_.may_come_first(item.var));
  };
  const std::vector<Phase>& phases = store_->problem().phases;
  for (; cursor.phase < phases.size(); ++cursor.phase, cursor.item = 0) {
    const Phase& phase = phases[cursor.phase];
    while (cursor.item < phase.items.size() && !usable(phase.items[cursor.item])) ++cursor.item;
    if (cursor.item == phase.items.size()) continue;
    const auto items =
        std::span(phase.items)
            .subspan(cursor.item, phase.pick == SearchPhase::Pick::InOrder ? 1 : std::dynamic_extent);
    Var best = items.front().var;
    double highest = std::numeric_limits<double>::lowest();
    for (const View item : items) {
      if (!usable(item)) continue;
      const std::uint32_t variable = item.var.index();
      const double priority =
          pick_priority(*store_, item, phase.pick, store_->degree(variable), variables().weight(variable));
      best = priority > highest ? item.var : best;
      highest = std::max(highest, priority);
    }
    store_->spend(3 * items.size());
    return choice_of(best.index(), first_values(*store_, best, phase.first, random_), false);
  }
  return std::nullopt;
}

// Towards a better objective, else at random, else from below. A variable that keeps only bounds is halved.
Interval Brancher::first_values_of(std::uint32_t variable) {
  using Try = SearchPhase::Try;
  const Slope slope = optimising_ ? slopes_[variable] : Slope{};
  const Var var = slope.sign < 0 ? -Var::at(variable) : Var::at(variable);
  if (slope.sign == 0 && at_random_) return first_values(*store_, var, Try::Random, random_);
  if (!store_->keeps_values(var)) return first_values(*store_, var, Try::LowerHalf, random_);
  const Int value = slope.lookup != nullptr ? slope.cheapest(*store_)
                    : slope.sign < 0        ? store_->greatest(variable)
                                            : store_->least(variable);
  return {value, value};
}

Brancher::Choice Brancher::choice_of(std::uint32_t variable, Interval first, bool only_needs_one) const {
  const auto width = [](Wide min, Wide max) { return static_cast<double>(max - min + 1); };
  const double share =
      first.min == first.max
          ? 1 / static_cast<double>(store_->size(variable))
          : width(first.min, first.max) / width(store_->least(variable), store_->greatest(variable));
  return {{variable, first.min, first.max}, share, only_needs_one};
}

}  // namespace btlang
