#include "tests/lang/random_expressions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace btlang::testing {
namespace {

using Numbers = std::vector<Number>;
using Type = RandomVariable::Type;

const Number kZero;

template <class Result>
std::string list_text(const std::vector<Formula<Result>>& items) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + item.text;
  return "[" + text + "]";
}

Quantity fixed(std::string text, Number value) {
  return {std::move(text), [value](const Point&) { return value; }};
}

Quantity as_number(const Claim& claim) {
  return {claim.text, [at = claim.at](const Point& point) { return number_of(at(point)); }};
}

Row row_of(const std::vector<Quantity>& items) {
  return {list_text(items), [items](const Point& point) -> std::optional<Numbers> {
            Numbers values;
            for (const Quantity& item : items) {
              const Maybe value = item.at(point);
              if (!value) return std::nullopt;
              values.push_back(*value);
            }
            return values;
          }};
}

template <class Result>
Formula<Result> chosen(const Claim& condition, const Formula<Result>& then,
                       const Formula<Result>& otherwise) {
  return {fmt::format("({} if {} else {})", then.text, condition.text, otherwise.text),
          [=](const Point& point) { return (condition.at(point) ? then : otherwise).at(point); }};
}

template <class Result>
Formula<Result> element(const std::vector<Formula<Result>>& items, const Quantity& key) {
  return {fmt::format("{}[{}]", list_text(items), key.text), [=](const Point& point) {
            const auto item = key.at(point) ? item_at(items, *key.at(point)) : std::nullopt;
            return item ? item->at(point) : Result();
          }};
}

template <class Compared>
Claim compared(std::size_t which, const Formula<Compared>& left, const Formula<Compared>& right) {
  constexpr std::array kSigns{"==", "!=", "<", "<=", ">", ">="};
  return strictly<bool>(
      fmt::format("({} {} {})", left.text, kSigns[which], right.text),
      [which](const auto& a, const auto& b) {
        return std::array{a == b, a != b, a<b, a <= b, a> b, a >= b}[which];
      },
      left, right);
}

Number power_of(Number base, Int exponent) {
  if (exponent <= 1) return exponent == 0 ? Number(1) : base;
  return power_of(base * base, exponent / 2) * power_of(base, exponent % 2);
}

bool is_among(const Numbers& values, Number value) { return std::ranges::count(values, value) > 0; }

}  // namespace

const RandomVariable& RandomExpressions::add_variable(Type type) {
  RandomVariable variable{fmt::format("v{}", variables_.size()), type, "bool", {kZero, Number(1)}};
  if (type != Type::Bool) variable.values.clear();
  if (type == Type::String) {
    std::vector<std::string> words;
    for (std::size_t word = below(kWords.size()); words.size() < 3; word = (word + 1) % kWords.size()) {
      words.emplace_back(kWords[word]);
      variable.values.emplace_back(static_cast<Int>(word));
    }
    variable.domain = fmt::format("[{}]", fmt::join(words, ", "));
  } else if (type == Type::Number && one_in(3)) {
    std::vector<std::string> texts;
    for (std::size_t left = 1 + below(4); left > 0; --left) {
      const Quantity value = constant();
      texts.push_back(value.text);
      if (!is_among(variable.values, *value.at({}))) variable.values.push_back(*value.at({}));
    }
    variable.domain = fmt::format("[{}]", fmt::join(texts, ", "));
  } else if (type == Type::Number) {
    const Int first = one_in(2) ? 0 : static_cast<Int>(below(4)) - 2;
    const Int last = first + static_cast<Int>(one_in(8) ? 0 : 1 + below(3));
    for (Int value = first; value <= last; ++value) variable.values.emplace_back(value);
    variable.domain = fmt::format("{}..{}", first, last);
  }
  return variables_.emplace_back(std::move(variable));
}

Quantity RandomExpressions::constant() {
  constexpr std::array<Int, 4> kHuge{Int{1} << 31U, -(Int{1} << 31U) - 1, 1'000'000'000'007, Int{1} << 61U};
  Number value(static_cast<Int>(below(6)) - 2);
  if (one_in(8)) value = Number::fraction(static_cast<Int>(below(9)) - 3, 2 + below(3));
  if (one_in(40)) value = Number(kHuge[below(kHuge.size())]);
  return fixed("(" + value.text() + ")", value);
}

