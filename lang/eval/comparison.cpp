// Equality and order in Algebra.
#include <algorithm>
#include <ranges>

#include "lang/error.hpp"
#include "lang/eval/algebra.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/exact.hpp"

namespace btlang {
namespace {

bool is_string(const Value& value) { return has_type(value, Coding::Type::String); }

bool is_number(const Value& value) {
  return value.is_numeric() || (value.is(Kind::Symbol) && !is_string(value));
}

// Nothing unless they are plain numbers, strings, or lists of those.
std::optional<std::strong_ordering> plain_order(const Value& left, const Value& right) {
  if (left.is_numeric() && right.is_numeric()) return exact::compare(left, right);
  if (left.is(Kind::String) && right.is(Kind::String) && left.stray_cause() == nullptr) {
    return left.as_string() <=> right.as_string();
  }
  if (!left.is(Kind::List) || !right.is(Kind::List)) return std::nullopt;
  const std::size_t shared = std::min(left.size(), right.size());
  check_item_count(shared);
  for (std::size_t at = 0; at < shared; ++at) {
    poll_stop_at(at);
    const auto order = plain_order(left.at(at), right.at(at));
    if (order != std::strong_ordering::equal) return order;
  }
  return left.size() <=> right.size();
}

}  // namespace

bool Algebra::precedes(const Value& left, const Value& right) {
  const auto order = plain_order(left, right);
  return order ? std::is_lt(*order) : compare(Operator::Less, left, right).as_bool();
}

Value Algebra::compare(Operator op, const Value& left, const Value& right) {
  Traits traits;
  Term holds;
  switch (op) {
    case Operator::Equal:
    case Operator::NotEqual: holds = equal(left, right, traits); break;
    case Operator::In:
    case Operator::NotIn: holds = member(left, right, traits); break;
    case Operator::Less:
    case Operator::LessEqual: holds = less(left, right, op == Operator::Less, traits); break;
    default: holds = less(right, left, op == Operator::Greater, traits);
  }
  if (op == Operator::NotEqual || op == Operator::NotIn) {
    holds = traits.variable ? builder_.negation(holds) : TermBuilder::truth(holds == Terms::kFalse);
  }
  return make_condition(holds, traits);
}

Term Algebra::equal(const Value& left, const Value& right, Traits& traits) {
  if (left.is_numeric() && right.is_numeric()) {
    if (left != right) return Terms::kFalse;
    check_match_is_meant(left);
    check_match_is_meant(right);
    return Terms::kTrue;
  }
  if (is_number(left) && is_number(right)) {
    subtract(left, right, traits);
    return builder_.is_zero(addends_, offset_);
  }
  if (is_string(left) && is_string(right)) return equal_strings(left, right, traits);
  absorb(left, traits);
  absorb(right, traits);
  if (left.is_collection() && left.kind() == right.kind()) return equal_collections(left, right, traits);
  if (left.is(Kind::None) || right.is(Kind::None)) return TermBuilder::truth(left.kind() == right.kind());
  if (!is_typeless(left) && !is_typeless(right)) throw_incomparable(left, right);
  return Terms::kFalse;
}

Term Algebra::equal_strings(const Value& left, const Value& right, Traits& traits) {
  if (left.is_constant()) {
    if (!right.is_constant()) return equal_strings(right, left, traits);
    if (left == right) return Terms::kTrue;
    data_->check_unequal(left, right);
    return Terms::kFalse;
  }
  const Symbol symbol = left.as_symbol();
  merge(symbol.traits, traits);
  if (right.is_constant()) {
    const auto code = constant_code(right, symbol.coding);
    return code ? builder_.equal(symbol.term, builder_.constant(*code)) : Terms::kFalse;
  }
  merge(right.as_symbol().traits, traits);
  // The smaller alphabet stays as it is: it is more likely a variable's own.
  const Symbol other = right.as_symbol();
  const bool keeps_left = symbol.coding.alphabet->strings.size() <= other.coding.alphabet->strings.size();
  const Symbol& kept = keeps_left ? symbol : other;
  return builder_.equal(kept.term, recode(keeps_left ? other : symbol, *kept.coding.alphabet));
}

Term Algebra::equal_collections(const Value& left, const Value& right, Traits& traits) {
  if (left.size() != right.size()) return Terms::kFalse;
  if (left.as_range() && right.as_range()) return TermBuilder::truth(left == right);
  const bool constant = left.is_constant() && right.is_constant();
  std::vector<Term> conditions;
  for (std::size_t at = 0; at < left.size(); ++at) {
    const auto twin = left.is(Kind::Map) ? right.keys().position_of(left.keys().at(at)) : at;
    if (!twin) return Terms::kFalse;
    poll_stop_at(at);
    const Value own = left.at(at);
    const Value other = right.at(*twin);
    // As in Python, constants that are nested differently are just unequal.
    if (constant && own.is_collection() != other.is_collection()) return Terms::kFalse;
    const Term same = equal(own, other, traits);
    if (constant && same == Terms::kFalse) return same;
    if (same != Terms::kTrue) conditions.push_back(same);
  }
  return builder_.all_of(conditions);
}

Term Algebra::less(const Value& left, const Value& right, bool strict, Traits& traits) {
  if (left.is_numeric() && right.is_numeric()) {
    const std::strong_ordering order = exact::compare(left, right);
    return TermBuilder::truth(strict ? std::is_lt(order) : std::is_lteq(order));
  }
  if (is_number(left) && is_number(right)) {
    subtract(left, right, traits);
    return builder_.at_most_zero(addends_, offset_ + (strict ? 1 : 0));
  }
  if (left.is(Kind::List) && right.is(Kind::List)) {
    absorb(left, traits);
    absorb(right, traits);
    const ListOrder lists = order_of_items(left, right, traits);
    return chain(lists.open, strict ? lists.rest.less : lists.rest.at_most);
  }
  if (is_typeless(left) || is_typeless(right)) return equal(left, right, traits);
  if (!is_string(left) || !is_string(right)) throw_incomparable(left, right);
  if (!left.is_constant() || !right.is_constant()) {
    throw Error("variables over strings have no order",
                "they take `==`, `!=` and `in`; use numbers, or a map to numbers");
  }
  if (left.stray_cause() != nullptr && right.stray_cause() != nullptr) throw_not_a_number(left);
  return TermBuilder::truth(strict ? left.as_string() < right.as_string()
                                   : left.as_string() <= right.as_string());
}

Algebra::Order Algebra::order(const Value& left, const Value& right, Traits& traits) {
  if (!left.is(Kind::List) || !right.is(Kind::List)) {
    return {less(left, right, true, traits), less(left, right, false, traits)};
  }
  const ListOrder lists = order_of_items(left, right, traits);
  return {chain(lists.open, lists.rest.less), chain(lists.open, lists.rest.at_most)};
}

Algebra::ListOrder Algebra::order_of_items(const Value& left, const Value& right, Traits& traits) {
  ListOrder lists{.rest = {TermBuilder::truth(left.size() < right.size()),
                           TermBuilder::truth(left.size() <= right.size())}};
  const std::size_t shared = std::min(left.size(), right.size());
  check_item_count(shared);
  for (std::size_t at = 0; at < shared; ++at) {
    poll_stop_at(at);
    const Order item = order(left.at(at), right.at(at), traits);
    if (item.less == Terms::kTrue || item.at_most == Terms::kFalse) {
      lists.rest = item;
      break;
    }
    if (item.less != Terms::kFalse || item.at_most != Terms::kTrue) lists.open.push_back(item);
  }
  return lists;
}

Term Algebra::chain(std::span<const Order> items, Term if_all_equal) {
  Term holds = if_all_equal;
  for (const Order item : std::views::reverse(items)) {
    poll_stop();
    holds = builder_.both(item.at_most, builder_.either(item.less, holds));
  }
  return holds;
}

}  // namespace btlang
