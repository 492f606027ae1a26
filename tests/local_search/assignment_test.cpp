#include <gtest/gtest.h>

#include "runtime/local_search/assignment/moves.hpp"
#include "runtime/local_search/model/reformulate.hpp"
#include "runtime/model/evaluator.hpp"
#include "runtime/model/solution_checker.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang::local {
namespace {

void add_model(RandomModel& random, std::uint64_t seed) {
  if (seed % 3 == 0) {
    random.add_family(kFamilies[seed / 3 % kFamilies.size()]);
  } else if (seed % 3 == 1) {
    random.add_constraint_on(static_cast<Op>(2 + (seed / 3 % (kOpCount - 2))));
  } else {
    random.add_variables(false);
    for (Int left = random.between(1, 3); left > 0; --left)
      random.require(random.condition(static_cast<int>(random.between(0, 3))));
  }
  random.model().objectives = {random.number(2)};
  random.model().maximize = random.one_in(2);
}

// Makes random moves, keeps half of them, and compares all that is kept up to date with a fresh evaluation.
void check_moves(const Model& model, std::uint64_t seed, std::uint64_t& solutions) {
  LocalModel restated(model, {}, 0, {});
  reformulate(restated);
  if (restated.is_contradictory()) return;
  Tabulator tabulator(restated);
  Random random(seed);
  Assignment assignment(tabulator, linear_form(restated.terms, restated.objective), random);
  if (assignment.variables().empty()) return;
  Moves moves(assignment, random);
  const std::vector<Moves::Kind> kinds = moves.kinds();
  Evaluator originals(restated.terms, restated.originals());
  SolutionChecker checker(model);
  for (int round = 0; round < 60; ++round) {
    const Int before = assignment.objective();
    const bool is_kept = moves.make(random.among(kinds)) && random.one_in(2);
    const double change = is_kept ? assignment.price().objective : 0;
    is_kept ? assignment.commit() : assignment.undo();
    ASSERT_EQ(static_cast<double>(assignment.objective() - before), change);

    std::vector<Int> values;
    for (VariableId variable = 0; variable < assignment.variable_count(); ++variable)
      values.push_back(assignment.value(variable));
    originals.run(values);
    values.resize(model.variables.size());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = originals[at];
    ASSERT_EQ(assignment.broken() == 0, checker.accepts(values, {}));
    if (assignment.broken() > 0) continue;
    ++solutions;
    ASSERT_EQ(assignment.objective(), model.maximize ? -checker.objectives()[0] : checker.objectives()[0]);
  }
}

TEST(Assignment, AgreesWithTheModelThroughRandomMoves) {
  std::uint64_t solutions = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(6000); ++seed) {
    RandomModel random(seed);
    try {
      add_model(random, seed);
      ASSERT_NO_FATAL_FAILURE(check_moves(random.model(), seed, solutions)) << "seed " << seed << "\n"
                                                                            << describe(random.model());
    } catch (const Overflow&) {
      continue;
    } catch (const Unsuited&) {
      continue;
    }
  }
  EXPECT_GT(solutions, seeds_to_try(6000));
}

}  // namespace
}  // namespace btlang::local
