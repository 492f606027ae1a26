#include "runtime/search/batch/orders.hpp"

#include <algorithm>
#include <numeric>

namespace btlang::batch {
namespace {

using Kind = Rules::Kind;

// Variables that must all be known for something to be checked. Each has a part in it, and it draws them the
// more, the larger that part is of what is still unknown.
struct Tie {
  double strength = 1;
  double unknown = 0;
};

class Greedy {
 public:
  Greedy(const Rules& rules, std::span<const Domain> domains)
      : rules_(&rules), domains_(domains), parts_(domains.size()) {
    for (const Rules::Node& node : rules.nodes) {
      if (node.kind == Kind::Within) {
        add_sum(node);
      } else if (node.kind == Kind::Different) {
        for (const std::uint32_t item : node.operands) add_evenly(rules.nodes[item].variables, 1);
      } else if (node.kind != Kind::Value) {
        add_evenly(node.variables, node.kind == Kind::NotZero ? 0.25 : 1);
      }
    }
  }

  // An eager one finishes one tie before it starts on the next.
  [[nodiscard]] Order order(bool is_eager) const {
    std::vector<Tie> ties = ties_;
    Order rest(domains_.size());
    std::iota(rest.begin(), rest.end(), 0);
    Order order;
    const auto draw = [&](std::uint32_t variable) {
      double total = 1e-9;
      for (const auto [tie, part] : parts_[variable]) {
        const double share = part / ties[tie].unknown;
        total += ties[tie].strength * share * share * (is_eager ? share * share : 1);
      }
      return total / static_cast<double>(domains_[variable].size());
    };
    std::vector<double> draws;
    while (!rest.empty()) {
      draws.resize(rest.size());
      std::ranges::transform(rest, draws.begin(), draw);
      const auto next = rest.begin() + (std::ranges::max_element(draws) - draws.begin());
      for (const auto [tie, part] : parts_[*next]) ties[tie].unknown -= part;
      order.push_back(*next);
      rest.erase(next);
    }
    return order;
  }

 private:
  struct Part {
    std::size_t tie;
    double size;
  };

  void add_parts(const VariableSet& variables, double size) {
    for (std::size_t variable = 0; variable < domains_.size(); ++variable) {
      if (!variables[variable] || domains_[variable].fixed()) continue;
      std::vector<Part>& parts = parts_[variable];
      if (parts.empty() || parts.back().tie != ties_.size() - 1) parts.push_back({ties_.size() - 1, 0});
      parts.back().size += size;
      ties_.back().unknown += size;
    }
  }

  void add_evenly(const VariableSet& variables, double strength) {
    if (variables.count() < 2) return;
    ties_.push_back({strength});
    add_parts(variables, 1);
  }

  void add_sum(const Rules::Node& node) {
    const Terms& terms = rules_->model->terms;
    ties_.push_back({node.is_equation() ? 4.0 : 1.0});
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Rules::Node& operand = rules_->nodes[node.operands[at]];
      const Interval bounds = terms.bounds(operand.term);
      const Int width = std::max<Int>(magnitude(node.numbers[at]) * (bounds.max - bounds.min), 1);
      add_parts(operand.variables, static_cast<double>(width));
    }
  }

  const Rules* rules_;
  std::span<const Domain> domains_;
  std::vector<Tie> ties_;
  std::vector<std::vector<Part>> parts_;  // For each variable.
};

}  // namespace

std::vector<Order> promising_orders(const Rules& rules, std::span<const Domain> domains) {
  std::vector<Order> orders{Order(domains.size())};
  std::iota(orders[0].begin(), orders[0].end(), 0);
  const Greedy greedy(rules, domains);
  for (const bool is_eager : {false, true}) {
    Order order = greedy.order(is_eager);
    if (std::ranges::find(orders, order) == orders.end()) orders.push_back(std::move(order));
  }
  return orders;
}

}  // namespace btlang::batch
