// Built-ins on numbers and conditions.
#include <fmt/format.h>

#include "lang/builtins/builtins.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/interpreter.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

using Style = Builtin::Style;

// Everything inside a first argument, but for the constants that fold into a total.
struct Leaves {
  std::vector<Value> kept;
  Int total = 0;
};

// `filtered` gives what a leaf counts as under a filter on variables.
template <class Filtered>
Leaves leaves_of(const Arguments& arguments, Style style, const Filtered& filtered) {
  const Value& items = need_collection(arguments[0]);
  check_item_count(items.size());
  Leaves leaves{.total = arguments.folded};
  if (!items.is_constant()) leaves.kept.reserve(items.size());
  for (std::size_t at = 0, seen = 0; at < items.size(); ++at) {
    const bool is_filtered = !arguments.filters.empty() && !arguments.filters[at].is_constant();
    for_each_leaf(items.at(at), [&](const Value& leaf) {
      arguments.interpreter.poll();
      check_item_count(++seen);
      if (is_filtered) {
        leaves.kept.push_back(filtered(arguments.filters[at], leaf));
      } else if (!Builtin::folds(style, leaf, leaves.total)) {
        leaves.kept.push_back(leaf);
      }
    });
  }
  return leaves;
}

Leaves conditions_of(const Arguments& arguments, Style style) {
  return leaves_of(arguments, style, [&](const Value& filter, const Value& leaf) {
    return arguments.algebra.connect(style == Style::UntilFalse ? Operator::Implies : Operator::And, filter,
                                     leaf);
  });
}

// The number where the filter holds, and 0 elsewhere, even if it is undefined there.
Value number_if(Algebra& algebra, const Value& filter, const Value& value) {
  Traits traits;
  const Term kept = algebra.two_way_condition(filter, traits);
  Traits own;
  const Scaled number = algebra.number(value, own);
  own.defined = own.defined == Terms::kTrue ? own.defined : algebra.builder().implies(kept, own.defined);
  algebra.merge(own, traits);
  return algebra.make_number({algebra.builder().product(kept, number.term), number.denominator}, traits);
}

Value sum(const Arguments& arguments) {
  const Leaves leaves = leaves_of(arguments, Style::Sum, [&](const Value& filter, const Value& leaf) {
    return number_if(arguments.algebra, filter, leaf);
  });
  return arguments.algebra.sum(leaves.kept, leaves.total);
}

Value product(const Arguments& arguments) {
  std::vector<Value> factors;
  append_leaves(need_collection(arguments[0]).values(), factors);
  Value result = Value::integer(1);
  for (const Value& factor : factors) {
    arguments.interpreter.poll();
    if (factor.is(Kind::String)) throw_not_a_number(factor);
    result = arguments.algebra.apply(Operator::Multiply, result, factor);
  }
  return result;
}

Value count_matches(const Arguments& arguments) {
  Algebra& algebra = arguments.algebra;
  const Value& items = arguments[1].is_collection() ? need_collection(arguments[0]) : need_flat(arguments[0]);
  check_item_count(items.size());
  Traits traits;
  algebra.absorb(arguments[1], traits);
  std::vector<Value> matches;
  for (std::size_t at = 0; at < items.size(); ++at) {
    poll_stop_at(at);
    Traits own;
    const Term same = algebra.equal(items.at(at), arguments[1], own);
    const Value match = own.variable || own.defined != Terms::kTrue ? algebra.make_number({same}, own)
                                                                    : Value::boolean(same == Terms::kTrue);
    matches.push_back(arguments.filters.empty() ? match : number_if(algebra, arguments.filters[at], match));
  }
  return algebra.with_traits(algebra.sum(matches), traits);
}

Value count(const Arguments& arguments) {
  if (arguments.size() == 2) return count_matches(arguments);
  Leaves conditions = conditions_of(arguments, Style::Count);
  for (Value& condition : conditions.kept) {
    if (!has_type(condition, Coding::Type::Bool)) condition = arguments.algebra.all_of({&condition, 1});
  }
  return arguments.algebra.sum(conditions.kept, conditions.total);
}

Value extreme(const Arguments& arguments, bool largest) {
  return arguments.algebra.extreme(items_of(need_flat(arguments[0])), largest);
}

