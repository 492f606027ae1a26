#include "runtime/symmetry/colour_refinement.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "runtime/model/disjoint_sets.hpp"
#include "runtime/model/hash.hpp"
#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

using Reading = CanonicalModel::Reading;

constexpr int kMostRounds = 10;

// The normal form of these chooses their sign by the order of the terms.
bool has_chance_sign(const Terms& terms, Term term) {
  return terms.op(term) == Op::IsZero || (terms.op(term) == Op::Sum && terms.operands(term).size() == 2);
}

std::uint64_t label_of(const Terms& terms, Term term, std::size_t operand) {
  const Op op = terms.op(term);
  if (is_sum(op))
    return has_chance_sign(terms, term) ? magnitude(terms.numbers(term)[operand])
                                        : terms.numbers(term)[operand];
  return operation(op).commutative ? 0 : operand;
}

std::uint64_t colour_of(const Terms& terms, Term term) {
  auto colour = static_cast<std::uint64_t>(terms.op(term));
  for (const Int number : is_sum(terms.op(term)) ? terms.numbers(term).last(1) : terms.numbers(term))
    colour = mix_hash(colour, has_chance_sign(terms, term) ? magnitude(number) : number);
  return colour;
}

std::size_t count_distinct(ColourRefinement::Colours colours) {
  std::ranges::sort(colours);
  return std::unique(colours.begin(), colours.end()) - colours.begin();
}

}  // namespace

ColourRefinement::ColourRefinement(const CanonicalModel& canonical) : canonical_(&canonical) {
  find_families();
  const std::vector<Variable>& variables = canonical.variables();
  colours_.assign(variables.size() + point_values_.size(), 1);
  for (std::uint32_t variable = 0; variable < variables.size(); ++variable) {
    const Domain& domain = variables[variable].domain;
    colours_[variable] =
        mix_hash(domain.size(), is_symbolic(variable) ? 0 : mix_hash(domain.min(), domain.max()));
  }
  link_terms();
  refine(colours_);
}

void ColourRefinement::find_families() {
  const Terms& terms = canonical_->terms();
  const std::vector<Variable>& variables = canonical_->variables();
  // The last set gathers the variables that are not symbolic.
  const std::size_t sized = variables.size();
  DisjointSets sets(sized + 1);
  std::vector<bool> named(sized);
  for (const Term term : canonical_->reached()) {
    const Reading how = canonical_->reading(term);
    for (const Term operand : terms.operands(term)) {
      if (terms.op(operand) != Op::Variable) continue;
      named[terms.variable_index(operand)] = true;
      sets.join(terms.variable_index(operand),
                how == Reading::Ordered ? sized : terms.variable_index(terms.operands(term)[0]));
    }
  }
  std::map<std::size_t, std::vector<std::uint32_t>> members;
  for (std::uint32_t variable = 0; variable < sized; ++variable) {
    if (named[variable] && sets.find(variable) != sets.find(sized))
      members[sets.find(variable)].push_back(variable);
  }
  family_of_.assign(sized, kNone);
  for (const auto& entry : members) {
    std::vector<Int> values;
    for (const std::uint32_t variable : entry.second) {
      poll_stop();
      family_of_[variable] = static_cast<std::uint32_t>(families_.size());
      std::ranges::copy(variables[variable].domain.values(), std::back_inserter(values));
    }
    families_.push_back(
        {static_cast<std::uint32_t>(sized + point_values_.size()), Domain::of_values(values).values()});
    std::ranges::copy(families_.back().values, std::back_inserter(point_values_));
  }
}

std::uint32_t ColourRefinement::point_of(std::size_t variable, Int value) const {
  const Family& family = families_[family_of_[variable]];
  return family.first_point +
         static_cast<std::uint32_t>(std::ranges::lower_bound(family.values, value) - family.values.begin());
}

