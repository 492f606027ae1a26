#include "runtime/search/local/local_search.hpp"

#include <gtest/gtest.h>

#include "runtime/model/evaluator.hpp"
#include "tests/runtime/oracle.hpp"

namespace btlang {
namespace {

// False if its numbers do not fit.
bool add_model(RandomModel& random) {
  try {
    random.add_variables(false);
    for (Int left = random.between(1, 3); left > 0; --left)
      random.require(random.condition(static_cast<int>(random.between(0, 3))));
    random.model().objectives.push_back(random.number(2));
    random.model().maximize = random.one_in(2);
    return std::ranges::none_of(random.model().variables,
                                [](const Variable& each) { return each.domain.empty(); });
  } catch (const Overflow&) {
    return false;
  }
}

Int any_value(RandomModel& random, const Variable& variable) {
  const std::vector<Int> values = variable.domain.values();
  return values[random.between(0, std::ssize(values) - 1)];
}

TEST(LiveTerms, AgreeWithTheEvaluatorThroughChangesAndUndoing) {
  std::uint64_t followed = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(3000); ++seed) {
    RandomModel random(seed);
    if (!add_model(random)) continue;
    const Model& model = random.model();
    std::vector<Term> roots = model.objectives;
    for (const Constraint& constraint : model.constraints) roots.push_back(constraint.condition);
    std::vector<Int> values;
    for (const Variable& variable : model.variables) {
      roots.push_back(variable.term);
      values.push_back(any_value(random, variable));
    }
    const std::vector<Term> reached = reachable_terms(model.terms, roots);
    if (!LiveTerms::can_follow(model.terms, reached)) continue;
    ++followed;
    LiveTerms live(model.terms, reached, values);
    Evaluator evaluator(model.terms, reached);
    for (int round = 0; round < 20; ++round) {
      std::vector<Int> changed = values;
      for (std::size_t at = 0; at < values.size(); ++at) {
        if (random.one_in(2))
          live.assign(model.variables[at].term, changed[at] = any_value(random, model.variables[at]));
      }
      live.settle();
      if (random.one_in(2)) values = changed;
      values == changed ? live.keep() : live.undo();
      evaluator.run(values);
      for (std::size_t at = 0; at < reached.size(); ++at)
        ASSERT_EQ(live.value(reached[at]), evaluator[at]) << "seed " << seed;
    }
  }
  EXPECT_GT(followed, 1000U);
}

TEST(LocalSearch, FindsMostOptimaAndOnlySolutions) {
  std::uint64_t tried = 0;
  std::uint64_t found = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(2000); ++seed) {
    RandomModel random(seed);
    if (!add_model(random)) continue;
    const Model& model = random.model();
    const Solutions solutions = brute_force(model);
    const Problem problem = compile(model, Form::Learning);
    if (solutions.empty()) continue;
    const TrailStore store(problem, Reasons::Keep);
    const std::unique_ptr<LocalSearch> search = LocalSearch::make(store, true, seed);
    if (!search) continue;
    ++tried;
    const Int sign = model.maximize ? -1 : 1;
    Int optimum = kMaxMagnitude;
    for (const auto& [values, objectives] : solutions) optimum = std::min(optimum, sign * objectives[0]);
    search->demand(optimum);
    if (!search->run(kMillisecondOfWork, nullptr)) continue;
    ++found;
    std::vector<Int> values(model.variables.size());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = search->value(at);
    ASSERT_TRUE(solutions.contains(values) && sign * solutions.at(values)[0] == optimum) << "seed " << seed;
  }
  EXPECT_GT(tried, 300U);
  EXPECT_GT(found, tried * 9 / 10);
}

// A search that backtracks is lost among its many dead ends.
TEST(LocalSearch, FillsALargeMagicSquare) {
  constexpr Int kSide = 16;
  RandomModel random(1);
  TermBuilder& make = random.make();
  std::vector<Term> cells;
  std::vector<std::vector<Addend>> lines(2 * kSide);
  for (Int cell = 0; cell < kSide * kSide; ++cell) {
    cells.push_back(random.model().add_variable({1, kSide * kSide}));
    for (const Int line : {cell / kSide, kSide + cell % kSide}) lines[line].push_back({1, cells.back()});
  }
  random.require(make.global(Op::AllDifferent, cells));
  for (const auto& line : lines) random.require(make.is_zero(line, -kSide * (kSide * kSide + 1) / 2));
  Listener nobody;
  EXPECT_EQ(Solver(random.model()).solve({.work_limit = 3000 * kMillisecondOfWork}, nobody).status,
            Status::Solved);
}

}  // namespace
}  // namespace btlang
