#include "runtime/search/local/live_terms.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/model/meaning.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostHeight = 32;
constexpr Wide kLargestTotal = Wide{1} << 50U;
constexpr Wide kMostTakersForAnItem = 64;
constexpr Wide kMostEqualities = 256;
constexpr Work kWorkPerUse = 3;
constexpr Work kWorkPerTerm = 11;
constexpr Work kWorkPerRowSearch = 60;

Wide width_of(Interval values) { return Wide{values.max} - values.min + 1; }

Interval hull_of(const Terms& terms, std::span<const Term> items) {
  Interval hull{kMaxMagnitude, -kMaxMagnitude};
  for (const Term item : items)
    hull = {std::min(hull.min, terms.bounds(item).min), std::max(hull.max, terms.bounds(item).max)};
  return hull;
}

Wide magnitude_of_sum(const Terms& terms, Term sum) {
  const auto numbers = terms.numbers(sum);
  Wide total = magnitude(numbers.back());
  for (std::size_t at = 0; const Term operand : terms.operands(sum))
    total += magnitude(
        saturate(Wide{numbers[at++]} * std::max(-terms.bounds(operand).min, terms.bounds(operand).max)));
  return total;
}

// The value that the term says a narrow variable has, if that is all it says.
std::optional<Int> stated_value(const Terms& terms, Term term) {
  const auto operands = terms.operands(term);
  if (terms.op(term) != Op::IsZero || operands.size() != 1 || terms.op(operands[0]) != Op::Variable ||
      terms.numbers(term)[0] != 1 || width_of(terms.bounds(operands[0])) > kMostEqualities ||
      !terms.bounds(operands[0]).contains(-terms.numbers(term)[1]))
    return std::nullopt;
  return -terms.numbers(term)[1];
}

}  // namespace

bool LiveTerms::can_follow(const Terms& terms, std::span<const Term> reached) {
  std::vector<std::uint8_t> heights(terms.size());
  return std::ranges::all_of(reached, [&](Term term) {
    const Op op = terms.op(term);
    const auto operands = terms.operands(term);
    for (const Term operand : operands)
      heights[term.id] = std::max<int>(heights[term.id], heights[operand.id] + 1);
    if (heights[term.id] > kMostHeight ||
        std::max(-terms.bounds(term).min, terms.bounds(term).max) > kLargestTotal)
      return false;
    if (op == Op::AllDifferent)
      return terms.numbers(term).empty() &&
             width_of(hull_of(terms, operands)) <= kMostTakersForAnItem * operands.size();
    return is_sum(op) ? magnitude_of_sum(terms, term) <= kLargestTotal : !is_global(op);
  });
}

LiveTerms::LiveTerms(const Terms& terms, std::span<const Term> reached, std::span<const Int> variables)
    : terms_(&terms), nodes_(terms.size() + 1) {
  link(reached);
  for (const Term term : reached) {
    Node& node = nodes_[term.id];
    node.op = terms.op(term);
    if (node.op == Op::Variable) node.total = variables[terms.variable_index(term)];
    start(term);
    node.value = work_out(term);
    changes_.clear();
    waiting_.resize(std::max<std::size_t>(waiting_.size(), node.height + 1));
  }
  work_ = 30 * (uses_.size() + nodes_.size());
}

void LiveTerms::link(std::span<const Term> reached) {
  const Terms& terms = *terms_;
  for (const Term term : reached) {
    const std::optional<Int> value = stated_value(terms, term);
    for (const Term operand : terms.operands(term)) {
      Node& node = nodes_[operand.id];
      nodes_[term.id].height = std::max<int>(nodes_[term.id].height, node.height + 1);
      if (!value) {
        ++node.first_use;
        continue;
      }
      if (!node.has_equalities) {
        node.has_equalities = true;
        node.place_of_zero = std::ssize(equalities_) - terms.bounds(operand).min;
        equalities_.resize(equalities_.size() + static_cast<std::size_t>(width_of(terms.bounds(operand))));
      }
      equalities_[node.place_of_zero + *value] = term;
    }
  }
  for (std::size_t at = 1; at < nodes_.size(); ++at) nodes_[at].first_use += nodes_[at - 1].first_use;
  uses_.resize(nodes_.back().first_use);
  for (const Term term : reached) {
    if (stated_value(terms, term)) continue;
    for (std::size_t at = 0; const Term operand : terms.operands(term))
      uses_[--nodes_[operand.id].first_use] = {term, is_sum(terms.op(term)) ? terms.numbers(term)[at++] : 1};
  }
}

