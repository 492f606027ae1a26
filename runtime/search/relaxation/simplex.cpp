#include "runtime/search/relaxation/simplex.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace btlang {
namespace {

constexpr double kZero = 1e-11;
constexpr double kFeasible = 1e-7;
constexpr double kDualFeasible = 1e-9;
constexpr double kSmallestPivot = 1e-6;

}  // namespace

Simplex::Simplex(std::vector<double> costs)
    : costs_(std::move(costs)), columns_(costs_.size()), slots_(costs_.size()), pivot_row_(costs_.size()) {
  for (std::size_t column = 0; column < costs_.size(); ++column) slots_[column].reduced_cost = costs_[column];
}

template <class Visit>
void Simplex::for_each_entry(std::size_t slot, const Visit& visit) const {
  if (slot >= columns_.size()) return visit(Entry{static_cast<std::uint32_t>(slot - columns_.size()), -1});
  for (const Entry entry : columns_[slot]) visit(entry);
}

void Simplex::add_row(std::vector<Entry> entries, double lower, double upper) {
  const auto row = static_cast<std::uint32_t>(rows_.size());
  if (row == stride_) {
    const std::size_t wider = (stride_ / 2 / kRowPadding + 3) * kRowPadding + stride_;
    std::vector<double> larger(wider * wider);
    for (std::size_t at = 0; at < row; ++at) std::copy_n(inverse_row(at), row, larger.data() + at * wider);
    inverse_ = std::move(larger);
    stride_ = wider;
  }
  double* const fresh = inverse_row(row);
  std::fill_n(fresh, stride_, 0);
  double activity = 0;
  for (const auto [column, value] : entries) {
    columns_[column].push_back({row, value});
    activity += value * slots_[column].value;
    if (slots_[column].row == kNone) continue;
    subtract_row_(fresh, inverse_row(slots_[column].row), -value, padded_size());
    work_ += row / 6;
  }

  fresh[row] = -1;
  norms_.push_back(std::inner_product(fresh, fresh + row + 1, fresh, 0.0));
  basis_.push_back(static_cast<std::uint32_t>(slots_.size()));
  slots_.push_back({lower, upper, activity, 0, row});
  pivot_row_.push_back(0);
  work_ += 10 * entries.size() + 3 * Work{row};
  rows_.push_back(std::move(entries));
}

void Simplex::remove_rows(const std::vector<bool>& unwanted) {
  std::size_t kept = 0;
  for (std::vector<Entry>& column : columns_) column.clear();
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (unwanted[row]) continue;
    for (const auto [column, value] : rows_[row])
      columns_[column].push_back({static_cast<std::uint32_t>(kept), value});
    slots_[columns_.size() + kept] = slots_[columns_.size() + row];
    std::swap(rows_[kept++], rows_[row]);
  }
  rows_.resize(kept);
  slots_.resize(columns_.size() + kept);
  pivot_row_.assign(slots_.size(), 0);
  pivot_row_slots_.clear();
  invert_afresh();
}

// Starts from the basis of all activities, and pivots the basic columns in. One that no longer fits stays
// out.
void Simplex::invert_afresh() {
  const std::size_t size = rows_.size();
  std::vector<std::uint32_t> wanted;
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    if (std::exchange(slots_[column].row, kNone) != kNone) wanted.push_back(column);
  }
  std::ranges::stable_sort(wanted, {}, [&](std::uint32_t column) { return columns_[column].size(); });
  std::vector<bool> replaceable(size);
  basis_.resize(size);
  norms_.assign(size, 1);
  for (std::uint32_t row = 0; row < size; ++row) {
    std::fill_n(inverse_row(row), stride_, 0);
    inverse_row(row)[row] = -1;
    basis_[row] = static_cast<std::uint32_t>(columns_.size() + row);
    replaceable[row] = std::exchange(slots_[basis_[row]].row, row) == kNone;
  }
  for (const std::uint32_t column : wanted) {
    compute_pivot_column(column);
    Entry best{kNone, kSmallestPivot};
    for (const auto [row, value] : pivot_column_) {
      if (replaceable[row] && std::abs(value) > best.value) best = {row, std::abs(value)};
    }
    if (best.index == kNone) continue;
    replaceable[best.index] = false;
    exchange(best.index, column);
  }
  pivots_since_inversion_ = 0;
  recompute();
}

