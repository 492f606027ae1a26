#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <unordered_map>

#include "lang/flatzinc/builtins.hpp"
#include "lang/flatzinc/flatzinc.hpp"
#include "runtime/model/term_bounds.hpp"

namespace btlang::flatzinc {
namespace {

constexpr std::size_t kLongestShortStatement = 16;

struct Weighted {
  Int coefficient;
  Scalar scalar;
};

bool is_finite(Wide bound) { return magnitude(bound) < kInfinity; }

Int largest_magnitude(Interval bounds) { return std::max(magnitude(bounds.min), magnitude(bounds.max)); }

// Looks at a statement again only when one of its variables gains a bound where it had none, so it ends
// quickly. It changes only variables that were declared without a bound.
class BoundsInference {
 public:
  explicit BoundsInference(Program& program) : program_(program), queued_(program.statements.size()) {}

  void run() {
    for (std::uint32_t index = 0; index < program_.statements.size(); ++index) {
      const Statement& statement = program_.statements[index];
      if (statement.form != Form::Plain) continue;
      for_each_variable(program_, statement, [&](std::uint32_t variable) {
        if (is_bounded(program_.variables[variable].domain)) return;
        users_[variable].push_back(index);
        enqueue(index);
      });
    }
    while (!program_.contradictory) {
      // A long sum waits, or it would be added up again for each link of a chain that bounds its variables.
      std::deque<std::uint32_t>& queue = short_queue_.empty() ? long_queue_ : short_queue_;
      if (queue.empty()) return;
      queued_[queue.front()] = false;
      statement_ = &program_.statements[queue.front()];
      queue.pop_front();
      infer_from_comparison();
      infer_from_arithmetic();
      infer_from_selection();
    }
  }

 private:
  void enqueue(std::uint32_t statement) {
    if (queued_[statement]) return;
    queued_[statement] = true;
    const bool is_long =
        std::ranges::any_of(program_.arguments_of(program_.statements[statement]),
                            [](Slice argument) { return argument.size > kLongestShortStatement; });
    (is_long ? long_queue_ : short_queue_).push_back(statement);
  }

  [[nodiscard]] std::span<const Scalar> items(std::size_t position) const {
    return program_[program_.arguments_of(*statement_)[position]];
  }
  [[nodiscard]] Scalar scalar(std::size_t position) const { return items(position)[0]; }
  [[nodiscard]] Interval bounds(std::size_t position) const { return program_.bounds(scalar(position)); }

  // An end beyond 64 bits says nothing: least of all that there is no solution.
  void tighten(Scalar target, Wide min, Wide max) {
    if (!target.is_variable()) return;
    const auto users = users_.find(target.variable());
    if (users == users_.end()) return;
    const Interval before = program_.bounds(target);
    program_.restrict(
        target, {is_finite(min) ? saturate(min) : -kInfinity, is_finite(max) ? saturate(max) : kInfinity});
    if ((is_finite(min) && !is_finite(before.min)) || (is_finite(max) && !is_finite(before.max))) {
      for (const std::uint32_t user : users->second) enqueue(user);
    }
  }

  void tighten(Scalar target, Interval allowed) { tighten(target, allowed.min, allowed.max); }

  // sign * sum <= sign * limit
  void at_most(std::span<const Weighted> sum, Int limit, Int sign = 1) {
    constexpr Wide kLargestProduct = Wide{1} << 96U;
    const auto least = [&](Weighted each) -> std::optional<Wide> {
      const Interval range = program_.bounds(each.scalar);
      const Int end = sign * each.coefficient > 0 ? range.min : range.max;
      const Wide product = Wide{sign} * each.coefficient * end;
      const bool known = each.coefficient == 0 || (is_finite(end) && magnitude(product) < kLargestProduct);
      return known ? std::optional(product) : std::nullopt;
    };
    std::vector<std::optional<Wide>> lows(sum.size());
    std::ranges::transform(sum, lows.begin(), least);
    const auto unknown = std::ranges::count_if(lows, [](const auto& low) { return !low; });
    Wide slack = Wide{sign} * limit;
    for (const auto& low : lows) slack -= low.value_or(0);
    for (std::size_t at = 0; at < sum.size(); ++at) {
      const Wide coefficient = Wide{sign} * sum[at].coefficient;
      if (coefficient == 0 || unknown > (lows[at] ? 0 : 1)) continue;
      const Wide room = slack + lows[at].value_or(0);
      if (coefficient > 0) tighten(sum[at].scalar, -kInfinity, floor_div(room, coefficient));
      if (coefficient < 0) tighten(sum[at].scalar, ceil_div(room, coefficient), kInfinity);
    }
  }

  void equals(std::span<const Weighted> sum, Int total) {
    at_most(sum, total);
    at_most(sum, total, -1);
  }

  static std::array<Weighted, 2> difference(Scalar left, Scalar right) { return {{{1, left}, {-1, right}}}; }

  [[nodiscard]] std::vector<Weighted> weighted_items() const {
    std::vector<Weighted> sum;
    for (std::size_t at = 0; at < std::min(items(0).size(), items(1).size()); ++at) {
      sum.push_back({program_.bounds(items(0)[at]).min, items(1)[at]});
    }
    return sum;
  }

