#include <algorithm>
#include <map>

#include "runtime/local_search/model/reformulate.hpp"
#include "runtime/model/disjoint_sets.hpp"
#include "runtime/model/evaluator.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kLargestDefinedInverse = 700;

// That at most one, or exactly one, of some variables takes a value.
struct ValueCount {
  std::size_t constraint;
  bool exact;
  Int value;
  std::vector<VariableId> variables;
};

std::optional<ValueCount> as_value_count(const LocalModel& model, std::size_t index) {
  const Terms& terms = model.terms;
  const Term constraint = model.constraints[index];
  if (terms.op(constraint) != Op::IsZero && terms.op(constraint) != Op::AtMost) return std::nullopt;
  const LinearForm form = compared_form(terms, constraint);
  if (form.offset != -1 || form.addends.size() < 2) return std::nullopt;
  ValueCount count{index, terms.op(constraint) == Op::IsZero};
  for (const auto [coefficient, term] : form.addends) {
    if (coefficient != 1 || terms.op(term) != Op::IsZero || terms.operands(term).size() != 1)
      return std::nullopt;
    const auto variable = model.as_variable(terms.operands(term)[0]);
    if (!variable || (!count.variables.empty() && count.value != -terms.numbers(term)[1]))
      return std::nullopt;
    count.value = -terms.numbers(term)[1];
    count.variables.push_back(*variable);
  }
  return count;
}

// Whether the counts say no more and no less than that their variables differ.
bool are_all_different(const LocalModel& model, std::span<const ValueCount* const> counts,
                       std::span<const VariableId> variables) {
  std::map<Int, std::size_t> takers;
  for (const VariableId variable : variables) {
    if (model.domains[variable].size() > counts.size()) return false;
    for (const Int value : model.domains[variable].values()) ++takers[value];
  }
  if (takers.size() != counts.size()) return false;
  return std::ranges::all_of(counts, [&](const ValueCount* count) {
    const auto listed = std::ranges::count_if(count->variables, [&](VariableId variable) {
      return model.domains[variable].contains(count->value);
    });
    return listed > 0 && std::cmp_equal(listed, std::exchange(takers[count->value], 0)) &&
           (!count->exact || counts.size() == variables.size());
  });
}

void recover_all_different(LocalModel& model) {
  std::vector<ValueCount> counts;
  DisjointSets groups(model.domains.size());
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    if (auto count = as_value_count(model, index)) counts.push_back(std::move(*count));
  }
  for (const ValueCount& count : counts) {
    for (const VariableId variable : count.variables) groups.join(variable, count.variables[0]);
  }
  std::map<std::size_t, std::vector<const ValueCount*>> counts_of;
  for (const ValueCount& count : counts) counts_of[groups.find(count.variables[0])].push_back(&count);
  std::map<std::size_t, std::vector<VariableId>> variables_of;
  for (VariableId variable = 0; variable < model.domains.size(); ++variable) {
    if (counts_of.contains(groups.find(variable))) variables_of[groups.find(variable)].push_back(variable);
  }
  for (const auto& [group, variables] : variables_of) {
    if (!are_all_different(model, counts_of[group], variables)) continue;
    for (const ValueCount* count : counts_of[group]) model.constraints[count->constraint] = Terms::kTrue;
    std::vector<Term> operands;
    for (const VariableId variable : variables) operands.push_back(model.variable_terms[variable]);
    model.constraints.push_back(TermBuilder(model.terms).global(Op::AllDifferent, operands));
  }
}

// The constants among the items of an AllDifferent leave the domains of the variables.
void remove_taken_values(LocalModel& model) {
  TermBuilder builder(model.terms);
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    const Term constraint = model.constraints[index];
    if (model.terms.op(constraint) != Op::AllDifferent || !model.terms.numbers(constraint).empty()) continue;
    std::vector<Int> taken;
    std::vector<Term> open;
    for (const Term item : model.terms.operands(constraint)) {
      if (const auto value = model.terms.constant_value(item))
        taken.push_back(*value);
      else
        open.push_back(item);
    }
    const Domain used = Domain::of_values(taken);
    if (taken.empty() || used.size() != taken.size()) continue;
    model.constraints[index] = builder.global(Op::AllDifferent, open);
    for (const Term item : open) model.require(builder.member(item, used), false);
  }
}

void recover_inverse(LocalModel& model) {
  Terms& terms = model.terms;
  // For each list of items, the constraint that says where each value stands.
  std::map<std::vector<Term>, std::map<Int, std::size_t>> channels;
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    const Term constraint = model.constraints[index];
    if (terms.op(constraint) != Op::IsZero || terms.operands(constraint).size() != 1) continue;
    const Term element = terms.operands(constraint)[0];
    if (terms.op(element) != Op::Element) continue;
    const auto items = terms.operands(element).subspan(1);
    const Interval keys = terms.bounds(terms.operands(element)[0]);
    if (keys.min >= 0 && keys.max < std::ssize(items))
      channels[{items.begin(), items.end()}][-terms.numbers(constraint)[1]] = index;
  }
  TermBuilder builder(terms);
  for (const auto& [items, by_value] : channels) {
    const Int first = by_value.begin()->first;
    if (by_value.size() != items.size() || by_value.rbegin()->first - first + 1 != std::ssize(items))
      continue;
    std::vector<Term> operands;
    for (const auto& [value, index] : by_value)
      operands.push_back(
          terms.operands(terms.operands(std::exchange(model.constraints[index], Terms::kTrue))[0])[0]);
    for (const Term item : items) operands.push_back(builder.affine(1, item, -first));
    model.constraints.push_back(builder.global(Op::Inverse, operands));
  }
}

