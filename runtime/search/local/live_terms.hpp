#pragma once

#include <span>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/model/work.hpp"

namespace btlang {

// A term, and by how much to change it. 0 stands for any change.
struct Aim {
  Term term;
  Int step;
};

// The values of some terms under an assignment, kept up to date as variables change, with a way back.
class LiveTerms {
 public:
  struct Use {
    Term user;
    Int weight;  // In the user's total.
  };

  // Whether it can follow these terms, and cheaply. They must be all that the roots reach, in order.
  static bool can_follow(const Terms& terms, std::span<const Term> reached);

  LiveTerms(const Terms& terms, std::span<const Term> reached, std::span<const Int> variables);

  [[nodiscard]] Int value(Term term) const { return nodes_[term.id].value; }
  // Of a sum, or a comparison of several terms, that sum. Of an AllDifferent, how many items repeat a value.
  [[nodiscard]] Int total(Term term) const { return nodes_[term.id].total; }
  // How many items of an AllDifferent have this value.
  [[nodiscard]] Int takers(Term group, Int value) const {
    return takers_[nodes_[group.id].place_of_zero + value];
  }
  // All but comparisons of the term with a constant, which `equality` finds.
  [[nodiscard]] std::span<const Use> uses(Term term) const {
    return {uses_.data() + nodes_[term.id].first_use, uses_.data() + nodes_[term.id + 1].first_use};
  }
  // The term that says that a variable has this value, or else kFalse.
  [[nodiscard]] Term equality(Term variable, Int value) const {
    const Node& node = nodes_[variable.id];
    return node.has_equalities ? equalities_[node.place_of_zero + value] : Terms::kFalse;
  }

  // Takes effect on other terms at the next `settle`.
  void assign(Term variable, Int value);
  // Returns the terms whose totals may have changed since the last `keep` or `undo`.
  std::span<const Term> settle();
  void keep();
  void undo();

  [[nodiscard]] Work work() const { return work_; }

 private:
  struct Node {
    Int value = 0;
    Int total = 0;
    Int place_of_zero = 0;  // In takers_ or equalities_.
    std::uint32_t first_use = 0;
    std::uint16_t height = 0;
    Op op = Op::Constant;
    bool has_equalities : 1 = false;
    bool waiting : 1 = false;
  };

  struct Change {
    Int* cell;
    Int before;
  };

  void link(std::span<const Term> reached);
  void start(Term term);
  void set(Int& cell, Int value) {
    changes_.push_back({&cell, cell});
    cell = value;
  }
  void add_taker(Node& group, Int value, Int step);
  void publish(Term term, Int value);
  void set_equality(Term term, Int value);
  [[nodiscard]] Int work_out(Term term);

  const Terms* terms_;
  std::vector<Node> nodes_;  // By term, and one more.
  std::vector<Use> uses_;
  std::vector<Int> takers_;
  std::vector<Term> equalities_;

  std::vector<std::vector<Term>> waiting_;  // By height.
  std::vector<Term> touched_;
  std::vector<Change> changes_;
  std::vector<Int> gathered_;
  Work work_ = 0;
};

}  // namespace btlang
