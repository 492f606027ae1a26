#include <gtest/gtest.h>

#include "tests/runtime/oracle.hpp"

namespace btlang {
namespace {

// The answers of each store and of both together, and the reasons behind them.
std::string fault_in(const Model& model, std::uint64_t seed) {
  const Solutions expected = brute_force(model);
  std::string fault = fault_in_answers(model, expected, seed);
  const auto note = [&](const char* where, const std::string& found) {
    if (!found.empty()) fault += where + found + '\n';
  };
  note("plain form: ", fault_in_reasons(model, expected, Form::Plain, seed));
  note("learning form: ", fault_in_reasons(model, expected, Form::Learning, seed));
  return fault.empty() ? fault : "seed " + std::to_string(seed) + '\n' + fault + describe(model);
}

template <class Build>
void expect_no_fault(std::uint64_t seeds, const Build& build) {
  std::uint64_t built = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(seeds); ++seed) {
    RandomModel random(seed);
    try {
      build(random);
    } catch (const Overflow&) {
      continue;
    }
    ++built;
    const std::string fault = fault_in(random.model(), seed);
    ASSERT_TRUE(fault.empty()) << fault;
  }
  EXPECT_GT(built, seeds / 2);
}

void add_constraints(RandomModel& random) {
  random.add_variables(true);
  for (Int left = random.between(1, 3); left > 0; --left)
    random.require(random.condition(static_cast<int>(random.between(0, 3))));
  if (!random.one_in(3)) return;
  const auto pick = static_cast<SearchPhase::Pick>(random.between(0, 8));
  const auto first = static_cast<SearchPhase::Try>(random.between(0, 8));
  random.model().search_order.push_back(
      {{random.number(0), random.number(1), random.condition(0)}, pick, first});
}

class EachOperation : public testing::TestWithParam<int> {};

TEST_P(EachOperation, AgreesWithTheEvaluatorOnBothStores) {
  expect_no_fault(150, [&](RandomModel& random) { random.add_constraint_on(static_cast<Op>(GetParam())); });
}

INSTANTIATE_TEST_SUITE_P(, EachOperation, testing::Range(0, static_cast<int>(kOpCount)));

TEST(Tables, AWideVariableWithFewValuesKeepsOneLiteralForEach) {
  RandomModel random(1);
  TermBuilder& make = random.make();
  const Term dense = random.model().add_variable({-5, 254});
  const Term sparse = random.model().add_variable(Domain::of_values(std::array<Int, 3>{-4313, -941, 1436}));
  random.require(make.either(make.less_equal(sparse, dense), make.less_equal(make.constant(0), dense)));
  EXPECT_EQ(brute_force(random.model()).size(), 775U);
  EXPECT_EQ(fault_in(random.model(), 1), "");
}

TEST(Division, ARemainderNeverEqualsItsDivisor) {
  RandomModel random(1);
  const Term divisor = random.model().add_variable({1, 3});
  const Term dividend = random.model().add_variable({0, 4});
  random.require(random.make().equal(divisor, random.make().remainder(dividend, divisor)));
  EXPECT_TRUE(brute_force(random.model()).empty());
  EXPECT_EQ(fault_in(random.model(), 1), "");
}

TEST(Views, AnOffsetNeverWraps) {
  constexpr Int kQuintillion = 1'000'000'000'000'000'000;
  RandomModel random(1);
  TermBuilder& make = random.make();
  const Term high = random.model().add_variable({9 * kQuintillion, 9 * kQuintillion + 1});
  const Term low = random.model().add_variable({-kQuintillion - 5, -kQuintillion + 5});
  const Term shifted = make.affine(1, make.less(make.constant(9 * kQuintillion), high), -kQuintillion);
  const Term larger = make.plus(make.max(std::array{shifted, low}), random.model().add_variable({0, 100}));
  random.require(make.less_equal(larger, make.constant(-kQuintillion)));
  EXPECT_EQ(brute_force(random.model()).size(), 6U);
  EXPECT_EQ(fault_in(random.model(), 1), "");
}

TEST(Lookups, OneWithTooManyKeysForAtomsTakesLinearWork) {
  constexpr Int kKeys = 200'000;
  RandomModel random(1);
  TermBuilder& make = random.make();
  const Term key = random.model().add_variable({0, kKeys - 1});
  const Term value = make.lookup(key, make.constants(ConstantTable(Domain(0, kKeys - 1).values())));
  random.require(
      make.less_equal(make.plus(value, random.model().add_variable({0, 1000})), make.constant(1000)));
  for (const Parameters& parameters : {plain_only(), learning_only()}) {
    Listener nobody;
    const Answer answer =
        Solver(random.model(), parameters).solve({.work_limit = 200 * kMillisecondOfWork}, nobody);
    EXPECT_EQ(answer.status, Status::Solved);
  }
}

TEST(RandomModels, HaveTheSolutionsThatBruteForceFinds) { expect_no_fault(3000, add_constraints); }

TEST(RandomModels, HaveTheOptimaThatBruteForceFinds) {
  expect_no_fault(3000, [](RandomModel& random) {
    add_constraints(random);
    for (Int left = random.between(1, 2); left > 0; --left)
      random.model().objectives.push_back(random.number(2));
    random.model().maximize = random.one_in(2);
  });
}

}  // namespace
}  // namespace btlang
