#include "runtime/model/move_builder.hpp"

#include <algorithm>

namespace btlang {

StateCell MoveBuilder::narrowed(StateCell cell) const {
  const auto key = cell.count == 1 ? std::optional<Int>(0) : model_->terms.constant_value(cell.key);
  if (!key) return cell;
  return {.first = cell.first + static_cast<std::uint32_t>(std::clamp<Int>(*key, 0, cell.count - 1))};
}

Term MoveBuilder::hits(const StateWrite& write, const StateCell& cell) {
  const Term same = make_.is_zero(std::array{Addend{1, write.cell.key}, Addend{-1, cell.key}},
                                  Int{write.cell.first} - Int{cell.first});
  return make_.both(write.condition, same);
}

void MoveBuilder::set(StateWrite write) {
  if (write.condition == Terms::kFalse) return;
  write.cell = narrowed(write.cell);
  const auto last = std::find_if(writes_.rbegin(), writes_.rend(), [&](const StateWrite& earlier) {
    return earlier.cell.may_meet(write.cell);
  });
  if (last == writes_.rend() || last->cell.count > 1 || write.cell.count > 1) {
    writes_.push_back(write);
    return;
  }
  last->value = make_.choice(write.condition, write.value, last->value);
  last->condition = make_.either(last->condition, write.condition);
}

void MoveBuilder::add(StateWrite write) {
  const StateCell cell = narrowed(write.cell);
  std::vector<Term> cells;
  cells.reserve(cell.count);
  for (std::uint32_t key = 0; key < cell.count; ++key) {
    cells.push_back(model_->variables[cell.first + key].term);
  }
  Term held = make_.element(cell.key, cells);
  for (const StateWrite& earlier : writes_) {
    if (earlier.cell.may_meet(cell)) held = make_.choice(hits(earlier, cell), earlier.value, held);
  }
  set({write.condition, cell, make_.plus(held, write.value)});
}

Term MoveBuilder::inside_domain(const StateWrite& write) {
  const auto cells = std::span(model_->variables).subspan(write.cell.first, write.cell.count);
  if (std::ranges::all_of(cells, [&](const Variable& cell) { return cell.domain == cells[0].domain; })) {
    return make_.member(write.value, cells[0].domain);
  }
  std::vector<Term> inside;
  inside.reserve(cells.size());
  for (const Variable& cell : cells) inside.push_back(make_.member(write.value, cell.domain));
  return make_.element(write.cell.key, inside);
}

Term MoveBuilder::fits() {
  std::vector<Term> conditions;
  for (auto write = writes_.begin(); write != writes_.end(); ++write) {
    std::vector<Term> harmless{inside_domain(*write), make_.negation(write->condition)};
    if (harmless[0] == Terms::kTrue) continue;
    for (auto later = write + 1; later != writes_.end(); ++later) {
      if (later->cell.may_meet(write->cell)) harmless.push_back(hits(*later, write->cell));
    }
    conditions.push_back(make_.any_of(harmless));
  }
  return make_.all_of(conditions);
}

}  // namespace btlang
