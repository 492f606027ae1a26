#pragma once

#include <vector>

#include "runtime/compile/function_encoding.hpp"
#include "runtime/compile/linear_encoding.hpp"
#include "runtime/compile/schedule_encoding.hpp"
#include "runtime/model/model_structure.hpp"

namespace btlang {

// Turns terms into views, literals and constraints, each term at most once and only if it is needed.
// Conditions get the Tseitin encoding; the Learning form keeps only the directions that are needed
// (Plaisted and Greenbaum), which for comparisons is half reification.
class Translator {
 public:
  explicit Translator(ProblemBuilder& builder);

  // States that the term has this truth value if the condition holds.
  void enforce(Term term, bool truth, Lit condition);
  View view_of(Term term, Target target = {});
  // Does now what any later use of the term could ask for.
  void translate_fully(Term term);
  Objective objective_of(Term term, bool maximize);

 private:
  // Which implications between a condition and its literal are needed.
  enum Need : std::uint8_t { kWhenLitTrue = 1, kWhenLitFalse = 2, kBothWays = 3 };

  struct Memo {
    std::uint32_t lit_or_view = 0;  // For a condition, the code of its literal; else an index in views_.
    std::uint8_t stated = 0;        // Needs met.
    bool known = false;
  };

  static Need flipped(Need need) { return need == kBothWays ? need : static_cast<Need>(need ^ kBothWays); }
  [[nodiscard]] bool is_logical(Term term) const;
  [[nodiscard]] bool is_private(Term term) const {
    return !memos_[term.id].known && structure_->uses(term) <= 1;
  }

  // conditions.cpp
  Lit lit_of(Term term, Need need = kBothWays);
  // A literal that implies that the term has this truth value.
  Lit lit_implying(Term term, bool truth) {
    return truth ? lit_of(term, kWhenLitTrue) : ~lit_of(term, kWhenLitFalse);
  }
  std::optional<Lit> existing_lit(Term term);
  void state(Term term, bool truth, Lit condition);
  void state_disjunction(Term term, bool truth, Lit condition);
  void state_parity(Term term, bool truth, Lit condition);
  void state_comparison(Term term, bool truth, Lit condition);
  void state_member(Term term, Domain allowed, Lit condition);
  void state_sum_member(Term sum, const Domain& allowed, Lit condition);
  bool try_each_branch(Term inequality, bool truth, Lit condition);
  bool try_definition(Term equation);

  // values.cpp
  View define(Term term, Target target);
  View index_of(Term term);
  std::vector<View> views_of(std::span<const Term> terms);
  // Adds `factor` times a Sum or a comparison's sum. `need` is that of a condition with a positive weight.
  void add_sum(LinearForm& form, Term sum, Int factor, Need need);
  void add_term(LinearForm& form, Term term, Int weight, Need need, bool open_sum);

  // globals.cpp
  void state_global(Term term, bool truth, Lit condition);
  bool try_native(Term term);
  bool try_add_resource(Term term);
  void state_table(Term term, bool truth, Lit condition);
  void add_single_loop(Term term);
  std::vector<Lit> lits_of(std::span<const Term> terms);

  ProblemBuilder* builder_;
  const ModelStructure* structure_;
  const Terms* terms_;
  ScheduleEncoder schedules_;
  std::vector<Memo> memos_;
  std::vector<View> views_;
};

}  // namespace btlang
