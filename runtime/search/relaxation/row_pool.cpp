#include "runtime/search/relaxation/row_pool.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/search/relaxation/capacity_cuts.hpp"
#include "runtime/search/relaxation/subtour_cuts.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostActive = 1500;
constexpr std::size_t kMostCutEntries = 2'000'000;
constexpr unsigned kIdleSolves = 30;

}  // namespace

double magnitude_of(const LinearProgramme::Row& row, const LinearProgramme& programme) {
  double total = std::abs(static_cast<double>(row.bound));
  for (const auto [column, weight] : row.entries) {
    const Interval bounds = programme.columns[column].bounds;
    total += std::abs(static_cast<double>(weight)) * static_cast<double>(std::max(bounds.max, -bounds.min));
  }
  return total;
}

void RowPool::activate(std::uint32_t index) {
  const LinearProgramme::Row& row = programme_->rows[index];
  Int heaviest = 1;
  for (const auto entry : row.entries) heaviest = std::max(heaviest, magnitude(entry.weight));
  const double scale = 1 / static_cast<double>(heaviest);
  std::vector<Simplex::Entry> entries;
  entries.reserve(row.entries.size());
  for (const auto [column, weight] : row.entries)
    entries.push_back({column, scale * static_cast<double>(weight)});
  const double bound = scale * static_cast<double>(row.bound);
  simplex_->add_row(std::move(entries), row.equal ? bound : -Simplex::kInfinity, bound);
  active_.push_back({index, scale, magnitude_of(row, *programme_)});
  is_active_.resize(programme_->rows.size());
  is_active_[index] = true;
}

bool RowPool::add_broken_rows(Work& work) {
  constexpr double kBroken = 1e-4;
  if (active_.size() >= kMostActive) return false;
  std::vector<LinearProgramme::Row>& rows = programme_->rows;
  is_active_.resize(rows.size());
  std::vector<std::pair<double, std::uint32_t>> broken;
  for (std::uint32_t index = 0; index < rows.size(); ++index) {
    if (is_active_[index]) continue;
    auto excess = -static_cast<double>(rows[index].bound);
    for (const auto [column, weight] : rows[index].entries)
      excess += static_cast<double>(weight) * simplex_->value(column);
    work += rows[index].entries.size() + 3;
    if (rows[index].equal) excess = std::abs(excess);
    if (excess < kBroken) continue;
    double length = 0;
    for (const auto entry : rows[index].entries) length += std::pow(static_cast<double>(entry.weight), 2);
    // Equations come first, as they are bound to be needed.
    broken.emplace_back(-excess / std::sqrt(length + 1) - (rows[index].equal ? 1e9 : 0), index);
  }
  for (auto tour = programme_->tours.begin();
       tour != programme_->tours.end() && broken.empty() && cut_entries_ < kMostCutEntries; ++tour) {
    std::vector<LinearProgramme::Row> cuts = capacity_cuts(*tour, *simplex_, work);
    if (cuts.empty()) cuts = subtour_cuts(*tour, *simplex_, work);
    for (LinearProgramme::Row& cut : cuts) {
      cut_entries_ += cut.entries.size();
      broken.emplace_back(0, rows.size());
      rows.push_back(std::move(cut));
    }
  }
  std::ranges::sort(broken);
  broken.resize(std::min({broken.size(), 50 + active_.size() / 2, kMostActive - active_.size()}));
  for (const auto& row : broken) activate(row.second);
  return !broken.empty();
}

void RowPool::add_cuts(std::vector<LinearProgramme::Row> cuts) {
  for (LinearProgramme::Row& cut : cuts) {
    programme_->rows.push_back(std::move(cut));
    activate(static_cast<std::uint32_t>(programme_->rows.size() - 1));
  }
}

void RowPool::drop_idle_rows(bool at_once) {
  const unsigned patience = at_once || active_.size() >= kMostActive ? 1 : kIdleSolves;
  std::size_t count = 0;
  const auto is_idle = [&](const ActiveRow& row) {
    return row.idle > patience && !programme_->rows[row.index].equal;
  };
  for (std::size_t row = 0; row < active_.size(); ++row) {
    active_[row].idle = simplex_->is_slack(row) ? active_[row].idle + 1 : 0;
    count += is_idle(active_[row]) ? 1 : 0;
  }
  if (count < 10 + active_.size() / 8) return;
  std::vector<bool> unwanted;
  for (const ActiveRow& row : active_) {
    unwanted.push_back(is_idle(row));
    is_active_[row.index] = !is_idle(row);
  }
  std::erase_if(active_, is_idle);
  simplex_->remove_rows(unwanted);
}

}  // namespace btlang
