#include "runtime/compile/distinct_encoding.hpp"

#include <algorithm>
#include <utility>

#include "runtime/compile/function_encoding.hpp"
#include "runtime/compile/linear_encoding.hpp"

namespace btlang {
namespace {

Domain union_of_domains(const ProblemBuilder& builder, std::span<const View> items) {
  std::vector<Interval> intervals;
  for (const View item : items) {
    const Domain domain = builder.domain(item);
    intervals.insert(intervals.end(), domain.intervals().begin(), domain.intervals().end());
  }
  return Domain::of_intervals(std::move(intervals));
}

// Returns the open items, once they have lost the values of the fixed ones.
std::vector<View> without_fixed(ProblemBuilder& builder, std::span<const View> items) {
  std::vector<View> open;
  std::vector<Int> taken;
  for (const View item : items)
    builder.fixed(item) ? taken.push_back(builder.min(item)) : open.push_back(item);
  if (taken.empty()) return open;
  const Domain used = Domain::of_values(taken);
  if (used.size() < taken.size()) throw Impossible{};
  const Domain unused = used.complement();
  for (const View item : open) builder.narrow(item, unused);
  return open;
}

// Whether the condition holds and the item is none of the exceptions.
Lit counts_as_taken(ProblemBuilder& builder, View item, std::span<const Int> exceptions, Lit condition) {
  const Lit counts = builder.add_literal();
  std::vector<Lit> excuses{counts, ~condition};
  for (const Int value : exceptions) excuses.push_back(builder.equals(item, value));
  builder.add_clause(excuses);
  for (const Lit excuse : std::span(excuses).subspan(1)) builder.add_clause({~counts, ~excuse});
  return counts;
}

std::vector<View> as_keys(ProblemBuilder& builder, std::span<const View> items, std::size_t size) {
  std::vector<View> keys;
  for (const View item : items) {
    builder.narrow(item, {0, static_cast<Int>(size) - 1});
    keys.push_back(by_value(builder, item));
  }
  return keys;
}

}  // namespace

void add_all_different(ProblemBuilder& builder, std::span<const View> items) {
  AllDifferent different{without_fixed(builder, items), {}};
  std::vector<View>& open = different.items;
  if (open.size() < 2) return;
  std::vector<View> sorted = open;
  std::ranges::sort(sorted);
  const Domain values = union_of_domains(builder, open);
  if (std::ranges::adjacent_find(sorted) != sorted.end() || values.size() < open.size()) throw Impossible{};
  if (open.size() == 2) return add_linear(builder, difference(open[0], open[1]), Linear::Relation::NotEqual);
  // Negating them all changes nothing, and saves a variable for each.
  if (std::ranges::all_of(open, [](View item) { return item.var.negated(); })) {
    for (View& item : open) item = -item;
    return add_all_different(builder, open);
  }
  bool all_keep_values = true;
  for (View& item : open) {
    item = by_value(builder, item);
    all_keep_values = builder.keep_values(item, builder.parameters().values_when_distinct) && all_keep_values;
  }
  if (all_keep_values && values.size() == open.size()) different.needed_values = values.values();
  builder.add(std::move(different));
}

void add_all_different(ProblemBuilder& builder, std::span<const View> items, std::span<const Int> exceptions,
                       Lit condition) {
  const Domain values = union_of_domains(builder, items);
  const Domain scarce = values.intersection(Domain::of_values(exceptions).complement());
  if (std::ranges::all_of(items, [&](View item) {
        return builder.keep_values(item, builder.parameters().values_when_differing);
      })) {
    for (const Int value : scarce.values()) {
      LinearForm takers = LinearForm().add(Wide{-1});
      for (const View item : items) takers.add(1, builder.equals(item, value));
      add_linear(builder, takers, Linear::Relation::AtMost, condition);
    }
    return;
  }
  std::vector<Lit> counting;
  for (const View item : items) counting.push_back(counts_as_taken(builder, item, exceptions, condition));
  if (items.size() > builder.parameters().items_in_pairs &&
      values.max() < kMaxMagnitude - std::ssize(items)) {
    // An item that does not count stands in as a value that no other can take.
    std::vector<View> stand_ins;
    for (Int at = 0; at < std::ssize(items); ++at) {
      stand_ins.push_back(
          add_choice(builder, counting[at], items[at], builder.constant(values.max() + 1 + at)));
    }
    return add_all_different(builder, stand_ins);
  }
  for (std::size_t second = 1; second < items.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      add_linear(builder, difference(items[first], items[second]), Linear::Relation::NotEqual,
                 counting[second]);
    }
  }
}

bool try_add_inverse(ProblemBuilder& builder, std::span<const View> both) {
  const std::size_t size = both.size() / 2;
  Inverse inverse{as_keys(builder, both.first(size), size), as_keys(builder, both.last(size), size)};
  const auto keeps_values = [&](View item) {
    return builder.keep_values(item, builder.parameters().values_when_distinct);
  };
  if (!std::ranges::all_of(inverse.forward, keeps_values) ||
      !std::ranges::all_of(inverse.backward, keeps_values))
    return false;
  builder.add(std::move(inverse));
  return true;
}

void add_circuit(ProblemBuilder& builder, std::span<const View> next, bool may_skip) {
  Circuit circuit{as_keys(builder, next, next.size()), may_skip};
  if (next.size() < 2) return;
  for (Int node = 0; node < std::ssize(next); ++node) {
    if (!may_skip) builder.narrow(circuit.next[node], Domain(node, node).complement());
    builder.keep_values(circuit.next[node], builder.parameters().values_when_key);
  }
  add_all_different(builder, circuit.next);
  builder.add(std::move(circuit));
}

}  // namespace btlang
