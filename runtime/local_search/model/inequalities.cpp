// Dual reasoning: a variable that can only gain by falling stands on the greatest of its lower limits.
#include <algorithm>

#include "runtime/local_search/model/dependencies.hpp"
#include "runtime/local_search/model/reformulate.hpp"

namespace btlang::local {
namespace {

// The ways in which a change to a term might help a constraint or the objective.
constexpr std::uint8_t kRising = 1;
constexpr std::uint8_t kFalling = 2;
constexpr std::uint8_t kEitherWay = kRising | kFalling;

std::uint8_t reversed(std::uint8_t ways) {
  return ways == kEitherWay || ways == 0 ? ways : kEitherWay - ways;
}

std::uint8_t ways_of_operand(const Terms& terms, Term term, std::size_t at, std::uint8_t ways) {
  const Op op = terms.op(term);
  if (op == Op::Sum || op == Op::AtMost)
    return (terms.numbers(term)[at] > 0) == (op == Op::Sum) ? ways : reversed(ways);
  if (op == Op::Not) return reversed(ways);
  const bool is_monotone = op == Op::And || op == Op::Or || op == Op::Min || op == Op::Max ||
                           ((op == Op::Choice || op == Op::Element) && at > 0) ||
                           (op == Op::Product && terms.bounds(terms.operands(term)[1 - at]).min >= 0) ||
                           (op == Op::Power && at == 0 && terms.bounds(terms.operands(term)[0]).min >= 0);
  return is_monotone ? ways : kEitherWay;
}

// An alternative of a constraint as a sum that is at most 0.
LinearForm as_inequality(const Terms& terms, Term alternative) {
  if (terms.op(alternative) == Op::AtMost) return compared_form(terms, alternative);
  if (terms.op(alternative) == Op::Not) return {{{1, terms.operands(alternative)[0]}}, 0};
  return {{{-1, alternative}}, 1};
}

// An alternative of a constraint that pushes a variable.
struct Push {
  std::size_t constraint;
  Term alternative;
  VariableId variable;
};

class ExtremeSolver {
 public:
  // With a sign of 1 it defines variables by their lower limits, and with -1 by their upper ones.
  ExtremeSolver(LocalModel& model, Int sign) : model_(&model), sign_(sign), ways_(model.terms.size()) {}

  void run() {
    find_pushes();
    keep_lone_pushes();
    std::vector<std::vector<Term>> inputs(model_->domains.size());
    for (const Push& push : pushes_) add_inputs(push, inputs[push.variable]);
    const std::vector<bool> cyclic = on_cycles(*model_, inputs);
    std::vector<std::vector<Term>> limits(model_->domains.size());
    for (const Push& push : pushes_) {
      if (!cyclic[push.variable]) limits[push.variable].push_back(limit_of(push));
    }
    TermBuilder builder(model_->terms);
    std::vector<Definition> definitions;
    for (VariableId variable = 0; variable < limits.size(); ++variable) {
      if (limits[variable].empty()) continue;
      limits[variable].push_back(Terms::kFalse);
      definitions.push_back(
          {variable, builder.affine(sign_, builder.max(limits[variable]), rest_of(variable))});
    }
    std::erase(model_->constraints, Terms::kTrue);
    model_->substitute(definitions);
  }

 private:
  [[nodiscard]] std::uint8_t pushed_way() const { return sign_ > 0 ? kRising : kFalling; }
  // Where a variable stands when nothing pushes it.
  [[nodiscard]] Int rest_of(VariableId variable) const {
    return sign_ > 0 ? model_->domains[variable].min() : model_->domains[variable].max();
  }
  [[nodiscard]] bool is_free(VariableId variable) const {
    return (ways_[model_->variable_terms[variable].id] & pushed_way()) == 0 &&
           !model_->domains[variable].has_holes();
  }

  // Whether it compares two variables, unless a third has some value.
  [[nodiscard]] bool has_big_m(const LinearForm& form) const {
    const auto count = [&](Op op) {
      return std::ranges::count(form.addends, op,
                                [&](Addend addend) { return model_->terms.op(addend.term); });
    };
    return form.addends.size() == 3 && count(Op::Variable) == 2 && count(Op::IsZero) == 1;
  }

