include "fzn_disjunctive.mzn";

% The runtime lets a task of length 0 lie inside another, which the strict form forbids.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  fzn_disjunctive(s, d) /\
  forall(i, j in index_set(s) where i < j /\ min(lb(d[i]), lb(d[j])) <= 0)(
    s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]);
