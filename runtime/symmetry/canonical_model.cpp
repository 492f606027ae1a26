#include "runtime/symmetry/canonical_model.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/meaning.hpp"
#include "runtime/model/stopping.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kMostSymbols = 64;

bool is_permutation(const Symmetry::Renaming& renaming) {
  return std::ranges::is_permutation(renaming | std::views::keys, renaming | std::views::values);
}

}  // namespace

CanonicalModel::CanonicalModel(const Model& model, const ModelStructure& structure)
    : model_(&model), terms_(model.terms), objectives_(model.objectives) {
  for (const auto [condition, truth, constraint] : structure.requirements())
    conditions_.push_back(truth ? condition : TermBuilder(terms_).negation(condition));
  find_reached();
  Symmetry identity;
  for (std::uint32_t variable = 0; variable < model.variables.size(); ++variable)
    identity.images.push_back({variable});
  substitute(identity, true);
  for (Term& condition : conditions_) condition = images_[condition.id];
  for (Term& objective : objectives_) objective = images_[objective.id];
  std::ranges::sort(conditions_);
  conditions_.erase(std::unique(conditions_.begin(), conditions_.end()), conditions_.end());
  find_reached();
}

void CanonicalModel::find_reached() {
  std::vector<Term> roots = conditions_;
  roots.insert(roots.end(), objectives_.begin(), objectives_.end());
  reached_ = reachable_terms(terms_, roots, StopScope::flag());
}

CanonicalModel::Reading CanonicalModel::reading(Term term) const {
  const Op op = terms_.op(term);
  const auto operands = terms_.operands(term);
  const auto is_symbolic = [&](Term operand) {
    return terms_.op(operand) == Op::Variable && !terms_.is_condition(operand) &&
           variables()[terms_.variable_index(operand)].domain.size() <= kMostSymbols;
  };
  if (!std::ranges::all_of(operands, is_symbolic)) return Reading::Ordered;
  if (is_comparison(op) && operands.size() == 1) return Reading::Membership;
  const bool compares = (op == Op::AllDifferent && terms_.numbers(term).empty()) ||
                        (op == Op::IsZero && std::ranges::equal(terms_.numbers(term), std::array{1, -1, 0}));
  return compares ? Reading::Equality : Reading::Ordered;
}

bool CanonicalModel::holds_at(Term term, Int value) const {
  return meaning(terms_, terms_.op(term), std::array{value}, terms_.numbers(term)) != 0;
}

bool CanonicalModel::is_invariant_under(const Symmetry& symmetry) {
  const auto is_stated = [&](Term condition) {
    return std::ranges::binary_search(conditions_, images_[condition.id]);
  };
  const auto is_unchanged = [&](Term objective) {
    return images_[objective.id] == objective && renaming_of(objective, symmetry) == 0;
  };
  return std::ranges::all_of(symmetry.renamings, is_permutation) && keeps_domains(symmetry) &&
         substitute(symmetry, false) && std::ranges::all_of(conditions_, is_stated) &&
         std::ranges::all_of(objectives_, is_unchanged);
}

bool CanonicalModel::keeps_domains(const Symmetry& symmetry) const {
  for (std::uint32_t variable = 0; variable < variables().size(); ++variable) {
    const Domain& own = variables()[variable].domain;
    const Domain& source = variables()[symmetry.images[variable].source].domain;
    if (symmetry.images[variable].renaming == 0) {
      if (source != own) return false;
      continue;
    }
    const auto fits = [&](Int value) { return own.contains(symmetry.renamed(variable, value)); };
    if (terms_.is_condition(variables()[variable].term) || source.size() > kMostSymbols ||
        !std::ranges::all_of(source.values(), fits))
      return false;
  }
  return true;
}

std::uint32_t CanonicalModel::renaming_of(Term term, const Symmetry& symmetry) const {
  return terms_.op(term) == Op::Variable ? symmetry.images[terms_.variable_index(term)].renaming : 0;
}

bool CanonicalModel::substitute(const Symmetry& symmetry, bool restate_all) {
  images_.resize(terms_.size());
  const auto changes = [&](Term operand) {
    return images_[operand.id] != operand || renaming_of(operand, symmetry) != 0;
  };
  for (const Term term : reached_) {
    poll_stop();
    const auto operands = terms_.operands(term);
    std::optional<Term> image = term;
    if (terms_.op(term) == Op::Variable) {
      image = variables()[symmetry.images[terms_.variable_index(term)].source].term;
    } else if (restate_all ? !operands.empty() : std::ranges::any_of(operands, changes)) {
      image = image_of(term, symmetry);
    }
    if (!image) return false;
    images_[term.id] = *image;
  }
  return true;
}

std::optional<Term> CanonicalModel::image_of(Term term, const Symmetry& symmetry) {
  const Reading how = reading(term);
  std::vector<Term> operands(terms_.operands(term).begin(), terms_.operands(term).end());
  TermBuilder make(terms_);
  if (how == Reading::Membership) {
    const auto variable = static_cast<std::uint32_t>(terms_.variable_index(operands[0]));
    const Variable& source = variables()[symmetry.images[variable].source];
    std::vector<Int> values = source.domain.values();
    std::erase_if(values, [&](Int value) { return !holds_at(term, symmetry.renamed(variable, value)); });
    return make.member(source.term, Domain::of_values(values));
  }
  // Values compare alike before and after one renaming of them all.
  const std::uint32_t renaming = how == Reading::Equality ? renaming_of(operands[0], symmetry) : 0;
  for (Term& operand : operands) {
    if (renaming_of(operand, symmetry) != renaming) return std::nullopt;
    operand = images_[operand.id];
  }
  if (terms_.op(term) == Op::AllDifferent) std::ranges::sort(operands);
  return make.with_operands(term, operands);
}

}  // namespace btlang
