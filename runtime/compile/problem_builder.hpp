#pragma once

#include <initializer_list>
#include <optional>
#include <unordered_map>

#include "runtime/compile/problem.hpp"
#include "runtime/model/hash.hpp"
#include "runtime/presolve/presolve.hpp"

namespace btlang {

// Thrown as soon as compiling finds that there is no solution.
struct Impossible {};

struct PairHash {
  std::size_t operator()(std::pair<std::uint64_t, Int> key) const {
    return mix_hash(key.first, static_cast<std::uint64_t>(key.second));
  }
};

// Makes the variables, atoms and clauses of a Problem, and keeps its domains as narrow as is known. It
// polls the StopScope with each thing that it adds.
class ProblemBuilder {
 public:
  ProblemBuilder(const Presolved& presolved, Form form);

  Problem& problem() { return problem_; }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }
  [[nodiscard]] bool learning() const { return problem_.form == Form::Learning; }

  View add_variable(Domain domain, Role role = Role::Defined);
  Lit add_literal(Role role = Role::Defined);
  View constant(Int value);

  [[nodiscard]] Interval bounds(View view) const;
  [[nodiscard]] Int min(View view) const { return bounds(view).min; }
  [[nodiscard]] Int max(View view) const { return bounds(view).max; }
  [[nodiscard]] bool fixed(View view) const { return stored_domain(view.var).fixed(); }
  [[nodiscard]] std::uint64_t width(View view) const;
  [[nodiscard]] std::uint64_t size(View view) const { return stored_domain(view.var).size(); }
  [[nodiscard]] bool contains(View view, Int value) const;
  [[nodiscard]] Domain domain(View view) const;
  void narrow(View view, const Domain& allowed);

  // Gives the variable an atom for each value unless it is wider than this. Returns whether it has them.
  bool keep_values(View view, std::uint64_t most);
  [[nodiscard]] bool keeps_values(View view) const {
    return problem_.variables[view.var.index()].value_count != 0;
  }

  Lit at_least(View view, Wide value);
  Lit at_most(View view, Wide value) { return ~at_least(view, value + 1); }
  // Comparing a variable with other values never changes the literal of this one.
  Lit equals(View view, Int value);
  // kTrueLit or kFalseLit if the domains decide it.
  [[nodiscard]] Lit simplified(Lit lit) const;
  // The literal as 0 or 1.
  View view_of(Lit lit);

  void add_clause(std::span<const Lit> lits);
  void add_clause(std::initializer_list<Lit> lits) { add_clause(std::span(lits.begin(), lits.size())); }
  void add_member(View view, const Domain& allowed, Lit condition);
  void add(Primitive primitive);

 private:
  [[nodiscard]] const Domain& stored_domain(Var var) const { return problem_.variables[var.index()].domain; }
  Lit add_atom(Atom atom);
  void make_true(Lit lit);

  const Parameters* parameters_;
  Problem problem_;
  std::vector<Lit> switches_;  // For each variable that started with two neighbouring values: its upper one.
  std::vector<std::uint32_t> comparisons_;
  std::unordered_map<std::pair<std::uint64_t, Int>, Lit, PairHash> bound_lits_;
  std::unordered_map<std::pair<std::uint64_t, Int>, Lit, PairHash> equality_lits_;
  std::unordered_map<std::uint32_t, Var> atom_variables_;
  std::optional<Var> zero_;
  std::vector<Lit> open_lits_;
};

// { (sign * value) + shift }, without what would not fit.
Domain transformed(const Domain& domain, bool negate, Wide shift);

}  // namespace btlang
