// Seeded models of a size at which every subsolver gets work. Their answers are planted, or come from a
// dynamic programme or a case split.
#include <gtest/gtest.h>

#include <bit>
#include <numeric>
#include <set>

#include "runtime/model/term_builder.hpp"
#include "runtime/model/work.hpp"
#include "runtime/search/random.hpp"
#include "tests/runtime/setups.hpp"

namespace btlang {
namespace {

struct Case {
  explicit Case(std::uint64_t seed) : random(seed) {}

  Int between(Int min, Int max) { return min + static_cast<Int>(random.below(max - min + 1)); }
  void require(Term condition) { model.constraints.push_back({condition, {}}); }
  std::vector<Term> variables(Int count, Int min, Int max) {
    std::vector<Term> terms(count);
    for (Term& term : terms) term = model.add_variable({min, max});
    return terms;
  }

  RandomDraws random;
  Model model;
  TermBuilder make{model.terms};
  Goal goal = Goal::One;
  Int answer = 1;  // The least objective, or else the count.
};

// Leaves out the least value. Values that follow the weights make that hard to prove.
void knapsack(Case& it) {
  constexpr Int kCapacity = 20'000;
  std::vector<Addend> weights;
  std::vector<Addend> losses;
  std::vector<Int> most(kCapacity + 1);
  Int total = 0;
  for (const Term taken : it.variables(80, 0, 1)) {
    const Int weight = it.between(100, 900);
    const Int value = weight + it.between(0, 60);
    weights.push_back({weight, taken});
    losses.push_back({value, it.make.affine(-1, taken, 1)});
    total += value;
    for (Int room = kCapacity; room >= weight; --room)
      most[room] = std::max(most[room], most[room - weight] + value);
  }
  it.require(it.make.at_most_zero(weights, -kCapacity));
  it.model.objectives = {it.make.sum(losses)};
  it.answer = total - most[kCapacity];
}

// Bellman, Held and Karp.
void tour(Case& it) {
  constexpr std::size_t kStops = 16;
  const std::vector<Term> next = it.variables(kStops, 0, kStops - 1);
  std::vector<std::vector<Int>> costs(kStops, std::vector<Int>(kStops));
  std::vector<Addend> legs;
  for (std::size_t from = 0; from < kStops; ++from) {
    for (std::size_t to = 0; to < kStops; ++to)
      costs[from][to] = to < from ? costs[to][from] : it.between(10, 999);
    legs.push_back({1, it.make.lookup(next[from], it.make.constants(ConstantTable(costs[from])))});
  }
  it.require(it.make.global(Op::Circuit, next));
  it.model.objectives = {it.make.sum(legs)};
  std::vector<std::array<Int, kStops>> least(1U << kStops);
  for (std::size_t seen = 1; seen < least.size(); seen += 2) {
    for (std::size_t last = 0; last < kStops; ++last) {
      const std::size_t before = last == 0 ? seen : seen ^ (1U << last);
      least[seen][last] = seen == 1 && last == 0 ? 0 : INT32_MAX;
      for (std::size_t from = 0; from < kStops && last != 0 && before < seen; ++from)
        least[seen][last] = std::min(least[seen][last], least[before][from] + costs[from][last]);
    }
  }
  it.answer = INT32_MAX;
  for (std::size_t last = 1; last < kStops; ++last)
    it.answer = std::min(it.answer, least.back()[last] + costs[last][0]);
}

// The weighted tardiness of tasks on one machine, by a dynamic programme over the sets that come first.
void tardiness(Case& it) {
  constexpr std::size_t kTasks = 11;
  std::vector<Term> operands = it.variables(kTasks, 0, 30 * kTasks);
  std::vector<std::array<Int, 3>> tasks(kTasks);
  std::vector<Addend> penalties;
  for (std::size_t at = 0; at < kTasks; ++at) {
    const auto [length, due, weight] = tasks[at] = {it.between(5, 30), it.between(20, 120), it.between(1, 9)};
    operands.push_back(it.make.constant(length));
    penalties.push_back({weight, it.make.max(std::array{it.make.affine(1, operands[at], length - due),
                                                        it.make.constant(0)})});
  }
  it.require(it.make.global(Op::NoOverlap, operands));
  it.model.objectives = {it.make.sum(penalties)};
  std::vector<Int> least(1U << kTasks);
  std::vector<Int> ends(least.size());
  for (std::size_t done = 1; done < least.size(); ++done) {
    ends[done] = ends[done & (done - 1)] + tasks[std::countr_zero(done)][0];
    least[done] = INT32_MAX;
    for (std::size_t rest = done; rest != 0; rest &= rest - 1) {
      const auto [length, due, weight] = tasks[std::countr_zero(rest)];
      least[done] =
          std::min(least[done], least[done ^ (rest & -rest)] + weight * std::max<Int>(ends[done] - due, 0));
    }
  }
  it.answer = least.back();
}

// The makespan of jobs that pass two machines, by Johnson's rule.
void flow_shop(Case& it) {
  constexpr Int kJobs = 14;
  std::vector<std::array<Int, 2>> lengths(kJobs);
  std::array machines{it.variables(kJobs, 0, 200 * kJobs), it.variables(kJobs, 0, 200 * kJobs)};
  std::vector<Term> ends;
  for (std::size_t job = 0; job < lengths.size(); ++job) {
    lengths[job] = {it.between(1, 99), it.between(1, 99)};
    for (const std::size_t step : {0, 1}) machines[step].push_back(it.make.constant(lengths[job][step]));
    it.require(it.make.less_equal(it.make.affine(1, machines[0][job], lengths[job][0]), machines[1][job]));
    ends.push_back(it.make.affine(1, machines[1][job], lengths[job][1]));
  }
  for (const std::vector<Term>& machine : machines) it.require(it.make.global(Op::NoOverlap, machine));
  it.model.objectives = {it.make.max(ends)};
  std::ranges::sort(lengths, {}, [](auto job) { return job[0] <= job[1] ? job[0] : 1000 - job[1]; });
  it.answer = 0;
  for (Int first_end = 0; const auto [first, second] : lengths)
    it.answer = std::max(it.answer, first_end += first) + second;
}

// The misses of each day's cover, where nobody works three days running. A planted roster has none.
void roster(Case& it) {
  constexpr Int kDays = 21;
  std::vector<std::vector<Addend>> covers(kDays);
  std::vector<Int> needs(kDays);
  for (int person = 0; person < 12; ++person) {
    const std::vector<Term> works = it.variables(kDays, 0, 1);
    for (Int day = 0, run = 0; day < kDays; ++day) {
      run = run < 2 && it.between(0, 4) > 0 ? run + 1 : 0;
      needs[day] += run > 0 ? 1 : 0;
      covers[day].push_back({1, works[day]});
      if (day >= 2) it.require(it.make.negation(it.make.all_of(std::span(works).subspan(day - 2, 3))));
    }
  }
  std::vector<Addend> misses;
  for (Int day = 0; day < kDays; ++day)
    misses.push_back({1, it.make.abs(it.make.sum(covers[day], -needs[day]))});
  it.model.objectives = {it.make.sum(misses)};
  it.answer = 0;
}

// A cost for each pair of neighbouring values along a chain, by Viterbi's dynamic programme.
void chain(Case& it) {
  constexpr Int kValues = 6;
  const std::vector<Term> links = it.variables(20, 0, kValues - 1);
  std::vector<Addend> steps;
  std::vector<Int> least(kValues);
  for (std::size_t at = 1; at < links.size(); ++at) {
    std::vector<Int> costs(kValues * kValues);
    std::vector<Int> next(kValues, INT32_MAX);
    for (Int pair = 0; pair < kValues * kValues; ++pair) {
      costs[pair] = it.between(0, 99);
      next[pair % kValues] = std::min(next[pair % kValues], least[pair / kValues] + costs[pair]);
    }
    least = next;
    const Term pair = it.make.plus(it.make.affine(kValues, links[at - 1]), links[at]);
    steps.push_back({1, it.make.lookup(pair, it.make.constants(ConstantTable(costs)))});
  }
  it.model.objectives = {it.make.sum(steps)};
  it.answer = std::ranges::min(least);
}

// Only nodes of different planted colours are joined, and the first few are a clique.
void colouring(Case& it, Int nodes, Int colours, Int allowed) {
  const std::vector<Term> colour = it.variables(nodes, 1, allowed);
  for (Int one = 0; one < nodes; ++one) {
    for (Int other = 0; other < one; ++other) {
      if ((one - other) % colours != 0 && (one < colours || it.random.one_in(3)))
        it.require(it.make.not_equal(colour[one], colour[other]));
    }
  }
  if (allowed == colours) return;
  it.model.objectives = {it.make.max(colour)};
  it.answer = colours;
}
void fewest_colours(Case& it) { colouring(it, 100, 8, 16); }

// A planted colouring that is hard to find, with a search order that does not help.
void exact_colours(Case& it) {
  colouring(it, 130, 9, 9);
  it.model.search_order.push_back({{it.model.variables.back().term, it.model.variables.front().term}});
}

// The subsets with a given weight, by a dynamic programme over the weights.
void subset_sums(Case& it) {
  constexpr Int kTotal = 40'000;
  std::vector<Addend> weights;
  std::vector<Int> ways(kTotal + 1);
  ways[0] = 1;
  for (const Term taken : it.variables(26, 0, 1)) {
    const Int weight = it.between(1000, 6000);
    weights.push_back({weight, taken});
    for (Int sum = kTotal; sum >= weight; --sum) ways[sum] += ways[sum - weight];
  }
  it.require(it.make.is_zero(weights, -kTotal));
  it.goal = Goal::Count;
  it.answer = ways[kTotal];
}

// Placings of 11 queens, of which there are 2680.
std::vector<Term> add_queens(Case& it) {
  const std::vector<Term> rows = it.variables(11, 0, 10);
  for (const Int slope : {-1, 0, 1}) {
    std::vector<Term> lines;
    for (const Term row : rows) lines.push_back(it.make.affine(1, row, slope * std::ssize(lines)));
    it.require(it.make.global(Op::AllDifferent, lines));
  }
  it.model.search_order.push_back({rows});
  it.goal = Goal::Count;
  it.answer = 2680;
  return rows;
}
void queens(Case& it) { add_queens(it); }

// Turning the board over exchanges those whose three rows add up to less than 15.5 with those above 14.5. So
// the two cases differ by the placings with exactly 15, which are counted here by trying every order.
void low_queens(Case& it) {
  const std::vector<Term> rows = add_queens(it);
  it.require(it.make.at_most_zero(std::vector<Addend>{{1, rows[0]}, {1, rows[4]}, {1, rows[7]}}, -14));
  std::vector<Int> placed;
  const auto with_15 = [&](const auto& self) -> Int {
    if (placed.size() == rows.size()) return Int{placed[0] + placed[4] + placed[7] == 15};
    Int count = 0;
    for (Int row = 0; row < std::ssize(rows); ++row) {
      Int distance = std::ssize(placed) + 1;
      if (std::ranges::any_of(placed,
                              [&](Int other) { return --distance == std::abs(other - row) || other == row; }))
        continue;
      placed.push_back(row);
      count += self(self);
      placed.pop_back();
    }
    return count;
  };
  it.answer = (it.answer - with_15(with_15)) / 2;
}

void latin_squares(Case& it) {
  constexpr std::size_t kSide = 5;
  const std::vector<Term> cells = it.variables(kSide * kSide, 1, kSide);
  for (std::size_t line = 0; line < kSide; ++line) {
    std::vector<Term> column;
    for (std::size_t at = line; at < cells.size(); at += kSide) column.push_back(cells[at]);
    it.require(it.make.global(Op::AllDifferent, column));
    it.require(it.make.global(Op::AllDifferent, std::span(cells).subspan(line * kSide, kSide)));
  }
  it.goal = Goal::Count;
  it.answer = 161'280;
}

constexpr std::array kCases{knapsack,    chain,  tour,       tardiness,     fewest_colours, exact_colours,
                            subset_sums, queens, low_queens, latin_squares, flow_shop,      roster};

// Whatever a run says must agree with the known answer, also if it was stopped.
Answer solve_and_check(const Case& it, const Parameters& parameters, Request request) {
  request.goal = it.goal;
  request.report_subsolvers = true;
  Listener nobody;
  Answer answer = Solver(it.model, parameters).solve(request, nobody);
  const bool optimises = !it.model.objectives.empty();
  if (answer.status != Status::Stopped) {
    EXPECT_EQ(optimises ? answer.objectives.at(0) : answer.count.get_si(), it.answer);
  } else if (optimises) {
    EXPECT_LE(answer.bound.value_or(INT64_MAX), it.answer);
    EXPECT_GE(answer.objectives.empty() ? it.answer : answer.objectives[0], it.answer);
  } else {
    EXPECT_LE(answer.count.get_si(), it.answer);
  }
  return answer;
}

bool can_run_here(std::string_view name) {
  return name != "groups" || best_instruction_set() >= InstructionSet::Avx2;
}

TEST(Subsolvers, AllGetWorkInTheDefaultPortfolio) {
  std::set<std::string_view> ran;
  std::size_t finished = 0;
  for (std::size_t at = 0; at < 2 * kCases.size(); ++at) {
    SCOPED_TRACE(at);
    Case it(at);
    kCases[at % kCases.size()](it);
    // The second round has threads, and nothing to settle a tour before the others start.
    const bool is_first_round = at < kCases.size();
    const Parameters second_round{.without = {"lp", "dfs", "local:weighting", "local:annealing"}};
    const Answer answer =
        solve_and_check(it, is_first_round ? Parameters() : second_round,
                        {.threads = is_first_round ? 1U : 2U, .work_limit = 150 * kMillisecondOfWork});
    finished += answer.status != Status::Stopped ? 1 : 0;
    for (const SubsolverReport& report : answer.subsolvers) ran.insert(report.name);
  }
  EXPECT_GE(finished, kCases.size());
  for (const std::string_view name : subsolver_names())
    EXPECT_EQ(ran.contains(name), can_run_here(name)) << name;
}

// One that cannot work alone has dfs, or the relaxation, beside it.
TEST(Subsolvers, EachFindsOrProvesSomethingAlone) {
  std::set<std::string_view> useful{"lex-leader"};  // It only adds clauses, which the symmetry tests check.
  for (std::size_t at = 0; at < kCases.size(); ++at) {
    Case it(100 + at);
    kCases[at](it);
    for (const std::string_view name : subsolver_names()) {
      SCOPED_TRACE(std::to_string(at) + " " + std::string(name));
      const Parameters parameters{.only = {std::string(name), name == "lns:rins" ? "lp" : ""}};
      const SubsolverReport report =
          report_of(solve_and_check(it, parameters, {.work_limit = 20 * kMillisecondOfWork}), name);
      if (report.solutions > 0 || report.bounds + report.proofs > 0) useful.insert(name);
    }
  }
  for (const std::string_view name : subsolver_names())
    EXPECT_EQ(useful.contains(name), can_run_here(name)) << name;
}

TEST(Subsolvers, RepeatExactlyOnOneThread) {
  Case it(7);
  tardiness(it);
  Listener nobody;
  const Request request{.work_limit = 40 * kMillisecondOfWork, .report_subsolvers = true};
  const Answer first = Solver(it.model).solve(request, nobody);
  const Answer second = Solver(it.model).solve(request, nobody);
  ASSERT_GT(first.subsolvers.size(), 5);
  for (const SubsolverReport& report : first.subsolvers)
    EXPECT_EQ(report_of(second, report.name).work, report.work) << report.name;
}

TEST(Subsolvers, ServeAShardThatOptimises) {
  Case it(8);
  knapsack(it);
  Int best = INT64_MAX;
  for (std::uint32_t index = 0; index < 3; ++index) {
    Listener nobody;
    const Answer answer = Solver(it.model).solve({.shard = {index, 3}, .report_subsolvers = true}, nobody);
    EXPECT_GT(report_of(answer, "lp").work, 0);
    best = std::min(best, answer.objectives.at(0));
  }
  EXPECT_EQ(best, it.answer);
}

TEST(Subsolvers, AStoppedCountOfOptimaShowsTheIncumbentAndTheBound) {
  struct Shown : Listener {
    void solution(const Solution& solution) override { objectives.push_back(solution.objectives[0]); }
    std::vector<Int> objectives;
  } shown;
  Case it(9);
  tardiness(it);
  const Answer answer =
      Solver(it.model).solve({.goal = Goal::Count, .work_limit = 4 * kMillisecondOfWork}, shown);
  EXPECT_EQ(answer.status, Status::Stopped);
  EXPECT_EQ(answer.count, 1);
  ASSERT_EQ(shown.objectives.size(), 1);
  EXPECT_EQ(answer.objectives, shown.objectives);
  EXPECT_LE(answer.bound.value_or(INT64_MAX), it.answer);
}

}  // namespace
}  // namespace btlang
