// Each constraint in turn removes the values that it rules out, until none removes any more.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/term_builder.hpp"
#include "runtime/search/dfs/tournament.hpp"
#include "runtime/trace/assigner.hpp"
#include "runtime/trace/lone_constraint.hpp"

namespace btlang::trace {
namespace {

// Constraints past these limits are only checked.
constexpr std::size_t kMostCompiledBytes = std::size_t{128} << 20U;
constexpr std::size_t kBytesBesideStore = 4096;
// After so many in one step, as when two bounds chase each other, only a fixed variable wakes a constraint.
constexpr std::size_t kMostChanges = 20'000;

class PropagatingAssigner final : public Assigner {
 public:
  PropagatingAssigner(const Model& model, std::span<const Clue> clues, const StopFlag* stop)
      : model_(&model),
        clues_(clues),
        stop_(stop),
        users_(model.variables.size() + 1),
        ranking_(model.variables.size() + 1) {
    std::size_t bytes = 0;
    for (const Constraint& constraint : model.constraints) {
      const std::array condition{constraint.condition};
      if (bytes > kMostCompiledBytes) {
        add_rule({variables_in(model.terms, condition), nullptr});
        continue;
      }
      Excerpt excerpt(model, condition);
      excerpt.model.constraints.push_back({excerpt.roots[0], {}});
      bytes += add_compiled_rule(std::move(excerpt));
    }
    if (!model.objectives.empty()) add_objective_rule();
  }

  void start(Step& step) override {
    domains_.clear();
    for (const Variable& variable : model_->variables) domains_.push_back(variable.domain);
    for (const Clue clue : clues_) domains_[clue.variable] = {clue.value, clue.value};
    if (!model_->objectives.empty()) domains_.push_back(objective_values());
    for (std::uint32_t variable = 0; variable < objective(); ++variable) rank(variable);
    trail_.clear();
    marks_.clear();
    for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) wake(rule);
    propagate(step);
  }

  [[nodiscard]] std::optional<std::uint32_t> next_variable() const override {
    const auto next = static_cast<std::uint32_t>(ranking_.winner());
    return next < objective() && !domains_[next].fixed() ? std::optional(next) : std::nullopt;
  }

  [[nodiscard]] const Domain& values_left(std::uint32_t variable) const override {
    return domains_[variable];
  }

  void choose(Step& step, Interval useful) override {
    marks_.push_back(trail_.size());
    if (!model_->objectives.empty() && !narrow(objective(), {useful.min, useful.max})) {
      step.rejection = {Rejection::Kind::NoBetter, 0, {}};
      return;
    }
    narrow(step.subject, {step.value, step.value});
    propagate(step);
  }

  void undo() override {
    for (; trail_.size() > marks_.back(); trail_.pop_back()) {
      domains_[trail_.back().first] = std::move(trail_.back().second);
      rank(trail_.back().first);
    }
    marks_.pop_back();
  }

  std::span<const Int> values() override {
    values_.resize(objective());
    for (std::size_t variable = 0; variable < values_.size(); ++variable)
      values_[variable] = domains_[variable].min();
    return values_;
  }

 private:
  // One for each constraint, then one that ties the first objective to a variable after the Model's own.
  struct Rule {
    std::vector<std::uint32_t> variables;
    std::shared_ptr<LoneConstraint> compiled;
    bool is_waiting = false;
  };

  [[nodiscard]] std::uint32_t objective() const {
    return static_cast<std::uint32_t>(model_->variables.size());
  }

  [[nodiscard]] Domain objective_values() const {
    const Interval bounds = model_->terms.bounds(model_->objectives[0]);
    return {bounds.min, bounds.max};
  }

  void add_rule(Rule rule) {
    throw_if_raised(stop_);
    for (const std::uint32_t variable : rule.variables) {
      users_[variable].push_back(static_cast<std::uint32_t>(rules_.size()));
    }
    rules_.push_back(std::move(rule));
  }

  // The passes of a loop mostly have one shape, and share what is compiled. Returns the bytes that it adds.
  std::size_t add_compiled_rule(Excerpt excerpt) {
    std::vector<std::uint32_t> variables = excerpt.variables;
    std::shared_ptr<LoneConstraint> unshared;
    std::optional<std::vector<Int>> shape = shape_of(excerpt);
    std::shared_ptr<LoneConstraint>& compiled = shape ? by_shape_[std::move(*shape)] : unshared;
    const bool is_new = !compiled;
    if (is_new) compiled = std::make_shared<LoneConstraint>(std::move(excerpt), stop_);
    add_rule({std::move(variables), compiled});
    return is_new ? compiled->bytes() + kBytesBesideStore : 0;
  }