void LiveTerms::start(Term term) {
  Node& node = nodes_[term.id];
  const auto operands = terms_->operands(term);
  if (is_sum(node.op)) {
    node.total = terms_->numbers(term).back();
    for (std::size_t at = 0; at < operands.size(); ++at)
      node.total += terms_->numbers(term)[at] * value(operands[at]);
  } else if (is_connective(node.op)) {
    for (const Term operand : operands) node.total += value(operand);
    if (node.op == Op::And) node.total -= std::ssize(operands);
  } else if (node.op == Op::AllDifferent) {
    const Interval hull = hull_of(*terms_, operands);
    node.place_of_zero = std::ssize(takers_) - hull.min;
    takers_.resize(takers_.size() + static_cast<std::size_t>(width_of(hull)));
    for (const Term operand : operands) add_taker(node, value(operand), 1);
  }
}

inline void LiveTerms::add_taker(Node& group, Int value, Int step) {
  Int& takers = takers_[group.place_of_zero + value];
  if (std::max(takers, takers + step) > 1) set(group.total, group.total + step);
  set(takers, takers + step);
}

inline Int LiveTerms::work_out(Term term) {
  const Node& node = nodes_[term.id];
  switch (node.op) {
    case Op::Variable:
    case Op::Sum: return node.total;
    case Op::AtMost: return Int{node.total <= 0};
    case Op::IsZero:
    case Op::Not:
    case Op::And:
    case Op::AllDifferent: return Int{node.total == 0};
    case Op::Or: return Int{node.total != 0};
    case Op::Xor: return node.total % 2;
    default: break;
  }
  gathered_.clear();
  for (const Term operand : terms_->operands(term)) gathered_.push_back(value(operand));
  work_ += (node.op == Op::Table ? kWorkPerRowSearch : kWorkPerTerm) + gathered_.size();
  return meaning(*terms_, node.op, gathered_, terms_->numbers(term));
}

inline void LiveTerms::publish(Term term, Int value) {
  const Int before = nodes_[term.id].value;
  set(nodes_[term.id].value, value);
  for (const auto [user, weight] : uses(term)) {
    Node& node = nodes_[user.id];
    if (node.op == Op::AllDifferent) {
      add_taker(node, before, -1);
      add_taker(node, value, 1);
    } else {
      set(node.total, node.total + weight * (value - before));
    }
    if (node.waiting) continue;
    node.waiting = true;
    waiting_[node.height].push_back(user);
  }
  work_ += kWorkPerUse * uses(term).size();
}

void LiveTerms::set_equality(Term term, Int value) {
  if (term == Terms::kFalse) return;
  set(nodes_[term.id].total, 1 - value);
  touched_.push_back(term);
  publish(term, value);
}

void LiveTerms::assign(Term variable, Int value) {
  set_equality(equality(variable, this->value(variable)), 0);
  set_equality(equality(variable, value), 1);
  touched_.push_back(variable);
  publish(variable, value);
}

std::span<const Term> LiveTerms::settle() {
  for (std::vector<Term>& level : waiting_) {
    for (const Term term : level) {
      nodes_[term.id].waiting = false;
      touched_.push_back(term);
      if (const Int value = work_out(term); value != nodes_[term.id].value) publish(term, value);
    }
    work_ += kWorkPerTerm * level.size();
    level.clear();
  }
  return touched_;
}

void LiveTerms::keep() {
  changes_.clear();
  touched_.clear();
}

void LiveTerms::undo() {
  for (const auto [cell, before] : std::views::reverse(changes_)) *cell = before;
  keep();
}

}  // namespace btlang
