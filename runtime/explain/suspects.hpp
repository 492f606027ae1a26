#pragma once

#include "runtime/explain/explain.hpp"

namespace btlang {

// The constraints and clues that a conflict may name, numbered from 0.
class Suspects {
 public:
  using Set = std::vector<std::uint32_t>;

  static constexpr std::size_t kMany = 1024;

  struct Suspect {
    std::vector<Term> conditions;
    OriginId origin;
    std::optional<Clue> clue;
    std::vector<std::uint32_t> variables;
  };

  Suspects(const Model& model, std::span<const Clue> clues);

  [[nodiscard]] std::size_t size() const { return suspects_.size(); }

  // The clues, and the constraints on one variable.
  [[nodiscard]] Set simplest() const;

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] std::span<const Term> background() const { return background_; }
  const Suspect& operator[](std::uint32_t member) const { return suspects_[member]; }

  // Looks for a solution of these alone, and adds to `work` roughly the nanoseconds that this takes. If there
  // is one, their variables take it in `values`, which are those of the whole Model.
  Answer solve(std::span<const std::uint32_t> members, const Request& request, std::span<Int> values,
               std::uint64_t& work) const;

  // Puts first those that reach least far from the variables of `focus`, and of those the simplest.
  void sort_by_nearness(Set& members, std::span<const std::uint32_t> focus) const;

  [[nodiscard]] Conflict describe(Set members) const;

 private:
  const Model* model_;
  std::vector<Suspect> suspects_;
  std::vector<Term> background_;  // Constraints with no place in the source always apply.
};

}  // namespace btlang
