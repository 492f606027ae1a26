#include "runtime/model/terms.hpp"

#include <algorithm>
#include <array>

#include "runtime/model/hash.hpp"

namespace btlang {
namespace {

constexpr std::uint32_t kFreeSlot = UINT32_MAX;
constexpr std::size_t kFirstSlotCount = 256;

std::uint32_t hash_of(Op op, std::span<const Term> operands, std::span<const Int> numbers) {
  auto hash = static_cast<std::uint64_t>(op);
  for (const Term operand : operands) hash = mix_hash(hash, operand.id);
  for (const Int number : numbers) hash = mix_hash(hash, static_cast<std::uint64_t>(number));
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

Terms::Terms() : slots_(kFirstSlotCount, kFreeSlot) {
  for (const Int truth : {0, 1}) intern(Op::Constant, {}, std::array{truth}, {truth, truth});
}

Domain Terms::member_set(Term term) const {
  const auto ends = numbers(term);
  std::vector<Interval> intervals;
  for (std::size_t at = 0; at < ends.size(); at += 2) intervals.push_back({ends[at], ends[at + 1]});
  return Domain::of_intervals(std::move(intervals));
}

Term Terms::intern(Op op, std::span<const Term> operands, std::span<const Int> numbers, Interval bounds) {
  if (2 * nodes_.size() >= slots_.size()) grow_slots();
  const std::uint32_t hash = hash_of(op, operands, numbers);
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] != kFreeSlot; slot = (slot + 1) & mask) {
    const Term other{slots_[slot]};
    if (nodes_[other.id].hash == hash && this->op(other) == op &&
        std::ranges::equal(this->operands(other), operands) &&
        std::ranges::equal(this->numbers(other), numbers)) {
      return other;
    }
  }
  if (nodes_.size() + operands_.size() + numbers_.size() + operands.size() + numbers.size() >= kFreeSlot) {
    throw std::length_error("the model has too many terms");
  }
  slots_[slot] = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({bounds, static_cast<std::uint32_t>(operands_.size()),
                    static_cast<std::uint32_t>(numbers_.size()), hash, op});
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  numbers_.insert(numbers_.end(), numbers.begin(), numbers.end());
  return {slots_[slot]};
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
  slots_.assign(2 * slots_.size(), kFreeSlot);
  const std::size_t mask = slots_.size() - 1;
  for (std::uint32_t id = 0; id < nodes_.size(); ++id) {
    std::size_t slot = nodes_[id].hash & mask;
    while (slots_[slot] != kFreeSlot) slot = (slot + 1) & mask;
    slots_[slot] = id;
  }
}

}  // namespace btlang