// The variables behind items that are each a variable plus a constant, or a constant.
std::optional<std::vector<LinearForm>> as_shifted_variables(const LocalModel& model,
                                                            std::span<const Term> items) {
  std::vector<LinearForm> forms;
  for (const Term item : items) {
    const auto& addends = forms.emplace_back(linear_form(model.terms, item)).addends;
    if (addends.size() > 1 ||
        (addends.size() == 1 && (addends[0].coefficient != 1 || !model.as_variable(addends[0].term))))
      return std::nullopt;
  }
  return forms;
}

// Defines `computed` from `kept`. Its old constraints on itself, such as an AllDifferent, then always hold.
bool define_inverse(LocalModel& model, std::span<const Term> kept, std::span<const Term> computed) {
  const auto forms = as_shifted_variables(model, computed);
  std::vector<Term> all(kept.begin(), kept.end());
  all.insert(all.end(), computed.begin(), computed.end());
  const auto variable_count = [&](std::span<const Term> roots) {
    return std::ranges::count_if(reachable_terms(model.terms, roots),
                                 [&](Term term) { return model.as_variable(term).has_value(); });
  };
  if (!forms) return false;
  const auto open =
      std::ranges::count_if(*forms, [](const LinearForm& form) { return !form.addends.empty(); });
  if (variable_count(all) != variable_count(kept) + open) return false;
  TermBuilder builder(model.terms);
  std::vector<Definition> definitions;
  std::vector<Term> variables;
  for (Int key = 0; const LinearForm& form : *forms) {
    std::vector<Addend> places;
    for (const Term item : kept)
      places.push_back({std::ssize(places), builder.equal(item, builder.constant(key))});
    ++key;
    if (form.addends.empty()) {
      model.require(form.offset >= 0 && form.offset < std::ssize(kept) ? places[form.offset].term
                                                                       : Terms::kFalse);
      continue;
    }
    // The bounds of the sum are far wider than its values, which the remainder mends.
    const Term place = builder.remainder(builder.sum(places), builder.constant(std::ssize(kept)));
    definitions.push_back({*model.as_variable(form.addends[0].term), builder.affine(1, place, -form.offset)});
    variables.push_back(form.addends[0].term);
  }
  std::erase_if(model.constraints, [&](Term constraint) {
    const auto operands = model.terms.operands(constraint);
    return model.terms.op(constraint) == Op::AllDifferent &&
           (std::ranges::equal(operands, computed) || std::ranges::equal(operands, kept) ||
            (variables.size() == computed.size() && std::ranges::equal(operands, variables) &&
             std::ranges::all_of(
                 *forms, [&](const LinearForm& form) { return form.offset == forms->front().offset; })));
  });
  for (const Term item : kept) model.require(builder.member(item, Domain(0, std::ssize(kept) - 1)));
  model.require(builder.global(Op::AllDifferent, kept));
  model.substitute(definitions);
  remove_taken_values(model);
  std::erase(model.constraints, Terms::kTrue);
  return true;
}

}  // namespace

void recover_permutations(LocalModel& model) {
  recover_all_different(model);
  recover_inverse(model);
  remove_taken_values(model);
  std::erase(model.constraints, Terms::kTrue);
}

void define_inverses(LocalModel& model) {
  if (model.has_circuit()) return;
  std::vector<Term> left;
  while (!model.is_contradictory()) {
    const auto found = std::ranges::find_if(model.constraints, [&](Term term) {
      return model.terms.op(term) == Op::Inverse && std::ranges::find(left, term) == left.end();
    });
    if (found == model.constraints.end()) return;
    const Term inverse = *found;
    const std::vector<Term> both(model.terms.operands(inverse).begin(), model.terms.operands(inverse).end());
    std::span<const Term> kept = std::span(both).first(both.size() / 2);
    std::span<const Term> computed = std::span(both).subspan(both.size() / 2);
    std::vector<Term> priced = reachable_terms(model.terms, std::array{model.objective});
    std::ranges::sort(priced);
    const auto priced_count = [&](std::span<const Term> side) {
      return std::ranges::count_if(reachable_terms(model.terms, side),
                                   [&](Term term) { return std::ranges::binary_search(priced, term); });
    };
    if (priced_count(computed) > priced_count(kept)) std::swap(kept, computed);
    model.constraints.erase(found);
    if (kept.size() <= kLargestDefinedInverse && define_inverse(model, kept, computed)) continue;
    model.constraints.push_back(inverse);
    left.push_back(inverse);
  }
}

}  // namespace btlang::local
