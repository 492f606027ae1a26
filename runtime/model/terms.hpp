#pragma once

#include <array>
#include <bit>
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
  [[nodiscard]] Op op(Term term) const { return static_cast<Op>(header(term).op); }
  [[nodiscard]] std::span<const Term> operands(Term term) const {
    const std::size_t count = header(term).operand_count;
    return {operands_.data() + (count == 0 ? 0 : nodes_[term.id].own), count};
  }
  [[nodiscard]] std::span<const Int> numbers(Term term) const {
    const Node& node = nodes_[term.id];
    return {words_.data() + (op(term) == Op::Variable ? node.own : node.record + kNumbersAt),
            header(term).number_count};
  }
  // Holds every value that the term takes while the variables are inside their domains.
  [[nodiscard]] Interval bounds(Term term) const {
    const Int* const record = &words_[nodes_[term.id].record];
    return {record[kMinAt], record[kMaxAt]};
  }
  [[nodiscard]] bool is_condition(Term term) const { return bounds(term).min >= 0 && bounds(term).max <= 1; }
  [[nodiscard]] std::optional<Int> constant_value(Term term) const {
    return op(term) == Op::Constant ? std::optional(bounds(term).min) : std::nullopt;
  }
  // For a term whose op is Variable.
  [[nodiscard]] std::size_t variable_index(Term term) const {
    return static_cast<std::size_t>(words_[nodes_[term.id].own]);
  }
  // For a term whose op is Member.
  [[nodiscard]] Domain member_set(Term term) const;
  [[nodiscard]] const ConstantTable& table(TableId table) const { return tables_[table.id]; }
  // The table that the numbers of a term name, if its op `has_table`.
  [[nodiscard]] const ConstantTable& table(std::span<const Int> numbers) const {
    return tables_[static_cast<std::size_t>(numbers[0])];
  }

  // Stores the term as given, or finds its twin. A Variable has no twin. The spans must not point into
  // this object.
  Term intern(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds);
  TableId intern(ConstantTable table);

  // Frees the index that finds twins. A later `intern` makes it again.
  void drop_index();

 private:
  // A record in words_ is a Header, the bounds and the numbers. Terms that differ only in their operands
  // mostly share one, and so do variables, whose number stands apart.
  static constexpr std::size_t kMinAt = 1;
  static constexpr std::size_t kMaxAt = 2;
  static constexpr std::size_t kNumbersAt = 3;
  static constexpr std::size_t kRecentRecords = 512;
  static constexpr unsigned kCountBits = 28;

  struct Header {
    std::uint64_t op : 8;
    std::uint64_t operand_count : kCountBits;
    std::uint64_t number_count : kCountBits;
  };

  struct Node {
    std::uint32_t record;
    std::uint32_t own;  // Where its operands start, or a variable's number stands.
    // The first term whose newest operand this is, or kFalse. Most terms are found here, without a slot.
    Term first_user;
  };

  struct Slot {
    Term term{UINT32_MAX};
    std::uint32_t hash = 0;

    [[nodiscard]] bool is_free() const { return term.id == UINT32_MAX; }
  };

  [[nodiscard]] Header header(Term term) const {
    return std::bit_cast<Header>(words_[nodes_[term.id].record]);
  }
  std::uint32_t record_of(Header header, Interval bounds, std::span<const Int> numbers);
  Term append(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds);
  void place(Slot slot);
  void grow_slots();
  void restore_index();

  GrowingArray<Node> nodes_;
  GrowingArray<Term> operands_;
  GrowingArray<Int> words_;
  std::array<std::uint32_t, kRecentRecords> recent_records_{};  // By their hashes.
  std::vector<Slot> slots_;                                     // Open addressing.
  std::size_t used_slots_ = 0;
  std::vector<ConstantTable> tables_;
  std::unordered_multimap<std::size_t, TableId> tables_by_hash_;
};

}  // namespace btlang
