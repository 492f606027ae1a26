// The part of Algebra that turns values into terms and back.
#include <algorithm>

#include "lang/error.hpp"
#include "lang/eval/algebra.hpp"
#include "lang/eval/checks.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

constexpr Coding kBoolCoding{.type = Coding::Type::Bool};

void refuse_helped(const Traits& traits) {
  if (!traits.helped) return;
  throw Error(
      "a call that declares `aux` can only be required to hold",
      "it cannot stand under `not`, `<=>` or `xor`, left of `=>`, as a filter or an `if` condition, or be "
      "counted as 0 or 1");
}

}  // namespace

Algebra::Algebra(Terms& terms, Alphabets& alphabets, LoadedData& data, ForeignString on_foreign_string)
    : builder_(terms),
      alphabets_(&alphabets),
      data_(&data),
      on_foreign_string_(std::move(on_foreign_string)) {}

void Algebra::require(Term condition, Traits& traits) {
  if (condition == Terms::kTrue || condition == traits.defined) return;
  traits.defined = traits.defined == Terms::kTrue ? condition : builder_.both(traits.defined, condition);
}

void Algebra::merge(const Traits& other, Traits& traits) {
  require(other.defined, traits);
  traits.variable = traits.variable || other.variable;
  traits.helped = traits.helped || other.helped;
}

void Algebra::absorb(const Value& value, Traits& traits) {
  for_each_symbol(value, [&](const Value& each) {
    const Symbol symbol = each.as_symbol();
    if (symbol.coding.type == Coding::Type::Bool) refuse_helped(symbol.traits);
    merge(symbol.traits, traits);
  });
}

Term Algebra::condition(const Value& value, Traits& traits) {
  if (value.is(Kind::Bool)) return TermBuilder::truth(value.as_bool());
  if (!value.is(Kind::Symbol)) throw_not_a_condition(value);
  Symbol symbol = value.as_symbol();
  if (symbol.coding.type != Coding::Type::Bool && !symbol.coding.typeless) throw_not_a_condition(value);
  const bool undefined = std::exchange(symbol.traits.defined, Terms::kTrue) == Terms::kFalse;
  merge(symbol.traits, traits);
  return undefined ? Terms::kFalse : symbol.term;
}

Term Algebra::two_way_condition(const Value& value, Traits& traits) {
  if (value.is(Kind::Symbol)) refuse_helped(value.as_symbol().traits);
  return condition(value, traits);
}

Scaled Algebra::number(const Value& value, Traits& traits) {
  if (value.is_numeric())
    return {builder_.constant(value.as_number().numerator()), value.as_number().denominator()};
  if (!value.is(Kind::Symbol)) throw_not_a_number(value);
  const Symbol symbol = value.as_symbol();
  if (symbol.coding.type == Coding::Type::String) throw_not_a_number(value);
  if (symbol.coding.type == Coding::Type::Bool) refuse_helped(symbol.traits);
  merge(symbol.traits, traits);
  return {symbol.term, symbol.coding.denominator};
}

Term Algebra::rescale(Scaled number, Int denominator) {
  return number.denominator == denominator ? number.term
                                           : builder_.affine(denominator / number.denominator, number.term);
}

Term Algebra::is_multiple(Term term, Int factor) {
  if (factor == 1) return Terms::kTrue;
  return builder_.equal(builder_.remainder(term, builder_.constant(factor)), builder_.constant(0));
}

Term Algebra::integer(const Value& value, Traits& traits) { return encode(value, Coding{}, traits); }

// The symbol's code in another alphabet, or -1.
Term Algebra::recode(const Symbol& symbol, const Alphabet& alphabet) {
  if (symbol.coding.alphabet == &alphabet) return symbol.term;
  const auto [known, is_new] = recodings_.try_emplace({symbol.coding.alphabet, &alphabet});
  std::optional<TableId>& table = known->second;
  if (is_new) {
    check_spelling(symbol.coding.alphabet->strings, alphabet);
    check_spelling(alphabet.strings, *symbol.coding.alphabet);
    std::vector<Int> codes;
    bool unchanged = true;
    for (const Value string : symbol.coding.alphabet->strings) {
      const auto position = alphabet.strings.position_of(string);
      unchanged = unchanged && position == codes.size();
      codes.push_back(position ? static_cast<Int>(*position) : -1);
    }
    if (!unchanged) table = builder_.constants(ConstantTable(std::move(codes)));
  }
  return table ? builder_.lookup(symbol.term, *table) : symbol.term;
}

Term Algebra::encode(const Value& value, const Coding& coding, Traits& traits) {
  if (coding.type != Coding::Type::String) {
    const Scaled scaled = number(value, traits);
    const Int denominator = common_denominator(scaled.denominator, coding.denominator);
    const Term term = rescale(scaled, denominator);
    const Int surplus = denominator / coding.denominator;
    require(is_multiple(term, surplus), traits);
    return surplus == 1 ? term : builder_.quotient(term, builder_.constant(surplus));
  }
  if (!has_type(value, Coding::Type::String) && !is_typeless(value)) throw_wrong_kind("a string", value);
  Term code = builder_.constant(-1);
  if (value.is(Kind::String)) {
    code = builder_.constant(constant_code(value, coding).value_or(-1));
  } else {
    merge(value.as_symbol().traits, traits);
    if (!is_typeless(value)) code = recode(value.as_symbol(), *coding.alphabet);
  }
  require(builder_.less_equal(builder_.constant(0), code), traits);
  return code;
}

