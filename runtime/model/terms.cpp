#include "runtime/model/terms.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/model/hash.hpp"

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

Term Terms::append(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds) {
  if (nodes_.size() + operands_.size() + numbers_.size() + operands.size() + numbers.size() >= UINT32_MAX) {
    throw std::length_error("the model has too many terms");
  }
  nodes_.append(std::array{Node{bounds, static_cast<std::uint32_t>(operands_.size()),
                                static_cast<std::uint32_t>(numbers_.size()), kFalse, op}});
  operands_.append(operands);
  numbers_.append(numbers);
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

void Terms::grow_slots() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot each : old) {
    if (each.is_free()) continue;
    std::size_t slot = each.hash & mask;
    while (!slots_[slot].is_free()) slot = (slot + 1) & mask;
    slots_[slot] = each;
  }
}

}  // namespace btlang
