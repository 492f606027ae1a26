#pragma once

#include <vector>

#include "runtime/store/trail/event.hpp"
#include "runtime/store/trail/fact.hpp"

namespace btlang {

class TrailStore;

// Collects the facts from which a change follows. It reads the domains as they were before that change.
class Explanation {
 public:
  Explanation(const TrailStore& store, Position position, std::vector<Fact>& facts)
      : store_(&store), position_(position), facts_(&facts) {}

  // The first four are defined with the store.
  [[nodiscard]] inline Int min(View view) const;
  [[nodiscard]] inline Int root_min(View view) const;
  [[nodiscard]] inline bool is_true(Lit lit) const;
  [[nodiscard]] inline bool is_true_at_root(Lit lit) const;
  [[nodiscard]] Int max(View view) const { return -min(-view); }

  void holds(Lit lit) { facts_->emplace_back(lit); }
  void at_least(View view, Int value) { facts_->push_back(Fact::at_least(view, value)); }
  void at_most(View view, Int value) { at_least(-view, -value); }
  void lacks(View view, Int value);

  void min_of(View view) { at_least(view, min(view)); }
  void max_of(View view) { min_of(-view); }
  void bounds_of(View view) {
    min_of(view);
    max_of(view);
  }
  // For a view that is fixed.
  void value_of(View view);
  void domain_of(View view);

 private:
  const TrailStore* store_;
  Position position_;
  std::vector<Fact>* facts_;
};

}  // namespace btlang
