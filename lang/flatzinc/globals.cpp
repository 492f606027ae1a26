#include "lang/flatzinc/globals.hpp"

#include <algorithm>

namespace btlang::flatzinc {
namespace {

void append(std::vector<Term>& terms, const std::vector<Term>& more) {
  terms.insert(terms.end(), more.begin(), more.end());
}

// The first `count` arguments, which are equally long, one after the other.
std::vector<Term> joined_arrays(Call& call, std::size_t count) {
  std::vector<Term> operands;
  for (std::size_t position = 0; position < count; ++position) {
    call.check_same_length(0, position);
    append(operands, call.terms(position));
  }
  return operands;
}

}  // namespace

Term all_different(Call& call) { return call.build.global(Op::AllDifferent, call.terms(0)); }

Term all_different_except(Call& call) {
  return call.build.global(Op::AllDifferent, call.terms(0), call.numbers(1));
}

Term circuit(Call& call) {
  // In MiniZinc no node of a circuit is its own successor, even if it is the only one.
  if (call.scalars(0).size() == 1) return Terms::kFalse;
  return call.build.global(Op::Circuit, call.terms(0, call.number(1)));
}

Term subcircuit(Call& call) { return call.build.global(Op::Subcircuit, call.terms(0, call.number(1))); }

Term inverse(Call& call) {
  call.check_same_length(0, 2);
  // Each array's values are the other's keys.
  std::vector<Term> operands = call.terms(0, call.number(3));
  append(operands, call.terms(2, call.number(1)));
  return call.build.global(Op::Inverse, operands);
}

Term table(Call& call) {
  const std::size_t width = call.scalars(0).size();
  call.check(width > 0 && call.scalars(1).size() % width == 0, "each row needs a value for each variable");
  return call.build.table(call.terms(0), call.table(1));
}

Term regular(Call& call) {
  const std::vector<Int> next = call.numbers(2);
  const std::uint64_t width = call.set(1).size();
  call.check(width > 0 && !next.empty() && next.size() % width == 0,
             "each state needs a next state for each letter");
  const std::vector<Int> letters = call.set(1).values();
  const Domain states(1, static_cast<Int>(next.size() / width));
  call.check(states.contains(call.number(3)), "its start is not a state");

  std::vector<Int> rows;
  for (std::size_t at = 0; at < next.size(); ++at) {
    if (!states.contains(next[at])) continue;
    rows.insert(rows.end(), {static_cast<Int>(at / width) + 1, letters[at % width], next[at]});
  }
  std::vector<Int> numbers{call.build.constants(ConstantTable(std::move(rows))).id, call.number(3)};
  for (const Int accepting : call.set(4).intersection(states).values()) numbers.push_back(accepting);
  return call.build.global(Op::Regular, call.terms(0), numbers);
}

Term disjunctive(Call& call) { return call.build.global(Op::NoOverlap, joined_arrays(call, 2)); }

Term cumulative(Call& call) {
  std::vector<Term> operands = joined_arrays(call, 3);
  // With no task, MiniZinc allows even a negative capacity.
  if (operands.empty()) return Terms::kTrue;
  operands.push_back(call.term(3));
  return call.build.global(Op::Cumulative, operands);
}

Term connected(Call& call) {
  const std::vector<Term> on = call.terms(0);
  const std::vector<Int> ends = call.numbers(1);
  const auto is_node = [&](Int end) { return end >= 0 && end < std::ssize(on); };
  call.check(ends.size() % 2 == 0 && std::ranges::all_of(ends, is_node), "each edge needs two nodes");
  return call.build.global(Op::Connected, on, ends);
}

}  // namespace btlang::flatzinc
