#include "runtime/search/batch/orders.hpp"

#include <algorithm>
#include <numeric>

namespace btlang::batch {
namespace {

using Kind = Rules::Kind;

// The variables of a rule, which must all be known for it to be checked. Each has a part in the scope, and
// scores by how large that part is of what is still unknown.
struct Scope {
  double strength = 1;
  double unknown = 0;
};

class GreedyOrder {
 public:
  GreedyOrder(const Rules& rules, std::span<const Domain> domains)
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

  // An eager one finishes one scope before it starts on the next.
  [[nodiscard]] Order order(bool is_eager) const {
    std::vector<Scope> scopes = scopes_;
    Order rest(domains_.size());
    std::iota(rest.begin(), rest.end(), 0);
    Order order;
    const auto score = [&](std::uint32_t variable) {
      double total = 1e-9;
      for (const auto [scope, part] : parts_[variable]) {
        const double share = part / scopes[scope].unknown;
        total += scopes[scope].strength * share * share * (is_eager ? share * share : 1);
      }
      return total / static_cast<double>(domains_[variable].size());
    };
    std::vector<double> scores;
    while (!rest.empty()) {
      scores.resize(rest.size());
      std::ranges::transform(rest, scores.begin(), score);
      const auto next = rest.begin() + (std::ranges::max_element(scores) - scores.begin());
      for (const auto [scope, part] : parts_[*next]) scopes[scope].unknown -= part;
      order.push_back(*next);
      rest.erase(next);
    }
    return order;
  }

 private:
  struct Part {
    std::size_t scope;
    double size;
  };

  void add_parts(const VariableSet& variables, double size) {
    for (std::size_t variable = 0; variable < domains_.size(); ++variable) {
      if (!variables[variable] || domains_[variable].fixed()) continue;
      std::vector<Part>& parts = parts_[variable];
      if (parts.empty() || parts.back().scope != scopes_.size() - 1) parts.push_back({scopes_.size() - 1, 0});
      parts.back().size += size;
      scopes_.back().unknown += size;
    }
  }

  void add_evenly(const VariableSet& variables, double strength) {
    if (variables.count() < 2) return;
    scopes_.push_back({strength});
    add_parts(variables, 1);
  }

  void add_sum(const Rules::Node& node) {
    const Terms& terms = rules_->model->terms;
    scopes_.push_back({node.is_equation() ? 4.0 : 1.0});
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Rules::Node& operand = rules_->nodes[node.operands[at]];
      const Interval bounds = terms.bounds(operand.term);
      const Int width = std::max<Int>(magnitude(node.numbers[at]) * (bounds.max - bounds.min), 1);
      add_parts(operand.variables, static_cast<double>(width));
    }
  }

  const Rules* rules_;
  std::span<const Domain> domains_;
  std::vector<Scope> scopes_;
  std::vector<std::vector<Part>> parts_;  // For each variable.
};

}  // namespace

std::vector<Order> promising_orders(const Rules& rules, std::span<const Domain> domains) {
  std::vector<Order> orders{Order(domains.size())};
  std::iota(orders[0].begin(), orders[0].end(), 0);
  const GreedyOrder greedy(rules, domains);
  for (const bool is_eager : {false, true}) {
    Order order = greedy.order(is_eager);
    if (std::ranges::find(orders, order) == orders.end()) orders.push_back(std::move(order));
  }
  return orders;
}

}  // namespace btlang::batch
