#include "runtime/model/meaning.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runtime/model/disjoint_sets.hpp"

namespace btlang {
namespace {

using Values = std::span<const Int>;

Wide weighted_sum(Values values, Values numbers) {
  Wide sum = numbers.back();
  for (std::size_t at = 0; at < values.size(); ++at) sum += Wide{numbers[at]} * values[at];
  return sum;
}

bool is_member(Int value, Values ends) {
  const auto after = std::ranges::lower_bound(ends, value);
  return after != ends.end() && (*after == value || (after - ends.begin()) % 2 == 1);
}

std::size_t nearest_key(Int index, std::size_t size) {
  return static_cast<std::size_t>(std::clamp<Int>(index, 0, static_cast<Int>(size) - 1));
}

Int as_divisor(Int value) { return value == 0 ? 1 : value; }

// The global constraints stay out of line, so that `meaning` needs no large stack frame for a sum.

bool all_keys(Values values, std::size_t size) {
  return std::ranges::all_of(values, [&](Int value) { return value >= 0 && std::cmp_less(value, size); });
}

bool any_negative(Values values) {
  return std::ranges::any_of(values, [](Int value) { return value < 0; });
}

[[gnu::noinline]] bool all_different(Values values, Values exceptions) {
  // Values that differ modulo 64 differ, which settles most checks without sorting.
  std::uint64_t seen = 0;
  std::uint64_t repeated = 0;
  for (const Int value : values) {
    const std::uint64_t bit = std::uint64_t{1} << (static_cast<std::uint64_t>(value) % 64);
    repeated |= seen & bit;
    seen |= bit;
  }
  if (repeated == 0) return true;
  std::vector<Int> sorted(values.begin(), values.end());
  std::erase_if(sorted, [&](Int value) { return std::ranges::find(exceptions, value) != exceptions.end(); });
  std::ranges::sort(sorted);
  return std::ranges::adjacent_find(sorted) == sorted.end();
}

[[gnu::noinline]] bool inverse(Values both) {
  const std::size_t size = both.size() / 2;
  if (!all_keys(both, size)) return false;
  for (std::size_t key = 0; key < size; ++key) {
    if (std::cmp_not_equal(both[size + both[key]], key)) return false;
  }
  return true;
}

[[gnu::noinline]] bool circuit(Values next, bool may_skip) {
  if (!all_keys(next, next.size()) || !all_different(next, {})) return false;
  std::size_t visited = 0;
  std::size_t start = 0;
  for (std::size_t node = 0; node < next.size(); ++node) {
    if (may_skip && std::cmp_equal(next[node], node)) continue;
    ++visited;
    start = node;
  }
  if (visited == 0) return true;
  std::size_t length = 1;
  for (Int node = next[start]; std::cmp_not_equal(node, start); node = next[node]) ++length;
  return length == visited;
}

[[gnu::noinline]] bool regular(Values word, const ConstantTable& transitions, Int state, Values accepting) {
  for (const Int value : word) {
    const std::optional<std::size_t> row = transitions.find_row(3, std::array{state, value});
    if (!row) return false;
    state = transitions[*row + 2];
  }
  return std::ranges::find(accepting, state) != accepting.end();
}

// With no demands, each task takes 1.
[[gnu::noinline]] bool fits(Values starts, Values lengths, Values demands, Int capacity) {
  if (any_negative(lengths) || any_negative(demands) || capacity < 0) return false;
  std::vector<std::pair<Wide, Int>> changes;
  for (std::size_t task = 0; task < starts.size(); ++task) {
    const Int demand = demands.empty() ? 1 : demands[task];
    changes.emplace_back(starts[task], demand);
    changes.emplace_back(Wide{starts[task]} + lengths[task], -demand);
  }
  std::ranges::sort(changes);
  Wide load = 0;
  return std::ranges::all_of(changes,
                             [&](const auto& change) { return (load += change.second) <= capacity; });
}

[[gnu::noinline]] bool single_loop(Values used, Values ends) {
  if (ends.empty()) return false;
  std::vector<int> degrees(std::ranges::max(ends) + 1);
  DisjointSets pieces(degrees.size());
  int cycles = 0;
  for (std::size_t edge = 0; edge < used.size(); ++edge) {
    if (used[edge] == 0) continue;
    ++degrees[ends[2 * edge]];
    ++degrees[ends[2 * edge + 1]];
    if (!pieces.join(ends[2 * edge], ends[2 * edge + 1])) ++cycles;
  }
  return cycles == 1 && std::ranges::all_of(degrees, [](int degree) { return degree == 0 || degree == 2; });
}

}  // namespace

[[gnu::noinline]] Int count_pieces(Values on, Values ends) {
  DisjointSets pieces(on.size());
  auto count = std::ranges::count(on, 1);
  for (std::size_t at = 0; at < ends.size(); at += 2) {
    if (on[ends[at]] != 0 && on[ends[at + 1]] != 0 && pieces.join(ends[at], ends[at + 1])) --count;
  }
  return count;
}

Int meaning(const Terms& terms, Op op, Values operands, Values numbers) {
  const auto list = [&](std::size_t index) { return operation(op).list(operands, index); };
  switch (op) {
    case Op::Constant: return numbers[0];
    case Op::Variable: break;
    case Op::Sum: return saturate(weighted_sum(operands, numbers));
    case Op::AtMost: return Int{weighted_sum(operands, numbers) <= 0};
    case Op::IsZero: return Int{weighted_sum(operands, numbers) == 0};
    case Op::Member: return Int{is_member(operands[0], numbers)};
    case Op::Not: return 1 - operands[0];
    case Op::And: return Int{std::ranges::find(operands, 0) == operands.end()};
    case Op::Or: return Int{std::ranges::find(operands, 1) != operands.end()};
    case Op::Xor: return std::ranges::count(operands, 1) % 2;
    case Op::Product: return saturate(Wide{operands[0]} * operands[1]);
    case Op::Quotient: return floor_div(operands[0], as_divisor(operands[1]));
    case Op::Remainder: return floor_mod(operands[0], as_divisor(operands[1]));
    case Op::Power: return saturating_power(operands[0], operands[1]);
    case Op::Abs: return magnitude(operands[0]);
    case Op::Min: return std::ranges::min(operands);
    case Op::Max: return std::ranges::max(operands);
    case Op::Choice: return operands[0] != 0 ? operands[1] : operands[2];
    case Op::Element: return operands[1 + nearest_key(operands[0], operands.size() - 1)];
    case Op::Lookup: return terms.table(numbers)[nearest_key(operands[0], terms.table(numbers).size())];
    case Op::Table: return Int{terms.table(numbers).find_row(operands.size(), operands).has_value()};
    case Op::AllDifferent: return Int{all_different(operands, numbers)};
    case Op::Inverse: return Int{inverse(operands)};
    case Op::Circuit: return Int{circuit(operands, false)};
    case Op::Subcircuit: return Int{circuit(operands, true)};
    case Op::Regular: return Int{regular(operands, terms.table(numbers), numbers[1], numbers.subspan(2))};
    case Op::NoOverlap: return Int{fits(list(0), list(1), {}, 1)};
    case Op::Cumulative: return Int{fits(list(0), list(1), list(2), operands.back())};
    case Op::Connected: return Int{count_pieces(operands, numbers) <= 1};
    case Op::SingleLoop: return Int{single_loop(operands, numbers)};
  }
  throw std::logic_error("a variable has no meaning but its value");
}

}  // namespace btlang
