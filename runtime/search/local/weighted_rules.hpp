#pragma once

#include <algorithm>

#include "runtime/search/local/live_terms.hpp"

namespace btlang {

// What a Model asks of some LiveTerms: which of it is broken, by how much, and what that weighs.
class WeightedRules {
 public:
  WeightedRules(const Terms& terms, const LiveTerms& live)
      : terms_(&terms), live_(&live), first_rule_(terms.size(), kNone) {}

  void require(Term condition, bool truth);
  // After all conditions. It may take any value until it is limited.
  void add_objective(Term objective, bool maximize);
  void limit_objective(Interval limits);

  [[nodiscard]] std::size_t broken() const { return broken_.size(); }
  [[nodiscard]] Aim fault(std::size_t place) const {
    return {rules_[broken_[place]].term, -excess(rules_[broken_[place]])};
  }

  // These two take the terms that have changed since the last review.
  [[nodiscard]] double cost_of(std::span<const Term> changed) const;
  void review(std::span<const Term> changed);

  // To each rule that is broken.
  Work add_weight();

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // The term's value, or its total, must be within the limits.
  struct Rule {
    Term term;
    bool on_total = false;
    Interval limits;
    double scale = 1;  // Makes a usual step of the term count about 1.
    double pace = 1;   // Of its weight.
    double weight = 1;
    double breach = 0;
    std::uint32_t place = kNone;  // Among the broken ones.
    std::uint32_t next = kNone;   // The next rule on this term.
  };

  void add(Term term, bool on_total, Interval limits);
  [[nodiscard]] Int excess(const Rule& rule) const {
    const Int value = rule.on_total ? live_->total(rule.term) : live_->value(rule.term);
    return value - std::clamp(value, rule.limits.min, rule.limits.max);
  }
  [[nodiscard]] double breach_of(const Rule& rule) const;
  void review(std::uint32_t index);

  const Terms* terms_;
  const LiveTerms* live_;
  std::vector<Rule> rules_;
  std::uint32_t first_objective_rule_ = kNone;
  std::vector<std::uint32_t> first_rule_;  // By term.
  std::vector<std::uint32_t> broken_;
  std::size_t rises_ = 0;  // Since the weights last faded.
};

}  // namespace btlang
