#include "cli/html/recording.hpp"

#include <ranges>

#include "cli/citations.hpp"
#include "cli/html/page_values.hpp"

namespace btlang::cli {
namespace {

constexpr std::size_t kMostSteps = 5000;
constexpr std::size_t kMostEntries = 150'000;  // Values in all the steps together.
constexpr std::size_t kMostVariablesBlamed = 100;
constexpr std::chrono::milliseconds kLongestRecording{3000};
constexpr std::chrono::milliseconds kLongestAfterStop{100};

constexpr std::array kStepKinds{"start", "choice", "move", "backtrack", "solution"};
constexpr std::array kRejectionKinds{"constraint", "noBetter", "outsideDomain", "onPath", "seenBefore"};

Value by_number(const std::map<std::uint32_t, Value>& entries) {
  return Value::map(list_of(std::views::keys(entries), whole<std::uint32_t>),
                    list_of(std::views::values(entries), std::identity{}));
}

}  // namespace

Recording::Recording(const Spec& spec, const PageContents& contents)
    : spec_(&spec), stepping_(contents.stepping) {
  Request request = contents.request;
  const bool was_stopped = request.stop != nullptr && request.stop->raised();
  if (was_stopped) request.stop = nullptr;
  if (request.goal == Goal::Count) request.goal = Goal::All;
  deadline_ = std::chrono::steady_clock::now() + (was_stopped ? kLongestAfterStop : kLongestRecording);
  const auto observer = [this](const Step& step) { return take(step); };
  is_cut_ = solve_stepwise(spec.model(), request, contents.clues, stepping_, *this, observer).status ==
            Status::Stopped;
  // A search that was cut short has only its best so far.
  if (is_cut_ && (!spec.model().objectives.empty() || spec.goal() == StatedGoal::Optimise)) solution_.reset();
}

Value Recording::data() const {
  return record({{"plain", Value::boolean(stepping_ == Stepping::Plain)},
                 {"cut", Value::boolean(is_cut_)},
                 {"steps", Value::list(steps_)},
                 {"names", by_number(names_)},
                 {"constraints", by_number(constraints_)}});
}

void Recording::solution(const Solution& solution) {
  if (solution_) return;
  solution_ = {{solution.values.begin(), solution.values.end()},
               {solution.moves.begin(), solution.moves.end()}};
}

bool Recording::take(const Step& step) {
  entries_ += step.state.size() + step.deductions.size();
  if (steps_.size() == kMostSteps || entries_ > kMostEntries ||
      std::chrono::steady_clock::now() > deadline_) {
    return false;
  }
  const auto objective = [&](std::size_t at) {
    return Value::string(spec_->objective_value(at, step.objectives[at]).text());
  };
  steps_.push_back(record(
      {{"kind", Value::string(kStepKinds.at(static_cast<std::size_t>(step.kind)))},
       {"parent", whole(step.parent)},
       {"subject", subject_of(step)},
       {"state", step.state.empty() ? Value() : all_assigned(*spec_, step.state)},
       {"objectives", step.objectives.empty()
                          ? Value()
                          : list_of(std::views::iota(std::size_t{0}, step.objectives.size()), objective)},
       {"deductions", deductions_of(step)},
       {"rejection", step.rejection ? rejection_of(*step.rejection) : Value()}}));
  return true;
}

Value Recording::subject_of(const Step& step) {
  const std::optional<StateSpace>& space = spec_->model().state_space;
  if (space) return step.kind == Step::Kind::Move ? Value::string(space->moves[step.subject].label) : Value();
  if (step.kind != Step::Kind::Choice && step.kind != Step::Kind::Backtrack) return {};
  name(step.subject);
  return step.kind == Step::Kind::Choice ? assigned(*spec_, step.subject, step.value) : whole(step.subject);
}

Value Recording::deductions_of(const Step& step) {
  std::vector<Value> values;
  for (const Deduction& deduction : step.deductions) {
    if (spec_->model().variables[deduction.variable].helper) continue;
    name(deduction.variable);
    values.push_back(assigned(*spec_, deduction.variable, deduction.value));
  }
  return values.empty() ? Value() : Value::list(std::move(values));
}

Value Recording::rejection_of(const Rejection& rejection) {
  const bool names_variables = rejection.variables.size() <= kMostVariablesBlamed;
  return record(
      {{"kind", Value::string(kRejectionKinds.at(static_cast<std::size_t>(rejection.kind)))},
       {"constraint", rejection.kind == Rejection::Kind::Constraint ? cite(rejection.constraint) : Value()},
       {"variables", names_variables ? list_of(rejection.variables, whole<std::uint32_t>) : Value()}});
}

Value Recording::cite(std::uint32_t constraint) {
  if (!constraints_.contains(constraint)) {
    const Citation citation = citation_of(spec_->model(), spec_->model().constraints[constraint].origin);
    files_.insert(citation.file);
    constraints_[constraint] = record({{"file", Value::string(citation.file)},
                                       {"line", whole(citation.line)},
                                       {"title", Value::string(title_of(citation))},
                                       {"where", Value::string(citation.where)}});
  }
  return whole(constraint);
}

void Recording::name(std::uint32_t variable) {
  if (!names_.contains(variable)) names_[variable] = Value::string(spec_->variable_name(variable));
}

}  // namespace btlang::cli
