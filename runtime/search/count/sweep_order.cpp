// Tries three orders, and keeps the one that promises the fewest subproblems.
#include "runtime/search/count/sweep_order.hpp"

#include <algorithm>
#include <cmath>

#include <queue>

#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

using Order = std::vector<std::uint32_t>;

// A longer constraint says little about which variables belong together.
constexpr std::size_t kLongestLocal = 48;
constexpr double kMostBits = 900;
constexpr double kMostTrusted = 1e9;
constexpr double kExponentWorthChanging = 0.6;

class Sweeper {
 public:
  Sweeper(const Domains& domains, const LiveConstraints& constraints)
      : domains_(&domains), constraints_(&constraints), count_(domains.problem().variables.size()) {
    for (std::uint32_t variable = 0; variable < count_; ++variable) {
      if (domains.is_open(variable)) open_.push_back(variable);
    }
  }

  [[nodiscard]] Sweep best() const {
    // Where one breadth-first walk ends is a far end from which to start the next.
    Order far_first = by_breadth(open_);
    std::ranges::reverse(far_first);
    Sweep best{as_declared()};
    best.subproblems = subproblems(best.order);
    // A huge estimate is mostly slack, and then the author's own order is the better guess.
    const double worth_changing = std::max(kMostTrusted, std::pow(best.subproblems, kExponentWorthChanging));
    for (const Order& order : {by_breadth(far_first), by_adjacency(far_first)}) {
      const double estimate = subproblems(order);
      if (estimate < std::min(best.subproblems, worth_changing)) best = {order, estimate};
    }
    return best;
  }

 private:
  [[nodiscard]] bool is_local(std::uint32_t constraint) const {
    return constraints_->scope(constraint).size() <= kLongestLocal;
  }

  // With each variable that compiling added as soon as it is all that a constraint lacks.
  [[nodiscard]] Order as_declared() const {
    Order order;
    std::vector<bool> placed(count_);
    std::vector<std::size_t> passed(constraints_->size());
    const auto place = [&](std::uint32_t variable) {
      if (!placed[variable]) order.push_back(variable);
      placed[variable] = true;
    };
    std::size_t done = 0;
    for (const std::uint32_t next : open_) {
      for (place(next); done < order.size(); ++done) {
        poll_stop();
        for (const std::uint32_t constraint : constraints_->on(order[done])) {
          if (++passed[constraint] + 1 != constraints_->scope(constraint).size()) continue;
          for (const std::uint32_t other : constraints_->scope(constraint)) {
            if (domains_->problem().variables[other].role != Role::Decision) place(other);
          }
        }
      }
    }
    return order;
  }

  [[nodiscard]] Order by_breadth(const Order& starts) const {
    Order order;
    std::vector<bool> placed(count_);
    std::vector<bool> followed(constraints_->size());
    const auto place = [&](std::uint32_t variable) {
      if (!placed[variable]) order.push_back(variable);
      placed[variable] = true;
    };
    std::size_t done = 0;
    for (const std::uint32_t start : starts) {
      for (place(start); done < order.size(); ++done) {
        poll_stop();
        for (const std::uint32_t constraint : constraints_->on(order[done])) {
          if (followed[constraint] || !is_local(constraint)) continue;
          followed[constraint] = true;
          std::ranges::for_each(constraints_->scope(constraint), place);
        }
      }
    }
    return order;
  }

  // Next comes the variable with the largest part of its constraints passed already, the oldest among equals.
  [[nodiscard]] Order by_adjacency(const Order& starts) const {
    Order order;
    std::vector<bool> placed(count_);
    std::vector<double> pull(count_);
    std::priority_queue<std::tuple<double, std::int64_t, std::uint32_t>> queue;
    std::int64_t age = 0;
    for (const std::uint32_t start : starts) {
      for (queue.emplace(0, 0, start); !queue.empty();) {
        poll_stop();
        const std::uint32_t variable = std::get<2>(queue.top());
        queue.pop();
        if (placed[variable]) continue;
        placed[variable] = true;
        order.push_back(variable);
        for (const std::uint32_t constraint : constraints_->on(variable)) {
          if (!is_local(constraint)) continue;
          const std::span<const std::uint32_t> scope = constraints_->scope(constraint);
          for (const std::uint32_t other : scope) {
            if (placed[other]) continue;
            pull[other] += 1 / static_cast<double>((scope.size() - 1) * constraints_->on(other).size());
            queue.emplace(pull[other], --age, other);
          }
        }
      }
    }
    return order;
  }

  // At each point, a subproblem is settled by the passed variables that still matter and what remains of the
  // long constraints, or else by what remains of all the constraints across it.
  [[nodiscard]] double subproblems(const Order& order) const {
    std::vector<std::size_t> place(count_);
    for (std::size_t at = 0; at < order.size(); ++at) place[order[at]] = at;
    std::vector<std::size_t> matters_until = place;
    std::vector<double> variable_steps(order.size());
    std::vector<double> constraint_steps(order.size());
    for (std::uint32_t constraint = 0; constraint < constraints_->size(); ++constraint) {
      const std::span<const std::uint32_t> scope = constraints_->scope(constraint);
      const auto [first, last] =
          std::ranges::minmax(scope, {}, [&](std::uint32_t variable) { return place[variable]; });
      const double bits = constraints_->remainder_bits(constraint);
      constraint_steps[place[first]] += bits;
      constraint_steps[place[last]] -= bits;
      if (!is_local(constraint)) {
        variable_steps[place[first]] += bits;
        variable_steps[place[last]] -= bits;
        continue;
      }
      for (const std::uint32_t variable : scope)
        matters_until[variable] = std::max(matters_until[variable], place[last]);
    }
    double total = 0;
    double variable_bits = 0;
    double constraint_bits = 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      const double bits = std::log2(static_cast<double>(domains_->size(order[at])));
      variable_steps[matters_until[order[at]]] -= bits;
      variable_bits += bits + variable_steps[at];
      constraint_bits += constraint_steps[at];
      total += std::exp2(std::min({variable_bits, constraint_bits, kMostBits}));
    }
    return total;
  }

  const Domains* domains_;
  const LiveConstraints* constraints_;
  std::size_t count_;
  Order open_;
};

}  // namespace

Sweep plan_sweep(const Domains& domains, const LiveConstraints& constraints) {
  return Sweeper(domains, constraints).best();
}

}  // namespace btlang
