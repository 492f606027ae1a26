// Ways of pruning that several propagators have in common.
#pragma once

#include "runtime/store/store.hpp"

namespace btlang {

// A reason for many changes, whose facts are named only once.
template <Store S, class Why>
auto shared_reason(S& store, const Why& why) {
  if constexpr (requires { store.keep_reason(why); }) {
    return store.keep_reason(why);
  } else {
    return why;
  }
}

// Calls `check(value)`, which may remove the value, on each until it returns false. A variable that keeps
// only its bounds loses values from its ends alone, so it is also walked down from the top.
template <Store S, class Check>
bool check_each_value(S& store, View view, const Check& check) {
  if (!store.for_each_value(view, check)) return false;
  if (store.keeps_values(view.var)) return true;
  for (Int checked_from = store.max(view) + 1; store.max(view) < checked_from;) {
    checked_from = store.max(view);
    if (!check(checked_from)) return false;
  }
  return true;
}

}  // namespace btlang