std::optional<Quantity> RandomExpressions::variable(Type type) {
  for (std::size_t tried = 0, start = below(variables_.size()); tried < variables_.size(); ++tried) {
    const std::size_t index = (start + tried) % variables_.size();
    if (variables_[index].type == type) {
      return Quantity{variables_[index].name, [index](const Point& point) { return point[index]; }};
    }
  }
  return std::nullopt;
}

Quantity RandomExpressions::varying(int depth) {
  Quantity bare = variable(Type::Number).value();
  if (one_in(2)) return bare;
  const Quantity more = number(depth - 1);
  return strictly<Maybe>(fmt::format("({} - {})", bare.text, more.text), std::minus(), bare, more);
}

Quantity RandomExpressions::number(int depth) {
  if (depth <= 0 || one_in(4)) return one_in(4) ? constant() : variable(Type::Number).value();
  switch (below(8)) {
    case 0: return as_number(claim(depth - 1));
    case 1:
    case 2: return aggregate(depth);
    case 3:
    case 4: return selection(depth);
    default: return arithmetic(depth);
  }
}

Quantity RandomExpressions::arithmetic(int depth) {
  const Quantity a = number(depth - 1);
  const std::size_t which = below(11);
  const Quantity b = which < 3 ? number(depth - 1) : varying(depth - 1);
  const auto make = [&](std::string_view pattern, const std::function<Maybe(Number, Number)>& meaning) {
    return strictly<Maybe>(fmt::format(fmt::runtime(pattern), a.text, b.text), meaning, a, b);
  };
  const auto unary = [&](std::string_view pattern, const std::function<Maybe(Number)>& meaning) {
    return strictly<Maybe>(fmt::format(fmt::runtime(pattern), a.text), meaning, a);
  };
  switch (which) {
    case 0: return make("({} + {})", std::plus());
    case 1: return make("({} - {})", std::minus());
    case 2: return make("({} * {})", std::multiplies());
    case 3:
      return make("({} // {})",
                  [](Number x, Number y) { return y == kZero ? Maybe() : Number((x / y).floor()); });
    case 4:
      return make("({} % {})", [](Number x, Number y) {
        return y == kZero ? Maybe() : x - (y * Number((x / y).floor()));
      });
    case 5:
      return make("({} ** {})", [](Number x, Number y) {
        return y < kZero || !y.is_integer() ? Maybe() : power_of(x, y.numerator());
      });
    case 6: return unary("(-{} / 1.5)", [](Number x) { return x * Number::fraction(-2, 3); });
    case 7: return unary("abs({})", [](Number x) { return std::max(x, -x); });
    case 8: return unary("ceil({})", [](Number x) { return Number(x.ceil()); });
    case 9:
      return unary("({} ** 2 % -3)",
                   [](Number x) { return (x * x) + (Number(3) * Number((x * x / Number(-3)).floor())); });
    default:
      return unary("half({})",
                   [](Number x) { return (x / Number(2)).is_integer() ? x / Number(2) : Maybe(); });
  }
}

Quantity RandomExpressions::aggregate(int depth) {
  const std::size_t which = below(7);
  const Row xs = row(below(4) + (which < 2 ? 1 : 0), depth - 1);
  const auto make = [&](std::string_view name, const std::function<Number(Numbers)>& meaning) {
    return strictly<Maybe>(fmt::format("{}({})", name, xs.text), meaning, xs);
  };
  const Quantity other = number(depth - 1);
  switch (which) {
    case 0: return make("min", [](const Numbers& v) { return std::ranges::min(v); });
    case 1: return make("max", [](const Numbers& v) { return std::ranges::max(v); });
    case 2: return make("sum", [](const Numbers& v) { return std::accumulate(v.begin(), v.end(), kZero); });
    case 3:
      return make("prod", [](const Numbers& v) {
        return std::accumulate(v.begin(), v.end(), Number(1), std::multiplies());
      });
    case 4:
      return make("count_distinct", [](Numbers v) {
        std::ranges::sort(v);
        return Number(std::unique(v.begin(), v.end()) - v.begin());
      });
    case 5:
      return strictly<Maybe>(
          fmt::format("count({}, {})", xs.text, other.text),
          [](const Numbers& v, Number x) { return Number(std::ranges::count(v, x)); }, xs, other);
    default: {
      const Claim kept = claim(depth - 1);
      return {fmt::format("sum(k * {} for k in 1..2 if {})", other.text, kept.text), [=](const Point& point) {
                return !kept.at(point) ? kZero : other.at(point) ? *other.at(point) * Number(3) : Maybe();
              }};
    }
  }
}

