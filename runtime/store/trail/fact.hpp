#pragma once

#include "runtime/compile/literal.hpp"

namespace btlang {

// A literal, or a lower bound that needs no atom of its own.
class Fact {
 public:
  Fact() = default;
  explicit Fact(Lit lit) : code_(lit.code) {}
  Fact(Var var, Int bound) : bound_(bound), code_(var.code), is_bound_(true) {}

  static Fact at_least(View view, Int value) { return {view.var, saturate(Wide{value} - view.offset)}; }
  static Fact at_most(View view, Int value) { return at_least(-view, -value); }

  [[nodiscard]] bool is_bound() const { return is_bound_; }
  [[nodiscard]] Lit lit() const { return {code_}; }
  [[nodiscard]] Var var() const { return {code_}; }
  [[nodiscard]] Int bound() const { return bound_; }

  Fact operator~() const { return is_bound_ ? Fact(-var(), saturate(1 - Wide{bound_})) : Fact(~lit()); }
  bool operator==(const Fact&) const = default;

 private:
  Int bound_ = 0;
  std::uint32_t code_ = 0;
  bool is_bound_ = false;
};

}  // namespace btlang
