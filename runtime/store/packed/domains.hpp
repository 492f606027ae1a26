#pragma once

#include <memory>
#include <vector>

#include "runtime/store/packed/agenda.hpp"
#include "runtime/store/packed/block.hpp"

namespace btlang {

// Says that a variable lies between two values.
struct Range {
  std::uint32_t variable = 0;
  Int min = 0;
  Int max = 0;
};

// A literal on a narrow variable is true once the variable has lost the values that would make it false.
struct LitTest {
  Mask falsifiers = 0;
  std::uint32_t variable = 0;
  bool narrow = false;  // If not, the rest means nothing.
};

// The variables' values in a Block: the part of the packed store that meets the Store concept.
//
// Cell i holds variable i's lower bound, its negated upper bound and a third word. A narrow variable, whose
// values fit one mask, has that mask there. A broad one has its size there and several masks elsewhere. Any
// other keeps only its bounds.
class Domains : public ViewAccess<Domains> {
 public:
  explicit Domains(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] Int lower(Var var) const { return static_cast<Int>(block_[var.code + var.index()]); }
  [[nodiscard]] bool keeps_values(Var var) const { return layouts_[var.index()].mask_count != 0; }

  [[nodiscard]] bool has(Var var, Int value) const {
    const Layout& layout = layouts_[var.index()];
    if (layout.mask_count == 0) return problem_->variables[var.index()].domain.contains(value);
    const auto place = static_cast<std::size_t>(value - layout.base);
    return (block_[layout.first_mask + place / kMaskBits] & bit_at(place)) != 0;
  }

  [[nodiscard]] Mask values(Var var, Int base) const {
    if (!is_narrow(var.index())) return gather_values(var.index(), base);
    return rebased(bits(var.index()), base - layouts_[var.index()].base);
  }

  [[nodiscard]] bool is_true(Lit lit) const {
    const LitTest& test = tests_[lit.code];
    return test.narrow ? (bits(test.variable) & test.falsifiers) == 0 : holds_by_bounds(lit);
  }

  template <class Reason>
  bool raise(Var var, Int value, const Reason& /*reason*/) {
    return raise(var, value);
  }

  template <class Reason>
  bool erase(Var var, Int value, const Reason& /*reason*/) {
    return keep(var.index(), value, ~Mask{1});
  }

  template <class Reason>
  bool set(Lit lit, const Reason& /*reason*/) {
    const LitTest& test = tests_[lit.code];
    return test.narrow ? keep_bits(test.variable, ~test.falsifiers) : set_by_bounds(lit);
  }

  template <class Reason>
  bool fail(const Reason& /*reason*/) {
    return false;
  }

  template <class ReasonFor>
  bool remove_all(View view, Int base, Mask unwanted, const ReasonFor& /*reason_for*/) {
    return (unwanted & mask(view, base)) == 0 || keep(view.var.index(), base - view.offset, ~unwanted);
  }

  // What follows takes a variable's index.
  [[nodiscard]] Int least(std::uint32_t variable) const { return lower(Var::at(variable)); }
  [[nodiscard]] Int greatest(std::uint32_t variable) const { return -lower(-Var::at(variable)); }
  [[nodiscard]] bool is_open(std::uint32_t variable) const { return least(variable) != greatest(variable); }
  [[nodiscard]] bool is_narrow(std::uint32_t variable) const { return layouts_[variable].mask_count == 1; }
  [[nodiscard]] Int base(std::uint32_t variable) const { return layouts_[variable].base; }

  // For a variable that keeps only bounds, holes count too.
  [[nodiscard]] std::uint64_t size(std::uint32_t variable) const {
    if (is_narrow(variable)) return count_bits(bits(variable));
    if (layouts_[variable].mask_count != 0) return bits(variable);
    return static_cast<std::uint64_t>(greatest(variable)) - static_cast<std::uint64_t>(least(variable)) + 1;
  }

  // From `base` upwards. None for a variable that keeps only bounds.
  [[nodiscard]] std::span<const Mask> masks(std::uint32_t variable) const {
    return {&block_[layouts_[variable].first_mask], layouts_[variable].mask_count};
  }

  // These two are for a narrow variable.
  [[nodiscard]] Mask bits(std::uint32_t variable) const { return block_[Block::kCellWords * variable + 2]; }
  bool keep_bits(std::uint32_t variable, Mask wanted) {
    const Mask before = bits(variable);
    return (before & ~wanted) == 0 || shrink(variable, before & wanted);
  }

  bool keep(Range range);
  // The range is one value of a variable that keeps its values, or reaches one of its bounds.
  bool exclude(Range range);

  [[nodiscard]] LitTest test_of(Lit lit) const;
  [[nodiscard]] const Block& block() const { return block_; }

 protected:
  // Makes `is_true` and `set` quick for this literal and its negation.
  void keep_tests(Lit lit);

  Block block_;
  Agenda agenda_;
  std::uint64_t changes_ = 0;

 private:
  struct Layout {
    Int base = 0;
    std::uint32_t first_mask = 0;
    std::uint32_t mask_count = 0;
  };

  void lay_out(std::uint32_t variable, Wide most_values);

  [[nodiscard]] Mask gather_values(std::uint32_t variable, Int base) const;
  [[nodiscard]] bool holds_by_bounds(Lit lit) const;
  bool set_by_bounds(Lit lit);
  bool raise(Var var, Int value);
  // Of the 64 values from `base`, which meet the bounds, keeps only the wanted ones.
  bool keep(std::uint32_t variable, Int base, Mask wanted);
  bool shrink(std::uint32_t variable, Mask kept);
  void drop_from_mask(std::uint32_t variable, std::size_t mask, Mask unwanted);
  bool settle_broad(std::uint32_t variable);
  void set_bounds(std::uint32_t variable, Int least, Int greatest);

  const Problem* problem_;
  std::vector<Layout> layouts_;
  // For each literal. Most atoms of a large Problem are never used, and zeroed pages take no memory.
  std::unique_ptr<LitTest[], void (*)(void*)> tests_;
};

static_assert(Store<Domains>);

}  // namespace btlang