void ColourRefinement::link_terms() {
  const Terms& terms = canonical_->terms();
  const auto add_node = [&](std::uint64_t colour) {
    term_colours_.push_back(colour);
    return static_cast<std::uint32_t>(colours_.size() + term_colours_.size() - 1);
  };
  const auto add_set = [&](std::uint32_t variable, std::uint64_t colour, const auto& includes) {
    poll_stop();
    const std::uint32_t node = add_node(colour);
    links_.push_back({node, variable, 0});
    for (const Int value : canonical_->variables()[variable].domain.values()) {
      if (includes(value)) links_.push_back({node, point_of(variable, value), 1});
    }
    return node;
  };
  for (std::uint32_t variable = 0; variable < family_of_.size(); ++variable) {
    if (is_symbolic(variable)) add_set(variable, 1, [](Int) { return true; });
  }
  std::vector<std::uint32_t> nodes(terms.size());
  for (const Term term : canonical_->reached()) {
    poll_stop();
    const auto operands = terms.operands(term);
    if (terms.op(term) == Op::Variable) {
      nodes[term.id] = static_cast<std::uint32_t>(terms.variable_index(term));
    } else if (canonical_->reading(term) == Reading::Membership && is_symbolic(nodes[operands[0].id])) {
      nodes[term.id] =
          add_set(nodes[operands[0].id], 2, [&](Int value) { return canonical_->holds_at(term, value); });
    } else {
      nodes[term.id] = add_node(colour_of(terms, term));
      for (std::size_t at = 0; at < operands.size(); ++at)
        links_.push_back({nodes[term.id], nodes[operands[at].id], label_of(terms, term, at)});
    }
  }
  for (const Term condition : canonical_->conditions())
    links_.push_back({add_node(3), nodes[condition.id], 0});
  for (std::uint64_t rank = 0; const Term objective : canonical_->objectives())
    links_.push_back({add_node(4), nodes[objective.id], rank++});
}

// A round carries the colours up to the roots, and then back down to the points.
void ColourRefinement::refine(Colours& colours) {
  Colours nodes;
  std::size_t distinct = 0;
  for (int round = 0; round < kMostRounds && distinct < colours.size(); ++round, poll_stop()) {
    nodes = colours;
    nodes.insert(nodes.end(), term_colours_.begin(), term_colours_.end());
    for (const Link& link : links_) nodes[link.from] += mix_hash(nodes[link.to], link.label);
    for (const Link& link : std::views::reverse(links_))
      nodes[link.to] += mix_hash(~link.label, nodes[link.from]);
    std::copy_n(nodes.begin(), colours.size(), colours.begin());
    steps_ += links_.size() + 8 * colours.size();
    if (const std::size_t before = std::exchange(distinct, count_distinct(colours)); distinct == before)
      break;
  }
}

ColourRefinement::Colours ColourRefinement::individualised(std::uint32_t point) {
  Colours colours = colours_;
  colours[point] = mix_hash(colours[point], 1);
  refine(colours);
  return colours;
}

// Within a colour, the points that must move are paired in order, as the cells of two rows would be.
std::optional<std::vector<std::uint32_t>> ColourRefinement::match(const Colours& from, const Colours& to) {
  std::vector<std::uint32_t> partners(from.size());
  std::iota(partners.begin(), partners.end(), 0);
  std::vector<std::uint32_t> leaving = partners;
  std::erase_if(leaving, [&](std::uint32_t point) { return from[point] == to[point]; });
  std::vector<std::uint32_t> arriving = leaving;
  std::ranges::stable_sort(leaving, {}, [&](std::uint32_t point) { return from[point]; });
  std::ranges::stable_sort(arriving, {}, [&](std::uint32_t point) { return to[point]; });
  for (std::size_t at = 0; at < leaving.size(); ++at) {
    if (from[leaving[at]] != to[arriving[at]]) return std::nullopt;
    partners[leaving[at]] = arriving[at];
  }
  return partners;
}

Symmetry ColourRefinement::symmetry_of(std::span<const std::uint32_t> partners) const {
  const std::size_t variables = family_of_.size();
  Symmetry symmetry;
  std::vector<std::uint32_t> renaming_of;
  for (const Family& family : families_) {
    Symmetry::Renaming renaming;
    for (std::uint32_t point = family.first_point; const Int value : family.values) {
      const std::uint32_t partner = partners[point++];
      if (partner >= variables && point_values_[partner - variables] != value)
        renaming[point_values_[partner - variables]] = value;
    }
    renaming_of.push_back(renaming.empty() ? 0 : static_cast<std::uint32_t>(symmetry.renamings.size()));
    if (!renaming.empty()) symmetry.renamings.push_back(std::move(renaming));
  }
  for (std::uint32_t variable = 0; variable < variables; ++variable) {
    symmetry.images.push_back({partners[variable] < variables ? partners[variable] : variable,
                               is_symbolic(variable) ? renaming_of[family_of_[variable]] : 0});
  }
  return symmetry;
}

}  // namespace btlang
