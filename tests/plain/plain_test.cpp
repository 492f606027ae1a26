#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "runtime/model/solution_checker.hpp"
#include "runtime/search/count/counter.hpp"
#include "runtime/search/packed/packed_search.hpp"
#include "runtime/search/packed/walks.hpp"
#include "tests/plain/models.hpp"

namespace btlang {
namespace {

using Cache = PlainTuning::Cache;

const char* const kEffort = std::getenv("BTLANG_TEST_EFFORT");
const std::uint64_t kSeeds = 40 * (kEffort != nullptr ? std::stoull(kEffort) : 1);
// Short, so that every kind of pause is met.
constexpr Work kTurn = 700;

std::vector<PlainTuning> every_walk() {
  const PlainTuning none{.group_walk = false,
                         .lane_walk = false,
                         .batch_walk = false,
                         .store_walk = false,
                         .hasty = true,
                         .cache = Cache::Never};
  std::vector<PlainTuning> tunings{none, none, {.hasty = true, .cache = Cache::Never}};
  tunings[1].always_trail = true;
  for (const InstructionSet set : {InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512}) {
    if (set > best_instruction_set()) break;
    for (const auto walk : {&PlainTuning::group_walk, &PlainTuning::lane_walk, &PlainTuning::batch_walk}) {
      tunings.push_back(none);
      tunings.back().instruction_set = set;
      tunings.back().*walk = true;
    }
  }
  return tunings;
}

std::vector<PlainTuning> every_count() {
  std::vector<PlainTuning> tunings = every_walk();
  tunings.insert(tunings.end(), {{.hasty = true, .cache = Cache::Always}, {.hasty = true}});
  return tunings;
}

void list_into(Solutions& solutions, Search& search, const Model& model, std::span<const Clue> clues = {}) {
  SolutionChecker checker(model);
  for (Outcome outcome{}; (outcome = search.resume(search.work() + kTurn)) != Outcome::Exhausted;) {
    if (outcome != Outcome::Found) continue;
    ASSERT_TRUE(checker.accepts(search.solution(), clues));
    solutions.insert(decisions_of(model, search.solution()));
  }
  EXPECT_EQ(search.share_done(), 1);
}

mpz_class count_of(const Model& model, const PlainTuning& tuning = {}, const Request& request = {}) {
  const Problem problem = compile(model, Form::Plain);
  Counter counter(problem, tuning);
  counter.begin(request, {});
  EXPECT_EQ(counter.resume(UINT64_MAX), Outcome::Exhausted);
  return counter.count();
}

template <class Check>
void for_each_random_case(const Check& check) {
  for (const Family family : kFamilies) {
    std::uint64_t with_solutions = 0;
    for (std::uint64_t seed = 0; seed < kSeeds && !testing::Test::HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("family {}, seed {}", static_cast<int>(family), seed));
      const Model model = random_model(family, seed);
      std::vector<Clue> clues;
      if (seed % 3 == 0) clues.push_back({1, model.variables[1].domain.max()});
      const Solutions expected = brute_force(model, clues);
      const Problem problem = compile(model, Form::Plain);
      with_solutions += expected.empty() ? 0 : 1;
      if (problem.impossible) {
        EXPECT_TRUE(expected.empty());
      } else {
        check(problem, clues, expected);
      }
    }
    EXPECT_GT(with_solutions, kSeeds / 5);
  }
}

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

TEST(Counter, EveryWayOfCountingAgreesWithBruteForce) {
  for_each_random_case([](const Problem& problem, std::span<const Clue> clues, const Solutions& expected) {
    for (const PlainTuning& tuning : every_count()) {
      Counter counter(problem, tuning);
      for (const Request& request : {Request{}, Request{.threads = 3}, Request{.memory_limit = 0}}) {
        counter.begin(request, clues);
        while (counter.resume(counter.work() + kTurn) != Outcome::Exhausted)
          ASSERT_LE(counter.count(), expected.size());
        EXPECT_EQ(counter.count(), expected.size());
      }
    }
  });
}

TEST(Shards, ShareOutTheSolutionsAlikeForEveryWalk) {
  for_each_random_case([](const Problem& problem, std::span<const Clue> clues, const Solutions& expected) {
    Solutions found;
    for (std::uint32_t index = 0; index < 2; ++index) {
      const Request request{.goal = Goal::All, .seed = index, .shard = {index, 2}};
      const std::size_t before = found.size();
      const auto search = make_packed_search(problem);
      search->begin(request, clues);
      list_into(found, *search, *problem.model, clues);
      for (const Cache cache : {Cache::Never, Cache::Always}) {
        Counter counter(problem, {.hasty = true, .cache = cache});
        counter.begin(request, clues);
        counter.resume(UINT64_MAX);
        EXPECT_EQ(counter.count(), found.size() - before);
      }
    }
    EXPECT_EQ(found, expected);
  });
}

TEST(Shards, AreAboutEquallyLarge) {
  constexpr std::uint32_t kShards = 16;
  constexpr unsigned kSolutions = 14200;
  const Model model = queens(12);
  mpz_class total;
  for (std::uint32_t index = 0; index < kShards; ++index) {
    const mpz_class count = count_of(model, {}, {.shard = {index, kShards}});
    EXPECT_LT(count, 2 * kSolutions / kShards);
    total += count;
  }
  EXPECT_EQ(total, kSolutions);
}

TEST(Counter, KnownCountsHoldOnEveryWalkAndThread) {
  for (const PlainTuning& tuning : every_count()) {
    for (const unsigned threads : {1, 4}) {
      EXPECT_EQ(count_of(queens(9), tuning, {.threads = threads}), 352);
      EXPECT_EQ(count_of(sudoku(2, 2), tuning, {.threads = threads}), 288);
      EXPECT_EQ(count_of(sudoku(1, 4), tuning, {.threads = threads}), 576);
      EXPECT_EQ(count_of(dominoes(6, 6), tuning, {.threads = threads}), 6728);
      EXPECT_EQ(count_of(grid_colourings(4, 3), tuning, {.threads = threads}), 7812);
      EXPECT_EQ(count_of(costas_arrays(8), tuning, {.threads = threads}), 444);
    }
  }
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

TEST(Counter, StaysExactInAStoreLargeEnoughToRankItsVariables) {
  Model model = queens(6);
  ModelMaker maker(model);
  const std::vector<Term> chain = maker.variables(20'000, {0, 2});
  for (std::size_t at = 1; at < chain.size(); ++at) maker.require_sum(std::span(chain).subspan(at - 1, 2), 2);
  for (const unsigned threads : {1, 3})
    EXPECT_EQ(count_of(model, {.hasty = true, .cache = Cache::Never}, {.threads = threads}), 4 * 3);
}

TEST(Counter, StaysExactOnSumsLongEnoughToBeSplit) {
  constexpr Int kTerms = 270;
  Model model;
  ModelMaker maker(model);
  std::vector<Addend> addends;
  for (const Term term : maker.variables(kTerms, {0, 2}))
    addends.push_back({addends.size() % 2 == 0 ? 2 : 3, term});
  Model at_most = model;
  maker.require(maker.build.is_zero(addends, -5));
  ModelMaker(at_most).require(TermBuilder(at_most.terms).at_most_zero(addends, -4));
  constexpr Int kHalf = kTerms / 2;
  for (const Cache cache : {Cache::Never, Cache::Always}) {
    EXPECT_EQ(count_of(model, {.cache = cache}), kHalf * kHalf);
    EXPECT_EQ(count_of(at_most, {.cache = cache}), 1 + 2 * kHalf + kHalf * (kHalf + 1) / 2);
  }
}

TEST(Counter, CountsFarMoreThanItCouldList) {
  EXPECT_EQ(count_of(dominoes(12, 12)), 53060477521960000_mpz);
  EXPECT_EQ(count_of(grid_colourings(10, 3)), 508279521493590763140_mpz);
  EXPECT_EQ(count_of(sudoku(1, 6)), 812851200);
  EXPECT_EQ(count_of(sudoku(2, 3)), 28200960);
  EXPECT_EQ(count_of(dominoes(2, 3000)), mpz_class::fibonacci(3001));
}

TEST(Counter, KnowsAGraphByHowItsFrontIsJoined) {
  for (const Op op : {Op::Circuit, Op::Connected, Op::SingleLoop})
    EXPECT_EQ(count_of(grid_figures(op, 4), {.cache = Cache::Always}),
              count_of(grid_figures(op, 4), {.cache = Cache::Never}));
  EXPECT_EQ(count_of(grid_figures(Op::Circuit, 8)), 2 * 4638576);
  EXPECT_EQ(count_of(grid_figures(Op::Connected, 6)), 1732082741 + 1);
  EXPECT_EQ(count_of(grid_figures(Op::SingleLoop, 7)), 487150371);
}

TEST(Counter, TakesOneStepForEachRemainderOfASum) {
  constexpr Int kTotal = 20'000;
  Model model;
  ModelMaker maker(model);
  std::vector<Addend> coins;
  std::vector<mpz_class> ways(kTotal + 1);
  ways[0] = 1;
  for (const Int coin : {1, 2, 5, 10, 50}) {
    coins.push_back({coin, model.add_variable({0, kTotal})});
    for (Int amount = coin; amount <= kTotal; ++amount) ways[amount] += ways[amount - coin];
  }
  maker.require(maker.build.is_zero(coins, -kTotal));
  const Problem problem = compile(model, Form::Plain);
  Counter counter(problem, {.cache = Cache::Always});
  const Request request;
  counter.begin(request, {});
  ASSERT_EQ(counter.resume(UINT64_MAX), Outcome::Exhausted);
  EXPECT_EQ(counter.count(), ways[kTotal]);
  EXPECT_LT(counter.statistics().nodes, 20 * kTotal);
}

TEST(Counter, KeepsTheDeclaredOrderWhenNoOtherIsClearlyBetter) {
  const Model model = sign_matrices(8);
  const Problem problem = compile(model, Form::Plain);
  Counter counter(problem, {.cache = Cache::Always});
  const Request request;
  counter.begin(request, {});
  ASSERT_EQ(counter.resume(200 * kMillisecondOfWork), Outcome::Exhausted);
  EXPECT_EQ(counter.count(), 10850216);
}

TEST(Counter, PausesOnceStoppedAndKeepsWhatItHas) {
  const Model model = queens(18);
  const Problem problem = compile(model, Form::Plain);
  Counter counter(problem);
  StopFlag stop;
  const Request request{.threads = 2, .stop = &stop};
  counter.begin(request, {});
  EXPECT_EQ(counter.resume(5 * kMillisecondOfWork), Outcome::Paused);
  const mpz_class so_far = counter.count();
  EXPECT_GT(so_far, 0);
  stop.raise();
  EXPECT_EQ(counter.resume(UINT64_MAX), Outcome::Paused);
  EXPECT_EQ(counter.count(), so_far);
}

TEST(Counter, StaysExactWhenThreadsShareTheCache) {
  const PlainTuning cached{.hasty = true, .cache = Cache::Always};
  EXPECT_EQ(count_of(dominoes(12, 12), cached, {.threads = 4}), 53060477521960000_mpz);
  EXPECT_EQ(count_of(grid_colourings(10, 3), cached, {.threads = 4}), 508279521493590763140_mpz);
  EXPECT_EQ(count_of(dominoes(8, 8), cached, {.threads = 4, .memory_limit = 200'000}), 12988816);
}

TEST(Counter, StaysExactWhenTheCacheOverflows) {
  EXPECT_EQ(count_of(dominoes(8, 8), {.cache = Cache::Always}, {.memory_limit = 200'000}), 12988816);
}

TEST(Counter, MultipliesInterchangeableValuesAndFreeVariables) {
  Model model;
  ModelMaker maker(model);
  maker.require_different(maker.variables(20, {1, 200}));
  maker.variables(1, Domain::of_intervals({{1, 1'000'000'000'000}, {-9, -3}}));
  EXPECT_EQ(count_of(model), mpz_class::factorial(200) / mpz_class::factorial(180) * 1'000'000'000'007);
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
    EXPECT_EQ(count_of(caged), expected) << "seed " << seed;
    with_implied_sums += compile(caged, Form::Plain).primitives.size() > caged.constraints.size() ? 1 : 0;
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
