// Models large enough for relaxations, cores and neighbourhoods to take part, with plain search as the judge.
#include <gtest/gtest.h>

#include "tests/runtime/oracle.hpp"

namespace btlang {
namespace {

class LastSolution : public Listener {
 public:
  void solution(const Solution& solution) override {
    values.assign(solution.values.begin(), solution.values.end());
  }
  std::vector<Int> values;
};

std::vector<Term> add_variables(RandomModel& random, Int count, Int min, Int max) {
  std::vector<Term> terms(count);
  for (Term& term : terms) term = random.model().add_variable({min, max});
  return terms;
}

Term weighted_sum(RandomModel& random, std::span<const Term> terms, Int min, Int max) {
  std::vector<Addend> addends;
  for (const Term term : terms) addends.push_back({random.between(min, max), term});
  return random.make().sum(addends);
}

void minimise_costs(RandomModel& random, std::vector<Term> keys) {
  for (Term& key : keys) {
    std::vector<Int> costs(keys.size());
    for (Int& cost : costs) cost = random.between(0, 40);
    key = random.make().lookup(key, random.make().constants(ConstantTable(costs)));
  }
  random.model().objectives.push_back(weighted_sum(random, keys, 1, 1));
}

void knapsack(RandomModel& random) {
  const Int most = random.between(1, 2);
  const std::vector<Term> taken = add_variables(random, most == 1 ? 16 : 10, random.one_in(4) ? -1 : 0, most);
  for (int row = 0; row < 3; ++row) {
    random.require(
        random.make().less_equal(weighted_sum(random, taken, -3, 30), random.make().constant(100)));
  }
  random.model().objectives.push_back(weighted_sum(random, taken, -5, 50));
  random.model().maximize = true;
}

void penalties(RandomModel& random) {
  add_variables(random, 8, 0, 3);
  std::vector<Term> broken(30);
  for (Term& wish : broken) wish = random.condition(static_cast<int>(random.between(0, 1)));
  random.model().objectives.push_back(weighted_sum(random, broken, 1, random.one_in(2) ? 1 : 9));
}

void tour(RandomModel& random) {
  const std::vector<Term> next = add_variables(random, 9, 0, 8);
  random.require(random.make().global(random.one_in(3)   ? Op::AllDifferent
                                      : random.one_in(4) ? Op::Subcircuit
                                                         : Op::Circuit,
                                      next));
  random.require(random.condition(0));
  minimise_costs(random, next);
}

void word(RandomModel& random) {
  const std::vector<Term> letters = add_variables(random, 9, 0, 3);
  std::vector<Int> transitions;
  for (Int state = 0; state < 4; ++state) {
    for (Int letter = 0; letter < 4; ++letter) {
      if (!random.one_in(4)) transitions.insert(transitions.end(), {state, letter, random.between(0, 3)});
    }
  }
  const Int table = random.make().constants(ConstantTable(transitions)).id;
  random.require(random.make().global(Op::Regular, letters, std::array<Int, 4>{table, 0, 1, 2}));
  random.require(random.make().equal(weighted_sum(random, letters, 1, 2), random.make().constant(20)));
  minimise_costs(random, letters);
}

void schedule(RandomModel& random) {
  TermBuilder& make = random.make();
  const std::vector<Term> starts = add_variables(random, 6, 0, 16);
  std::vector<Term> operands = starts;
  std::vector<Term> ends;
  for (const Term start : starts)
    ends.push_back(make.plus(start, operands.emplace_back(make.constant(random.between(1, 4)))));
  random.require(make.less_equal(ends[0], starts[1]));
  const bool shared = random.one_in(2);
  for (std::size_t task = 0; shared && task <= starts.size(); ++task) {
    operands.push_back(make.constant(task < starts.size() ? random.between(1, 4) : 5));
  }
  random.require(make.global(shared ? Op::Cumulative : Op::NoOverlap, operands));
  random.model().objectives.push_back(random.one_in(2) ? make.max(ends) : weighted_sum(random, ends, 1, 5));
}

void ranking(RandomModel& random) {
  TermBuilder& make = random.make();
  std::vector<Term> places = add_variables(random, 6, 0, random.between(4, 6));
  std::vector<Term> upsets;
  for (const Term first : places) {
    for (const Term second : places)
      upsets.push_back(
          make.less(make.affine(1, first, random.one_in(4) ? random.between(-1, 1) : 0), second));
  }
  places[0] = make.affine(1, places[0], random.between(-1, 1));
  random.require(make.global(Op::AllDifferent, std::span(places).first(random.between(3, 5))));
  random.model().objectives.push_back(weighted_sum(random, upsets, -2, 9));
}

void optional_tasks(RandomModel& random) {
  TermBuilder& make = random.make();
  std::vector<Term> operands = add_variables(random, 5, 0, 7);
  const std::vector<Term> done = add_variables(random, 5, 0, 1);
  random.require(make.less_equal(weighted_sum(random, operands, -1, 2), make.constant(8)));
  for (const Term each : done)
    operands.push_back(make.affine(random.between(1, 5), each, random.one_in(4) ? 1 : 0));
  random.require(make.global(Op::NoOverlap, operands));
  random.model().objectives.push_back(make.plus(weighted_sum(random, done, -9, -4), operands[0]));
}

void expect_learning_to_agree(void (*build)(RandomModel&)) {
  std::uint64_t solvable = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(40); ++seed) {
    RandomModel random(seed);
    build(random);
    const Model& model = random.model();
    LastSolution best;
    const Answer expected = Solver(model, {.use = Tuning::Use::PlainOnly}).solve({}, best);
    for (const unsigned threads : {1U, 3U}) {
      Listener nobody;
      const Answer answer =
          Solver(model, restless(Tuning::Use::LearningOnly)).solve({.threads = threads}, nobody);
      ASSERT_TRUE(answer.status == expected.status && answer.objectives == expected.objectives)
          << "seed " << seed;
    }
    if (expected.status != Status::Optimal) continue;
    ++solvable;
    ASSERT_EQ(fault_in_lessons(model, best.values, expected.objectives[0]), "") << "seed " << seed;
  }
  EXPECT_GT(solvable, 15U);
}

TEST(Optimising, Knapsacks) { expect_learning_to_agree(knapsack); }
TEST(Optimising, Penalties) { expect_learning_to_agree(penalties); }
TEST(Optimising, Tours) { expect_learning_to_agree(tour); }
TEST(Optimising, Words) { expect_learning_to_agree(word); }
TEST(Optimising, Schedules) { expect_learning_to_agree(schedule); }
TEST(Optimising, Rankings) { expect_learning_to_agree(ranking); }
TEST(Optimising, OptionalTasks) { expect_learning_to_agree(optional_tasks); }

TEST(Differences, BoundsDoNotCreepAroundACycleUnderConditions) {
  RandomModel random(1);
  TermBuilder& make = random.make();
  const std::vector<Term> times = add_variables(random, 3, 0, 1'000'000'000'000);
  const std::vector<Term> on = add_variables(random, 3, 0, 1);
  for (int at = 0; at < 3; ++at)
    random.require(make.implies(on[at], make.less(times[at], times[(at + 1) % 3])));
  random.model().objectives.push_back(weighted_sum(random, on, 1, 1));
  random.model().maximize = true;
  for (const auto use : {Tuning::Use::PlainOnly, Tuning::Use::LearningOnly}) {
    Listener nobody;
    EXPECT_EQ(Solver(random.model(), {.use = use}).solve({}, nobody).objectives, std::vector<Int>{2});
  }
}

TEST(Relaxation, RefutesWhatOnlyCountingShows) {
  constexpr Int kPlaces = 20;
  RandomModel random(1);
  TermBuilder& make = random.make();
  std::vector<std::vector<Term>> takers(kPlaces);
  for (Int person = 0; person <= kPlaces; ++person) {
    const std::vector<Term> takes = add_variables(random, kPlaces, 0, 1);
    random.require(make.any_of(takes));
    for (Int place = 0; place < kPlaces; ++place) takers[place].push_back(takes[place]);
  }
  for (const auto& all : takers)
    random.require(make.less_equal(weighted_sum(random, all, 1, 1), make.constant(1)));
  Listener nobody;
  EXPECT_EQ(Solver(random.model()).solve({.work_limit = 2000 * kMillisecondOfWork}, nobody).status,
            Status::Unsatisfiable);
}

}  // namespace
}  // namespace btlang
