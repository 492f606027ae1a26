#include "runtime/local_search/scheduling/scheduling_problem.hpp"

#include <map>
#include <numeric>

#include "runtime/local_search/scheduling/machine_cliques.hpp"
#include "runtime/model/evaluator.hpp"
#include "runtime/model/excerpt.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kFewestTasks = 3;
constexpr std::uint64_t kMostModes = 256;
constexpr std::size_t kMostPieces = 100'000;
constexpr std::size_t kMostClashes = 4'000'000;

// The sum `before + rest - after`, of the starts of two tasks, either of which may be missing.
struct Gap {
  TaskId before = kNone;
  TaskId after = kNone;
  LinearForm rest;
};

// That one of two tasks ends before the other starts, unless one of the escapes holds.
struct Disjunction {
  Term constraint;
  std::array<Gap, 2> ways;
  std::vector<Term> escapes;
  std::vector<VariableId> variables;  // Those besides the starts.
};

// Forms whose greatest is the given one, with its maxima opened.
std::optional<std::vector<LinearForm>> pieces_of(const Terms& terms, LinearForm whole) {
  std::vector<LinearForm> pieces;
  std::vector<LinearForm> waiting{std::move(whole)};
  for (std::size_t opened = 0; !waiting.empty(); ++opened) {
    LinearForm form = std::move(waiting.back());
    waiting.pop_back();
    const auto maximum = std::ranges::find_if(form.addends, [&](Addend addend) {
      return addend.coefficient == 1 && terms.op(addend.term) == Op::Max;
    });
    if (maximum == form.addends.end() || form.addends.size() > 4) {
      pieces.push_back(std::move(form));
      continue;
    }
    const Term items = maximum->term;
    form.addends.erase(maximum);
    if (opened + terms.operands(items).size() > kMostPieces) return std::nullopt;
    for (const Term item : terms.operands(items)) {
      LinearForm& piece = waiting.emplace_back(linear_form(terms, item));
      piece.addends.insert(piece.addends.end(), form.addends.begin(), form.addends.end());
      piece.offset += form.offset;
    }
  }
  return pieces;
}

class ScheduleFinder {
 public:
  explicit ScheduleFinder(Tabulator& tabulator)
      : tabulator_(&tabulator),
        model_(&tabulator.model()),
        terms_(&model_->terms),
        task_of_(model_->domains.size(), kNone),
        values_(task_of_.size()) {}

  std::optional<SchedulingProblem> run() {
    std::vector<Term> resources;
    std::vector<Term> others;
    for (const Term constraint : model_->constraints) {
      poll_stop();
      if (!take_disjunction(constraint))
        (declare_tasks(constraint) ? resources : others).push_back(constraint);
    }
    if (problem_.tasks.size() < kFewestTasks) return std::nullopt;
    for (const Term constraint : others) declare_milestone(constraint);
    choose_mode_variables();
    if (!make_modes()) return std::nullopt;
    for (const Term resource : resources) {
      if (!add_resource(resource)) return std::nullopt;
    }
    if (!add_disjunctions()) return std::nullopt;
    std::ranges::remove_copy_if(others, std::back_inserter(problem_.constraints),
                                [&](Term term) { return add_precedences(term); });
    find_makespan();
    return sort_tasks() ? std::optional(std::move(problem_)) : std::nullopt;
  }

 private:
  TaskId task_for(VariableId variable) {
    if (task_of_[variable] == kNone) {
      task_of_[variable] = problem_.tasks.size();
      problem_.tasks.push_back({variable});
    }
    return task_of_[variable];
  }

  [[nodiscard]] std::size_t task_count(Term resource) const {
    return terms_->operands(resource).size() / (terms_->op(resource) == Op::NoOverlap ? 2 : 3);
  }

