#pragma once

#include <optional>

#include "runtime/search/local/live_terms.hpp"
#include "runtime/search/random.hpp"
#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

// Gives a variable a value, and its partner, if any, the value that it had.
struct Repair {
  Term variable;
  Int value;
  std::optional<Term> partner;
};

// Draws changes that may move a term, by following it down to a variable. They keep to a store's root
// domains.
class Repairs {
 public:
  Repairs(const Terms& terms, const LiveTerms& live, const TrailStore& store, RandomDraws& random)
      : terms_(&terms), live_(&live), store_(&store), random_(&random) {}

  // If it `swaps`, it also looks for a partner.
  std::optional<Repair> draw(Aim first, bool swaps);

  [[nodiscard]] bool allows(Term variable, Int value) const {
    return store_->can_take(Var::at(terms_->variable_index(variable)), value);
  }

  [[nodiscard]] Work work() const { return work_; }

 private:
  template <class Fits>
  std::optional<std::size_t> any_operand(Term term, const Fits& fits);
  [[nodiscard]] bool can_move(Term term, Int step) const;
  std::optional<Aim> operand_for(Aim aim);
  std::optional<Aim> addend_for(Aim aim);
  std::optional<Int> value_for(Aim aim, bool exactly);
  void find_partner(Repair& repair, bool exactly);

  const Terms* terms_;
  const LiveTerms* live_;
  const TrailStore* store_;
  RandomDraws* random_;
  Work work_ = 0;
};

}  // namespace btlang
