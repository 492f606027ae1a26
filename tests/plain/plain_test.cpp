#include "runtime/presolve/presolve.hpp"
#include "runtime/search/plain/walks.hpp"
#include "tests/plain/harness.hpp"

namespace btlang {
namespace {

TEST(PlainSearch, EveryWalkListsEachSolutionOnce) {
  for_each_random_case([](const Problem& problem, std::span<const Clue> clues, const Solutions& expected) {
    for (const PlainTuning& tuning : every_walk()) {
      const auto search = make_packed_search(problem, tuning);
      for (const Request& request :
           {Request{.goal = Goal::All}, Request{.goal = Goal::All, .seed = 7}, Request{.goal = Goal::Unique},
            Request{.goal = Goal::All, .threads = 3}}) {
        Solutions found;
        search->begin(request, clues);
        list_into(found, *search, *problem.model, clues);
        EXPECT_EQ(found, expected);
      }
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

bool fits(WalkKind kind, const Model& model) {
  const Problem problem = compile(model, Form::Plain);
  return !problem.impossible && Walks(problem, {}).get(kind) != nullptr;
}

TEST(Walks, BatchesTakeMostArithmetic) {
  std::uint64_t taken = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed)
    taken += fits(WalkKind::Batch, random_model(Family::Arithmetic, seed)) ? 1 : 0;
  EXPECT_GT(taken, kSeeds / 2);
}

TEST(Walks, KeepAFewOtherConstraintsBesideGroupsAndLanes) {
  for (const Model& whole : {sudoku(2, 2), sudoku(1, 4), queens(9)}) {
    Model model = with_sum_at_most(whole, {0, 3, 5, 8}, 10);
    ModelMaker maker(model);
    const auto cell = [&](std::size_t at) { return model.variables[at].term; };
    maker.require(
        maker.build.not_equal(maker.build.product(cell(1), cell(6)), maker.build.plus(cell(2), cell(7))));
    EXPECT_TRUE(fits(WalkKind::FilteredLane, with_sum_at_most(whole, {0, 3, 5, 8}, 10)));
    EXPECT_EQ(fits(WalkKind::Group, model),
              whole.variables.size() == 16 && best_instruction_set() >= InstructionSet::Avx2);

    const Request all{.goal = Goal::All};
    const Problem unfiltered = compile(whole, Form::Plain);
    const auto search = make_packed_search(unfiltered);
    search->begin(all, {});
    Solutions expected;
    list_into(expected, *search, whole);
    std::erase_if(expected, [&](const std::vector<Int>& values) {
      return !SolutionChecker(model).accepts(values, {});
    });
    ASSERT_GT(expected.size(), 10);

    const Problem problem = compile(model, Form::Plain);
    for (const PlainTuning& tuning : every_walk()) {
      for (const unsigned threads : {1, 3}) {
        const Request request{.goal = Goal::All, .threads = threads};
        const auto filtered = make_packed_search(problem, tuning);
        filtered->begin(request, {});
        Solutions found;
        list_into(found, *filtered, model);
        EXPECT_EQ(found, expected);
        EXPECT_EQ(count_of(model, tuning, request), expected.size());
      }
    }
  }
}

TEST(Walks, ListNothingTwiceWhenTheyTakeTurnsAtALongList) {
  Model model;
  ModelMaker maker(model);
  maker.require_different(maker.variables(8, {1, 8}));
  model = with_sum_at_most(std::move(model), {0, 1, 2}, 13);  // Half of them, by symmetry.
  const Problem problem = compile(model, Form::Plain);
  for (const auto& [threads, shards] : {std::pair(1U, 1U), {3, 1}, {3, 2}}) {
    Solutions found;
    for (std::uint32_t shard = 0; shard < shards; ++shard) {
      const Request request{.goal = Goal::All, .threads = threads, .shard = {shard, shards}};
      const auto search = make_packed_search(problem, {.hasty = true});
      search->begin(request, {});
      list_into(found, *search, model);
    }
    EXPECT_EQ(found.size(), 40320 / 2);
    EXPECT_EQ(std::ranges::adjacent_find(found), found.end());
  }
}

TEST(PlainSearch, ListsNothingTwiceWhenItChangesToLanes) {
  const Model model = queens(10);
  const Problem problem = compile(model, Form::Plain);
  const auto search = make_packed_search(problem);
  for (const unsigned threads : {1, 2}) {
    const Request request{.goal = Goal::All, .threads = threads};
    search->begin(request, {});
    Solutions found;
    list_into(found, *search, model);
    EXPECT_EQ(found.size(), 724);
    EXPECT_EQ(std::set(found.begin(), found.end()).size(), 724);
  }
}

TEST(PlainSearch, FillsLargeGridsOnEveryWalk) {
  for (const Model& model : {sudoku(3, 3), sudoku(1, 9), sudoku(2, 4), sudoku(4, 4), queens(20)}) {
    const Problem problem = compile(model, Form::Plain);
    const std::array<Clue, 2> clues{{{0, 5}, {11, 2}}};
    for (const PlainTuning& tuning : every_walk()) {
      const auto search = make_packed_search(problem, tuning);
      const Request request;
      search->begin(request, clues);
      ASSERT_EQ(search->resume(UINT64_MAX), Outcome::Found);
      EXPECT_TRUE(SolutionChecker(model).accepts(search->solution(), clues));
    }
  }
}

TEST(PlainSearch, DemandsLeadToTheBestOverHelpersToo) {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    Model model = random_model(seed % 2 == 0 ? Family::Mixed : Family::Broad, seed);
    ModelMaker maker(model);
    const Term objective = maker.build.minus(model.variables[0].term, model.variables.back().term);
    model.objectives = {objective};
    const Problem problem = compile(model, Form::Plain);
    if (problem.impossible) continue;
    const auto search = make_packed_search(problem);
    const Request request{.seed = seed % 3};
    search->begin(request, {});
    Int best = kMaxMagnitude / 2;
    while (search->resume(UINT64_MAX) == Outcome::Found) {
      const Int value = search->solution().front() - search->solution().back();
      ASSERT_LT(value, best);
      best = value;
      search->demand(0, best - 1);
    }
    maker.require(maker.build.less(objective, maker.build.constant(best)));
    EXPECT_TRUE(brute_force(model, {}).empty()) << "seed " << seed;
  }
}

TEST(PlainSearch, EveryWalkMeetsDemandsAndThenCountsTheBest) {
  for (std::uint64_t seed = 0; seed < 2 * kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Model model = random_model(seed % 2 == 0 ? Family::Arithmetic : Family::Sums, seed);
    ModelMaker maker(model);
    const auto variable = [&](std::size_t at) { return model.variables[at].term; };
    model.objectives = {maker.build.minus(maker.build.product(variable(0), variable(1)), variable(3))};
    model.maximize = seed % 3 == 0;
    const auto value_of = [&](std::span<const Int> values) {
      return (model.maximize ? -1 : 1) * (values[0] * values[1] - values[3]);
    };
    std::multiset<Int> values;
    for (const std::vector<Int>& solution : brute_force(model, {})) values.insert(value_of(solution));
    if (values.empty()) continue;
    const Problem problem = compile(model, Form::Plain);
    for (const PlainTuning& tuning : every_walk()) {
      const auto search = make_packed_search(problem, tuning);
      const Request request;
      search->begin(request, {});
      Int best = kMaxMagnitude;
      while (search->resume(UINT64_MAX) == Outcome::Found) {
        ASSERT_LT(value_of(search->solution()), best);
        best = value_of(search->solution());
        search->demand(0, best - 1);
      }
      EXPECT_EQ(best, *values.begin());

      const Request all{.goal = Goal::All};
      search->begin(all, {});
      search->demand(0, best);
      Solutions found;
      list_into(found, *search, model);
      EXPECT_EQ(found.size(), values.count(best));
      Counter counter(problem, tuning);
      counter.begin(all, {});
      counter.demand(0, best);
      counter.resume(UINT64_MAX);
      EXPECT_EQ(counter.count(), values.count(best));
    }
  }
}

TEST(PlainSearch, KeepsTheOptimumWhenDemandsNarrowTheStore) {
  const Model model = golomb_ruler(7, 150);
  const Problem problem = compile(model, Form::Plain);
  const auto search = make_packed_search(problem);
  for (const std::uint64_t seed : {0, 1, 2}) {
    const Request request{.seed = seed};
    search->begin(request, {});
    Int best = 0;
    while (search->resume(UINT64_MAX) == Outcome::Found) {
      ASSERT_TRUE(SolutionChecker(model).accepts(search->solution(), {}));
      best = search->solution().back();
      search->demand(0, best - 1);
    }
    EXPECT_EQ(best, 25);
  }
}

TEST(Compile, GapsAlongAChainKeepEveryRuler) {
  Model model = golomb_ruler(5, 12);
  model.objectives.clear();
  EXPECT_EQ(count_of(model), brute_force(model, {}).size());
  const Problem problem = compile(model, Form::Plain);
  for (const ProblemVariable& variable : problem.variables)
    EXPECT_FALSE(variable.domain.min() < 0 && variable.domain.max() > 0);
}

TEST(Compile, SumsLeftOverFromPermutationsKeepEverySolution) {
  const Model plain = sudoku(2, 2);
  const Problem grids = compile(plain, Form::Plain);
  std::size_t with_implied_sums = 0;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Request request{.goal = Goal::All, .seed = seed};
    const auto search = make_packed_search(grids);
    search->begin(request, {});
    ASSERT_EQ(search->resume(UINT64_MAX), Outcome::Found);
    const Model caged = with_random_cages(sudoku(2, 2), search->solution(), seed);
    SolutionChecker checker(caged);
    std::size_t expected = 1;
    while (search->resume(UINT64_MAX) == Outcome::Found)
      expected += checker.accepts(search->solution(), {}) ? 1 : 0;
    const Parameters parameters;
    const Presolved presolved(caged, parameters);
    EXPECT_EQ(count_of(presolved.model()), expected) << "seed " << seed;
    with_implied_sums += presolved.applied().size();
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
    const Problem problem = compile(model, Form::Plain);
    const auto search = make_packed_search(problem);
    const Request request{.order = SearchOrder::Stated};
    search->begin(request, {});
    ASSERT_EQ(search->resume(UINT64_MAX), Outcome::Found);
    EXPECT_EQ(std::vector(search->solution().begin(), search->solution().end()), expected);
  }
}

TEST(PlainSearch, EstimatesItsProgress) {
  const Model model = queens(12);
  const Problem problem = compile(model, Form::Plain);
  for (const PlainTuning& tuning : every_walk()) {
    Counter counter(problem, tuning);
    const Request request;
    counter.begin(request, {});
    while (counter.count() < 14200 / 2) counter.resume(counter.work() + 10'000);
    EXPECT_NEAR(counter.share_done().value_or(0), 0.5, 0.2);
  }
}

}  // namespace
}  // namespace btlang