  [[nodiscard]] bool is_count(Term constraint) const {
    const Terms& terms = model_->terms;
    if (terms.op(constraint) != Op::IsZero) return false;
    const LinearForm form = compared_form(terms, constraint);
    return std::ranges::all_of(form.addends, [&](Addend addend) {
      return addend.coefficient == 1 && model_->as_variable(addend.term) && terms.is_condition(addend.term);
    });
  }

  // Flags that many things push, such as the open sites, can meet an exact count by those pushes alone.
  void mark_counted(std::span<const Term> counts) {
    constexpr std::size_t kManyPushes = 8;
    std::vector<std::size_t> pushes(model_->domains.size());
    for (const Push& push : pushes_) ++pushes[push.variable];
    for (const Term count : counts) {
      for (const Addend addend : compared_form(model_->terms, count).addends)
        ways_[addend.term.id] |=
            pushes[*model_->as_variable(addend.term)] >= kManyPushes ? kFalling : kEitherWay;
    }
  }

  void find_pushes() {
    const Terms& terms = model_->terms;
    const bool has_circuit = model_->has_circuit();
    ways_[model_->objective.id] = kFalling;
    std::vector<Term> counts;
    for (std::size_t index = 0; index < model_->constraints.size(); ++index) {
      poll_stop();
      if (sign_ > 0 && is_count(model_->constraints[index])) {
        counts.push_back(model_->constraints[index]);
        continue;
      }
      for (const Term alternative : alternatives(terms, model_->constraints[index])) {
        const LinearForm form = as_inequality(terms, alternative);
        // What is pushed only if an arc is taken is left to be carried along the route.
        const bool follows_arc =
            (has_circuit && alternative != model_->constraints[index]) || has_big_m(form);
        for (const auto [coefficient, term] : form.addends) {
          const auto variable = model_->as_variable(term);
          if (variable && coefficient * sign_ < 0 && !follows_arc) {
            pushes_.push_back({index, alternative, *variable});
          } else {
            ways_[term.id] |= coefficient > 0 ? kFalling : kRising;
          }
        }
      }
    }
    mark_counted(counts);
    for (auto id = static_cast<std::uint32_t>(ways_.size()); id-- > 0;) {
      poll_stop();
      if (ways_[id] == 0) continue;
      for (std::size_t at = 0; const Term operand : terms.operands(Term{id}))
        ways_[operand.id] |= ways_of_operand(terms, Term{id}, at++, ways_[id]);
    }
  }

  // A constraint that either of two variables could mend leaves a choice to make.
  void keep_lone_pushes() {
    std::erase_if(pushes_, [&](const Push& push) { return !is_free(push.variable); });
    for (std::size_t at = 1; at < pushes_.size(); ++at) {
      if (pushes_[at - 1].constraint != pushes_[at].constraint) continue;
      for (const std::size_t each : {at - 1, at})
        ways_[model_->variable_terms[pushes_[each].variable].id] = kEitherWay;
    }
    std::erase_if(pushes_, [&](const Push& push) { return !is_free(push.variable); });
  }

  [[nodiscard]] std::vector<Term> escapes_of(const Push& push) const {
    std::vector<Term> escapes;
    std::ranges::remove_copy(alternatives(model_->terms, model_->constraints[push.constraint]),
                             std::back_inserter(escapes), push.alternative);
    return escapes;
  }

  void add_inputs(const Push& push, std::vector<Term>& inputs) const {
    std::ranges::copy(escapes_of(push), std::back_inserter(inputs));
    for (const Addend addend : as_inequality(model_->terms, push.alternative).addends) {
      if (addend.term != model_->variable_terms[push.variable]) inputs.push_back(addend.term);
    }
  }

