#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/model/meaning.hpp"

namespace btlang {
namespace {

using Values = std::span<const Int>;

bool all_keys(Values values, std::size_t size) {
  return std::ranges::all_of(values, [&](Int value) { return value >= 0 && std::cmp_less(value, size); });
}

bool any_negative(Values values) {
  return std::ranges::any_of(values, [](Int value) { return value < 0; });
}

bool all_different(Values values, Values exceptions) {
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

bool inverse(Values both) {
  const std::size_t size = both.size() / 2;
  if (!all_keys(both, size)) return false;
  for (std::size_t key = 0; key < size; ++key) {
    if (std::cmp_not_equal(both[size + both[key]], key)) return false;
  }
  return true;
}

bool circuit(Values next, bool may_skip) {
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

bool regular(Values word, const ConstantTable& transitions, Int state, Values accepting) {
  for (const Int value : word) {
    const std::optional<std::size_t> row = transitions.find_row(3, std::array{state, value});
    if (!row) return false;
    state = transitions[*row + 2];
  }
  return std::ranges::find(accepting, state) != accepting.end();
}

// With no demands, each task takes 1.
bool fits(Values starts, Values lengths, Values demands, Int capacity) {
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

bool connected(Values on, Values ends) {
  DisjointSets pieces(on.size());
  auto count = std::ranges::count(on, 1);
  for (std::size_t at = 0; at < ends.size(); at += 2) {
    if (on[ends[at]] != 0 && on[ends[at + 1]] != 0 && pieces.join(ends[at], ends[at + 1])) --count;
  }
  return count <= 1;
}

bool single_loop(Values used, Values ends) {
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

bool global_holds(const Terms& terms, Op op, Values operands, Values numbers) {
  const auto part = [&](std::size_t index, std::size_t parts) {
    return operands.subspan(index * (operands.size() / parts), operands.size() / parts);
  };
  switch (op) {
    case Op::AllDifferent: return all_different(operands, numbers);
    case Op::Inverse: return inverse(operands);
    case Op::Circuit: return circuit(operands, false);
    case Op::Subcircuit: return circuit(operands, true);
    case Op::Regular: return regular(operands, terms.table(numbers), numbers[1], numbers.subspan(2));
    case Op::NoOverlap: return fits(part(0, 2), part(1, 2), {}, 1);
    case Op::Cumulative: return fits(part(0, 3), part(1, 3), part(2, 3), operands.back());
    case Op::Connected: return connected(operands, numbers);
    case Op::SingleLoop: return single_loop(operands, numbers);
    default: throw std::logic_error("not a global constraint");
  }
}

}  // namespace btlang
