#include "runtime/presolve/presolve.hpp"
#include "runtime/search/batch/batch_walk.hpp"
#include "runtime/search/cover/cover_walk.hpp"
#include "runtime/search/dfs/store_walk.hpp"
#include "tests/plain/harness.hpp"

namespace btlang {
namespace {

TEST(PlainSearch, EveryWalkListsEachSolutionOnce) {
  for_each_random_case([](const Model& model, std::span<const Clue> clues, const Assignments& expected) {
    for (const Parameters& parameters : every_walk()) {
      for (const Request& request : {Request{}, Request{.seed = 7}, Request{.threads = 3}})
        EXPECT_EQ(list_all(model, parameters, request, clues), expected);
    }
  });
}

Model with_sum_at_most(Model model, std::initializer_list<std::size_t> variables, Int most) {
  std::vector<Addend> addends;
  for (const std::size_t variable : variables) addends.push_back({1, model.variables[variable].term});
  ModelMaker maker(model);
  maker.require(maker.build.at_most_zero(addends, -most));
  return model;
}

bool fits(const std::string& walk, const Model& model) {
  return report_of(count_answer(model, {.only = {walk}}), walk).proofs == 1;
}

TEST(Walks, BatchesTakeMostArithmetic) {
  std::uint64_t taken = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed)
    taken += fits("batch", random_model(Family::Arithmetic, seed)) ? 1 : 0;
  EXPECT_GT(taken, kSeeds / 2);
}

TEST(Walks, KeepAFewOtherConstraintsBesideGroups) {
  for (const Model& whole : {sudoku(2, 2), sudoku(1, 4), queens(9)}) {
    Model model = with_sum_at_most(whole, {0, 3, 5, 8}, 10);
    ModelMaker maker(model);
    const auto cell = [&](std::size_t at) { return model.variables[at].term; };
    maker.require(
        maker.build.not_equal(maker.build.product(cell(1), cell(6)), maker.build.plus(cell(2), cell(7))));
    EXPECT_EQ(fits("groups", model),
              whole.variables.size() == 16 && best_instruction_set() >= InstructionSet::Avx2);

    Assignments expected = list_all(whole);
    std::erase_if(expected, [&](const std::vector<Int>& values) {
      return !SolutionChecker(model).accepts(values, {});
    });
    ASSERT_GT(expected.size(), 10);

    for (const Parameters& parameters : every_walk()) {
      for (const unsigned threads : {1, 3}) {
        EXPECT_EQ(list_all(model, parameters, {.threads = threads}), expected);
        EXPECT_EQ(count_of(model, parameters, {.threads = threads}), expected.size());
      }
    }
  }
}

TEST(Walks, ListNothingTwiceWhenTheyTakeTurnsAtALongList) {
  Model model;
  ModelMaker maker(model);
  maker.require_different(maker.variables(8, {1, 8}));
  model = with_sum_at_most(std::move(model), {0, 1, 2}, 13);  // Half of them, by symmetry.
  for (const auto& [threads, shards] : {std::pair(1U, 1U), {3, 1}, {3, 2}}) {
    Assignments found;
    for (std::uint32_t shard = 0; shard < shards; ++shard)
      found.merge(list_all(model, {.eager = true}, {.threads = threads, .shard = {shard, shards}}));
    EXPECT_EQ(found.size(), 40320 / 2);
    EXPECT_EQ(std::ranges::adjacent_find(found), found.end());
  }
}

TEST(PlainSearch, ListsNothingTwiceWhenItChangesToAnExactCover) {
  for (const unsigned threads : {1, 2}) {
    const Assignments found = list_all(queens(10), {}, {.threads = threads});
    EXPECT_EQ(found.size(), 724);
    EXPECT_EQ(std::set(found.begin(), found.end()).size(), 724);
  }
}

TEST(PlainSearch, FillsLargeGridsOnEveryWalk) {
  for (const Model& model : {sudoku(3, 3), sudoku(1, 9), sudoku(2, 4), sudoku(4, 4), queens(20)}) {
    const std::array<Clue, 2> clues{{{0, 5}, {11, 2}}};
    Listener nobody;
    for (const Parameters& parameters : every_walk())
      EXPECT_EQ(Solver(model, parameters).solve({}, clues, nobody).status, Status::Solved);
  }
}

TEST(PlainSearch, FindsTheBestOverHelpersToo) {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    Model model = random_model(seed % 2 == 0 ? Family::Mixed : Family::Broad, seed);
    ModelMaker maker(model);
    const Term objective = maker.build.minus(model.variables[0].term, model.variables.back().term);
    model.objectives = {objective};
    Listener nobody;
    const Answer answer = Solver(model, plain_only()).solve({.seed = seed % 3}, nobody);
    if (answer.status == Status::Optimal)
      maker.require(maker.build.less(objective, maker.build.constant(answer.objectives[0])));
    EXPECT_TRUE(all_assignments(model, {}).empty()) << "seed " << seed;
  }
}

