// Random expressions, each as source text and as a function that says what the language defines it to be.
// The functions share nothing with the interpreter but Number.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "lang/value/number.hpp"

namespace btlang::testing {

// A value for each variable. A bool is 0 or 1, and a string its position in kWords.
using Point = std::vector<Number>;
using Maybe = std::optional<Number>;

inline constexpr std::array<const char*, 4> kWords{"'a'", "'b'", "'c'", "'dd'"};

// The functions that the expressions may call.
inline constexpr std::string_view kRandomDefs = R"(
def half(n) { constraint n % 2 == 0; return n // 2 }
def ordered(a, b) { if a > 0 { constraint a < b } else { constraint b != 0 } }
def square(n) { aux r in -2..2; constraint r * r == n }
def root(n) { aux r in 0..2; constraint r * r == n; return r }
)";

struct RandomVariable {
  enum class Type : std::uint8_t { Number, Bool, String };

  std::string name;
  Type type = Type::Number;
  std::string domain;
  std::vector<Number> values;
};

template <class Result>
struct Formula {
  std::string text;
  std::function<Result(const Point&)> at;
};
using Quantity = Formula<Maybe>;  // A number or a string, which may be undefined.
using Claim = Formula<bool>;
using Row = Formula<std::optional<std::vector<Number>>>;  // Undefined if any item is.

class RandomExpressions {
 public:
  explicit RandomExpressions(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  // The first one must be a number.
  const RandomVariable& add_variable(RandomVariable::Type type);
  [[nodiscard]] const std::vector<RandomVariable>& variables() const { return variables_; }

  Quantity number(int depth);
  Quantity word(int depth);
  // `positive` allows calls that declare `aux`.
  Claim claim(int depth, bool positive = false);

 private:
  Quantity constant();
  std::optional<Quantity> variable(RandomVariable::Type type);
  // It depends on variables as written, so a bad divisor or index is undefined, not an error.
  Quantity varying(int depth);
  Quantity arithmetic(int depth);
  Quantity aggregate(int depth);
  Quantity selection(int depth);
  Row row(std::size_t size, int depth);
  Row conditions(std::size_t size, int depth);
  Claim comparison(int depth);
  Claim membership(int depth);
  Claim connective(int depth, bool positive);
  Claim call(int depth, bool positive);

  // random_globals.cpp
  Claim global(int depth);
  Claim counting_global(int depth);
  Claim packing_global(int depth);
  Claim graph_global(int depth);

  std::mt19937_64 random_;
  std::vector<RandomVariable> variables_;
};

// A formula that is undefined, or false, wherever one of its parts is undefined.
template <class Result, class Meaning, class... Parts>
Formula<Result> strictly(std::string text, Meaning meaning, const Parts&... parts) {
  return {std::move(text), [meaning, functions = std::tuple(parts.at...)](const Point& point) {
            const auto values =
                std::apply([&](const auto&... at) { return std::tuple(at(point)...); }, functions);
            return std::apply(
                [&](const auto&... value) { return (value && ...) ? Result(meaning(*value...)) : Result(); },
                values);
          }};
}

inline Number number_of(bool truth) { return Number(truth ? 1 : 0); }

// The item at a key that counts from 0.
template <class Item>
std::optional<Item> item_at(const std::vector<Item>& items, Number key) {
  if (!key.is_integer() || key.numerator() < 0 || key.numerator() >= std::ssize(items)) return std::nullopt;
  return items[static_cast<std::size_t>(key.numerator())];
}

}  // namespace btlang::testing