  // Whether it is a resource whose starts are plain, and whose lengths and demands each follow from one
  // variable.
  bool declare_tasks(Term constraint) {
    const Op op = terms_->op(constraint);
    const auto operands = terms_->operands(constraint);
    if ((op != Op::NoOverlap && op != Op::Cumulative) ||
        (op == Op::Cumulative && !terms_->constant_value(operands.back())))
      return false;
    const std::size_t count = task_count(constraint);
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const bool is_plain = at < count ? model_->as_variable(operands[at]).has_value()
                                       : tabulator_->sole_variable(operands[at]).has_value();
      if (!is_plain && !terms_->constant_value(operands[at])) return false;
    }
    for (std::size_t at = 0; at < count; ++at) {
      const auto start = model_->as_variable(operands[at]);
      if (!start) {
        fixed_tasks_[{constraint, at}] = problem_.tasks.size();
        fixed_starts_[problem_.tasks.size()] = terms_->bounds(operands[at]).min;
        problem_.tasks.emplace_back();
      }
      ScheduledTask& task = start ? problem_.tasks[task_for(*start)] : problem_.tasks.back();
      for (std::size_t part = at + count; part < operands.size() - (op == Op::Cumulative ? 1 : 0);
           part += count)
        task.mode_variable = tabulator_->sole_variable(operands[part]).value_or(task.mode_variable);
    }
    return true;
  }

  [[nodiscard]] std::optional<Gap> as_gap(const LinearForm& form) const {
    Gap gap{.rest = {.offset = form.offset}};
    for (const Addend addend : form.addends) {
      const auto variable = model_->as_variable(addend.term);
      if (!variable || task_of_[*variable] == kNone) {
        gap.rest.addends.push_back(addend);
        continue;
      }
      TaskId& side = addend.coefficient > 0 ? gap.before : gap.after;
      if (magnitude(addend.coefficient) != 1 || side != kNone) return std::nullopt;
      side = task_of_[*variable];
    }
    return gap.before == gap.after && gap.before != kNone ? std::nullopt : std::optional(std::move(gap));
  }

  // The two variables that one comparison puts in one order, and the other in the opposite.
  [[nodiscard]] std::vector<VariableId> opposed_variables(const LinearForm& first,
                                                          const LinearForm& second) const {
    std::vector<VariableId> opposed;
    Int balance = 0;
    for (const auto [coefficient, term] : first.addends) {
      const auto twin = std::ranges::find(second.addends, term, &Addend::term);
      if (!model_->as_variable(term) || terms_->is_condition(term) || magnitude(coefficient) != 1 ||
          twin == second.addends.end() || twin->coefficient != -coefficient)
        continue;
      opposed.push_back(*model_->as_variable(term));
      balance += coefficient;
    }
    return balance == 0 ? opposed : std::vector<VariableId>();
  }

  bool take_disjunction(Term constraint) {
    if (terms_->op(constraint) != Op::Or) return false;
    Disjunction disjunction{constraint};
    std::vector<LinearForm> forms;
    for (const Term option : terms_->operands(constraint)) {
      const bool orders = terms_->op(option) == Op::AtMost && terms_->operands(option).size() > 1;
      if (orders)
        forms.push_back(compared_form(*terms_, option));
      else
        disjunction.escapes.push_back(option);
    }
    const std::vector<VariableId> starts =
        forms.size() == 2 ? opposed_variables(forms[0], forms[1]) : std::vector<VariableId>();
    if (starts.size() != 2) return false;
    for (const VariableId start : starts) task_for(start);
    std::vector<Term> others = disjunction.escapes;
    for (const std::size_t way : {0, 1}) {
      const auto gap = as_gap(forms[way]);
      if (!gap) return false;
      disjunction.ways[way] = *gap;
      for (const Addend addend : gap->rest.addends) others.push_back(addend.term);
    }
    if (!others.empty()) disjunction.variables = variables_in(*terms_, others);
    disjunctions_.push_back(std::move(disjunction));
    return true;
  }

  // A time that uses no resource, but comes before or after one that does.
  void declare_milestone(Term constraint) {
    if (terms_->op(constraint) != Op::AtMost) return;
    const auto gap = as_gap(compared_form(*terms_, constraint));
    if (!gap || (gap->before == kNone) == (gap->after == kNone)) return;
    const TaskId known = std::min(gap->before, gap->after);
    for (const auto [coefficient, term] : gap->rest.addends) {
      const auto variable = model_->as_variable(term);
      if (variable && coefficient == (known == gap->before ? -1 : 1) &&
          2 * tabulator_->width(*variable) > tabulator_->width(problem_.tasks[known].start))
        task_for(*variable);
    }
  }

  // A variable is the mode of the task in whose disjunctions it occurs most.
  void choose_mode_variables() {
    std::map<VariableId, std::map<TaskId, std::size_t>> counts;
    for (const Disjunction& disjunction : disjunctions_) {
      for (const VariableId variable : disjunction.variables) {
        for (const Gap& way : disjunction.ways) ++counts[variable][way.before];
      }
    }
    for (const auto& [variable, by_task] : counts) {
      VariableId& mode =
          problem_
              .tasks[std::ranges::max_element(by_task, {}, [](const auto& each) { return each.second; })
                         ->first]
              .mode_variable;
      if (mode == kNone) mode = variable;
    }
  }

  bool make_modes() {
    for (TaskId id = 0; ScheduledTask & task : problem_.tasks) {
      const Interval starts = task.start == kNone ? Interval{fixed_starts_[id], fixed_starts_[id]}
                                                  : Interval{model_->domains[task.start].min(),
                                                             model_->domains[task.start].max()};
      ++id;
      const bool has_modes = task.mode_variable != kNone;
      if (has_modes &&
          (task_of_[task.mode_variable] != kNone || model_->domains[task.mode_variable].size() > kMostModes))
        return false;
      for (const Int value : has_modes ? model_->domains[task.mode_variable].values() : std::vector<Int>{0})
        task.modes.push_back({value, starts});
    }
    return true;
  }

  // Calls `visit(first mode, second mode, values of the terms)` for each way to do two tasks, either of which
  // may be kNone. False if the terms depend on more than that.
  template <class Visit>
  bool for_each_mode_pair(std::array<TaskId, 2> ids, std::span<const Term> roots, const Visit& visit) {
    static const ScheduledTask kNoTask{.modes = {Mode()}};
    const ScheduledTask& first = ids[0] == kNone ? kNoTask : problem_.tasks[ids[0]];
    const ScheduledTask& second = ids[1] == kNone ? kNoTask : problem_.tasks[ids[1]];
    Evaluator evaluator(*terms_, roots);
    if (!std::ranges::all_of(evaluator.variables(), [&](VariableId variable) {
          return variable == first.mode_variable || variable == second.mode_variable;
        }))
      return false;
    for (std::uint32_t row = 0; row < first.modes.size(); ++row) {
      for (std::uint32_t column = 0; column < second.modes.size(); ++column) {
        if (first.mode_variable != kNone) values_[first.mode_variable] = first.modes[row].value;
        if (second.mode_variable != kNone) values_[second.mode_variable] = second.modes[column].value;
        evaluator.run(values_);
        visit(row, column, evaluator);
      }
    }
    return true;
  }

  static void append_terms(const LinearForm& form, std::vector<Term>& roots) {
    std::ranges::transform(form.addends, std::back_inserter(roots), &Addend::term);
  }
  static Int value_of(const LinearForm& form, const Evaluator& values, std::size_t first) {
    Int total = form.offset;
    for (const Addend addend : form.addends) total += addend.coefficient * values[first++];
    return total;
  }

  bool add_resource(Term resource) {
    const auto operands = terms_->operands(resource);
    const std::size_t count = task_count(resource);
    const bool is_machine = terms_->op(resource) == Op::NoOverlap;
    const Int capacity = is_machine ? 1 : terms_->bounds(operands.back()).min;
    if (is_machine)
      problem_.machines.emplace_back();
    else
      problem_.capacities.push_back(capacity);
    bool fits = capacity >= 0;
    for (std::size_t at = 0; at < count && fits; ++at) {
      const auto start = model_->as_variable(operands[at]);
      const TaskId id = start ? task_of_[*start] : fixed_tasks_[{resource, at}];
      const std::array roots{operands[count + at], is_machine ? Terms::kTrue : operands[(2 * count) + at]};
      const auto use = [&](std::uint32_t index, std::uint32_t, const Evaluator& values) {
        Mode& mode = problem_.tasks[id].modes[index];
        if (values[0] < 0 || values[1] < 0 || (values[0] > 0 && values[1] > capacity))
          mode.starts.max = mode.starts.min - 1;
        if (values[0] <= 0 || values[1] <= 0 || values[1] > capacity) return;
        if (is_machine) {
          const auto machine = static_cast<std::uint32_t>(problem_.machines.size() - 1);
          fits = fits && (mode.bookings.empty() || mode.bookings.back().machine != machine);
          return mode.bookings.push_back({machine, 0, values[0]});
        }
        fits = fits && mode.demands.size() < problem_.capacities.size() &&
               (mode.demands.empty() || mode.length == values[0]);
        mode.length = values[0];
        mode.demands.resize(problem_.capacities.size());
        mode.demands.back() = values[1];
      };
      if (!for_each_mode_pair({id, kNone}, roots, use)) return false;
    }
    return fits;
  }

  bool add_disjunctions() {
    std::vector<Clash> clashes;
    for (const Disjunction& disjunction : disjunctions_) {
      poll_stop();
      const auto& [there, back] = disjunction.ways;
      std::vector<Term> roots = disjunction.escapes;
      append_terms(there.rest, roots);
      append_terms(back.rest, roots);
      const auto add = [&](std::uint32_t row, std::uint32_t column, const Evaluator& values) {
        const std::size_t escapes = disjunction.escapes.size();
        for (std::size_t at = 0; at < escapes; ++at) {
          if (values[at] != 0) return;
        }
        clashes.push_back({{disjunction.ways[0].before, disjunction.ways[0].after},
                           {row, column},
                           {value_of(disjunction.ways[0].rest, values, escapes),
                            value_of(disjunction.ways[1].rest, values,
                                     escapes + disjunction.ways[0].rest.addends.size())}});
      };
      if (!for_each_mode_pair({there.before, there.after}, roots, add) || clashes.size() > kMostClashes)
        return false;
    }
    return add_machines(clashes, problem_);
  }

  std::optional<Precedence> as_precedence(const LinearForm& form) {
    const auto gap = as_gap(form);
    if (!gap) return std::nullopt;
    Precedence precedence{gap->before, gap->after,
                          gap->after == kNone ? 1 : problem_.tasks[gap->after].modes.size()};
    std::vector<Term> roots;
    append_terms(gap->rest, roots);
    const auto add = [&](std::uint32_t, std::uint32_t, const Evaluator& values) {
      precedence.lags.push_back(value_of(gap->rest, values, 0));
    };
    return for_each_mode_pair({gap->before, gap->after}, roots, add) ? std::optional(std::move(precedence))
                                                                     : std::nullopt;
  }

  bool add_precedence(Precedence precedence) {
    const auto [least, most] = std::ranges::minmax(precedence.lags);
    if (precedence.before == kNone && precedence.after == kNone) return most <= 0;
    if (precedence.before == kNone) {
      for (std::size_t at = 0; Mode & mode : problem_.tasks[precedence.after].modes)
        mode.starts.min = std::max(mode.starts.min, precedence.lags[at++]);
      return true;
    }
    std::vector<Mode>& modes = problem_.tasks[precedence.before].modes;
    if (precedence.after == kNone) {
      for (std::size_t at = 0; Mode & mode : modes)
        mode.starts.max = std::min(mode.starts.max, -precedence.lags[at++]);
      return true;
    }
    if (least >= 0) {
      problem_.precedences.push_back(std::move(precedence));
      return true;
    }
    // The slack side of a "big M" can fail only late in the horizon, so a deadline stands in for it.
    const Domain& starts = model_->domains[problem_.tasks[precedence.before].start];
    const Int deadline = model_->domains[problem_.tasks[precedence.after].start].min() - most;
    if (4 * (starts.max() - deadline) > starts.max() - starts.min()) return false;
    for (Mode& mode : modes) mode.starts.max = std::min(mode.starts.max, deadline);
    return true;
  }

  // False if the constraint says more than it added.
  bool add_precedences(Term constraint) {
    poll_stop();
    const auto pieces = terms_->op(constraint) == Op::AtMost
                            ? pieces_of(*terms_, compared_form(*terms_, constraint))
                            : std::nullopt;
    return pieces && std::ranges::all_of(*pieces, [&](const LinearForm& piece) {
             std::optional<Precedence> precedence = as_precedence(piece);
             return precedence && add_precedence(std::move(*precedence));
           });
  }

  void find_makespan() {
    LinearForm objective = linear_form(*terms_, model_->objective);
    SchedulingProblem::Makespan makespan{1, Mode::kNoTail, std::exchange(objective.offset, 0)};
    if (objective.addends.size() == 1) makespan.factor = std::exchange(objective.addends[0].coefficient, 1);
    const auto pieces = pieces_of(*terms_, objective);
    if (!pieces || makespan.factor < 0 || objective.addends.empty()) return;
    for (const LinearForm& piece : *pieces) {
      const std::optional<Precedence> end = as_precedence(piece);
      if (!end || end->after != kNone) return;
      if (end->before == kNone) {
        makespan.floor = std::max(makespan.floor, end->lags[0]);
        continue;
      }
      for (std::size_t at = 0; Mode & mode : problem_.tasks[end->before].modes)
        mode.tail = std::max(mode.tail, end->lags[at++]);
    }
    problem_.makespan = makespan;
  }

  // Kahn's algorithm. False if the precedences have a cycle.
  bool sort_tasks() {
    std::vector<std::size_t> waiting(problem_.tasks.size());
    std::vector<std::vector<TaskId>> later(waiting.size());
    for (const Precedence& precedence : problem_.precedences) {
      ++waiting[precedence.after];
      later[precedence.before].push_back(precedence.after);
    }
    std::vector<TaskId>& order = problem_.order;
    for (TaskId id = 0; id < waiting.size(); ++id) {
      if (waiting[id] == 0) order.push_back(id);
    }
    for (std::size_t at = 0; at < order.size(); ++at)
      std::ranges::copy_if(later[order[at]], std::back_inserter(order),
                           [&](TaskId id) { return --waiting[id] == 0; });
    return order.size() == waiting.size();
  }

  Tabulator* tabulator_;
  const LocalModel* model_;
  const Terms* terms_;
  SchedulingProblem problem_;
  std::vector<TaskId> task_of_;
  std::map<std::pair<Term, std::size_t>, TaskId> fixed_tasks_;  // By their resource and their place in it.
  std::map<TaskId, Int> fixed_starts_;
  std::vector<Disjunction> disjunctions_;
  std::vector<Int> values_;
};

}  // namespace

std::optional<SchedulingProblem> find_scheduling_problem(Tabulator& tabulator) {
  return ScheduleFinder(tabulator).run();
}

}  // namespace btlang::local
