#include "tests/paths/random_space.hpp"

#include <algorithm>
#include <functional>

#include "runtime/model/meaning.hpp"
#include "runtime/model/move_builder.hpp"

namespace btlang {

RandomSpace::RandomSpace(unsigned seed) : random_(seed), space_(&model_.state_space.emplace()) {
  TermBuilder make(model_.terms);
  const bool is_array = pick(0, 2) == 0;
  for (Int left = pick(2, 4); left > 0; --left) {
    const Int min = is_array ? -1 : pick(-1, 1);
    // A far value makes a wide field, so that states take several words.
    const Domain domain = pick(0, 4) == 0 ? Domain::of_values(std::array{min, min + 1, Int{1} << 40U})
                                          : Domain(min, min + (is_array ? 2 : pick(0, 3)));
    model_.add_variable(domain);
    space_->start.push_back(min + (pick(0, 4) == 0 ? 1 : 0));
  }
  // Unlike fields with one value each, which make writes by key go lane by lane.
  for (Int left = pick(0, 5) == 0 ? 5 : 0; left > 0; --left) {
    model_.add_variable({left % 2, left % 2});
    space_->start.push_back(left % 2);
  }
  for (Int left = pick(3, 8); left > 0; --left) add_move();
  if (pick(0, 2) == 0) model_.constraints.push_back({make.either(condition(2), condition(1)), {}});
  const auto differs = [&](std::size_t at) {
    return make.less(make.constant(space_->start[at]), model_.variables[at].term);
  };
  space_->target =
      pick(0, 5) == 0 ? condition(2) : make.both(differs(0), pick(0, 1) == 0 ? differs(1) : condition(1));
}

Term RandomSpace::number(int depth) {
  TermBuilder make(model_.terms);
  if (depth == 0) return pick(0, 2) == 0 ? make.constant(pick(-1, 2)) : variable();
  const Term a = number(depth - 1);
  const Term b = number(depth - 1);
  const auto small = [&](Term term) { return make.remainder(term, make.constant(5)); };
  switch (pick(0, 11)) {
    case 0: return make.sum(std::array{Addend{pick(-2, 2), a}, Addend{pick(-1, 1), b}}, pick(-1, 1));
    case 1: return make.product(small(a), b);
    case 2: return make.quotient(a, b);
    case 3: return make.remainder(a, b);
    case 4: return make.abs(a);
    case 5: return make.min(std::array{a, b});
    case 6: return make.max(std::array{a, b});
    case 7: return make.choice(condition(depth - 1), a, b);
    case 8: {
      std::vector<Term> items;
      for (const Variable& each : model_.variables) items.push_back(each.term);
      // Scattered variables are read in another way.
      for (Int left = pick(0, 1) * 8; left > 0; --left) items.push_back(variable());
      return make.element(a, items);
    }
    case 9: return make.element(a, std::array{b, variable(), make.constant(1)});
    case 10: return make.lookup(a, make.constants(ConstantTable(std::vector<std::uint8_t>{2, 0, 1})));
    default: return condition(depth - 1);
  }
}

Term RandomSpace::condition(int depth) {
  TermBuilder make(model_.terms);
  const Term a = number(depth / 2);
  const Term b = number(depth / 2);
  switch (pick(0, depth == 0 ? 3 : 9)) {
    case 0: return make.less_equal(a, b);
    case 1: return make.not_equal(a, b);
    case 2: return make.equal(variable(), make.constant(pick(0, 1)));
    case 3: return make.member(a, Domain::of_values(std::array{pick(-1, 2), pick(0, 2)}));
    case 4: return make.all_of(std::array{condition(depth - 1), condition(0)});
    case 5: return make.any_of(std::array{condition(depth - 1), condition(0)});
    case 6: return make.odd_number_of(std::array{condition(depth - 1), condition(0)});
    case 7: return make.negation(condition(depth - 1));
    case 8:
      return make.table(std::array{a, b}, make.constants(ConstantTable(std::vector<Int>{0, 0, 1, 0, 1, 2})));
    default:
      return make.at_most_zero(std::array{Addend{Int{1} << 40U, a}, Addend{-(Int{1} << 40U) - 1, b}}, 0);
  }
}

RandomSpace::Assignment RandomSpace::assignment() {
  TermBuilder make(model_.terms);
  const auto size = static_cast<std::uint32_t>(model_.variables.size());
  StateCell cell{.first = static_cast<std::uint32_t>(pick(0, size - 1))};
  if (pick(0, 4) == 0) cell = {0, size, make.remainder(number(1), make.constant(size))};
  const Term condition = pick(0, 4) == 0 ? this->condition(1) : Terms::kTrue;
  if (pick(0, 2) == 0) return {{condition, cell, number(static_cast<int>(pick(0, 2)))}, false};
  return {{condition, cell, pick(0, 5) == 0 ? number(1) : make.constant(pick(0, 2) == 0 ? -1 : 1)}, true};
}

void RandomSpace::add_move() {
  TermBuilder make(model_.terms);
  MoveBuilder builder(model_);
  std::vector<Assignment>& assignments = assignments_.emplace_back();
  for (Int left = pick(0, 2) == 0 ? pick(2, 3) : 1; left > 0; --left) {
    const auto [write, adds] = assignments.emplace_back(assignment());
    adds ? builder.add(write) : builder.set(write);
  }
  const Term guard = pick(0, 3) == 0 ? condition(2) : Terms::kTrue;
  const Term cost = pick(0, 3) == 0 ? make.remainder(number(1), make.constant(4)) : make.constant(pick(0, 2));
  space_->moves.push_back({"move", {}, guard, builder.fits(), cost, builder.writes()});
}

Int RandomSpace::value(Term term, const State& state) const {
  const Terms& terms = model_.terms;
  if (terms.op(term) == Op::Variable) return state[terms.variable_index(term)];
  std::vector<Int> operands;
  for (const Term operand : terms.operands(term)) operands.push_back(value(operand, state));
  return meaning(terms, terms.op(term), operands, terms.numbers(term));
}

bool RandomSpace::is_allowed(const State& state) const {
  for (std::size_t at = 0; at < state.size(); ++at) {
    if (!model_.variables[at].domain.contains(state[at])) return false;
  }
  return std::ranges::all_of(model_.constraints,
                             [&](Constraint each) { return value(each.condition, state) != 0; });
}

std::optional<RandomSpace::State> RandomSpace::after(std::uint32_t move, const State& state) const {
  if (value(space_->moves[move].guard, state) == 0) return std::nullopt;
  State next = state;
  for (const auto& [write, adds] : assignments_[move]) {
    Int& cell = next[write.cell.first + value(write.cell.key, state)];
    if (value(write.condition, state) != 0) cell = value(write.value, state) + (adds ? cell : 0);
  }
  return is_allowed(next) ? std::optional(next) : std::nullopt;
}

std::optional<std::map<RandomSpace::Path, Int>> RandomSpace::paths() const {
  std::map<Path, Int> found;
  std::vector<State> states;
  Path moves;
  int visits_left = 1500;
  const std::function<void(const State&, Int)> visit = [&](const State& state, Int cost) {
    if (std::ranges::find(states, state) != states.end() || --visits_left < 0) return;
    if (value(space_->target, state) != 0) {
      found[moves] = cost;
      return;
    }
    states.push_back(state);
    for (moves.push_back(0); moves.back() < space_->moves.size(); ++moves.back()) {
      const Term move_cost = space_->moves[moves.back()].cost;
      if (const auto next = after(moves.back(), state)) visit(*next, cost + value(move_cost, state));
    }
    moves.pop_back();
    states.pop_back();
  };
  if (is_allowed(space_->start)) visit(space_->start, 0);
  return visits_left < 0 ? std::nullopt : std::optional(found);
}

}  // namespace btlang