Quantity RandomExpressions::selection(int depth) {
  const Quantity key = varying(depth - 1);
  std::vector<Quantity> items(below(4));
  for (Quantity& item : items) item = one_in(2) ? constant() : number(depth - 1);
  switch (below(6)) {
    case 0: return chosen(claim(depth - 1), number(depth - 1), number(depth - 1));
    case 1: {
      const Quantity column = varying(depth - 1);
      return strictly<Maybe>(
          fmt::format("[[0, 1, 2], [3, 4, 5]][{}, {}]", key.text, column.text),
          [](Number r, Number c) {
            return item_at(Numbers(2), r) && item_at(Numbers(3), c) ? (r * Number(3)) + c : Maybe();
          },
          key, column);
    }
    case 2:
      return strictly<Maybe>(
          fmt::format("get({{2: 1, -1: 0.5, 0.5: 3}}, {}, 7)", key.text),
          [](Number k) {
            return k == Number(2)    ? Number(1)
                   : k == Number(-1) ? Number::fraction(1, 2)
                                     : Number(k == Number::fraction(1, 2) ? 3 : 7);
          },
          key);
    case 3: {
      const Quantity name = word(depth - 1);
      return strictly<Maybe>(
          fmt::format("{{('b', 0): 1, ('dd', 1): 3, ('a', 1): 0}}[[{}][v0 - v0], {}]", name.text, key.text),
          [](Number w, Number k) { return w != Number(2) && k == number_of(w != Number(1)) ? w : Maybe(); },
          name, key);
    }
    default: {
      // Taken for a bool, an element out of range would be false instead of undefined.
      if (!items.empty()) items[0].text = fmt::format("(0 + {})", items[0].text);
      Quantity item = element(items, key);
      if (items.empty()) item.text = fmt::format("(0 + {})", item.text);
      return item;
    }
  }
}

Quantity RandomExpressions::word(int depth) {
  if (depth > 0 && one_in(3)) {
    return one_in(2)
               ? chosen(claim(depth - 1), word(depth - 1), word(depth - 1))
               : element(std::vector{word(depth - 1), word(depth - 1), word(depth - 1)}, varying(depth - 1));
  }
  if (const auto own = variable(Type::String); own && !one_in(3)) return *own;
  // Not written in place, so it may be outside a variable's domain.
  const std::size_t which = below(kWords.size());
  return fixed(fmt::format("str({})", kWords[which]), Number(static_cast<Int>(which)));
}

Row RandomExpressions::row(std::size_t size, int depth) {
  std::vector<Quantity> items(size);
  for (Quantity& item : items) item = number(one_in(3) ? depth : 0);
  return row_of(items);
}

Row RandomExpressions::conditions(std::size_t size, int depth) {
  std::vector<Quantity> items(size);
  for (Quantity& item : items) item = as_number(claim(one_in(3) ? depth : 0));
  return row_of(items);
}

Claim RandomExpressions::claim(int depth, bool positive) {
  if (depth <= 0) {
    const auto own = variable(Type::Bool);
    return own && one_in(2) ? strictly<bool>(
                                  own->text, [](Number value) { return value != kZero; }, *own)
                            : comparison(0);
  }
  switch (below(10)) {
    case 0: return membership(depth);
    case 1: return call(depth, positive);
    case 2:
    case 3: return comparison(depth);
    case 4:
    case 5:
    case 6: return global(depth);
    default: return connective(depth, positive);
  }
}

Claim RandomExpressions::comparison(int depth) {
  if (depth > 0 && one_in(5)) return compared(below(6), row(below(3), depth - 1), row(below(4), depth - 1));
  if (one_in(5)) return compared(below(2), word(depth), word(depth));
  return compared(below(6), number(depth), number(depth));
}