TEST(PlainSearch, EveryWalkOptimisesAndThenCountsTheBest) {
  for (std::uint64_t seed = 0; seed < 2 * kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Model model = random_model(seed % 2 == 0 ? Family::Arithmetic : Family::Sums, seed);
    ModelMaker maker(model);
    const auto variable = [&](std::size_t at) { return model.variables[at].term; };
    model.objectives = {maker.build.minus(maker.build.product(variable(0), variable(1)), variable(3))};
    model.maximize = seed % 3 == 0;
    std::multiset<Int> values;
    for (const std::vector<Int>& solution : all_assignments(model, {}))
      values.insert(solution[0] * solution[1] - solution[3]);
    if (values.empty()) continue;
    const Int best = model.maximize ? *values.rbegin() : *values.begin();
    for (const Parameters& parameters : every_walk()) {
      const Answer answer = count_answer(model, parameters);
      EXPECT_EQ(answer.objectives, std::vector{best});
      EXPECT_EQ(answer.count, values.count(best));
      EXPECT_EQ(list_all(model, parameters, {.threads = seed % 4 == 0 ? 2U : 1U}).size(), values.count(best));
    }
  }
}

TEST(PlainSearch, FindsTheShortestRuler) {
  Listener nobody;
  for (const std::uint64_t seed : {0, 1, 2})
    EXPECT_EQ(Solver(golomb_ruler(7, 150), plain_only()).solve({.seed = seed}, nobody).objectives,
              std::vector<Int>{25});
}

TEST(Compile, GapsAlongAChainKeepEveryRuler) {
  Model model = golomb_ruler(5, 12);
  model.objectives.clear();
  EXPECT_EQ(count_of(model), all_assignments(model, {}).size());
  const Problem problem = compile(model, Form::Plain);
  for (const ProblemVariable& variable : problem.variables)
    EXPECT_FALSE(variable.domain.min() < 0 && variable.domain.max() > 0);
}

TEST(Compile, SumsLeftOverFromPermutationsKeepEverySolution) {
  const Assignments grids = list_all(sudoku(2, 2));
  std::size_t with_implied_sums = 0;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Model caged = with_random_cages(
        sudoku(2, 2), *std::next(grids.begin(), static_cast<Int>(seed * 7 % grids.size())), seed);
    SolutionChecker checker(caged);
    const long expected =
        std::ranges::count_if(grids, [&](const auto& grid) { return checker.accepts(grid, {}); });
    EXPECT_EQ(count_of(caged), expected) << "seed " << seed;
    const Parameters parameters;
    with_implied_sums += Presolved(caged, parameters).applied().size();
  }
  EXPECT_GT(with_implied_sums, kSeeds / 2);
}

TEST(PlainSearch, FollowsAStatedOrder) {
  using Pick = SearchPhase::Pick;
  using Try = SearchPhase::Try;
  const std::vector<std::tuple<Pick, Try, std::vector<Int>>> cases{
      {Pick::InOrder, Try::Max, {3, 5, 4}},      {Pick::MostValues, Try::Min, {3, 1, 2}},
      {Pick::LargestValue, Try::Max, {3, 5, 4}}, {Pick::FewestValues, Try::Min, {1, 3, 2}},
      {Pick::InOrder, Try::Median, {2, 3, 1}},   {Pick::InOrder, Try::LowerHalf, {1, 2, 3}},
      {Pick::InOrder, Try::NotMin, {3, 5, 4}}};
  for (const auto& [pick, first, expected] : cases) {
    Model model;
    const std::vector terms{model.add_variable({1, 3}), model.add_variable({1, 5}),
                            model.add_variable({1, 4})};
    ModelMaker(model).require_different(terms);
    model.search_order.push_back({terms, pick, first});
    Listed listed(model);
    Solver(model).solve({.order = SearchOrder::Stated}, listed);
    EXPECT_EQ(listed.solutions, Assignments{expected});
  }
}

TEST(Walks, EstimateTheirProgress) {
  const Model model = queens(12);
  const Problem problem = compile(model, Form::Plain);
  const Request request;
  const Job job{.request = &request, .counting = true};
  for (const auto& walk :
       {std::unique_ptr<Walk>(std::make_unique<StoreWalk>(problem, false)),
        make_cover_walk(problem, best_instruction_set()), make_batch_walk(problem, best_instruction_set())}) {
    walk->start(job, {});
    for (Tally tally; tally.solutions < 14200 / 2;) walk->run(tally, tally.work + 10'000);
    EXPECT_NEAR(walk->share_left(), 0.5, 0.2);
  }
}

}  // namespace
}  // namespace btlang
