#pragma once

#include <vector>

#include "runtime/model/meaning.hpp"
#include "runtime/model/term_bounds.hpp"
#include "runtime/store/store.hpp"

namespace btlang {

// Evaluates an operation once its operands are fixed. Arithmetic is also narrowed before that, in both
// directions, by interval arithmetic alone.
class FunctionPropagator {
 public:
  static constexpr Cost kCost = Cost::Heavy;

  FunctionPropagator(const Function& function, const Terms& terms)
      : function_(&function), terms_(&terms), op_(terms.op(function.term)) {}

  void subscribe(Triggers& triggers) const {
    for (const View operand : function_->operands) {
      is_arithmetic() ? triggers.on_bounds(operand) : triggers.on_fixed(operand);
    }
    triggers.on_bounds(function_->result);
  }

  template <Store S>
  bool propagate(S& store) {
    const std::vector<View>& operands = function_->operands;
    if (std::ranges::all_of(operands, [&](View operand) { return store.fixed(operand); })) {
      values_.clear();
      for (const View operand : operands) values_.push_back(store.min(operand));
      const Int value = meaning(*terms_, op_, values_, terms_->numbers(function_->term));
      return confine_result(store, {value, value});
    }
    if (!is_arithmetic()) return true;
    read_bounds(store);
    if (!confine_result(store, result_bounds(op_, bounds_))) return false;
    for (std::size_t at = 0; at < operands.size(); ++at) {
      if (!shave(store, at, false) || !shave(store, at, true)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_arithmetic() const { return operation(op_).family == Operation::Family::Arithmetic; }

  template <Store S>
  void read_bounds(const S& store) {
    bounds_.clear();
    for (const View operand : function_->operands)
      bounds_.push_back({store.min(operand), store.max(operand)});
  }

  template <Store S>
  bool confine_result(S& store, Interval bounds) const {
    const auto operands = [&](auto& why) {
      for (const View operand : function_->operands) why.bounds_of(operand);
    };
    return store.set_min(function_->result, bounds.min, operands) &&
           store.set_max(function_->result, bounds.max, operands);
  }

  // Cuts off, by bisection, as much of one end of an operand as cannot reach the result.
  template <Store S>
  bool shave(S& store, std::size_t at, bool from_top) {
    read_bounds(store);
    const View side = from_top ? -function_->operands[at] : function_->operands[at];
    const Int first = store.min(side);
    const auto hopeless_up_to = [&](Int last) {
      bounds_[at] = from_top ? Interval{-last, -first} : Interval{first, last};
      const Interval reached = result_bounds(op_, bounds_);
      return reached.max < store.min(function_->result) || reached.min > store.max(function_->result);
    };
    if (!hopeless_up_to(first)) return true;
    Int cut = first;
    for (Int beyond = store.max(side) + 1; Wide{beyond} - cut > 1;) {
      const auto middle = static_cast<Int>(cut + (Wide{beyond} - cut) / 2);
      (hopeless_up_to(middle) ? cut : beyond) = middle;
    }
    return store.set_min(side, cut + 1, [&](auto& why) {
      for (const View operand : function_->operands) why.bounds_of(operand);
      why.bounds_of(function_->result);
    });
  }

  const Function* function_;
  const Terms* terms_;
  Op op_;
  std::vector<Int> values_;
  std::vector<Interval> bounds_;
};

}  // namespace btlang
