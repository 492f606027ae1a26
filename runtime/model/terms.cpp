#include "runtime/model/terms.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <functional>
#include <stdexcept>
#include <utility>

#include "runtime/model/hash.hpp"
#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

constexpr std::size_t kFirstSlotCount = 256;

std::uint32_t hash_of(Op op, std::span<const Term> operands, std::span<const Int> numbers) {
  auto hash = static_cast<std::uint64_t>(op);
  for (const Term operand : operands) hash = mix_hash(hash, operand.id);
  for (const Int number : numbers) hash = mix_hash(hash, static_cast<std::uint64_t>(number));
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

Terms::Terms() : slots_(kFirstSlotCount) {
  for (const Int truth : {0, 1}) intern(Op::Constant, {}, std::array{truth}, {truth, truth});
}

Domain Terms::member_set(Term term) const {
  const auto ends = numbers(term);
  std::vector<Interval> intervals;
  for (std::size_t at = 0; at < ends.size(); at += 2) intervals.push_back({ends[at], ends[at + 1]});
  return Domain::of_intervals(std::move(intervals));
}

std::uint32_t Terms::record_of(Header header, Interval bounds, std::span<const Int> numbers) {
  const std::array start{std::bit_cast<Int>(header), bounds.min, bounds.max};
  // A poor hash costs only a second copy, so this one is quick.
  constexpr std::uint64_t kFactor = 31;
  std::uint64_t hash = 0;
  for (const Int word : start) hash = (hash * kFactor) + static_cast<std::uint64_t>(word);
  for (const Int word : numbers) hash = (hash * kFactor) + static_cast<std::uint64_t>(word);
  std::uint32_t& recent = recent_records_[mix_hash(0, hash) % kRecentRecords];
  if (words_.size() > 0) {
    const Int* const known = &words_[recent];
    if (known[0] == start[0] && known[kMinAt] == bounds.min && known[kMaxAt] == bounds.max &&
        std::ranges::equal(numbers, std::span(known + kNumbersAt, numbers.size()), std::equal_to{})) {
      return recent;
    }
  }
  recent = static_cast<std::uint32_t>(words_.size());
  words_.append(start);
  words_.append(numbers);
  return recent;
}

Term Terms::append(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds) {
  const std::size_t added = operands.size() + numbers.size() + kNumbersAt;
  if (added >> kCountBits != 0 || nodes_.size() + operands_.size() + words_.size() + added >= UINT32_MAX) {
    throw std::length_error("the model has too many terms");
  }
  assert(bounds.min <= bounds.max);
  assert(!is_sum(op) || numbers.size() == operands.size() + 1);
  assert(std::ranges::all_of(operands, [&](Term operand) {
    return operand.id < size() && (!operation(op).reads_conditions || is_condition(operand));
  }));
  const bool is_variable = op == Op::Variable;
  const std::uint32_t record = record_of({static_cast<std::uint64_t>(op), operands.size(), numbers.size()},
                                         bounds, is_variable ? std::span<const Int>() : numbers);
  nodes_.push_back(
      {record, static_cast<std::uint32_t>(is_variable ? words_.size() : operands_.size()), kFalse});
  if (is_variable) words_.append(numbers);
  operands_.append(operands);
  return {static_cast<std::uint32_t>(nodes_.size() - 1)};
}

Term Terms::intern(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds) {
  if (op == Op::Variable) return append(op, operands, numbers, bounds);
  const auto is_twin = [&](Term other) {
    return this->op(other) == op && std::ranges::equal(this->operands(other), operands) &&
           std::ranges::equal(this->numbers(other), numbers);
  };
  if (!operands.empty()) {
    const Term newest = std::ranges::max(operands);
    const Term user = nodes_[newest.id].first_user;
    if (user == kFalse) {
      const Term term = append(op, operands, numbers, bounds);
      return nodes_[newest.id].first_user = term;
    }
    if (is_twin(user)) return user;
  }
  if (slots_.empty()) restore_index();
  if (3 * used_slots_ >= 2 * slots_.size()) grow_slots();
  const std::uint32_t hash = hash_of(op, operands, numbers);
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; !slots_[slot].is_free(); slot = (slot + 1) & mask) {
    if (slots_[slot].hash == hash && is_twin(slots_[slot].term)) return slots_[slot].term;
  }
  slots_[slot] = {append(op, operands, numbers, bounds), hash};
  ++used_slots_;
  return slots_[slot].term;
}

TableId Terms::intern(ConstantTable table) {
  const std::size_t hash = table.hash();
  for (auto [twin, end] = tables_by_hash_.equal_range(hash); twin != end; ++twin) {
    if (tables_[twin->second.id] == table) return twin->second;
  }
  const TableId id{static_cast<std::uint32_t>(tables_.size())};
  tables_.push_back(std::move(table));
  tables_by_hash_.emplace(hash, id);
  return id;
}

void Terms::place(Slot slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = slot.hash & mask;
  while (!slots_[at].is_free()) at = (at + 1) & mask;
  slots_[at] = slot;
}

// A stop leaves the index empty, so that the next `intern` makes it again.
void Terms::grow_slots() {
  const std::vector<Slot> old = std::exchange(slots_, {});
  std::vector<Slot> larger;
  grow_polling(larger, 2 * old.size());
  slots_ = std::move(larger);
  for (const Slot each : old) {
    if (!each.is_free()) place(each);
  }
}

void Terms::drop_index() { slots_ = std::vector<Slot>(); }

void Terms::restore_index() {
  slots_.resize(std::bit_ceil(2 * used_slots_));
  for (Term term; term.id < size(); ++term.id) {
    const auto own = operands(term);
    const bool is_first_user = !own.empty() && nodes_[std::ranges::max(own).id].first_user == term;
    if (!is_first_user && op(term) != Op::Variable) place({term, hash_of(op(term), own, numbers(term))});
  }
}

}  // namespace btlang
