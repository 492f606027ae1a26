// Each result of the simplex comes with a certificate, which these tests check by linear duality.
#include "runtime/search/relaxation/simplex.hpp"

#include <gtest/gtest.h>

#include "tests/runtime/random_model.hpp"

namespace btlang {
namespace {

using Result = Simplex::Result;

constexpr double kTolerance = 1e-5;
constexpr Work kPlenty = 1000 * kMillisecondOfWork;

struct Row {
  std::vector<Simplex::Entry> entries;
  double lower;
  double upper;
};

struct Programme {
  std::vector<double> costs;
  std::vector<std::pair<double, double>> bounds;
  std::vector<Row> rows;
};

// The least of the objective, or of 0, plus the multipliers' sum of the rows' excesses, within the bounds.
double lagrangian_bound(const Programme& programme, const Simplex& simplex, Result result) {
  std::vector<double> slopes = programme.costs;
  if (result == Result::Infeasible) slopes.assign(slopes.size(), 0);
  double bound = 0;
  for (std::size_t at = 0; at < programme.rows.size(); ++at) {
    const Row& row = programme.rows[at];
    const double multiplier = simplex.multiplier(at, result);
    if (std::abs(multiplier) < 1e-9) continue;
    bound -= multiplier * (multiplier > 0 ? row.upper : row.lower);
    for (const auto [column, value] : row.entries) slopes[column] += multiplier * value;
  }
  for (std::size_t column = 0; const auto& [lower, upper] : programme.bounds) {
    bound += std::min(slopes[column] * lower, slopes[column] * upper);
    ++column;
  }
  return bound;
}

void expect_optimal(const Programme& programme, const Simplex& simplex) {
  double objective = 0;
  for (std::size_t column = 0; column < programme.costs.size(); ++column) {
    EXPECT_GE(simplex.value(column), programme.bounds[column].first - kTolerance);
    EXPECT_LE(simplex.value(column), programme.bounds[column].second + kTolerance);
    objective += programme.costs[column] * simplex.value(column);
  }
  for (const Row& row : programme.rows) {
    double activity = 0;
    for (const auto [column, value] : row.entries) activity += value * simplex.value(column);
    EXPECT_GE(activity, row.lower - kTolerance);
    EXPECT_LE(activity, row.upper + kTolerance);
  }
  EXPECT_NEAR(simplex.objective(), objective, kTolerance);
  EXPECT_NEAR(lagrangian_bound(programme, simplex, Result::Optimal), objective, kTolerance);
}

// Moves a bound, and adds a row or removes the slack ones, as a search does between two solves.
void change(RandomModel& random, Programme& programme, Simplex& simplex) {
  const auto number = [&](Int min, Int max) { return static_cast<double>(random.between(min, max)); };
  const std::size_t moved = random.between(0, std::ssize(programme.costs) - 1);
  const double lower = number(-3, 1);
  programme.bounds[moved] = {lower, lower + number(0, 5)};
  simplex.set_bounds(moved, lower, programme.bounds[moved].second);
  if (random.one_in(5)) {
    std::vector<bool> unwanted;
    std::vector<Row> kept;
    for (std::size_t at = 0; at < programme.rows.size(); ++at) {
      unwanted.push_back(simplex.is_slack(at));
      if (!unwanted.back()) kept.push_back(programme.rows[at]);
    }
    programme.rows = kept;
    return simplex.remove_rows(unwanted);
  }
  Row row{{}, number(-6, 2), Simplex::kInfinity};
  for (std::uint32_t column = 0; column < programme.costs.size(); ++column) {
    if (random.one_in(2)) row.entries.push_back({column, number(1, 4) * (random.one_in(2) ? 1 : -1)});
  }
  if (random.one_in(2)) row.upper = row.lower + number(0, 9);
  simplex.add_row(row.entries, row.lower, row.upper);
  programme.rows.push_back(row);
}

TEST(Simplex, ProvesEachResultAsRowsAndBoundsChange) {
  std::map<Result, std::uint64_t> results;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(300) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomModel random(seed);
    Programme programme;
    for (Int left = random.between(2, 20); left > 0; --left)
      programme.costs.push_back(static_cast<double>(random.between(-9, 9)));
    programme.bounds.assign(programme.costs.size(), {-2, 3});
    Simplex simplex(programme.costs);
    for (std::size_t column = 0; column < programme.costs.size(); ++column) simplex.set_bounds(column, -2, 3);
    for (int round = 0; round < 20; ++round) {
      change(random, programme, simplex);
      const Result result = simplex.solve(Simplex::kInfinity, kPlenty);
      ++results[result];
      if (result == Result::Optimal) expect_optimal(programme, simplex);
      if (result == Result::Infeasible) {
        EXPECT_GT(lagrangian_bound(programme, simplex, result), 0);
      }
    }
  }
  EXPECT_GT(results[Result::Optimal], 1000U);
  EXPECT_GT(results[Result::Infeasible], 300U);
  EXPECT_EQ(results[Result::Unfinished] + results[Result::CutOff], 0U);
}

TEST(Simplex, StopsAtItsBudgetOrItsCutOffAndGoesOnLater) {
  Simplex simplex({2, 3});
  for (const std::size_t column : {0, 1}) simplex.set_bounds(column, 0, 10);
  simplex.add_row({{0, 1}, {1, 2}}, 4, Simplex::kInfinity);
  simplex.add_row({{0, 3}, {1, 1}}, 7, Simplex::kInfinity);
  EXPECT_EQ(simplex.solve(Simplex::kInfinity, 0), Result::Unfinished);
  EXPECT_EQ(simplex.solve(1, kPlenty), Result::CutOff);
  ASSERT_EQ(simplex.solve(Simplex::kInfinity, kPlenty), Result::Optimal);
  EXPECT_NEAR(simplex.value(0), 2, kTolerance);
  EXPECT_NEAR(simplex.value(1), 1, kTolerance);
}

}  // namespace
}  // namespace btlang