// Works the reduced costs and the values out from the inverse.
void Simplex::recompute() {
  const std::size_t size = rows_.size();
  std::vector<double> duals(padded_size());
  for (std::size_t row = 0; row < size; ++row) {
    const double cost = basis_[row] < columns_.size() ? costs_[basis_[row]] : 0;
    if (cost != 0) subtract_row_(duals.data(), inverse_row(row), -cost, padded_size());
  }
  moved_.clear();
  objective_ = 0;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    slot.value = slot.reduced_cost = 0;
    if (slot.row != kNone) continue;
    slot.reduced_cost = index < columns_.size() ? costs_[index] : 0;
    for_each_entry(index, [&](Entry entry) { slot.reduced_cost -= duals[entry.index] * entry.value; });
    moved_.push_back(index);
  }
  work_ += size * size / 4 + 10 * slots_.size();
}

// Puts each column that is not basic at the bound that its reduced cost asks for.
void Simplex::settle_moved() {
  shift_.assign(rows_.size(), 0);
  for (const std::uint32_t index : moved_) {
    Slot& slot = slots_[index];
    if (slot.row != kNone) continue;
    const bool up = slot.lower == -kInfinity || (slot.upper != kInfinity && slot.reduced_cost < 0);
    const double step = (up ? slot.upper : slot.lower) - slot.value;
    if (step == 0) continue;
    slot.value = up ? slot.upper : slot.lower;
    objective_ += step * slot.reduced_cost;
    for_each_entry(index, [&](Entry entry) { shift_[entry.index] += step * entry.value; });
  }
  work_ += 5 * moved_.size();
  moved_.clear();
  sparse_row_.clear();
  for (std::uint32_t at = 0; at < shift_.size(); ++at) {
    if (shift_[at] != 0) sparse_row_.push_back({at, shift_[at]});
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    double change = 0;
    for (const auto [at, value] : sparse_row_) change += inverse_row(row)[at] * value;
    slots_[basis_[row]].value -= change;
  }
  work_ += rows_.size() * (sparse_row_.size() + 2);
}

std::uint32_t Simplex::leaving_row() const {
  Entry best{kNone, 0};
  for (std::uint32_t row = 0; row < basis_.size(); ++row) {
    const Slot& slot = slots_[basis_[row]];
    const double excess = std::max(slot.lower - slot.value, slot.value - slot.upper);
    if (excess > kFeasible * (1 + std::abs(slot.value)) && excess * excess > best.value * norms_[row]) {
      best = {row, excess * excess / norms_[row]};
    }
  }
  return best.index;
}

void Simplex::compute_pivot_row(std::uint32_t row) {
  for (const std::uint32_t slot : pivot_row_slots_) pivot_row_[slot] = 0;
  pivot_row_slots_.clear();
  const auto add = [&](std::size_t slot, double value) {
    if (pivot_row_[slot] == 0) pivot_row_slots_.push_back(static_cast<std::uint32_t>(slot));
    // The tiny term keeps an entry that cancels from being listed twice.
    pivot_row_[slot] = pivot_row_[slot] + value + 1e-200;
  };
  const double* const factors = inverse_row(row);
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    if (std::abs(factors[at]) < kZero) continue;
    add(columns_.size() + at, -factors[at]);
    for (const auto [column, value] : rows_[at]) add(column, factors[at] * value);
    work_ += 2 * rows_[at].size();
  }
  work_ += 3 * rows_.size() + 6 * pivot_row_slots_.size();
}

// Harris's rule: the largest pivot among those whose ratio is nearly the least.
std::uint32_t Simplex::entering_slot(double sign) const {
  const auto pivot_size = [&](std::uint32_t index) {
    const Slot& slot = slots_[index];
    if (slot.row != kNone || slot.lower == slot.upper) return 0.0;
    return slot.value == slot.lower ? sign * pivot_row_[index] : -sign * pivot_row_[index];
  };
  const auto room = [&](std::uint32_t index) {
    const Slot& slot = slots_[index];
    return std::max(slot.value == slot.lower ? slot.reduced_cost : -slot.reduced_cost, 0.0);
  };
  double longest_step = kInfinity;
  for (const std::uint32_t index : pivot_row_slots_) {
    const double size = pivot_size(index);
    if (size > kSmallestPivot && room(index) + kDualFeasible < longest_step * size)
      longest_step = (room(index) + kDualFeasible) / size;
  }
  Entry best{kNone, kSmallestPivot};
  for (const std::uint32_t index : pivot_row_slots_) {
    const double size = pivot_size(index);
    if (size > best.value && room(index) <= longest_step * size) best = {index, size};
  }
  return best.index;
}