  void infer_from_comparison() {
    const std::string_view name = statement_->builtin->name;
    if (name == "int_lin_le") {
      at_most(weighted_items(), bounds(2).min);
    } else if (name == "int_lin_eq" || name == "bool_lin_eq") {
      std::vector<Weighted> sum = weighted_items();
      sum.push_back({-1, scalar(2)});
      equals(sum, 0);
    } else if (name == "int_le" || name == "int_lt") {
      at_most(difference(scalar(0), scalar(1)), name == "int_le" ? 0 : -1);
    } else if (name == "int_eq" || name == "bool2int") {
      equals(difference(scalar(0), scalar(1)), 0);
    } else if (name == "int_plus") {
      equals(std::array<Weighted, 3>{{{1, scalar(0)}, {1, scalar(1)}, {-1, scalar(2)}}}, 0);
    } else if (name == "set_in") {
      const Domain& set = program_.sets[program_.arguments_of(*statement_)[1].first];
      tighten(scalar(0), set.min(), set.max());
    }
  }

  void no_larger_than(std::size_t position, Wide limit) { tighten(scalar(position), -limit, limit); }

  void infer_from_arithmetic() {
    const std::string_view name = statement_->builtin->name;
    const auto from_operands = [&](Op op) {
      if (!is_finite(largest_magnitude(bounds(0))) || !is_finite(largest_magnitude(bounds(1)))) return;
      tighten(scalar(2), result_bounds(op, std::array{bounds(0), bounds(1)}));
    };
    if (name == "int_abs") {
      tighten(scalar(1), 0, largest_magnitude(bounds(0)));
      no_larger_than(0, largest_magnitude(bounds(1)));
    } else if (name == "int_times") {
      from_operands(Op::Product);
      const bool square = scalar(0) == scalar(1);
      if (square) tighten(scalar(2), 0, kInfinity);
      for (const std::size_t factor : {0, 1}) {
        const bool may_vanish = bounds(1 - factor).contains(0) && bounds(2).contains(0);
        if (square || !may_vanish) no_larger_than(factor, largest_magnitude(bounds(2)));
      }
    } else if (name == "int_div") {
      no_larger_than(2, largest_magnitude(bounds(0)));
      no_larger_than(0, (Wide{largest_magnitude(bounds(2))} + 1) * largest_magnitude(bounds(1)));
    } else if (name == "int_mod") {
      no_larger_than(2, std::min(largest_magnitude(bounds(0)), largest_magnitude(bounds(1))));
    } else if (name.starts_with("int_pow") && bounds(1).min >= 0) {
      from_operands(Op::Power);
      if (bounds(1).min > 0) no_larger_than(0, largest_magnitude(bounds(2)));
    }
  }

  [[nodiscard]] Interval hull_of(std::span<const Scalar> choices) const {
    Interval hull{kInfinity, -kInfinity};
    for (const Scalar choice : choices) {
      hull = {std::min(hull.min, program_.bounds(choice).min),
              std::max(hull.max, program_.bounds(choice).max)};
    }
    return hull;
  }

  // Many statements may name one long array of constants.
  Interval hull_of_argument(std::size_t position) {
    if (statement_->builtin->signature[position] != 'C') return hull_of(items(position));
    const auto [entry, is_new] = hulls_.try_emplace(program_.arguments_of(*statement_)[position]);
    if (is_new) entry->second = hull_of(items(position));
    return entry->second;
  }

  void extreme_of(Scalar result, std::span<const Scalar> choices, Int sign) {
    tighten(result, hull_of(choices));
    for (const Scalar choice : choices) at_most(difference(choice, result), 0, sign);
  }

  void infer_from_selection() {
    const std::string_view name = statement_->builtin->name;
    if (name.ends_with("_element")) {
      tighten(scalar(0), 1, std::ssize(items(1)));
      tighten(scalar(2), hull_of_argument(1));
    } else if (name == "fzn_if_then_else_var_int") {
      tighten(scalar(2), hull_of_argument(1));
    } else if (name == "int_max" || name == "int_min") {
      extreme_of(scalar(2), std::array{scalar(0), scalar(1)}, name == "int_max" ? 1 : -1);
    } else if (name == "array_int_maximum" || name == "array_int_minimum") {
      extreme_of(scalar(0), items(1), name == "array_int_maximum" ? 1 : -1);
    } else if (name == "btlang_table_int") {
      for (const Scalar item : items(0)) tighten(item, hull_of_argument(1));
    }
  }

  Program& program_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> users_;  // Of each unbounded variable.
  std::map<Slice, Interval> hulls_;
  std::deque<std::uint32_t> short_queue_;
  std::deque<std::uint32_t> long_queue_;
  std::vector<bool> queued_;
  const Statement* statement_ = nullptr;
};

}  // namespace

void infer_bounds(Program& program) {
  const auto bounded = [](const Declared& variable) { return is_bounded(variable.domain); };
  if (!std::ranges::all_of(program.variables, bounded)) BoundsInference(program).run();
}

}  // namespace btlang::flatzinc
