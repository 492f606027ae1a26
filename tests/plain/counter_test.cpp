#include "tests/plain/harness.hpp"

#include "runtime/model/gmp_word.hpp"

namespace btlang {
namespace {

TEST(Counter, EveryWayOfCountingAgreesWithBruteForce) {
  for_each_random_case([](const Model& model, std::span<const Clue> clues, const Assignments& expected) {
    for (const Parameters& parameters : every_count()) {
      for (const Request& request : {Request{}, Request{.threads = 3}, Request{.memory_limit = 0}})
        EXPECT_EQ(count_of(model, parameters, request, clues), expected.size());
    }
  });
}

TEST(Shards, ShareOutTheSolutionsAlikeForEveryWalk) {
  for_each_random_case([](const Model& model, std::span<const Clue> clues, const Assignments& expected) {
    Assignments found;
    for (std::uint32_t index = 0; index < 2; ++index) {
      const Request request{.seed = index, .shard = {index, 2}};
      Assignments part = list_all(model, {}, request, clues);
      for (const Parameters& parameters : {kEagerWalks, kEagerCachedCount})
        EXPECT_EQ(count_of(model, parameters, request, clues), part.size());
      found.merge(part);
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
  for (const Parameters& parameters : every_count()) {
    for (const unsigned threads : {1, 4}) {
      EXPECT_EQ(count_of(queens(9), parameters, {.threads = threads}), 352);
      EXPECT_EQ(count_of(sudoku(2, 2), parameters, {.threads = threads}), 288);
      EXPECT_EQ(count_of(sudoku(1, 4), parameters, {.threads = threads}), 576);
      EXPECT_EQ(count_of(dominoes(6, 6), parameters, {.threads = threads}), 6728);
      EXPECT_EQ(count_of(grid_colourings(4, 3), parameters, {.threads = threads}), 7812);
      EXPECT_EQ(count_of(costas_arrays(8), parameters, {.threads = threads}), 444);
    }
  }
}

TEST(Counter, StaysExactInAStoreLargeEnoughToRankItsVariables) {
  Model model = queens(6);
  ModelMaker maker(model);
  const std::vector<Term> chain = maker.variables(20'000, {0, 2});
  for (std::size_t at = 1; at < chain.size(); ++at) maker.require_sum(std::span(chain).subspan(at - 1, 2), 2);
  for (const unsigned threads : {1, 3}) EXPECT_EQ(count_of(model, kEagerWalks, {.threads = threads}), 4 * 3);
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
  constexpr auto kHalf = gmp_word(Int{kTerms} / 2);
  for (const Parameters& parameters : {plain_only(), kCachedCount}) {
    EXPECT_EQ(count_of(model, parameters), kHalf * kHalf);
    EXPECT_EQ(count_of(at_most, parameters), 1 + 2 * kHalf + kHalf * (kHalf + 1) / 2);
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
    EXPECT_EQ(count_of(grid_figures(op, 4), kCachedCount), count_of(grid_figures(op, 4), plain_only()));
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
  const Answer answer = count_answer(model, kCachedCount);
  EXPECT_EQ(answer.count, ways[kTotal]);
  EXPECT_LT(answer.statistics.nodes, 20 * kTotal);
}

TEST(Counter, KeepsTheDeclaredOrderWhenNoOtherIsClearlyBetter) {
  EXPECT_EQ(count_of(sign_matrices(8), kCachedCount, {.work_limit = 200 * kMillisecondOfWork}), 10850216);
}

TEST(Counter, KeepsWhatItHasWhenItIsStopped) {
  const Answer answer = count_answer(queens(18), {}, {.threads = 2, .work_limit = 5 * kMillisecondOfWork});
  EXPECT_EQ(answer.status, Status::Stopped);
  EXPECT_GT(answer.count, 0);
}

TEST(Counter, StaysExactWhenThreadsShareTheCache) {
  EXPECT_EQ(count_of(dominoes(12, 12), kEagerCachedCount, {.threads = 4}), 53060477521960000_mpz);
  EXPECT_EQ(count_of(grid_colourings(10, 3), kEagerCachedCount, {.threads = 4}), 508279521493590763140_mpz);
  EXPECT_EQ(count_of(dominoes(8, 8), kEagerCachedCount, {.threads = 4, .memory_limit = 200'000}), 12988816);
}

TEST(Counter, StaysExactWhenTheCacheOverflows) {
  EXPECT_EQ(count_of(dominoes(8, 8), kCachedCount, {.memory_limit = 200'000}), 12988816);
}

TEST(Counter, MultipliesInterchangeableValuesAndFreeVariables) {
  Model model;
  ModelMaker maker(model);
  maker.require_different(maker.variables(20, {1, 200}));
  maker.variables(1, Domain::of_intervals({{1, 1'000'000'000'000}, {-9, -3}}));
  EXPECT_EQ(count_of(model), mpz_class::factorial(200) / mpz_class::factorial(180) * 1'000'000'000'007);
}

}  // namespace
}  // namespace btlang
