#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/model/work.hpp"
#include "runtime/search/relaxation/dense_rows.hpp"

namespace btlang {

// The dual simplex method on an explicit inverse, for small programmes that are solved again and again
// under slightly different bounds. It only suggests: nothing is pruned on its word alone.
class Simplex {
 public:
  struct Entry {
    std::uint32_t index;
    double value;
  };

  enum class Result : std::uint8_t { Optimal, Infeasible, CutOff, Unfinished };

  static constexpr double kInfinity = 1e100;

  // Minimises. Every column needs finite bounds before the first solve.
  explicit Simplex(std::vector<double> costs);

  void set_bounds(std::size_t column, double lower, double upper) {
    Slot& slot = slots_[column];
    if (slot.lower == lower && slot.upper == upper) return;
    slot.lower = lower;
    slot.upper = upper;
    if (slot.row == kNone) moved_.push_back(static_cast<std::uint32_t>(column));
  }
  void add_row(std::vector<Entry> entries, double lower, double upper);
  // Keeps the order of the others. Only rows that are slack may go.
  void remove_rows(const std::vector<bool>& unwanted);

  // Stops early once the objective is sure to exceed `cutoff`.
  Result solve(double cutoff, Work budget);

  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  [[nodiscard]] bool is_slack(std::size_t row) const { return slots_[columns_.size() + row].row != kNone; }
  [[nodiscard]] double value(std::size_t column) const { return slots_[column].value; }
  [[nodiscard]] double objective() const { return objective_; }
  // How much of "row <= upper" the proof takes, or if negative of "row >= lower". After Infeasible the
  // proof is of that; otherwise it is of the objective's bound.
  [[nodiscard]] double multiplier(std::size_t row, Result result) const {
    return result == Result::Infeasible ? ray_sign_ * inverse_row(ray_row_)[row]
                                        : -slots_[columns_.size() + row].reduced_cost;
  }
  // How much of a row goes into the equation that gives a column's value; 0 unless the column is basic.
  [[nodiscard]] double share_of_row(std::size_t column, std::size_t row) const {
    return slots_[column].row == kNone ? 0 : inverse_row(slots_[column].row)[row];
  }
  [[nodiscard]] Work work() const { return work_; }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // A column, or after those the activity of a row: each row reads "entries - activity = 0".
  struct Slot {
    double lower = 0;
    double upper = 0;
    double value = 0;
    double reduced_cost = 0;
    std::uint32_t row = kNone;  // Of the inverse, if it is basic.
  };

  double* inverse_row(std::size_t row) { return inverse_.data() + row * stride_; }
  [[nodiscard]] const double* inverse_row(std::size_t row) const { return inverse_.data() + row * stride_; }
  [[nodiscard]] std::size_t padded_size() const {
    return (rows_.size() + kRowPadding - 1) / kRowPadding * kRowPadding;
  }
  template <class Visit>
  void for_each_entry(std::size_t slot, const Visit& visit) const;

  void settle_moved();
  [[nodiscard]] std::uint32_t leaving_row() const;
  void compute_pivot_row(std::uint32_t row);
  [[nodiscard]] std::uint32_t entering_slot(double sign) const;
  void compute_pivot_column(std::uint32_t slot);
  void exchange(std::uint32_t row, std::uint32_t entering);
  void invert_afresh();
  void recompute();

  RowSubtraction subtract_row_ = row_subtraction();
  std::vector<double> costs_;
  std::vector<std::vector<Entry>> columns_;
  std::vector<std::vector<Entry>> rows_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> basis_;
  std::vector<double> inverse_;
  std::size_t stride_ = 0;
  std::vector<double> norms_;  // Of the inverse's rows, squared: the steepest edge.
  std::vector<std::uint32_t> moved_;
  double objective_ = 0;
  std::size_t pivots_since_inversion_ = 0;

  std::vector<double> pivot_row_;
  std::vector<std::uint32_t> pivot_row_slots_;
  std::vector<Entry> pivot_column_;
  std::vector<Entry> sparse_row_;
  std::vector<double> shift_;
  std::uint32_t ray_row_ = 0;
  double ray_sign_ = 1;
  Work work_ = 0;
};

}  // namespace btlang