void Simplex::compute_pivot_column(std::uint32_t slot) {
  pivot_column_.clear();
  for (std::uint32_t row = 0; row < rows_.size(); ++row) {
    double value = 0;
    for_each_entry(slot, [&](Entry entry) { value += inverse_row(row)[entry.index] * entry.value; });
    if (std::abs(value) > kZero) pivot_column_.push_back({row, value});
  }
  work_ += rows_.size() * (2 + (slot < columns_.size() ? columns_[slot].size() : 1));
}

// Updates the inverse, given the pivot column.
void Simplex::exchange(std::uint32_t row, std::uint32_t entering) {
  const double pivot = std::ranges::find(pivot_column_, row, &Entry::index)->value;
  double* const own = inverse_row(row);
  sparse_row_.clear();
  norms_[row] = 0;
  for (std::uint32_t at = 0; at < rows_.size(); ++at) {
    own[at] = std::abs(own[at]) < kZero ? 0 : own[at] / pivot;
    if (own[at] != 0) sparse_row_.push_back({at, own[at]});
    norms_[row] += own[at] * own[at];
  }
  const bool dense = 8 * sparse_row_.size() > rows_.size() + 32;
  for (const auto [other, factor] : pivot_column_) {
    if (other == row) continue;
    double* const changed = inverse_row(other);
    if (dense) {
      norms_[other] = subtract_row_(changed, own, factor, padded_size());
      continue;
    }
    double overlap = 0;
    for (const auto [at, value] : sparse_row_) {
      overlap += changed[at] * value;
      changed[at] -= factor * value;
    }
    norms_[other] = std::max(norms_[other] + factor * (factor * norms_[row] - 2 * overlap), 1e-6);
  }
  work_ += 3 * rows_.size() + (dense ? rows_.size() / 8 + 5 : sparse_row_.size()) * pivot_column_.size();
  slots_[basis_[row]].row = kNone;
  slots_[entering].row = row;
  basis_[row] = entering;
  ++pivots_since_inversion_;
}

Simplex::Result Simplex::solve(double cutoff, Work budget) {
  const Work until = work_ + budget;
  for (settle_moved(); work_ < until;) {
    if (pivots_since_inversion_ > 500 + 2 * rows_.size()) {
      invert_afresh();
      settle_moved();
    }
    if (objective_ > cutoff) return Result::CutOff;
    const std::uint32_t row = leaving_row();
    if (row == kNone) return Result::Optimal;
    Slot& leaving = slots_[basis_[row]];
    const bool too_high = leaving.value > leaving.upper;
    compute_pivot_row(row);
    const std::uint32_t entering = entering_slot(too_high ? 1 : -1);
    if (entering == kNone) {
      ray_row_ = row;
      ray_sign_ = too_high ? -1 : 1;
      return Result::Infeasible;
    }
    compute_pivot_column(entering);
    const auto pivot = std::ranges::find(pivot_column_, row, &Entry::index);
    if (pivot == pivot_column_.end() ||
        std::abs(pivot->value - pivot_row_[entering]) > 1e-5 * std::abs(pivot->value)) {
      invert_afresh();
      return Result::Unfinished;
    }
    const double bound = too_high ? leaving.upper : leaving.lower;
    const double step = (leaving.value - bound) / pivot->value;
    for (const auto [other, value] : pivot_column_) slots_[basis_[other]].value -= step * value;
    slots_[entering].value += step;
    leaving.value = bound;
    objective_ += step * slots_[entering].reduced_cost;
    const double dual_step = slots_[entering].reduced_cost / pivot->value;
    for (const std::uint32_t index : pivot_row_slots_) {
      if (slots_[index].row == kNone) slots_[index].reduced_cost -= dual_step * pivot_row_[index];
    }
    slots_[entering].reduced_cost = 0;
    leaving.reduced_cost = -dual_step;
    exchange(row, entering);
  }
  return Result::Unfinished;
}

}  // namespace btlang
