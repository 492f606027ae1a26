#include "runtime/presolve/presolve.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/runtime/oracle.hpp"

namespace btlang {
namespace {

const Parameters kDefaults;

std::vector<Term> add_cells(RandomModel& random, Int count, const Domain& values) {
  std::vector<Term> cells;
  for (; count > 0; --count) cells.push_back(random.model().add_variable(values));
  return cells;
}

// Pairs that differ, permutations and sums, in the wordings that the rewrites read and some that they must
// not.
void add_rewritable_constraints(RandomModel& random) {
  TermBuilder& make = random.make();
  const Int least = random.between(-2, 1);
  std::vector<Term> cells = add_cells(random, 6, {least, least + 2});
  if (random.one_in(3)) cells[1] = make.affine(-1, cells[1], 2 * least + 2);
  if (random.one_in(6)) cells[4] = make.constant(least + 1);
  if (random.one_in(6)) cells[3] = make.affine(1, cells[3], 1);
  for (const std::size_t first : {0, 3}) {
    const auto group = std::span(cells).subspan(first, 3);
    if (random.one_in(2)) {
      random.require(make.global(Op::AllDifferent, group, std::vector<Int>(random.one_in(8), least)));
      continue;
    }
    std::vector<Term> clashes;
    for (std::size_t at = 0; at < 3; ++at) {
      const std::array pair{group[at], group[(at + 1) % 3]};
      clashes.push_back(random.one_in(4) ? make.negation(make.global(Op::AllDifferent, pair))
                                         : make.equal(pair[0], pair[1]));
    }
    clashes.push_back(random.one_in(3) ? random.condition(0) : clashes[0]);
    random.require(make.negation(make.any_of(clashes)));
  }
  for (Int left = random.between(1, 2); left > 0; --left) {
    const std::size_t first = random.between(0, 3);
    const Int sign = random.one_in(5) ? -1 : 1;
    const std::array addends{Addend{1, cells[first]}, Addend{1, cells[first + 1]},
                             Addend{sign, cells[first + 2]}};
    random.require(make.is_zero(addends, -(2 + sign) * (least + 1) + random.between(-1, 1)));
  }
}

TEST(Presolve, KeepsEverySolutionAndOrigin) {
  std::map<std::string_view, std::uint64_t> models_changed;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(300); ++seed) {
    RandomModel random(seed);
    add_rewritable_constraints(random);
    Model& model = random.model();
    std::set<std::uint32_t> origins;
    for (Constraint& constraint : model.constraints)
      origins.insert((constraint.origin = model.origins.add({}, "rule", "")).id);
    const Presolved presolved(model, kDefaults);
    for (const Presolved::Applied applied : presolved.applied()) ++models_changed[applied.rewrite];
    for (const Constraint constraint : presolved.model().constraints)
      ASSERT_TRUE(origins.contains(constraint.origin.id)) << "seed " << seed;
    const Solutions expected = brute_force(model);
    ASSERT_EQ(brute_force(presolved.model()), expected) << "seed " << seed << '\n' << describe(model);
    ASSERT_EQ(fault_in_answers(model, expected, seed), "") << "seed " << seed;
  }
  EXPECT_GT(models_changed["not-equal-cliques"], 50U);
  EXPECT_GT(models_changed["permutation-sums"], 50U);
}

TEST(Presolve, CopiesNothingUnlessARewriteIsOnAndApplies) {
  RandomModel random(1);
  const std::vector<Term> cells = add_cells(random, 3, {1, 3});
  random.require(random.make().not_equal(cells[0], cells[1]));
  random.require(random.make().not_equal(cells[1], cells[2]));
  EXPECT_EQ(&Presolved(random.model(), kDefaults).model(), &random.model());

  random.require(random.make().not_equal(cells[0], cells[2]));
  const Presolved presolved(random.model(), kDefaults);
  ASSERT_EQ(presolved.model().constraints.size(), 1U);
  EXPECT_EQ(presolved.model().terms.op(presolved.model().constraints[0].condition), Op::AllDifferent);
  ASSERT_EQ(presolved.applied().size(), 1U);
  EXPECT_EQ(presolved.applied()[0].count, 1U);

  for (const std::string_view name : {presolved.applied()[0].rewrite, std::string_view("presolve")}) {
    Parameters parameters;
    parameters.set(name, "0");
    EXPECT_EQ(&Presolved(random.model(), parameters).model(), &random.model()) << name;
  }
}

TEST(Presolve, LeavesCluesSwappable) {
  RandomModel random(1);
  const std::vector<Term> cells = add_cells(random, 3, {1, 3});
  for (std::size_t at = 0; at < 3; ++at)
    random.require(random.make().not_equal(cells[at], cells[(at + 1) % 3]));
  random.model().givens.push_back({"cells", {0, 1, 2}, {{0, 1}, {1, 2}}, {}});
  Solver solver(random.model());
  Listener nobody;
  EXPECT_EQ(solver.solve({.goal = Goal::Count}, nobody).count, 1);
  EXPECT_EQ(solver.solve({.goal = Goal::Count}, std::array{Clue{0, 3}}, nobody).count, 2);
  EXPECT_EQ(solver.solve({.goal = Goal::Count}, {}, nobody).count, 6);
}

}  // namespace
}  // namespace btlang