  void add_objective_rule() {
    Excerpt excerpt(*model_, std::array{model_->objectives[0]});
    const Term value = excerpt.model.add_variable(objective_values());
    excerpt.variables.push_back(objective());
    excerpt.model.constraints.push_back(
        {TermBuilder(excerpt.model.terms).equal(excerpt.roots[0], value), {}});
    add_compiled_rule(std::move(excerpt));
  }

  // Helpers come last, and among the others the one with fewest values first.
  void rank(std::uint32_t variable) {
    constexpr std::uint32_t kMostValues = UINT32_MAX / 2;
    if (variable == objective()) return;
    const auto size =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(domains_[variable].size(), kMostValues - 1));
    ranking_.set(variable,
                 size == 1 ? 0 : (model_->variables[variable].helper ? kMostValues : UINT32_MAX) - size);
  }

  void wake(std::uint32_t rule) {
    if (!std::exchange(rules_[rule].is_waiting, true)) waiting_.push_back(rule);
  }

  // False if it would leave no value.
  bool narrow(std::uint32_t variable, const Domain& allowed) {
    Domain left = domains_[variable].intersection(allowed);
    if (left.empty() || left == domains_[variable]) return !left.empty();
    if (left.fixed() || trail_.size() - (marks_.empty() ? 0 : marks_.back()) < kMostChanges) {
      for (const std::uint32_t rule : users_[variable]) wake(rule);
    }
    trail_.emplace_back(variable, std::exchange(domains_[variable], std::move(left)));
    rank(variable);
    return true;
  }

  bool may_hold(std::uint32_t constraint) {
    const auto is_fixed = [&](std::uint32_t variable) { return domains_[variable].fixed(); };
    if (!std::ranges::all_of(rules_[constraint].variables, is_fixed)) return true;
    Evaluator condition(model_->terms, std::array{model_->constraints[constraint].condition});
    condition.run(values());
    return condition[0] != 0;
  }

  bool apply(std::uint32_t index) {
    const Rule& rule = rules_[index];
    if (!rule.compiled) return may_hold(index);
    const bool holds = rule.compiled->propagate(rule.variables, domains_);
    throw_if_raised(stop_);
    for (std::size_t at = 0; holds && at < rule.variables.size(); ++at) {
      const std::uint32_t variable = rule.variables[at];
      if (domains_[variable].fixed()) continue;
      if (!narrow(variable, rule.compiled->values_left(at))) return false;
      if (variable == objective() || !domains_[variable].fixed()) continue;
      const bool is_constraint = index < model_->constraints.size();
      deductions_.push_back(
          {variable, domains_[variable].min(), is_constraint ? std::optional(index) : std::nullopt});
    }
    return holds;
  }

  void propagate(Step& step) {
    deductions_.clear();
    while (!waiting_.empty()) {
      const std::uint32_t rule = waiting_.front();
      waiting_.pop_front();
      rules_[rule].is_waiting = false;
      if (step.rejection || apply(rule)) continue;
      step.rejection = rule < model_->constraints.size()
                           ? Rejection{Rejection::Kind::Constraint, rule, rules_[rule].variables}
                           : Rejection{Rejection::Kind::NoBetter, 0, {}};
    }
    step.deductions = deductions_;
  }

  const Model* model_;
  std::span<const Clue> clues_;
  const StopFlag* stop_;
  std::vector<Rule> rules_;
  std::vector<std::vector<std::uint32_t>> users_;
  std::map<std::vector<Int>, std::shared_ptr<LoneConstraint>> by_shape_;
  Tournament ranking_;
  std::vector<Domain> domains_;
  std::vector<std::pair<std::uint32_t, Domain>> trail_;
  std::vector<std::size_t> marks_;  // The size of the trail before each choice.
  std::deque<std::uint32_t> waiting_;
  std::vector<Deduction> deductions_;
  std::vector<Int> values_;
};

}  // namespace

std::unique_ptr<Assigner> make_propagating_assigner(const Model& model, std::span<const Clue> clues,
                                                    const StopFlag* stop) {
  return std::make_unique<PropagatingAssigner>(model, clues, stop);
}

}  // namespace btlang::trace
