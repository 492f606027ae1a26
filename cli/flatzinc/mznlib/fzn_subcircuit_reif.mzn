include "fzn_subcircuit.mzn";

% The runtime only checks this, once x is fixed. That is enough to make b false, as few arrays are subcircuits.
predicate btlang_subcircuit_reif(array[int] of var int: next, int: first_node, var bool: b);

% For b to propagate when it is true, a plain subcircuit runs through x then, and otherwise is empty.
predicate fzn_subcircuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) = 0 then b
  else
    btlang_subcircuit_reif(x, min(index_set(x)), b) /\
    fzn_subcircuit(array1d(index_set(x), [if b then x[node] else node endif | node in index_set(x)]))
  endif;