Claim RandomExpressions::membership(int depth) {
  const bool wanted = one_in(2);
  const Quantity x = number(depth - 1);
  const Quantity y = varying(depth - 1);
  const std::string start = fmt::format("({} {}", x.text, wanted ? "in" : "not in");
  switch (below(5)) {
    case 0: {
      const Row xs = row(below(4), depth - 1);
      return strictly<bool>(
          fmt::format("{} {})", start, xs.text),
          [=](Number v, const Numbers& all) { return is_among(all, v) == wanted; }, x, xs);
    }
    case 1:
      return strictly<bool>(
          fmt::format("{} {}..<3)", start, y.text),
          [=](Number v, Number first) {
            return first.is_integer() && (v.is_integer() && first <= v && v < Number(3)) == wanted;
          },
          x, y);
    case 2:
      return strictly<bool>(
          start + " range(3, -4, -2))",
          [=](Number v) { return is_among({Number(3), Number(1), Number(-1), Number(-3)}, v) == wanted; }, x);
    case 3:
      return strictly<bool>(
          fmt::format("{} [[], [0], [1, -1]][{}])", start, y.text),
          [=](Number v, Number key) {
            const auto options = item_at<Numbers>({{}, {kZero}, {Number(1), Number(-1)}}, key);
            return options && is_among(*options, v) == wanted;
          },
          x, y);
    default:
      return strictly<bool>(
          fmt::format("(({}, {}) in [(0, 1), (1, 0), (2, -1), (0.5, 0.5)])", x.text, y.text),
          [](Number a, Number b) {
            return a + b == Number(1) && is_among({kZero, Number(1), Number(2), Number::fraction(1, 2)}, a);
          },
          x, y);
  }
}

Claim RandomExpressions::connective(int depth, bool positive) {
  const std::size_t which = below(10);
  const Claim a = claim(depth - 1, positive && which < 2);
  const Claim b = claim(depth - 1, positive && which < 5);
  const auto make = [&](std::string_view pattern, bool (*meaning)(bool, bool)) {
    return Claim{fmt::format(fmt::runtime(pattern), a.text, b.text),
                 [=](const Point& point) { return meaning(a.at(point), b.at(point)); }};
  };
  switch (which) {
    case 0: return make(one_in(2) ? "({} and {})" : "all([{}, [{}]])", [](bool p, bool q) { return p && q; });
    case 1: return make(one_in(2) ? "({} or {})" : "any([{}, {}])", [](bool p, bool q) { return p || q; });
    case 2:
      return make(one_in(2) ? "({} => {})" : "all({1} for k in 1..2 if {0})",
                  [](bool p, bool q) { return !p || q; });
    case 3: return chosen(a, b, claim(depth - 1, positive));
    case 4: return element(std::vector{a, b}, varying(depth - 1));
    case 5: return make("({} xor {})", [](bool p, bool q) { return p != q; });
    case 6: return make("({} <=> {})", [](bool p, bool q) { return p == q; });
    case 7: return make("any({1} for k in 1..2 if {0})", [](bool p, bool q) { return p && q; });
    default: return make("(not {0})", [](bool p, bool) { return !p; });
  }
}

Claim RandomExpressions::call(int depth, bool positive) {
  const Quantity a = number(depth - 1);
  const Quantity b = number(depth - 1);
  const Numbers squares{kZero, Number(1), Number(4)};
  if (positive && one_in(2)) {
    return strictly<bool>(
        fmt::format("square({})", a.text), [=](Number n) { return is_among(squares, n); }, a);
  }
  if (positive) {
    return strictly<bool>(
        fmt::format("(root({}) != {})", a.text, b.text),
        [=](Number n, Number r) { return is_among(squares, n) && (r < kZero || r * r != n); }, a, b);
  }
  // Each comparison in the body is false where its own operands are undefined.
  return {fmt::format("ordered({}, {})", a.text, b.text), [=](const Point& point) {
            const Maybe x = a.at(point);
            const Maybe y = b.at(point);
            return y && (x && *x > kZero ? *x < *y : *y != kZero);
          }};
}

}  // namespace btlang::testing
