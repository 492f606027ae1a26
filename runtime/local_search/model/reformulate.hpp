// Rewrites that leave local search the decisions alone, however a model is worded.
#pragma once

#include "runtime/local_search/model/local_model.hpp"

namespace btlang::local {

// Booleans of which exactly one, or at most one, is true become one variable.
void merge_one_hot_rows(LocalModel& model);

// Counts that allow each value once become an AllDifferent, and `g[f[i]] == i` for all i becomes an Inverse.
void recover_permutations(LocalModel& model);

// One side of an Inverse is computed from the other, unless it is a circuit's.
void define_inverses(LocalModel& model);

// A variable that an equation gives is computed.
void define_by_equations(LocalModel& model);

// A variable that only inequalities push one way, and all else the other, is computed as their extreme.
void define_by_inequalities(LocalModel& model);

// A boolean that only chooses between two inequalities, as with a "big M", becomes their disjunction.
void eliminate_switches(LocalModel& model);

inline void reformulate(LocalModel& model) {
  for (const auto rewrite : {merge_one_hot_rows, recover_permutations, define_inverses, define_by_equations,
                             eliminate_switches, define_by_inequalities}) {
    if (!model.is_contradictory()) rewrite(model);
  }
}

}  // namespace btlang::local