std::optional<Int> Algebra::constant_code(const Value& constant, const Coding& coding) {
  if (constant.is(Kind::None) || coding.typeless) return std::nullopt;
  const bool is_string = coding.type == Coding::Type::String;
  if (is_string ? !constant.is(Kind::String) : !constant.is_numeric()) {
    throw_incomparable(Value::symbol({.coding = coding, .traits = {.variable = true}}), constant);
  }
  if (is_string) data_->check_among(constant, coding.alphabet->strings);
  const auto code = coding.encode(constant);
  if (!code && is_string && coding.alphabet->declared)
    on_foreign_string_(constant, *coding.alphabet, Meeting::Direct);
  return code;
}

void Algebra::check_spelling(const Value& strings, const Alphabet& alphabet) {
  for (const Value string : strings) {
    data_->check_among(string, alphabet.strings);
    // Single letters may be just the alphabet of a grid of text.
    if (alphabet.declared && string.is(Kind::String) && string.size() > 1 &&
        !alphabet.strings.position_of(string)) {
      on_foreign_string_(string, alphabet, Meeting::Indirect);
    }
  }
}

Coding Algebra::common_coding(std::span<const Value> values) {
  const auto typed = std::ranges::find_if_not(values, is_typeless);
  if (typed == values.end()) return {.typeless = true};
  if (has_type(*typed, Coding::Type::String)) return common_alphabet(values);
  Coding coding = kBoolCoding;
  for (std::size_t step = 0; const Value& value : values) {
    poll_stop_at(step++);
    if (is_typeless(value) || has_type(value, Coding::Type::Bool)) continue;
    if (!has_type(value, Coding::Type::Number)) throw_not_a_number(value);
    const Int own =
        value.is(Kind::Symbol) ? value.as_symbol().coding.denominator : value.as_number().denominator();
    coding = {.denominator = common_denominator(coding.denominator, own)};
  }
  return coding;
}

Coding Algebra::common_alphabet(std::span<const Value> values) {
  std::vector<const Alphabet*> used;
  for (const Value& value : values) {
    if (is_typeless(value)) continue;
    if (!has_type(value, Coding::Type::String)) throw_wrong_kind("a string like the other items", value);
    const Alphabet* alphabet = value.is(Kind::Symbol) ? value.as_symbol().coding.alphabet : nullptr;
    if (alphabet != nullptr && std::ranges::find(used, alphabet) == used.end()) used.push_back(alphabet);
  }
  const auto is_in_first = [&](const Value& value) {
    return !value.is(Kind::String) || used[0]->strings.position_of(value);
  };
  if (used.size() == 1 && std::ranges::all_of(values, is_in_first)) {
    return {.type = Coding::Type::String, .alphabet = used[0]};
  }
  DistinctValues strings;
  for (const Alphabet* alphabet : used) {
    for (const Value string : alphabet->strings) strings.add(string);
  }
  const std::size_t of_symbols = strings.size();
  for (std::size_t step = 0; const Value& value : values) {
    poll_stop_at(step++);
    if (value.is(Kind::String)) strings.add(value);
  }
  const bool declared = strings.size() == of_symbols && std::ranges::all_of(used, &Alphabet::declared);
  return alphabets_->coding(std::move(strings).list(), declared);
}

Column Algebra::column(std::span<const Value> values, Traits& traits) {
  Column column{.coding = common_coding(values)};
  column.terms.reserve(values.size());
  for (const Value& value : values) {
    poll_stop_at(column.terms.size());
    column.terms.push_back(encode(value, column.coding, traits));
  }
  return column;
}

ConstantColumn Algebra::constant_column(std::span<const Value> constants) {
  const Coding coding = common_coding(constants);
  std::vector<Int> codes;
  codes.reserve(constants.size());
  for (const Value& constant : constants) {
    poll_stop_at(codes.size());
    const auto code = coding.encode(constant);
    if (!code) throw Overflow();
    codes.push_back(*code);
  }
  return {builder_.constants(ConstantTable(std::move(codes))), coding};
}

Value Algebra::make(Term term, const Coding& coding, const Traits& traits) {
  if (coding.type == Coding::Type::Bool) return make_condition(term, traits);
  if (!traits.variable && traits.defined == Terms::kTrue) return coding.decode(terms().bounds(term).min);
  return Value::symbol({term, coding, traits});
}

Value Algebra::make_condition(Term term, const Traits& traits) {
  if (traits.defined != Terms::kTrue) term = builder_.both(term, traits.defined);
  if (!traits.variable) return Value::boolean(term == Terms::kTrue);
  return Value::symbol({term, kBoolCoding, {.variable = true, .helped = traits.helped}});
}

Value Algebra::make_number(Scaled number, const Traits& traits) {
  return make(number.term, {.denominator = number.denominator}, traits);
}

Value Algebra::with_traits(const Value& value, const Traits& traits) {
  if (!traits.variable && traits.defined == Terms::kTrue) return value;
  return map_leaves(value, [&](const Value& leaf) {
    if (leaf.is(Kind::None)) return leaf;
    Traits own = traits;
    if (leaf.is(Kind::Symbol)) {
      merge(leaf.as_symbol().traits, own);
      return make(leaf.as_symbol().term, leaf.as_symbol().coding, own);
    }
    const Column constant = column({&leaf, 1}, own);
    return make(constant.terms[0], constant.coding, own);
  });
}

Value Algebra::without_traits(const Value& value, Traits& traits) {
  absorb(value, traits);
  bool plain = true;
  for_each_symbol(value, [&](const Value& each) {
    plain = plain && each.as_symbol().traits.defined == Terms::kTrue && !each.as_symbol().traits.helped;
  });
  if (plain) return value;
  return map_symbols(value, [&](const Value& each) {
    const Symbol symbol = each.as_symbol();
    return Value::symbol({symbol.term,
                          symbol.coding,
                          {.defined = TermBuilder::truth(!symbol.coding.typeless), .variable = true}});
  });
}

}  // namespace btlang
