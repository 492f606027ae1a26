// The textbook's way: a constraint is checked as soon as its variables have values. The parts of an `and`,
// and the pairs of an alldifferent, count as constraints of their own.
#include <algorithm>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/excerpt.hpp"
#include "runtime/model/meaning.hpp"
#include "runtime/model/move_evaluator.hpp"
#include "runtime/trace/assigner.hpp"

namespace btlang::trace {
namespace {

class CheckingAssigner final : public Assigner {
 public:
  CheckingAssigner(const Model& model, std::span<const Clue> clues, bool names_variables)
      : model_(&model),
        terms_(&model.terms),
        names_variables_(names_variables),
        values_(model.variables.size()),
        term_values_(model.terms.size()),
        ready_at_(model.terms.size()) {
    order_variables(clues);
    levels_.resize(order_.size() + 1);
    std::vector<Term> roots = constraint_conditions(model);
    roots.insert(roots.end(), model.objectives.begin(), model.objectives.end());
    for (const Term term : reachable_terms(*terms_, roots)) {
      for (const Term operand : terms_->operands(term)) {
        ready_at_[term.id] = std::max(ready_at_[term.id], ready_at_[operand.id]);
      }
      levels_[ready_at_[term.id]].terms.push_back(term);
    }
    for (std::uint32_t constraint = 0; constraint < model.constraints.size(); ++constraint) plan(constraint);
  }

  void start(Step& step) override {
    depth_ = 0;
    check_level(step);
  }

  [[nodiscard]] std::optional<std::uint32_t> next_variable() const override {
    return depth_ < order_.size() ? std::optional(order_[depth_]) : std::nullopt;
  }

  [[nodiscard]] const Domain& values_left(std::uint32_t variable) const override {
    return model_->variables[variable].domain;
  }

  void choose(Step& step, Interval useful) override {
    ++depth_;
    values_[step.subject] = step.value;
    check_level(step);
    if (step.rejection || model_->objectives.empty()) return;
    if (const Term objective = model_->objectives[0];
        ready_at_[objective.id] <= depth_ && !useful.contains(term_values_[objective.id])) {
      step.rejection = {Rejection::Kind::NoBetter, 0, {}};
    }
  }

  void undo() override { --depth_; }
  std::span<const Int> values() override { return values_; }

 private:
  struct Check {
    std::uint32_t constraint;
    Term condition;
    std::optional<std::size_t> item;  // Of an alldifferent: the one to compare with those before it.
  };
  // What can be worked out once so many variables have values.
  struct Level {
    std::vector<Term> terms;
    std::vector<Check> checks;
  };

  void order_variables(std::span<const Clue> clues) {
    std::vector<bool> has_clue(values_.size());
    for (const Clue clue : clues) {
      has_clue[clue.variable] = true;
      values_[clue.variable] = clue.value;
    }
    for (const bool helpers : {false, true}) {
      for (std::uint32_t variable = 0; variable < values_.size(); ++variable) {
        if (has_clue[variable] || model_->variables[variable].helper != helpers) continue;
        order_.push_back(variable);
        ready_at_[model_->variables[variable].term.id] = static_cast<std::uint32_t>(order_.size());
      }
    }
  }

  void plan(std::uint32_t constraint) {
    for (std::vector<Term> parts{model_->constraints[constraint].condition}; !parts.empty();) {
      const Term part = parts.back();
      parts.pop_back();
      const auto operands = terms_->operands(part);
      if (terms_->op(part) == Op::And) {
        parts.insert(parts.end(), operands.rbegin(), operands.rend());
      } else if (terms_->op(part) == Op::AllDifferent) {
        for (std::size_t item = 0; item < operands.size(); ++item) {
          levels_[ready_at_[operands[item].id]].checks.push_back({constraint, part, item});
        }
      } else {
        levels_[ready_at_[part.id]].checks.push_back({constraint, part, std::nullopt});
      }
    }
  }

  Int work_out(Term term) {
    if (terms_->op(term) == Op::Variable) return values_[terms_->variable_index(term)];
    operands_.clear();
    for (const Term operand : terms_->operands(term)) operands_.push_back(term_values_[operand.id]);
    return meaning(*terms_, terms_->op(term), operands_, terms_->numbers(term));
  }

  // The terms at fault, if the check fails.
  [[nodiscard]] std::optional<std::array<Term, 2>> fault(const Check& check) const {
    if (!check.item) {
      if (term_values_[check.condition.id] != 0) return std::nullopt;
      return std::array{check.condition, check.condition};
    }
    const auto items = terms_->operands(check.condition);
    const Int value = term_values_[items[*check.item].id];
    const auto may_repeat = terms_->numbers(check.condition);
    if (std::ranges::find(may_repeat, value) != may_repeat.end()) return std::nullopt;
    for (std::size_t other = 0; other < items.size(); ++other) {
      const Term item = items[other];
      if (other != *check.item && ready_at_[item.id] <= depth_ && term_values_[item.id] == value) {
        return std::array{item, items[*check.item]};
      }
    }
    return std::nullopt;
  }

  void check_level(Step& step) {
    for (const Term term : levels_[depth_].terms) term_values_[term.id] = work_out(term);
    for (const Check& check : levels_[depth_].checks) {
      if (const auto terms = fault(check)) {
        if (names_variables_) at_fault_ = variables_in(*terms_, *terms);
        step.rejection = {Rejection::Kind::Constraint, check.constraint, at_fault_};
        return;
      }
    }
  }

  const Model* model_;
  const Terms* terms_;
  bool names_variables_;
  std::vector<std::uint32_t> order_;
  std::vector<Int> values_;
  std::vector<Int> term_values_;
  std::vector<std::uint32_t> ready_at_;  // The level of each term.
  std::vector<Level> levels_;
  std::size_t depth_ = 0;
  std::vector<Int> operands_;
  std::vector<std::uint32_t> at_fault_;
};

}  // namespace

std::unique_ptr<Assigner> make_checking_assigner(const Model& model, std::span<const Clue> clues,
                                                 bool names_variables) {
  return std::make_unique<CheckingAssigner>(model, clues, names_variables);
}

}  // namespace btlang::trace
