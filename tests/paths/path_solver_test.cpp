#include <gtest/gtest.h>

#include <set>

#include "runtime/model/move_builder.hpp"
#include "runtime/paths/core/path_checker.hpp"
#include "runtime/paths/tree_walk.hpp"
#include "runtime/trace/trace.hpp"
#include "tests/paths/random_space.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang {
namespace {

using Measure = StateSpace::Measure;
using Path = RandomSpace::Path;

struct Listed : Listener {
  void solution(const Solution& solution) override {
    paths.emplace(solution.moves.begin(), solution.moves.end());
  }

  std::multiset<Path> paths;
};

Request request_for(Goal goal) {
  Request request;
  request.goal = goal;
  return request;
}

struct Expected {
  std::multiset<Path> paths;
  std::vector<Int> objectives;
};

Expected best_of(const std::map<Path, Int>& paths, Measure measure, bool maximize) {
  std::map<Int, std::multiset<Path>> by_measure;
  for (const auto& [path, cost] : paths) {
    by_measure[measure == Measure::None   ? 0
               : measure == Measure::Cost ? cost
                                          : std::ssize(path)]
        .insert(path);
  }
  if (by_measure.empty()) return {};
  const auto& [best, ties] = maximize ? *by_measure.rbegin() : *by_measure.begin();
  return {ties, measure == Measure::None ? std::vector<Int>{} : std::vector{best}};
}

Status expected_status(Goal goal, const Expected& expected) {
  if (expected.paths.empty()) return Status::Unsatisfiable;
  if (goal == Goal::Unique) return expected.paths.size() == 1 ? Status::Unique : Status::Multiple;
  return expected.objectives.empty() ? Status::Solved : Status::Optimal;
}

void check_goal(Solver& solver, const Request& request, std::size_t wanted, const Expected& expected) {
  SCOPED_TRACE("goal " + std::to_string(static_cast<int>(request.goal)));
  Listed listed;
  const Answer answer = solver.solve(request, listed);
  const std::size_t count = std::min(wanted, expected.paths.size());
  EXPECT_EQ(answer.status, expected_status(request.goal, expected));
  EXPECT_EQ(answer.count.get_ui(), count);
  EXPECT_EQ(answer.objectives, expected.objectives);
  EXPECT_EQ(listed.paths.size(), request.goal == Goal::Count ? 0 : count);
  EXPECT_TRUE(std::ranges::includes(expected.paths, listed.paths));
}

// As merging does, this keeps the shards that reach the best objective.
void check_shards(Solver& solver, Goal goal, const Expected& expected) {
  std::multiset<Path> paths;
  std::size_t count = 0;
  Request request = request_for(goal);
  for (request.shard = {0, 3}; request.shard.index < 3; ++request.shard.index) {
    Listed listed;
    const Answer answer = solver.solve(request, listed);
    if (answer.objectives != expected.objectives) continue;
    paths.merge(listed.paths);
    count += answer.count.get_ui();
  }
  EXPECT_EQ(count, expected.paths.size());
  EXPECT_TRUE(goal == Goal::Count || paths == expected.paths);
}

void check_every_goal(const Model& model, const Parameters& parameters, const Expected& expected) {
  Solver solver(model, parameters);
  check_goal(solver, request_for(Goal::One), 1, expected);
  check_goal(solver, request_for(Goal::Unique), 2, expected);
  check_goal(solver, request_for(Goal::All), SIZE_MAX, expected);
  check_goal(solver, request_for(Goal::Count), SIZE_MAX, expected);
  Request some = request_for(Goal::All);
  some.limit = 5;
  check_goal(solver, some, 5, expected);
  check_shards(solver, Goal::All, expected);
  check_shards(solver, Goal::Count, expected);
}

TEST(PathSolver, AgreesWithPlainEnumeration) {
  const auto set_count = static_cast<unsigned>(best_instruction_set()) + 1;
  int with_many_paths = 0;
  for (unsigned seed = 0; seed < seeds_to_try(1000) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomSpace space(seed);
    const auto paths = space.paths();
    if (!paths || (paths->size() < 2 && seed % 5 != 0)) continue;
    with_many_paths += paths->size() > 20 ? 1 : 0;
    const auto set = static_cast<InstructionSet>(seed % set_count);
    for (const auto& [measure, maximize] : {std::pair{Measure::None, false},
                                            {Measure::Steps, false},
                                            {Measure::Steps, true},
                                            {Measure::Cost, false},
                                            {Measure::Cost, true}}) {
      SCOPED_TRACE("measure " + std::to_string(static_cast<int>(measure)) + (maximize ? " up" : " down"));
      space.model().state_space->measure = measure;
      space.model().state_space->maximize = maximize;
      const Expected expected = best_of(*paths, measure, maximize);
      check_every_goal(space.model(), {.instruction_set = set}, expected);
      // These are the methods for huge spaces.
      check_every_goal(space.model(),
                       {.instruction_set = set,
                        .always_swept = 0,
                        .first_look = 1,
                        .first_guess = 3,
                        .always_kept = 1 + seed % 4,
                        .largest_tallied = 0},
                       expected);
    }
  }
  EXPECT_GT(with_many_paths, 15);
}

// Walks on a grid, from one corner to the opposite one.
Model grid(Int rows, Int columns, bool may_turn_back) {
  Model model;
  TermBuilder make(model.terms);
  const Term row = model.add_variable({0, rows - 1});
  const Term column = model.add_variable({0, columns - 1});
  StateSpace& space = model.state_space.emplace();
  space.start = {0, 0};
  space.target = make.equal(make.plus(row, column), make.constant(rows + columns - 2));
  for (std::uint32_t move = 0; move < (may_turn_back ? 4 : 2); ++move) {
    MoveBuilder builder(model);
    builder.add({Terms::kTrue, {.first = move % 2}, make.constant(move < 2 ? 1 : -1)});
    space.moves.push_back({"step", {}, Terms::kTrue, builder.fits(), Terms::kTrue, builder.writes()});
  }
  return model;
}

Answer solve(const Model& model, const Request& request, const Parameters& parameters = {}) {
  Listener silent;
  return Solver(model, parameters).solve(request, silent);
}

// The random spaces are too narrow to fill a batch.
TEST(Expander, AgreesWithTheEvaluatorOnFullBatches) {
  const auto set_count = static_cast<unsigned>(best_instruction_set()) + 1;
  for (unsigned seed = 0; seed < seeds_to_try(300); ++seed) {
    RandomSpace space(seed);
    const Model& model = space.model();
    paths::MemoryBudget memory{SIZE_MAX};
    paths::Expander expander(model, memory, true, static_cast<InstructionSet>(seed % set_count));
    MoveEvaluator evaluator(model);
    RandomDraws random(seed);
    using Successor = std::tuple<std::uint32_t, std::uint32_t, Int, std::vector<paths::Word>>;
    std::set<Successor> expected;
    std::vector<paths::Word> states;
    const std::uint32_t count = 100 + seed % 30;
    for (std::uint32_t source = 0; source < count; ++source) {
      std::vector<Int> from;
      for (const Variable& each : model.variables)
        from.push_back(each.domain.values()[random.below(each.domain.size())]);
      std::ranges::copy(expander.layout().pack(from), std::back_inserter(states));
      std::vector<Int> to(from.size());
      for (std::uint32_t move = 0; move < model.state_space->moves.size(); ++move) {
        if (evaluator.apply(move, from, to) == MoveEvaluator::Outcome::Made &&
            !evaluator.broken_constraint(to)) {
          expected.emplace(source, move, evaluator.cost(), expander.layout().pack(to));
        }
      }
    }
    const paths::Successors& all = expander.expand(states.data(), count);
    std::set<Successor> found;
    for (std::size_t at = 0; at < all.size(); ++at) {
      found.emplace(all.source(at), all.move(at), all.cost(at),
                    std::vector(all.state(at), all.state(at + 1)));
    }
    ASSERT_TRUE(found == expected && all.size() == found.size()) << "seed " << seed;
  }
}

TEST(PathSolver, CountsPast64Bits) {
  const Request count = request_for(Goal::Count);
  EXPECT_EQ(solve(grid(51, 51, false), count).count.get_str(), "100891344545564193334812497256");
  EXPECT_EQ(solve(grid(2, 90, true), count).count, mpz_class(1) << 89U);
  Model shortest = grid(51, 51, true);
  shortest.state_space->measure = Measure::Cost;
  EXPECT_EQ(solve(shortest, count).count.get_str(), "100891344545564193334812497256");
}

TEST(PathSolver, ShardsShareOutTheWork) {
  const Model walks = grid(5, 5, true);
  Request request = request_for(Goal::Count);
  for (const Parameters& parameters : {Parameters{}, Parameters{.largest_tallied = 0}}) {
    mpz_class total;
    for (request.shard = {0, 4}; request.shard.index < 4; ++request.shard.index) {
      const mpz_class count = solve(walks, request, parameters).count;
      EXPECT_GT(count.get_ui(), 8512 / 8);
      total += count;
    }
    EXPECT_EQ(total, 8512);
  }
}

TEST(PathSolver, ATreeWalkVisitsNoStateTwiceInAnyShard) {
  const Model walks = grid(5, 5, true);
  const Request request;
  Listener silent;
  GoalDriver driver(request, silent);
  const Parameters parameters;
  paths::PathRun run(walks, parameters, driver, false);
  std::array<int, 3> counts{};
  for (std::uint32_t shard = 0; shard < 3; ++shard) {
    paths::walk_tree(run, {shard, 3}, [&](auto, Int) { return ++counts[shard] > 0; });
    EXPECT_GT(counts[shard], 8512 / 6);
  }
  EXPECT_EQ(counts[0] + counts[1] + counts[2], 8512);
}

TEST(PathSolver, SaysHowFarItGotInItsMemory) {
  Model huge = grid(1'000'000, 1'000'000, true);
  huge.state_space->measure = Measure::Steps;
  Request request;
  request.memory_limit = 24'000'000;
  const Answer answer = solve(huge, request);
  EXPECT_EQ(answer.status, Status::Stopped);
  EXPECT_TRUE(answer.out_of_memory);
  EXPECT_GT(answer.statistics.states, request.memory_limit / 32);
  EXPECT_GT(answer.bound.value_or(0), 1000);
}

// Every cell of a corridor has its own distance from the target, and so its own list in the frontier.
TEST(PathSolver, KeepsTheNearestFirstFrontierInsideItsMemory) {
  constexpr std::size_t kLimit = 24'000'000;
  const Answer answer =
      solve(grid(2, 1'000'000'000, true), {.memory_limit = kLimit}, {.first_guess = 1U << 30U});
  EXPECT_TRUE(answer.out_of_memory);
  EXPECT_GT(answer.statistics.states, kLimit / 200);
  EXPECT_LT(answer.statistics.states, kLimit / 40);
}

TEST(GoalDriver, TreatsLimitsAndLackOfMemoryAlikeForEveryKindOfSearch) {
  struct RunsOut : Listener {
    void solution(const Solution& /*solution*/) override { throw std::bad_alloc(); }
  } runs_out;
  const Model states = grid(30, 30, true);
  Model variables;
  for (int at = 0; at < 60; ++at) variables.add_variable({0, 1});
  for (const Model* model : {&states, &std::as_const(variables)}) {
    for (const bool stepwise : {false, true}) {
      const auto answer = [&](const Request& request, Listener& listener) {
        return stepwise ? solve_stepwise(*model, request, {}, Stepping::Informed, listener, {})
                        : Solver(*model).solve(request, listener);
      };
      Listed listed;
      EXPECT_EQ(answer({.goal = Goal::All, .limit = 0}, listed).count, 0);
      EXPECT_TRUE(listed.paths.empty());
      EXPECT_EQ(answer({.goal = Goal::All, .work_limit = kMillisecondOfWork}, listed).status,
                Status::Stopped);
      const Answer failed = answer({}, runs_out);
      EXPECT_TRUE(failed.out_of_memory);
      EXPECT_EQ(failed.statistics.states > 0, model == &states);
    }
  }
}

// Walking every path of such a space would never end.
TEST(PathSolver, KeepsASpaceWithoutCyclesWhereManyPathsMeet) {
  for (const Goal goal : {Goal::Count, Goal::All}) {
    EXPECT_TRUE(
        solve(grid(1'000'000, 1'000'000, false), {.goal = goal, .memory_limit = 16'000'000}).out_of_memory);
  }
  Model longest = grid(100, 100, false);
  longest.state_space->measure = Measure::Steps;
  longest.state_space->maximize = true;
  EXPECT_EQ(solve(longest, {}, {.always_kept = 1000}).objectives, std::vector<Int>{198});
}

TEST(PathSolver, AStoppedSearchForTheLongestShowsItsBest) {
  struct Impatient : Listed {
    void improvement(const Solution& /*solution*/) override { stop.raise(); }
    StopFlag stop;
  } listener;
  Model walks = grid(12, 12, true);
  walks.state_space->measure = Measure::Steps;
  walks.state_space->maximize = true;
  Request request;
  request.stop = &listener.stop;
  const Answer answer = Solver(walks).solve(request, listener);
  EXPECT_EQ(answer.status, Status::Stopped);
  ASSERT_EQ(listener.paths.size(), 1);
  EXPECT_EQ(answer.objectives, std::vector<Int>{std::ssize(*listener.paths.begin())});
}

TEST(PathSolver, FindsANegativeCostBeyondTheCheapestPath) {
  Model model = grid(4, 4, true);
  TermBuilder make(model.terms);
  model.state_space->target = make.equal(model.variables[0].term, make.constant(1));
  model.state_space->moves[0].cost = make.affine(-1, model.variables[1].term, 2);
  model.state_space->moves[1].cost = make.constant(100);
  model.state_space->measure = Measure::Cost;
  EXPECT_THROW(solve(model, {}), NegativeCost);
}

TEST(PathChecker, RejectsWhatIsNoSolution) {
  const Model walks = grid(2, 2, true);
  paths::PathChecker checker(walks);
  EXPECT_TRUE(checker.accepts(Path{0, 1}));
  EXPECT_FALSE(checker.accepts(Path{0}));           // It stops short.
  EXPECT_FALSE(checker.accepts(Path{0, 0, 2, 1}));  // It leaves the grid.
  EXPECT_FALSE(checker.accepts(Path{0, 2, 1, 0}));  // It returns to the start.
  EXPECT_FALSE(checker.accepts(Path{0, 1, 2, 0}));  // It goes past the target.
  EXPECT_TRUE(checker.accepts(Path{1, 0}));
}

}  // namespace
}  // namespace btlang