const Value& root_operand(const Value& value) {
  constexpr std::string_view kRole = "what is under a root";
  if (value.is_numeric()) return value;
  return need_number(need_constant(value, kRole,
                                   "compare squares instead, as in `dx ** 2 + dy ** 2 <= r ** 2`, or look "
                                   "the root up in a list of constants"),
                     kRole);
}

// The number of decimals is the argument at this position, if there is one.
Value root_of(const Value& square, const Arguments& arguments, std::size_t position) {
  if (arguments.size() > position) {
    const Int decimals = need_integer(arguments[position], "a number of decimals");
    if (decimals < 0)
      throw Error(fmt::format("a number of decimals must be 0 or more, but this is {}", decimals));
    return exact::square_root(square, decimals);
  }
  if (const auto root = exact::square_root(square)) return *root;
  throw Error(fmt::format("the square root of {} is no fraction, so it must be rounded", brief(square)),
              "say to how many decimals, as in `sqrt(x, 3)` or `hypot(dx, dy, 3)`");
}

Value square_root(const Arguments& arguments) {
  if (std::is_lt(exact::compare(root_operand(arguments[0]), Value::integer(0))))
    throw Error(fmt::format("{} is below 0, so it has no square root", brief(arguments[0])));
  return root_of(arguments[0], arguments, 1);
}

Value hypotenuse(const Arguments& arguments) {
  const auto squared = [&](std::size_t at) {
    return exact::product(root_operand(arguments[at]), arguments[at]);
  };
  return root_of(exact::sum(squared(0), squared(1)), arguments, 2);
}

Value common_denominator_of(const Arguments& arguments) {
  Int common = 1;
  for (const Value number : arguments[0])
    common = common_denominator(common, number.as_number().denominator());
  return Value::integer(common);
}

// In rising order for numbers.
Value domain(const Arguments& arguments) {
  if (arguments[0].is_collection()) throw_wrong_kind("a single value", arguments[0]);
  if (arguments[0].is_constant()) return Value::list({arguments[0]});
  const Symbol symbol = arguments[0].as_symbol();
  const Terms& terms = arguments.algebra.terms();
  const Domain codes = terms.op(symbol.term) == Op::Variable
                           ? arguments.interpreter.model().variables[terms.variable_index(symbol.term)].domain
                           : Domain(terms.bounds(symbol.term).min, terms.bounds(symbol.term).max);
  const Coding coding = symbol.coding;
  if (coding.type == Coding::Type::String && terms.op(symbol.term) != Op::Variable)
    return coding.alphabet->strings;
  if (codes.has_holes()) {
    return Value::generated(
        codes.size(), [coding, all = codes.values()](std::size_t at) { return coding.decode(all[at]); });
  }
  const IntRange range{.first = codes.min(), .size = codes.size()};
  if (coding == Coding{}) return Value::range(range);
  return Value::generated(range.size,
                          [coding, range](std::size_t at) { return coding.decode(range.at(at)); });
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"sum", {"xs"}, sum, Style::Sum},
    {"count", {"xs", "value?"}, count, Style::Count},
    {"all",
     {"xs"},
     [](const Arguments& in) { return in.algebra.all_of(conditions_of(in, Style::UntilFalse).kept); },
     Style::UntilFalse},
    {"any",
     {"xs"},
     [](const Arguments& in) { return in.algebra.any_of(conditions_of(in, Style::UntilTrue).kept); },
     Style::UntilTrue},
    {"abs", {"x"}, [](const Arguments& in) { return in.algebra.absolute(in[0]); }},
    {"min", {"xs"}, [](const Arguments& in) { return extreme(in, false); }, Style::Packed},
    {"max", {"xs"}, [](const Arguments& in) { return extreme(in, true); }, Style::Packed},
    {"prod", {"xs"}, product},
    {"sqrt", {"x", "decimals?"}, square_root},
    {"hypot", {"dx", "dy", "decimals?"}, hypotenuse},
    {"_common_denominator", {"numbers"}, common_denominator_of},
    {"domain", {"x"}, domain},
});

}  // namespace

std::span<const Builtin> number_builtins() { return kBuiltins; }

}  // namespace btlang
