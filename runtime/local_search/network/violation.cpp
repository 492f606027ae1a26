#include "runtime/local_search/network/violation.hpp"

#include <algorithm>
#include <vector>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/model/meaning.hpp"

namespace btlang::local {
namespace {

using Values = std::span<const Int>;

// The area of the load above the capacity. With no demands, each task takes 1.
Int overload(Values starts, Values lengths, Values demands, Int capacity) {
  constexpr Wide kMost = Wide{1} << 40U;
  std::vector<std::pair<Int, Int>> changes;
  for (std::size_t task = 0; task < starts.size(); ++task) {
    const Int demand = demands.empty() ? 1 : demands[task];
    changes.emplace_back(starts[task], demand);
    changes.emplace_back(starts[task] + lengths[task], -demand);
  }
  std::ranges::sort(changes);
  Wide area = 0;
  Wide load = 0;
  for (std::size_t at = 0; at + 1 < changes.size() && area < kMost; ++at) {
    load += changes[at].second;
    area += std::max<Wide>(load - capacity, 0) * (changes[at + 1].first - changes[at].first);
  }
  return static_cast<Int>(std::min(area, kMost));
}

// The pieces of a successor graph, and the nodes that nothing leads to.
Int pieces_and_orphans(Values next, bool may_skip) {
  DisjointSets pieces(next.size());
  std::vector<bool> reached(next.size());
  Int count = std::ssize(next) - 1;
  for (std::size_t node = 0; node < next.size(); ++node) {
    if (next[node] < 0 || next[node] >= std::ssize(next)) continue;
    reached[next[node]] = true;
    if (pieces.join(node, next[node]) || (may_skip && std::cmp_equal(next[node], node))) --count;
  }
  return count + std::ranges::count(reached, false);
}

Int unmatched_keys(Values both) {
  const Int size = std::ssize(both) / 2;
  Int count = 0;
  for (Int key = 0; key < size; ++key)
    count += Int{both[key] < 0 || both[key] >= size || both[size + both[key]] != key};
  return count;
}

Int distance(Op op, Values operands, Values numbers) {
  const auto part = [&](std::size_t index, std::size_t parts) {
    return operands.subspan(index * (operands.size() / parts), operands.size() / parts);
  };
  if (op == Op::NoOverlap) return overload(part(0, 2), part(1, 2), {}, 1);
  if (op == Op::Cumulative) return overload(part(0, 3), part(1, 3), part(2, 3), operands.back());
  if (op == Op::Circuit || op == Op::Subcircuit) return pieces_and_orphans(operands, op == Op::Subcircuit);
  if (op == Op::Connected) return count_pieces(operands, numbers) - 1;
  if (op == Op::Inverse) return unmatched_keys(operands);
  return 1;
}

}  // namespace

// The meaning decides whether it holds, so a constraint with no measure of its own is still judged rightly.
Int violation(const Terms& terms, Term constraint, std::span<const Int> operands) {
  const Op op = terms.op(constraint);
  if (meaning(terms, op, operands, terms.numbers(constraint)) != 0) return 0;
  return std::max<Int>(distance(op, operands, terms.numbers(constraint)), 1);
}

}  // namespace btlang::local
