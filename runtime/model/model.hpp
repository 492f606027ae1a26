#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "runtime/model/origins.hpp"
#include "runtime/model/state_space.hpp"
#include "runtime/model/terms.hpp"

namespace btlang {

struct Variable {
  Domain domain;
  Term term;
  bool helper = false;  // It need only exist, and never makes two solutions differ.
};

struct Constraint {
  Term condition;
  OriginId origin;
};

// A variable fixed by a given.
struct Clue {
  std::uint32_t variable = 0;
  Int value = 0;
};

// An array of variables whose clues can be swapped without building the Model again.
struct Given {
  std::string name;
  std::vector<std::uint32_t> cells;  // Variables, row by row.
  std::vector<Clue> clues;           // Those that the spec or its data state.
  OriginId origin;
};

// A wish constrains nothing by itself; the reader puts its weight into an objective.
struct Wish {
  Term condition;
  OriginId origin;
};

// One step of a search order that a model asks for.
struct SearchPhase {
  enum class Pick : std::uint8_t {
    InOrder,
    FewestValues,
    MostValues,
    SmallestValue,
    LargestValue,
    MostConstraints,
    FewestValuesThenMostConstraints,
    MaxRegret,
    FewestValuesPerFailure,
  };
  enum class Try : std::uint8_t { Min, Max, Middle, Median, Random, LowerHalf, UpperHalf, NotMin, NotMax };

  std::vector<Term> terms;
  Pick pick = Pick::InOrder;
  Try first = Try::Min;
};

// What a reader builds and the runtime solves. The runtime never changes one.
struct Model {
  Terms terms;
  std::vector<Variable> variables;
  std::vector<Constraint> constraints;
  std::vector<Given> givens;
  std::vector<Wish> wishes;
  std::vector<Term> objectives;  // Earlier ones matter first.
  bool maximize = false;
  std::vector<SearchPhase> search_order;
  std::optional<StateSpace> state_space;
  Origins origins;

  // Throws Overflow for a domain beyond kMaxMagnitude. An empty one leaves the Model without solutions.
  Term add_variable(Domain domain, bool helper = false) {
    const Interval bounds =
        domain.empty() ? Interval{0, 1} : Interval{checked(domain.min()), checked(domain.max())};
    const Term term = terms.intern(Op::Variable, {}, std::array<Int, 1>{std::ssize(variables)}, bounds);
    variables.push_back({std::move(domain), term, helper});
    return term;
  }

  [[nodiscard]] std::vector<Clue> stated_clues() const {
    std::vector<Clue> clues;
    for (const Given& given : givens) clues.insert(clues.end(), given.clues.begin(), given.clues.end());
    return clues;
  }
};

}  // namespace btlang
