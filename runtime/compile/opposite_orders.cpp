// For conditions that each put one variable before another: makes the order strict where the two must differ,
// and states that opposite orders exclude each other. Bounds would show that only value by value.
#include <algorithm>
#include <map>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/compile/strengthening.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostOrdersOfAPair = 6;

// If the condition holds, `early - late` is at most the bound.
struct Order {
  Linear* linear;
  Var early;
  Var late;

  [[nodiscard]] std::pair<Var, Var> pair() const { return std::minmax(early, late); }
};

std::vector<Order> orders_in(Problem& problem) {
  std::vector<Order> orders;
  for (Primitive& primitive : problem.primitives) {
    poll_stop();
    auto* linear = std::get_if<Linear>(&primitive);
    if (linear == nullptr || linear->condition == kTrueLit || linear->relation != Linear::Relation::AtMost ||
        !is_difference(linear->sum))
      continue;
    const auto [first, second] = std::pair(linear->sum.vars[0].var, linear->sum.vars[1].var);
    if (first.negated() != second.negated())
      orders.push_back(first.negated() ? Order{linear, second, -first} : Order{linear, first, -second});
  }
  return orders;
}

void make_strict(const Problem& problem, std::span<const Order> orders) {
  std::multimap<Var, std::pair<const AllDifferent*, Int>> places;
  for (const Primitive& primitive : problem.primitives) {
    const auto* group = std::get_if<AllDifferent>(&primitive);
    if (group == nullptr) continue;
    for (const View item : group->items) places.emplace(item.var, std::pair(group, item.offset));
  }
  for (const auto [linear, early, late] : orders) {
    const auto [first_late, end_late] = places.equal_range(late);
    const auto is_tie = [&, bound = linear->bound, begin = first_late, end = end_late](const auto& own) {
      return std::any_of(begin, end, [&](const auto& other) {
        return own.second.first == other.second.first &&
               Wide{other.second.second} - own.second.second == bound;
      });
    };
    if (const auto [first, end] = places.equal_range(early); std::any_of(first, end, is_tie)) --linear->bound;
  }
}

}  // namespace

void relate_opposite_orders(ProblemBuilder& builder) {
  std::vector<Order> orders = orders_in(builder.problem());
  if (orders.empty()) return;
  make_strict(builder.problem(), orders);
  std::ranges::stable_sort(orders, {}, polling([](const Order& order) { return order.pair(); }));
  for (auto first = orders.begin(); first != orders.end(); poll_stop()) {
    const std::span same_pair(first,
                              std::ranges::upper_bound(first, orders.end(), first->pair(), {}, &Order::pair));
    first += std::ssize(same_pair);
    if (same_pair.size() > kMostOrdersOfAPair) continue;
    for (const Order& one : same_pair) {
      for (const Order& other : same_pair) {
        if (one.early < other.early && one.linear->bound + other.linear->bound < 0)
          builder.add_clause({~one.linear->condition, ~other.linear->condition});
      }
    }
  }
}

}  // namespace btlang