  // How far from its rest the push sends the variable. The constraint goes, unless it says more than that.
  Term limit_of(const Push& push) {
    TermBuilder builder(model_->terms);
    LinearForm form = as_inequality(model_->terms, push.alternative);
    const auto own = std::ranges::find(form.addends, model_->variable_terms[push.variable], &Addend::term);
    const Int step = magnitude(own->coefficient);
    const Int offset = checked(form.offset + (Wide{own->coefficient} * rest_of(push.variable)));
    form.addends.erase(own);
    const Term excess = builder.sum(form.addends, offset);
    const Term escape = builder.any_of(escapes_of(push));
    const bool is_boolean = model_->domains[push.variable].size() == 2;
    if (!is_boolean || model_->terms.bounds(excess).max <= step)
      model_->constraints[push.constraint] = Terms::kTrue;
    if (is_boolean) return builder.both(builder.negation(escape), builder.less(Terms::kFalse, excess));
    const Term steps =
        step == 1 ? excess : builder.quotient(builder.affine(1, excess, step - 1), builder.constant(step));
    return builder.choice(escape, Terms::kFalse, steps);
  }

  LocalModel* model_;
  Int sign_;
  std::vector<std::uint8_t> ways_;
  std::vector<Push> pushes_;
};

}  // namespace

void define_by_inequalities(LocalModel& model) {
  ExtremeSolver(model, 1).run();
  if (!model.is_contradictory()) ExtremeSolver(model, -1).run();
}

// With b true, one alternative must hold, and with b false the other. So b is "the first one holds".
void eliminate_switches(LocalModel& model) {
  const std::vector<std::uint32_t> uses = count_uses(model);
  struct Side {
    std::size_t constraint = SIZE_MAX;
    Term strict;  // What must hold when the boolean takes the harder value.
    Term loose;   // What must hold anyway.
  };
  std::vector<std::array<Side, 2>> sides(model.domains.size());
  TermBuilder builder(model.terms);
  const auto is_switch = [&](Addend addend) {
    const auto variable = model.as_variable(addend.term);
    return variable && model.domains[*variable] == Domain(0, 1) && uses[addend.term.id] == 2;
  };
  const auto is_wide = [&](Addend addend) {
    return model.as_variable(addend.term) && !model.terms.is_condition(addend.term);
  };
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    const Term constraint = model.constraints[index];
    const auto parts = alternatives(model.terms, constraint);
    if (parts.size() > 2 ||
        std::ranges::count(parts, Op::AtMost, [&](Term part) { return model.terms.op(part); }) != 1)
      continue;
    const bool is_clause = parts.size() == 2;
    const std::size_t main = model.terms.op(parts[0]) == Op::AtMost ? 0 : 1;
    LinearForm form = compared_form(model.terms, parts[main]);
    const LinearForm guard = is_clause ? as_inequality(model.terms, parts[1 - main]) : form;
    const auto found = std::ranges::find_if(guard.addends, is_switch);
    if (found == guard.addends.end() || std::ranges::count_if(form.addends, is_wide) != 2) continue;
    const Term boolean = found->term;
    if (is_clause && std::ranges::find(form.addends, boolean, &Addend::term) != form.addends.end()) continue;
    std::erase_if(form.addends, [&](Addend addend) { return addend.term == boolean; });
    const Int big = is_clause ? 0 : found->coefficient;
    const Term strict = builder.at_most_zero(form.addends, Wide{form.offset} + std::max<Int>(big, 0));
    const Term loose = is_clause
                           ? Terms::kTrue
                           : builder.at_most_zero(form.addends, Wide{form.offset} + std::min<Int>(big, 0));
    sides[*model.as_variable(boolean)][found->coefficient > 0 ? 1 : 0] = {index, strict, loose};
  }
  std::vector<Definition> definitions;
  std::vector<Term> restated;
  for (VariableId variable = 0; variable < sides.size(); ++variable) {
    const auto& [when_false, when_true] = sides[variable];
    if (when_false.constraint == SIZE_MAX || when_true.constraint == SIZE_MAX) continue;
    definitions.push_back({variable, when_true.strict});
    model.constraints[when_false.constraint] = model.constraints[when_true.constraint] = Terms::kTrue;
    restated.insert(restated.end(),
                    {builder.either(when_false.strict, when_true.strict), when_false.loose, when_true.loose});
  }
  std::erase(model.constraints, Terms::kTrue);
  for (const Term constraint : restated) model.require(constraint);
  model.substitute(definitions);
}

}  // namespace btlang::local
