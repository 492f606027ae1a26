#include "tests/runtime/oracle.hpp"

#include <fmt/ranges.h>

#include <set>

#include "runtime/model/solution_checker.hpp"
#include "runtime/search/learning/conflict_analyser.hpp"

namespace btlang {
namespace {

using Assignment = std::vector<Int>;

class Collector : public Listener {
 public:
  explicit Collector(const Model& model) : model_(&model) {}
  void solution(const Solution& solution) override { shown.insert(decisions_in(*model_, solution.values)); }

  std::multiset<Assignment> shown;

 private:
  const Model* model_;
};

// Sets `unknown` for a variable that the search added, which the assignment does not have.
bool is_true_in(const Assignment& values, const TrailStore& store, Fact fact, bool& unknown) {
  if (!fact.is_bound() && fact.lit().atom() == 0) return fact.lit() == kTrueLit;
  const Var var = fact.is_bound() ? fact.var() : store.atom(fact.lit()).var;
  unknown = unknown || var.index() >= values.size();
  if (var.index() >= values.size()) return true;
  const Int value = values[var.index()];
  if (fact.is_bound()) return (var.negated() ? -value : value) >= fact.bound();
  return store.atom(fact.lit()).holds_at(value) != fact.lit().negated();
}

bool any_meets(std::span<const Assignment> solutions, const TrailStore& store, std::span<const Fact> facts) {
  return std::ranges::any_of(solutions, [&](const Assignment& values) {
    bool unknown = false;
    return std::ranges::all_of(facts, [&](Fact fact) { return is_true_in(values, store, fact, unknown); }) &&
           !unknown;
  });
}

std::string fault_on_trail(const TrailStore& store, std::span<const Assignment> solutions,
                           RandomDraws& random) {
  for (Position position = 1; position < store.trail_size(); ++position) {
    const Event& event = store.event(position);
    if (event.reason.kind() == Reason::Kind::Decision) continue;
    const Int reached = event.is_bound ? store.lower_before(Var{event.code}, position + 1) : 0;
    const Int needed =
        random.one_in(2) || !event.is_bound
            ? reached
            : reached -
                  static_cast<Int>(random.below(reached - store.lower_before(Var{event.code}, position)));
    std::vector<Fact> facts;
    store.explain(position, needed, facts);
    if (!std::ranges::all_of(
            facts, [&](Fact fact) { return store.holds(fact) && store.position_of(fact) < position; })) {
      return fmt::format("a reason of kind {} names what did not hold before",
                         static_cast<int>(event.reason.kind()));
    }
    facts.push_back(~(event.is_bound ? Fact(Var{event.code}, needed) : Fact(Lit{event.code})));
    if (any_meets(solutions, store, facts))
      return fmt::format("a reason of kind {} is too weak", static_cast<int>(event.reason.kind()));
  }
  return {};
}

std::string fault_in_conflict(const TrailStore& store, std::span<const Assignment> solutions,
                              std::span<const Lit> learned, RandomDraws& random) {
  if (!std::ranges::all_of(store.conflict(), [&](Fact fact) { return store.holds(fact); }))
    return "a conflict names what does not hold";
  if (any_meets(solutions, store, store.conflict())) return "a conflict excludes a solution";
  std::vector<Fact> broken;
  for (const Lit lit : learned) broken.emplace_back(~lit);
  if (!learned.empty() && any_meets(solutions, store, broken)) return "a learned clause excludes a solution";
  return fault_on_trail(store, solutions, random);
}

// Values for all the Problem's variables. It tries one of each variable's two ends, then the rest.
void list_assignments(TrailStore& store, std::size_t most, std::vector<Assignment>& found) {
  if (found.size() >= most || !store.propagate()) return;
  Assignment values;
  for (std::size_t index = 0; index < store.variable_count(); ++index) {
    const Interval range = store.range(Var::at(index));
    values.push_back(range.min);
    if (range.min == range.max) continue;
    const Level level = store.level();
    const Fact upper =
        store.at_least(Var::at(index), range.min + static_cast<Int>((Wide{range.max} - range.min) / 2) + 1);
    for (const Fact half : {~upper, upper}) {
      store.decide(half);
      list_assignments(store, most, found);
      store.backtrack(level);
    }
    return;
  }
  found.push_back(std::move(values));
}

std::optional<Fact> random_decision(const TrailStore& store, RandomDraws& random) {
  const std::size_t first = random.below(store.variable_count());
  for (std::size_t at = 0; at < store.variable_count(); ++at) {
    const Var var = Var::at((first + at) % store.variable_count());
    const Interval range = store.range(var);
    if (range.min == range.max) continue;
    const Int value = range.min + 1 +
                      static_cast<Int>(random.below(static_cast<std::uint64_t>(Wide{range.max} - range.min)));
    const bool by_value = store.keeps_values(var) && store.has(var, value) && random.one_in(2);
    const Fact fact = by_value ? Fact(store.value_lit(var, value)) : store.at_least(var, value);
    return random.one_in(2) ? fact : ~fact;
  }
  return std::nullopt;
}

std::string fault_in_dives(TrailStore& store, std::span<const Assignment> solutions, std::uint64_t seed) {
  constexpr int kDives = 8;
  RandomDraws random(seed);
  ConflictAnalyser analyser(store);
  for (int dive = 0; dive < kDives && !store.impossible(); ++dive, store.backtrack(0)) {
    std::optional<Fact> decision;
    bool consistent = true;
    while ((consistent = store.propagate()) && (decision = random_decision(store, random)))
      store.decide(*decision);
    if (store.impossible()) break;
    const ConflictAnalyser::Lesson* lesson = consistent ? nullptr : analyser.analyse(0);
    const auto learned = lesson == nullptr ? std::span<const Lit>() : lesson->clause;
    std::string fault = consistent ? fault_on_trail(store, solutions, random)
                                   : fault_in_conflict(store, solutions, learned, random);
    if (!fault.empty()) return fault;
  }
  return {};
}

std::string fault_in_goal(const Answer& answer, const Collector& collector, Goal goal,
                          const std::multiset<Assignment>& wanted) {
  const std::size_t most = goal == Goal::One ? 1 : goal == Goal::Unique ? 2 : SIZE_MAX;
  const std::size_t count = std::min(wanted.size(), most);
  if (answer.count != count) return fmt::format("counted {}, not {}", answer.count.get_str(), count);
  if (answer.status == Status::Stopped || (answer.status == Status::Unsatisfiable) != wanted.empty())
    return "the status is wrong";
  if (goal != Goal::Count &&
      (collector.shown.size() != count || !std::ranges::includes(wanted, collector.shown))) {
    return "the solutions shown are wrong";
  }
  return {};
}

std::string fault_in_setup(const Model& model, const Setup& setup, const std::multiset<Assignment>& wanted,
                           const std::vector<Int>& best) {
  Solver solver(model, setup.parameters);
  for (const Goal goal : {Goal::One, Goal::Unique, Goal::All, Goal::Count}) {
    Request request = setup.request;
    request.goal = goal;
    Collector collector(model);
    std::string fault;
    try {
      const Answer answer = solver.solve(request, collector);
      fault = answer.objectives != best ? fmt::format("the optimum is {}, not {}", answer.objectives, best)
                                        : fault_in_goal(answer, collector, goal, wanted);
    } catch (const std::logic_error& error) {
      fault = error.what();
    }
    if (!fault.empty()) return fmt::format("{}, goal {}: {}\n", setup.name, static_cast<int>(goal), fault);
  }
  return {};
}

// As merging does, this keeps the shards that reach the best objective.
std::string fault_in_shards(const Model& model, const std::multiset<Assignment>& wanted,
                            const std::vector<Int>& best) {
  constexpr std::uint32_t kShards = 3;
  Solver solver(model);
  std::multiset<Assignment> listed;
  mpz_class counted;
  for (std::uint32_t index = 0; index < kShards; ++index) {
    Collector collector(model);
    if (solver.solve({.goal = Goal::All, .shard = {index, kShards}}, collector).objectives != best) continue;
    listed.merge(collector.shown);
    counted += solver.solve({.goal = Goal::Count, .shard = {index, kShards}}, collector).count;
  }
  return listed == wanted && counted == wanted.size() ? "" : "the shards do not add up\n";
}

}  // namespace

std::string fault_in_answers(const Model& model, const Solutions& expected, std::uint64_t seed) {
  std::vector<Int> best = expected.empty() ? std::vector<Int>() : expected.begin()->second;
  for (const auto& entry : expected)
    best = model.maximize ? std::max(best, entry.second) : std::min(best, entry.second);
  std::multiset<Assignment> wanted;
  for (const auto& [decisions, objectives] : expected) {
    if (objectives == best) wanted.insert(decisions);
  }
  std::string fault = fault_in_shards(model, wanted, best);
  for (const Setup& setup : setups_for_variables(seed)) fault += fault_in_setup(model, setup, wanted, best);
  return fault;
}

std::string fault_in_reasons(const Model& model, const Solutions& expected, Form form, std::uint64_t seed) {
  constexpr std::size_t kMostListed = 4000;
  const Problem problem = compile(model, form);
  if (problem.impossible) return expected.empty() ? "" : "compiling lost every solution";
  TrailStore lister(problem, Reasons::Drop);
  post_problem(lister);
  std::vector<Assignment> solutions;
  list_assignments(lister, kMostListed, solutions);
  SolutionChecker checker(model);
  std::set<Assignment> distinct;
  for (const Assignment& values : solutions) {
    if (!checker.accepts(values, {})) return "the store accepts what the evaluator rejects";
    distinct.insert(decisions_in(model, values));
  }
  if (solutions.size() < kMostListed && distinct.size() != expected.size())
    return "the store loses a solution";
  TrailStore store(problem, Reasons::Keep);
  post_problem(store);
  return fault_in_dives(store, solutions, seed);
}

std::string fault_in_lessons(const Model& model, std::span<const Int> optimal, Int optimum) {
  // What is learned after the optimum has been found may rule it out.
  struct Watcher : Listener {
    void improvement(const Solution& solution) override { best = solution.objectives[0]; }
    std::optional<Int> best;
  } watcher;
  std::vector<Assignment> witness;
  std::string fault;
  RandomDraws random;
  Parameters parameters = restless(learning_only());
  parameters.inspect = [&](TrailStore& store, std::span<const Lit> learned) {
    if (!fault.empty() || watcher.best == optimum) return;
    if (witness.empty()) {
      TrailStore lister(store.problem(), Reasons::Drop);
      post_problem(lister);
      lister.impose(Fact::at_most(store.problem().objectives[0].value, model.maximize ? -optimum : optimum));
      for (std::size_t index = 0; index < optimal.size(); ++index) {
        for (const Fact fact : lister.bounds_at(Var::at(index), optimal[index])) lister.impose(fact);
      }
      list_assignments(lister, 1, witness);
    }
    fault =
        witness.empty() ? "the store loses the optimum" : fault_in_conflict(store, witness, learned, random);
  };
  Solver(model, parameters).solve({}, watcher);
  return fault.empty() && watcher.best != optimum ? "the search missed the optimum" : fault;
}

}  // namespace btlang
