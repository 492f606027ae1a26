#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/model/model.hpp"

namespace btlang {

// A condition that must be true, or must be false.
struct Requirement {
  Term condition;
  bool truth;
  std::uint32_t constraint = 0;  // The first of the Model's constraints that states it.
};

// What must hold outright in a Model, with conjunctions taken apart, and how its terms are used. Presolve
// works it out once, for everything that reads the Model. Making one polls the StopScope.
class ModelStructure {
 public:
  static constexpr std::size_t kFewVariables = 3;

  explicit ModelStructure(const Model& model);

  [[nodiscard]] std::span<const Requirement> requirements() const { return requirements_; }
  // How many terms and roots use it, up to a small limit.
  [[nodiscard]] unsigned uses(Term term) const { return facts_[term.id].uses; }
  // Whether it is built by logic alone from comparisons of single variables with constants.
  [[nodiscard]] bool is_logic(Term term) const { return facts_[term.id].is_logic; }
  // The indices of its variables if there are few; else none.
  [[nodiscard]] std::span<const std::uint32_t> few_variables(Term term) const {
    const Facts& facts = facts_[term.id];
    return {facts.variables.data(), facts.variable_count <= kFewVariables ? facts.variable_count : 0U};
  }
  // Terms that stand high above the last of these. Visiting them first, in order, keeps every recursion
  // shallow.
  [[nodiscard]] std::span<const Term> deep_terms() const { return deep_terms_; }

 private:
  struct Facts {
    std::array<std::uint32_t, kFewVariables> variables{};
    std::uint8_t variable_count = 0;
    std::uint8_t uses = 0;
    std::uint8_t height = 0;
    bool is_logic = false;
  };

  void split_constraints(const Model& model);
  void count_uses(const Model& model);
  void describe(const Terms& terms, Term term);

  std::vector<Requirement> requirements_;
  std::vector<Facts> facts_;
  std::vector<Term> deep_terms_;
};

}  // namespace btlang
