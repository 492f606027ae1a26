#include "runtime/local_search/model/local_model.hpp"

#include <algorithm>
#include <map>

#include "runtime/compile/preimage.hpp"
#include "runtime/model/model_structure.hpp"

namespace btlang::local {
namespace {

// Sums of such numbers are exact as doubles, and far from overflow.
constexpr Int kLargestNumber = Int{1} << 50U;
constexpr std::size_t kLongestDistributedClause = 4;
constexpr std::size_t kMostClauses = 1'000'000;
constexpr Term kUnknown{kNone};

template <class Item>
std::vector<Item> copied(std::span<const Item> items) {
  return {items.begin(), items.end()};
}

Int small_enough(Wide number) {
  if (magnitude(number) > kLargestNumber) throw Unsuited{};
  return static_cast<Int>(number);
}

// Users have higher numbers than their operands, so each shared sum is opened once.
LinearForm opened(const Terms& terms, std::span<const Term> operands, std::span<const Int> numbers) {
  poll_stop();
  LinearForm form{.offset = small_enough(numbers.back())};
  std::map<Term, Int, std::greater<>> sums;
  const auto add = [&](Wide coefficient, Term term) {
    if (const auto value = terms.constant_value(term)) {
      form.offset = small_enough(form.offset + (coefficient * *value));
    } else if (terms.op(term) == Op::Sum || terms.op(term) == Op::Not) {
      sums[term] = small_enough(sums[term] + coefficient);
    } else {
      form.addends.push_back({small_enough(coefficient), term});
    }
  };
  for (std::size_t at = 0; at < operands.size(); ++at) add(small_enough(numbers[at]), operands[at]);
  if (sums.empty()) return form;
  while (!sums.empty()) {
    const auto [sum, factor] = *sums.begin();
    sums.erase(sums.begin());
    constexpr std::array<Int, 2> kNegation{-1, 1};
    const auto inner = terms.op(sum) == Op::Not ? std::span<const Int>(kNegation) : terms.numbers(sum);
    form.offset = small_enough(form.offset + (Wide{factor} * inner.back()));
    for (std::size_t at = 0; const Term operand : terms.operands(sum))
      add(small_enough(Wide{factor} * inner[at++]), operand);
  }
  std::ranges::sort(form.addends, {}, &Addend::term);
  std::vector<Addend> merged;
  for (const Addend addend : form.addends) {
    if (merged.empty() || merged.back().term != addend.term) merged.push_back({0, addend.term});
    merged.back().coefficient += addend.coefficient;
  }
  std::erase_if(merged, [](Addend addend) { return addend.coefficient == 0; });
  form.addends = std::move(merged);
  return form;
}

}  // namespace

LinearForm linear_form(const Terms& terms, Term term) {
  return opened(terms, std::array{term}, std::array<Int, 2>{1, 0});
}

LinearForm compared_form(const Terms& terms, Term comparison) {
  return opened(terms, terms.operands(comparison), terms.numbers(comparison));
}

std::span<const Term> alternatives(const Terms& terms, const Term& constraint) {
  return terms.op(constraint) == Op::Or ? terms.operands(constraint) : std::span(&constraint, 1);
}

LocalModel::LocalModel(const Model& model, std::span<const Clue> clues, std::optional<std::size_t> rank,
                       std::span<const Int> limits)
    : terms(model.terms) {
  for (const Variable& variable : model.variables) {
    domains.push_back(variable.domain);
    variable_terms.push_back(variable.term);
  }
  originals_ = variable_terms;
  for (const Clue clue : clues) domains[clue.variable].intersect({clue.value, clue.value});
  contradictory_ = std::ranges::any_of(domains, &Domain::empty);
  TermBuilder builder(terms);
  const auto minimised = [&](std::size_t at) {
    return builder.affine(model.maximize ? -1 : 1, model.objectives[at]);
  };
  if (rank) objective = minimised(*rank);
  for (std::size_t at = 0; at < limits.size(); ++at)
    require(builder.less_equal(minimised(at), builder.constant(limits[at])));
  const ModelStructure structure(model);
  for (const Requirement& each : structure.requirements()) require(each.condition, each.truth);
  substitute({});
}

std::vector<Term> LocalModel::roots() const {
  std::vector<Term> all = constraints;
  all.push_back(objective);
  return all;
}

bool LocalModel::has_circuit() const {
  return std::ranges::any_of(constraints, [&](Term term) {
    return terms.op(term) == Op::Circuit || terms.op(term) == Op::Subcircuit;
  });
}

Term LocalModel::add_variable(Domain domain, Term derivation) {
  const Term term =
      terms.intern(Op::Variable, {}, std::array<Int, 1>{std::ssize(domains)}, {domain.min(), domain.max()});
  domains.push_back(std::move(domain));
  variable_terms.push_back(term);
  derivations_.push_back(derivation);
  return term;
}

// The negation, as a comparison where it is one.
Term LocalModel::opposite(Term condition) {
  TermBuilder builder(terms);
  if (terms.op(condition) != Op::AtMost) return builder.negation(condition);
  const auto numbers = terms.numbers(condition);
  std::vector<Addend> addends;
  for (const Term operand : terms.operands(condition)) addends.push_back({-numbers[addends.size()], operand});
  return builder.at_most_zero(addends, 1 - Wide{numbers.back()});
}

void LocalModel::require(Term condition, bool truth) {
  std::vector<std::pair<Term, bool>> waiting{{condition, truth}};
  while (!waiting.empty()) {
    poll_stop();
    const auto [term, wanted] = waiting.back();
    waiting.pop_back();
    const Op op = terms.op(term);
    if (op == Op::Constant) {
      contradictory_ = contradictory_ || term != TermBuilder::truth(wanted);
    } else if (op == Op::Not || op == (wanted ? Op::And : Op::Or)) {
      const auto parts = terms.operands(term);
      for (std::size_t at = parts.size(); at-- > 0;)
        waiting.emplace_back(parts[at], wanted != (op == Op::Not));
    } else if (op == Op::And || op == Op::Or) {
      require_any(term, wanted);
    } else if (!narrow_domain(term, wanted)) {
      const Term stated = wanted ? term : opposite(term);
      if (!fix_operands(stated) && !open_element(stated)) constraints.push_back(stated);
    }
  }
}

// A short clause around one conjunction becomes a clause for each of its parts.
void LocalModel::require_any(Term junction, bool truth) {
  const auto is_nested = [&](Term term) {
    const bool negated = terms.op(term) == Op::Not;
    const Op op = terms.op(negated ? terms.operands(term)[0] : term);
    return op == Op::And || op == Op::Or || (negated && op == Op::AtMost);
  };
  if (truth && std::ranges::none_of(terms.operands(junction), is_nested))
    return constraints.push_back(junction);
  std::vector<Term> options;
  std::vector<std::pair<Term, bool>> conjunctions;
  std::vector<std::pair<Term, bool>> waiting{{junction, truth}};
  for (std::size_t opened_parts = 0; !waiting.empty(); ++opened_parts) {
    constexpr std::size_t kMostOpened = 1000;
    const auto [term, wanted] = waiting.back();
    waiting.pop_back();
    const Op op = terms.op(term);
    if (op == Op::Not || (op == (wanted ? Op::Or : Op::And) && opened_parts < kMostOpened)) {
      for (const Term part : terms.operands(term)) waiting.emplace_back(part, wanted != (op == Op::Not));
    } else if (op == (wanted ? Op::And : Op::Or)) {
      conjunctions.emplace_back(term, wanted);
    } else {
      options.push_back(wanted ? term : opposite(term));
    }
  }
  TermBuilder builder(terms);
  const auto is_flat = [&](Term term) { return std::ranges::none_of(terms.operands(term), is_nested); };
  if (conjunctions.size() == 1 && options.size() <= kLongestDistributedClause &&
      is_flat(conjunctions[0].first)) {
    for (const Term part : copied(terms.operands(conjunctions[0].first))) {
      options.push_back(conjunctions[0].second ? part : opposite(part));
      require(builder.any_of(options));
      options.pop_back();
    }
    return;
  }
  for (const auto& [term, wanted] : conjunctions) options.push_back(wanted ? term : builder.negation(term));
  const Term clause = builder.any_of(options);
  if (clause != Terms::kTrue) constraints.push_back(clause);
}

bool LocalModel::narrow_domain(Term condition, bool truth) {
  std::optional<Membership> membership =
      as_variable(condition) ? Membership{condition, Domain(1, 1)} : as_membership(terms, condition);
  if (membership && !truth) membership->allowed = membership->allowed.complement();
  while (membership && !as_variable(membership->term)) membership = about_operand(terms, *membership);
  if (!membership) return false;
  Domain& domain = domains[terms.variable_index(membership->term)];
  domain.intersect(membership->allowed);
  contradictory_ = contradictory_ || domain.empty();
  return true;
}

// A sum of conditions that may not rise above its least value decides each of them.
bool LocalModel::fix_operands(Term comparison) {
  if (terms.op(comparison) != Op::AtMost && terms.op(comparison) != Op::IsZero) return false;
  const LinearForm form = compared_form(terms, comparison);
  Wide least = form.offset;
  for (const auto [coefficient, term] : form.addends) {
    if (!terms.is_condition(term)) return false;
    least += std::min<Int>(coefficient, 0);
  }
  if (least != 0) return false;
  for (const auto [coefficient, term] : form.addends) require(term, coefficient < 0);
  return true;
}

// `open[site[c]]` becomes a clause for each key, which shows what pushes each flag.
bool LocalModel::open_element(Term element) {
  if (terms.op(element) != Op::Element || constraints.size() > kMostClauses) return false;
  const std::vector<Term> operands = copied(terms.operands(element));
  const Interval keys = terms.bounds(operands[0]);
  const auto is_flag = [&](Term item) { return as_variable(item) || terms.constant_value(item); };
  if (keys.min < 0 || keys.max + 1 >= std::ssize(operands) ||
      !std::all_of(operands.begin() + 1, operands.end(), is_flag))
    return false;
  TermBuilder builder(terms);
  for (Int key = keys.min; key <= keys.max; ++key)
    require(builder.implies(builder.equal(operands[0], builder.constant(key)), operands[1 + key]));
  return true;
}

Term LocalModel::image_of(Term root, std::span<const Term> values, std::vector<Term>& images) {
  TermBuilder builder(terms);
  std::vector<Term> operands;
  for (std::vector<Term> path{root}; images[root.id] == kUnknown;) {
    poll_stop();
    const Term term = path.back();
    const auto variable = as_variable(term);
    const auto parts =
        variable && values[*variable] != kUnknown ? values.subspan(*variable, 1) : terms.operands(term);
    const std::size_t depth = path.size();
    if (images[term.id] == kUnknown)
      std::ranges::copy_if(parts, std::back_inserter(path),
                           [&](Term part) { return images[part.id] == kUnknown; });
    if (path.size() > depth) continue;
    path.pop_back();
    if (images[term.id] != kUnknown) continue;
    operands.clear();
    for (const Term part : parts) operands.push_back(images[part.id]);
    if (variable && !parts.empty()) {
      images[term.id] = operands[0];
    } else {
      images[term.id] = std::ranges::equal(operands, parts) ? term : builder.with_operands(term, operands);
    }
    // A computed variable may leave its domain during the search, but a condition must stay 0 or 1.
    if (terms.is_condition(term) && !terms.is_condition(images[term.id]))
      images[term.id] = builder.less(Terms::kFalse, images[term.id]);
  }
  return images[root.id];
}

void LocalModel::substitute(std::span<const Definition> definitions) {
  if (contradictory_) return;
  TermBuilder builder(terms);
  std::vector<Term> values(domains.size(), kUnknown);
  bool changes = !definitions.empty();
  for (std::size_t variable = 0; variable < originals_.size(); ++variable) {
    if (!domains[variable].fixed() || originals_[variable] != variable_terms[variable]) continue;
    values[variable] = builder.constant(domains[variable].min());
    changes = true;
  }
  if (!changes) return;
  for (const auto [variable, value] : definitions) values[variable] = value;
  std::vector<Term> images(terms.size(), kUnknown);
  for (const Term constraint : std::exchange(constraints, {})) {
    poll_stop();
    const Term image = image_of(constraint, values, images);
    if (image == constraint) {
      constraints.push_back(constraint);
    } else {
      require(image);
    }
  }
  objective = image_of(objective, values, images);
  for (Term& original : originals_) original = image_of(original, values, images);
  for (const auto [variable, value] : definitions) {
    const Term image = image_of(value, values, images);
    const Domain domain = domains[variable];
    if (domain.empty()) return;
    if (domain.has_holes()) require(builder.member(image, domain));
    require(builder.less_equal(builder.constant(domain.min()), image));
    require(builder.less_equal(image, builder.constant(domain.max())));
  }
}

}  // namespace btlang::local
