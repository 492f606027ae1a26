#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/model/constant_table.hpp"
#include "runtime/model/domain.hpp"
#include "runtime/model/growing_array.hpp"
#include "runtime/model/term.hpp"

namespace btlang {

// All the terms of a Model, each stored once. term_builder.hpp makes them.
// The spans it gives last until the next term is added.
class Terms {
 public:
  static constexpr Term kFalse{0};
  static constexpr Term kTrue{1};

  Terms();

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] Op op(Term term) const { return nodes_[term.id].op; }
  [[nodiscard]] std::span<const Term> operands(Term term) const {
    const std::size_t end = term.id + 1 < size() ? nodes_[term.id + 1].first_operand : operands_.size();
    return {operands_.data() + nodes_[term.id].first_operand, operands_.data() + end};
  }
  [[nodiscard]] std::span<const Int> numbers(Term term) const {
    const std::size_t end = term.id + 1 < size() ? nodes_[term.id + 1].first_number : numbers_.size();
    return {numbers_.data() + nodes_[term.id].first_number, numbers_.data() + end};
  }
  // Holds every value that the term takes while the variables are inside their domains.
  [[nodiscard]] Interval bounds(Term term) const { return nodes_[term.id].bounds; }
  [[nodiscard]] bool is_condition(Term term) const { return bounds(term).min >= 0 && bounds(term).max <= 1; }
  [[nodiscard]] std::optional<Int> constant_value(Term term) const {
    return op(term) == Op::Constant ? std::optional(bounds(term).min) : std::nullopt;
  }
  // For a term whose op is Variable.
  [[nodiscard]] std::size_t variable_index(Term term) const {
    return static_cast<std::size_t>(numbers(term)[0]);
  }
  // For a term whose op is Member.
  [[nodiscard]] Domain member_set(Term term) const;
  [[nodiscard]] const ConstantTable& table(TableId table) const { return tables_[table.id]; }
  // The table that the numbers of a Lookup, Table or Regular name.
  [[nodiscard]] const ConstantTable& table(std::span<const Int> numbers) const {
    return tables_[static_cast<std::size_t>(numbers[0])];
  }

  // Stores the term as given, or finds its twin. A Variable has no twin. The spans must not point into
  // this object.
  Term intern(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds);
  TableId intern(ConstantTable table);

 private:
  struct Node {
    Interval bounds;
    std::uint32_t first_operand;
    std::uint32_t first_number;
    // The first term whose newest operand this is, or kFalse. Most terms are found here, without a slot.
    Term first_user;
    Op op;
  };

  struct Slot {
    Term term{UINT32_MAX};
    std::uint32_t hash = 0;

    [[nodiscard]] bool is_free() const { return term.id == UINT32_MAX; }
  };

  Term append(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds);
  void grow_slots();

  GrowingArray<Node> nodes_;
  GrowingArray<Term> operands_;
  GrowingArray<Int> numbers_;
  std::vector<Slot> slots_;  // Open addressing.
  std::size_t used_slots_ = 0;
  std::vector<ConstantTable> tables_;
  std::unordered_multimap<std::size_t, TableId> tables_by_hash_;
};

}  // namespace btlang
