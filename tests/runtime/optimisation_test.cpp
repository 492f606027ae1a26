// Models large enough for relaxations, cores and neighbourhoods to take part, with plain search as the judge.
#include <gtest/gtest.h>

#include <numeric>

#include "runtime/compile/problem.hpp"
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

// The stops after the depots each add to a load, in one of the ways that a spec can say so.
void add_rounds(RandomModel& random, Int stops, Int depots, bool exactly_so) {
  TermBuilder& make = random.make();
  const std::vector<Term> next = add_variables(random, stops, 0, stops - 1);
  random.require(make.global(Op::Circuit, next));
  std::vector<Int> needs(stops);
  for (Int stop = depots; stop < stops; ++stop) needs[stop] = random.between(exactly_so ? 1 : -1, 9);
  const Int empty = random.between(-5, 5);
  const Int capacity = std::reduce(needs.begin(), needs.end()) / depots + random.between(3, 7);
  const std::vector<Term> loads = add_variables(random, stops, empty, empty + capacity);
  const auto relate = [&, equal = random.one_in(3)](Term less, Term more) {
    return equal ? make.equal(less, more) : make.less_equal(less, more);
  };
  const auto is_kept = [&] { return exactly_so || !random.one_in(25); };
  const Int form = random.between(0, 2);
  for (Int from = 0; from < stops; ++from) {
    const Term following = make.element(next[from], loads);
    if (form == 0 && from >= depots && is_kept())
      random.require(relate(make.affine(1, loads[from], needs[from]), following));
    if (form != 0 && from < depots && is_kept())
      random.require(make.equal(loads[from], make.constant(empty)));
    if (form == 1 && is_kept()) {
      const Term need = make.lookup(next[from], make.constants(ConstantTable(needs)));
      random.require(make.implies(make.less_equal(make.constant(depots), next[from]),
                                  relate(make.plus(loads[from], need), following)));
    }
    for (Int to = depots; form == 2 && to < stops; ++to) {
      const Int gain = needs[to] + (exactly_so ? 0 : random.between(-1, 1));
      if (is_kept()) {
        random.require(make.implies(make.equal(next[from], make.constant(to)),
                                    relate(make.affine(1, loads[from], gain), loads[to])));
      }
    }
  }
  // Depots are far out, so that only the loads keep a tour from serving all stops in one round.
  std::vector<Addend> legs;
  for (Int from = 0; from < stops; ++from) {
    std::vector<Int> costs(stops);
    for (Int to = 0; to < stops; ++to)
      costs[to] = random.between(0, 20) + ((from < depots) != (to < depots) ? 30 : 0);
    legs.push_back({1, make.lookup(next[from], make.constants(ConstantTable(costs)))});
  }
  random.model().objectives.push_back(make.sum(legs));
}

void rounds(RandomModel& random) { add_rounds(random, 7, random.between(2, 3), false); }

// For each bin, what the items put there. An item is a variable, or a row of bools.
std::vector<Term> add_bins(RandomModel& random, std::span<const Int> weights, Int bins, bool exactly_so) {
  TermBuilder& make = random.make();
  std::vector<std::vector<Addend>> contents(bins);
  const bool as_bools = random.one_in(3);
  for (const Int weight : weights) {
    std::vector<Term> places = as_bools ? add_variables(random, bins, 0, 1) : std::vector<Term>();
    if (as_bools) random.require(make.equal(weighted_sum(random, places, 1, 1), make.constant(1)));
    const Term bin =
        as_bools ? places[0] : add_variables(random, 1, 0, bins - Int{exactly_so || !random.one_in(20)})[0];
    for (Int at = 0; at < bins; ++at) {
      contents[at].push_back({weight + Int{!exactly_so && random.one_in(80)},
                              as_bools ? places[at] : make.equal(bin, make.constant(at))});
    }
  }
  std::vector<Term> loads;
  loads.reserve(contents.size());
  for (const auto& addends : contents) loads.push_back(make.sum(addends));
  return loads;
}

