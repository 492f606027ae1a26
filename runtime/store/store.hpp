// What a propagator may ask of a store, and what a store may ask of a propagator.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

// Bit k stands for the value `base + k`, for a base given beside it.
using Mask = std::uint64_t;
inline constexpr Int kMaskBits = 64;

// The bits from `first` to `last`, either of which may lie outside the mask.
constexpr Mask bits_between(Wide first, Wide last) {
  if (first >= kMaskBits || last < 0 || first > last) return 0;
  const Mask from_first = first <= 0 ? ~Mask{0} : ~Mask{0} << static_cast<unsigned>(first);
  return last >= kMaskBits - 1 ? from_first : from_first & ((Mask{2} << static_cast<unsigned>(last)) - 1);
}

// Every change comes with its reason, which a store without learning never looks at. A reason is one of:
//  - a Lit that is true;
//  - a generic lambda that names true facts to an Explanation (store/trail/explanation.hpp);
//  - LazyReason, which has the store call the propagator's `explain` with the hint if the need arises.
struct LazyReason {
  std::uint32_t hint = 0;
};

// Cheaper propagators run first.
enum class Cost : std::uint8_t { Tiny, Linear, Heavy, Last };
inline constexpr std::size_t kCostCount = 4;

// The changes after which a propagator must run again, its own included.
struct Triggers {
  std::vector<Var> min_rises;  // A negated variable here means that the maximum falls.
  std::vector<Var> becomes_fixed;
  std::vector<Var> loses_value;  // Any change at all.
  std::vector<Lit> becomes_true;

  [[nodiscard]] std::size_t size() const {
    return min_rises.size() + becomes_fixed.size() + loses_value.size() + becomes_true.size();
  }
  void on_min(View view) { min_rises.push_back(view.var); }
  void on_max(View view) { min_rises.push_back(-view.var); }
  void on_bounds(View view) { min_rises.insert(min_rises.end(), {view.var, -view.var}); }
  void on_fixed(View view) { becomes_fixed.push_back(view.var); }
  void on_values(View view) { loses_value.push_back(view.var); }
  void on_true(Lit lit) { becomes_true.push_back(lit); }
  void on_decided(Lit lit) { becomes_true.insert(becomes_true.end(), {lit, ~lit}); }
};

// A propagator also has `template <Store S> bool propagate(S&)`, false on failure. It keeps nothing between
// calls that backtracking must undo, and it fails on every full assignment that breaks its constraint.
template <class P>
concept Propagator = requires(const P& propagator, Triggers& triggers) {
  { P::kCost } -> std::convertible_to<Cost>;
  propagator.subscribe(triggers);
};

// The operations on variables, from which ViewAccess derives those on views. A change returns false if it
// leaves no value, and is only asked for where it changes something. `has`, `values` and `erase`
// never get a negated variable.
//
// A store may keep only the bounds of a variable. Erasing a value between them, also by way of a literal,
// then does nothing, and such a value still counts as present.
template <class S>
concept Store = requires(S& store, Var var, Int value, Mask mask, Lit lit, LazyReason reason) {
  { store.problem() } -> std::same_as<const Problem&>;
  { store.lower(var) } -> std::same_as<Int>;
  { store.keeps_values(var) } -> std::same_as<bool>;
  { store.has(var, value) } -> std::same_as<bool>;     // For a value within the bounds.
  { store.values(var, value) } -> std::same_as<Mask>;  // For a base at most 63 below the bounds.
  { store.is_true(lit) } -> std::same_as<bool>;
  { store.raise(var, value, reason) } -> std::same_as<bool>;  // To above the lower bound.
  { store.erase(var, value, reason) } -> std::same_as<bool>;  // A value that it has.
  { store.set(lit, reason) } -> std::same_as<bool>;           // Any literal.
  { store.fail(reason) } -> std::same_as<bool>;               // Returns false.
};

// The base class of a store, which gives it the operations on views.
template <class Self>
class ViewAccess {
 public:
  [[nodiscard]] Int min(View view) const { return self().lower(view.var) + view.offset; }
  [[nodiscard]] Int max(View view) const { return view.offset - self().lower(-view.var); }
  [[nodiscard]] bool fixed(View view) const { return self().lower(view.var) == -self().lower(-view.var); }
  [[nodiscard]] bool is_false(Lit lit) const { return self().is_true(~lit); }

  [[nodiscard]] bool contains(View view, Int value) const {
    return min(view) <= value && value <= max(view) && self().has(view.var, value - view.offset);
  }

  [[nodiscard]] Mask mask(View view, Int base) const {
    if (base > max(view) || Wide{base} + kMaskBits <= min(view)) return 0;
    return self().values(view.var, base - view.offset);
  }

  // Calls `visit(value)` in rising order until it returns false, and returns whether it never did.
  // The visitor may remove values, and may still be shown some that it removed.
  template <class Visit>
  bool for_each_value(View view, const Visit& visit) const {
    for (Int base = min(view);; base += kMaskBits) {
      for (Mask left = mask(view, base); left != 0; left &= left - 1) {
        if (!visit(base + std::countr_zero(left))) return false;
      }
      if (Wide{base} + kMaskBits > max(view)) return true;
    }
  }

  template <class Reason>
  bool set_min(View view, Int value, const Reason& reason) {
    return value <= min(view) || self().raise(view.var, saturate(Wide{value} - view.offset), reason);
  }

  template <class Reason>
  bool set_max(View view, Int value, const Reason& reason) {
    return set_min(-view, -value, reason);
  }

  template <class Reason>
  bool remove(View view, Int value, const Reason& reason) {
    return !contains(view, value) || self().erase(view.var, value - view.offset, reason);
  }

  // Removes the values of `unwanted`, each for the reason `reason_for(value)`. A store that keeps no
  // reasons may hide this with one that takes them all at once.
  template <class ReasonFor>
  bool remove_all(View view, Int base, Mask unwanted, const ReasonFor& reason_for) {
    for (Mask left = unwanted & mask(view, base); left != 0; left &= left - 1) {
      const Int value = base + std::countr_zero(left);
      if (!remove(view, value, reason_for(value))) return false;
    }
    return true;
  }

 private:
  friend Self;
  ViewAccess() = default;

  Self& self() { return static_cast<Self&>(*this); }
  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace btlang
