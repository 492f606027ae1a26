#include "runtime/search/relaxation/rounding_cuts.hpp"

#include <algorithm>
#include <cmath>

namespace btlang {
namespace {

using Row = LinearProgramme::Row;

constexpr Int kUnit = Int{1} << 30U;      // What a multiplier of 1 becomes.
constexpr Int kLargestWeight = 1 << 16U;  // In a finished cut.
constexpr double kLeastFraction = 0.03;
constexpr double kLeastDepth = 1e-3;
constexpr std::size_t kMostTried = 100;
constexpr double kMostParallel = 0.8;
constexpr std::size_t kEntriesAlwaysAllowed = 100;

struct Cut {
  Row row;
  double depth;  // How far beyond it the solution lies.
};

// A function that is superadditive, never falls, and is 0 at 0. Applied to every weight and to the bound, it
// keeps an inequality over integers from 0 up true.
struct Rounding {
  Wide divisor;
  Wide remainder;  // Of the bound.

  Wide operator()(Wide weight) const {
    return floor_div(weight, divisor) * (divisor - remainder) +
           std::max<Wide>(floor_mod(weight, divisor) - remainder, 0);
  }
};

class Cutter {
 public:
  Cutter(const LinearProgramme& programme, std::span<const Interval> bounds,
         std::span<const RowPool::ActiveRow> rows, const Simplex& simplex, Work& work)
      : programme_(&programme),
        bounds_(bounds),
        rows_(rows),
        simplex_(&simplex),
        work_(&work),
        weights_(bounds.size()) {}

  void round_row(std::size_t row) {
    const Row& source = row_at(row);
    std::vector<Int> divisors;
    for (const auto [column, weight] : source.entries) {
      if (distance(column) > kLeastFraction && magnitude(weight) > 1) divisors.push_back(magnitude(weight));
    }
    if (divisors.size() > 6) divisors.resize(6);
    std::optional<Cut> best;
    for (const Int divisor : divisors) {
      for (const Int parts : {1, 2, 4}) {
        multipliers_.assign(1, {row, parts});
        std::optional<Cut> cut = derive(divisor);
        if (cut && (!best || cut->depth > best->depth)) best = std::move(cut);
      }
    }
    if (best) cuts_.push_back(std::move(*best));
  }

  void round_basic_column(std::size_t column) {
    multipliers_.clear();
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const double amount = simplex_->share_of_row(column, row) * rows_[row].scale * kUnit;
      if (std::abs(amount) > 0x1p45) return;
      if (std::abs(amount) >= 1) multipliers_.emplace_back(row, std::llround(amount));
    }
    if (std::optional<Cut> cut = derive(kUnit)) cuts_.push_back(std::move(*cut));
  }

  // The deepest, leaving out any that is nearly parallel to a deeper one.
  std::vector<Row> best(std::size_t most) {
    std::ranges::stable_sort(cuts_, std::greater<>(), &Cut::depth);
    std::vector<Row> chosen;
    std::vector<double> direction(bounds_.size());
    const auto product = [&](const Row& row) {
      double total = 0;
      for (const auto [column, weight] : row.entries)
        total += direction[column] * static_cast<double>(weight);
      *work_ += row.entries.size();
      return total / length(row);
    };
    for (auto cut = cuts_.begin(); cut != cuts_.end() && chosen.size() < most; ++cut) {
      const double size = length(cut->row);
      for (const auto [column, weight] : cut->row.entries)
        direction[column] = static_cast<double>(weight) / size;
      const bool is_new =
          std::ranges::all_of(chosen, [&](const Row& other) { return product(other) < kMostParallel; });
      for (const auto entry : cut->row.entries) direction[entry.column] = 0;
      if (is_new) chosen.push_back(std::move(cut->row));
    }
    return chosen;
  }

 private:
  [[nodiscard]] const Row& row_at(std::size_t row) const { return programme_->rows[rows_[row].index]; }

  static double length(const Row& row) {
    double total = 0;
    for (const auto entry : row.entries) total += std::pow(static_cast<double>(entry.weight), 2);
    return std::sqrt(total);
  }

  // Each column is counted from the bound that its value is nearer to.
  [[nodiscard]] bool from_above(std::size_t column) const {
    return 2 * simplex_->value(column) > static_cast<double>(bounds_[column].min + bounds_[column].max);
  }
  [[nodiscard]] Int origin(std::size_t column) const {
    return from_above(column) ? bounds_[column].max : bounds_[column].min;
  }
  [[nodiscard]] double distance(std::size_t column) const {
    return std::abs(simplex_->value(column) - static_cast<double>(origin(column)));
  }
  [[nodiscard]] Wide oriented(std::size_t column, Wide weight) const {
    return from_above(column) ? -weight : weight;
  }