void packing(RandomModel& random) {
  TermBuilder& make = random.make();
  std::vector<Int> weights(7);
  for (Int& weight : weights) weight = random.between(random.one_in(9) ? -5 : 1, 30);
  const Int bins = random.between(3, 4);
  const Int share = std::reduce(weights.begin(), weights.end()) / bins;
  std::vector<Term> loads = add_bins(random, weights, bins, false);
  for (Term& load : loads) {
    if (random.one_in(2)) random.require(make.less_equal(load, make.constant(share + random.between(2, 12))));
    if (random.one_in(3)) random.require(make.less_equal(make.constant(share - random.between(2, 12)), load));
    if (!random.one_in(3)) continue;
    const Term named = add_variables(random, 1, -300, 300)[0];
    random.require(make.equal(make.affine(random.one_in(2) ? 1 : -1, named, random.between(-3, 3)), load));
  }
  random.model().maximize = random.one_in(3);
  random.model().objectives.push_back(random.model().maximize ? make.min(loads) : make.max(loads));
}

void expect_learning_to_agree(void (*build)(RandomModel&)) {
  std::uint64_t solvable = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(40); ++seed) {
    RandomModel random(seed);
    build(random);
    const Model& model = random.model();
    LastSolution best;
    const Answer expected = Solver(model, plain_only()).solve({}, best);
    for (const unsigned threads : {1U, 3U}) {
      Listener nobody;
      const Answer answer = Solver(model, restless(learning_only())).solve({.threads = threads}, nobody);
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
TEST(Optimising, Rounds) { expect_learning_to_agree(rounds); }
TEST(Optimising, Packings) { expect_learning_to_agree(packing); }

TEST(Relaxation, CountsTheRoundsThatLoadsTake) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    RandomModel random(seed);
    add_rounds(random, 20, 3, true);
    Listener nobody;
    EXPECT_EQ(Solver(random.model()).solve({.work_limit = 1000 * kMillisecondOfWork}, nobody).status,
              Status::Optimal)
        << "seed " << seed;
  }
}

TEST(Relaxation, SeesThatPartnersChooseEachOther) {
  constexpr Int kPeople = 40;
  RandomModel random(1);
  TermBuilder& make = random.make();
  const std::vector<Term> partners = add_variables(random, kPeople, 0, kPeople - 1);
  for (Int person = 0; person < kPeople; ++person)
    random.require(make.equal(make.element(partners[person], partners), make.constant(person)));
  minimise_costs(random, partners);
  Listener nobody;
  EXPECT_EQ(Solver(random.model()).solve({.work_limit = 300 * kMillisecondOfWork}, nobody).status,
            Status::Optimal);
}

TEST(Bins, HoldNoMoreBetweenThemThanTheirCapacities) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    RandomModel random(seed);
    std::vector<Int> weights(40);
    std::iota(weights.begin(), weights.end(), 11);
    for (const Term load : add_bins(random, weights, 7, true))
      random.require(random.make().less_equal(load, random.make().constant(1220 / 7)));
    EXPECT_TRUE(compile(random.model(), Form::Learning).impossible) << "seed " << seed;
  }
}

TEST(Differences, BoundsDoNotCreepAroundACycleUnderConditions) {
  RandomModel random(1);
  TermBuilder& make = random.make();
  const std::vector<Term> times = add_variables(random, 3, 0, 1'000'000'000'000);
  const std::vector<Term> on = add_variables(random, 3, 0, 1);
  for (int at = 0; at < 3; ++at)
    random.require(make.implies(on[at], make.less(times[at], times[(at + 1) % 3])));
  random.model().objectives.push_back(weighted_sum(random, on, 1, 1));
  random.model().maximize = true;
  for (const Parameters& parameters : {plain_only(), learning_only()}) {
    Listener nobody;
    EXPECT_EQ(Solver(random.model(), parameters).solve({}, nobody).objectives, std::vector<Int>{2});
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
