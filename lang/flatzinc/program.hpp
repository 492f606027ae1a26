// A FlatZinc file without its names, in a few bytes for each item. A variable's definition may stand
// after its uses, so no term can be made before the whole file is read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lang/error.hpp"
#include "runtime/model/model.hpp"

namespace btlang::flatzinc {

struct Builtin;

// An end of a domain that stands for no bound at all.
inline constexpr Int kInfinity = kMaxMagnitude;

inline bool is_bounded(const Domain& domain) { return domain.min() > -kInfinity && domain.max() < kInfinity; }

// A variable or a small constant. A larger constant is a variable with one value.
class Scalar {
 public:
  static constexpr Int kLargestConstant = (Int{1} << 30U) - 1;

  static Scalar of_variable(std::size_t index) { return Scalar(static_cast<std::int32_t>(2 * index + 1)); }
  static Scalar of_constant(Int value) { return Scalar(static_cast<std::int32_t>(2 * value)); }

  [[nodiscard]] bool is_variable() const { return code_ % 2 != 0; }
  [[nodiscard]] std::uint32_t variable() const { return static_cast<std::uint32_t>(code_) / 2; }
  [[nodiscard]] Int constant() const { return code_ / 2; }
  bool operator==(const Scalar&) const = default;

 private:
  explicit Scalar(std::int32_t code) : code_(code) {}
  std::int32_t code_;
};

// A run of a Program's scalars. For a set, `first` is its place among the sets, and the size is 0.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t size = 0;

  auto operator<=>(const Slice&) const = default;
};

struct Declared {
  Domain domain;
  bool boolean = false;
  bool visible = true;  // Solutions that differ in it are different solutions.
};

// Whether a built-in holds outright, or its last argument is equal to it or implies it.
enum class Form : std::uint8_t { Plain, Reified, HalfReified };

inline constexpr std::uint32_t kNone = UINT32_MAX;

struct Statement {
  const Builtin* builtin = nullptr;
  std::uint32_t first_argument = 0;
  std::uint32_t line = 0;
  std::uint32_t defines = kNone;  // The variable that its defines_var names.
  std::uint8_t arity = 0;
  Form form = Form::Plain;
};

struct Search {
  Slice variables;
  SearchPhase::Pick pick;
  SearchPhase::Try first;
};

// A name that each solution prints.
struct OutputName {
  std::string name;
  bool boolean = false;
  std::vector<Interval> axes;  // None for a scalar.
  Slice items;
};

struct Program {
  std::string file;
  std::vector<Declared> variables;
  std::vector<Statement> statements;
  std::vector<Slice> arguments;
  std::vector<Scalar> scalars;
  std::vector<Domain> sets;
  std::vector<Search> searches;
  std::vector<OutputName> outputs;
  std::optional<Scalar> objective;
  bool maximize = false;
  bool contradictory = false;  // Some domain is empty, or leaves out the constant that it is given.

  [[nodiscard]] std::span<const Scalar> operator[](Slice slice) const {
    return slice.size == 0 ? std::span<const Scalar>() : std::span(scalars).subspan(slice.first, slice.size);
  }
  [[nodiscard]] std::span<const Slice> arguments_of(const Statement& statement) const {
    return std::span(arguments).subspan(statement.first_argument, statement.arity);
  }
  [[nodiscard]] Interval bounds(Scalar scalar) const {
    if (!scalar.is_variable()) return {scalar.constant(), scalar.constant()};
    const Domain& domain = variables[scalar.variable()].domain;
    return {domain.min(), domain.max()};
  }

  [[nodiscard]] Error error(std::uint32_t line, std::string message) const {
    return {Place{file, line}, std::move(message)};
  }

  void restrict(Scalar scalar, const Domain& allowed) {
    if (!scalar.is_variable()) {
      contradictory = contradictory || !allowed.contains(scalar.constant());
      return;
    }
    Domain& domain = variables[scalar.variable()].domain;
    if (Domain rest = domain.intersection(allowed); rest.empty()) {
      contradictory = true;
    } else {
      domain = std::move(rest);
    }
  }
};

}  // namespace btlang::flatzinc