  // To weights_ and bound_, which are about distances from the origins.
  void add(const Row& row, Wide times) {
    bound_ += times * row.bound;
    for (const auto [column, weight] : row.entries) {
      bound_ -= times * weight * origin(column);
      if (bounds_[column].min == bounds_[column].max) continue;
      weights_[column] += oriented(column, times * weight);
      touched_.push_back(column);
    }
    *work_ += 15 * row.entries.size();
  }

  void drop_repeats() {
    std::ranges::sort(touched_);
    touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
  }

  // Each row is an equation with a slack from 0 up, which is rounded too and then written out again.
  std::optional<Cut> derive(Int divisor) {
    for (const std::uint32_t column : touched_) weights_[column] = 0;
    touched_.clear();
    bound_ = 0;
    for (const auto& [row, times] : multipliers_) add(row_at(row), times);
    const Rounding round{divisor, floor_mod<Wide>(bound_, divisor)};
    const double fraction = static_cast<double>(round.remainder) / static_cast<double>(divisor);
    if (fraction < kLeastFraction || fraction > 1 - kLeastFraction / 10) return std::nullopt;
    drop_repeats();
    for (const std::uint32_t column : touched_) weights_[column] = round(weights_[column]);
    bound_ = round(bound_);
    for (const auto& [row, times] : multipliers_) {
      if (const Wide slack_weight = round(times); !row_at(row).equal && slack_weight != 0)
        add(row_at(row), -slack_weight);
    }
    drop_repeats();
    return finish();
  }

  // Scales the weights down. Rounding one down is safe, and rounding it up is paid for in the bound.
  std::optional<Cut> finish() {
    Wide heaviest = 0;
    for (const std::uint32_t column : touched_) heaviest = std::max(heaviest, magnitude(weights_[column]));
    const Wide divisor = heaviest / kLargestWeight + 1;
    Cut cut{};
    Wide moved = 0;
    double activity = 0;
    for (const std::uint32_t column : touched_) {
      const Wide width = bounds_[column].max - bounds_[column].min;
      Wide weight = floor_div(weights_[column], divisor);
      if (const Wide price = ((weight + 1) * divisor - weights_[column]) * width; 4 * price < divisor) {
        ++weight;
        bound_ += price;
      }
      if (weight == 0) continue;
      cut.row.entries.push_back({column, static_cast<Int>(oriented(column, weight))});
      moved += oriented(column, weight) * origin(column);
      activity += static_cast<double>(weight) * distance(column);
    }
    const Wide bound = floor_div(bound_, divisor);
    cut.row.bound = saturate(bound + moved);
    cut.depth = (activity - static_cast<double>(bound)) / std::max(length(cut.row), 1.0);
    const bool too_dense = cut.row.entries.size() > kEntriesAlwaysAllowed + bounds_.size() / 10;
    if (cut.depth < kLeastDepth || too_dense || magnitude_of(cut.row, *programme_) > 0x1p44)
      return std::nullopt;
    return cut;
  }

  const LinearProgramme* programme_;
  std::span<const Interval> bounds_;
  std::span<const RowPool::ActiveRow> rows_;
  const Simplex* simplex_;
  Work* work_;
  std::vector<std::pair<std::size_t, Int>> multipliers_;
  std::vector<Wide> weights_;
  std::vector<std::uint32_t> touched_;
  Wide bound_ = 0;
  std::vector<Cut> cuts_;
};

}  // namespace

std::vector<Row> rounding_cuts(const LinearProgramme& programme, std::span<const Interval> bounds,
                               std::span<const RowPool::ActiveRow> rows, const Simplex& simplex, Work& work) {
  Cutter cutter(programme, bounds, rows, simplex, work);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!simplex.is_slack(row)) cutter.round_row(row);
  }
  std::vector<std::pair<double, std::size_t>> fractional;
  for (std::size_t column = 0; column < bounds.size(); ++column) {
    const double fraction = std::abs(simplex.value(column) - std::round(simplex.value(column)));
    if (fraction > kLeastFraction) fractional.emplace_back(-fraction, column);
  }
  std::ranges::sort(fractional);
  fractional.resize(std::min(fractional.size(), kMostTried));
  for (const auto& entry : fractional) cutter.round_basic_column(entry.second);
  return cutter.best(5 + rows.size() / 5);
}

}  // namespace btlang
