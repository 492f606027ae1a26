#include "runtime/trace/trace.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/paths/random_space.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang {
namespace {

Model queens(Int size) {
  Model model;
  TermBuilder make(model.terms);
  for (Int column = 0; column < size; ++column) model.add_variable({0, size - 1});
  for (const Int slope : {0, 1, -1}) {
    std::vector<Term> lines;
    for (Int column = 0; column < size; ++column)
      lines.push_back(make.affine(1, model.variables[column].term, slope * column));
    model.constraints.push_back({make.global(Op::AllDifferent, lines), {}});
  }
  return model;
}

TEST(Trace, PlainFourQueensTakesTheTextbooksSteps) {
  std::string steps;  // Each column is a letter. A choice that fails on a row or a diagonal is marked - / \.
  Listener silent;
  const Answer answer = solve_stepwise(queens(4), {}, {}, Stepping::Plain, silent, [&](const Step& step) {
    if (step.kind == Step::Kind::Choice) steps += {' ', "abcd"[step.subject], "0123"[step.value]};
    if (step.rejection) steps += "-/\\"[step.rejection->constraint];
    if (step.kind == Step::Kind::Backtrack) steps += " back";
    if (step.kind == Step::Kind::Solution) steps += " solved";
    return true;
  });
  EXPECT_EQ(steps, R"( a0 b0- b1\ b2 c0- c1/ c2- c3\ back b3 c0- c1 d0- d1- d2\ d3- back c2/ c3- back back)"
                   R"( a1 b0/ b1- b2\ b3 c0 d0- d1- d2 solved)");
  EXPECT_EQ(answer.statistics.nodes, 26);
}

TEST(Trace, PropagationSavesSteps) {
  Listener silent;
  const Answer plain = solve_stepwise(queens(8), {.goal = Goal::Count}, {}, Stepping::Plain, silent, {});
  const Answer informed =
      solve_stepwise(queens(8), {.goal = Goal::Count}, {}, Stepping::Informed, silent, {});
  EXPECT_EQ(plain.count, 92);
  EXPECT_EQ(informed.count, 92);
  EXPECT_EQ(plain.statistics.nodes, 15720);
  EXPECT_LT(informed.statistics.nodes, 1000);
}

class Shown : public Listener {
 public:
  explicit Shown(const Model& model) : model_(&model) {}
  void solution(const Solution& solution) override {
    all.insert(model_->state_space ? std::vector<Int>(solution.moves.begin(), solution.moves.end())
                                   : decisions_in(*model_, solution.values));
  }

  std::multiset<std::vector<Int>> all;

 private:
  const Model* model_;
};

// Each solution comes with its objectives.
void expect_answers(const Model& model, const Solutions& solutions, bool maximize) {
  std::map<std::vector<Int>, std::multiset<std::vector<Int>>> by_objectives;
  for (const auto& [solution, objectives] : solutions) by_objectives[objectives].insert(solution);
  if (solutions.empty()) by_objectives[{}];
  const auto& [best, wanted] = maximize ? *by_objectives.rbegin() : *by_objectives.begin();
  for (const Stepping stepping : {Stepping::Plain, Stepping::Informed}) {
    for (const Goal goal : {Goal::One, Goal::All}) {
      Shown shown(model);
      const Answer answer = solve_stepwise(model, {.goal = goal}, {}, stepping, shown, {});
      EXPECT_EQ(answer.status == Status::Unsatisfiable, wanted.empty());
      EXPECT_EQ(answer.objectives, best);
      EXPECT_EQ(shown.all.size(),
                goal == Goal::All ? wanted.size() : std::min<std::size_t>(1, wanted.size()));
      EXPECT_TRUE(std::ranges::includes(wanted, shown.all));
    }
  }
}

TEST(Trace, AnswersAsBruteForceDoes) {
  for (std::uint64_t seed = 1; seed <= seeds_to_try(500) && !HasFailure(); ++seed) {
    RandomModel random(seed);
    Model& model = random.model();
    try {
      random.add_variables(true);
      for (Int left = random.between(1, 3); left > 0; --left) random.require(random.condition(2));
      for (Int left = random.between(0, 2); left > 0; --left) model.objectives.push_back(random.number(1));
    } catch (const Overflow&) {
      continue;
    }
    model.maximize = random.one_in(2);
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(model));
    expect_answers(model, brute_force(model), model.maximize);
  }
}

TEST(Trace, FindsThePathsThatPlainEnumerationDoes) {
  for (unsigned seed = 0; seed < seeds_to_try(400) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomSpace random(seed);
    const auto paths = random.paths();
    if (!paths) continue;
    StateSpace& space = *random.model().state_space;
    space.measure = static_cast<StateSpace::Measure>(seed % 3);
    space.maximize = seed % 2 == 0;
    Solutions solutions;
    for (const auto& [path, cost] : *paths) {
      std::vector<Int>& objectives = solutions[{path.begin(), path.end()}];
      if (space.measure == StateSpace::Measure::Steps) objectives = {std::ssize(path)};
      if (space.measure == StateSpace::Measure::Cost) objectives = {cost};
    }
    expect_answers(random.model(), solutions, space.maximize);
  }
}

}  // namespace
}  // namespace btlang
