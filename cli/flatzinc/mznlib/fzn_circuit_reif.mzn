include "fzn_circuit.mzn";

% The runtime only checks this, once x is fixed. That is enough to make b false, as few arrays are circuits.
predicate btlang_circuit_reif(array[int] of var int: next, int: first_node, var bool: b);

% For b to propagate when it is true, a plain circuit runs through x then, and otherwise through the nodes in order.
predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) <= 1 then b = (length(x) = 0)
  else let { set of int: nodes = index_set(x) } in
    btlang_circuit_reif(x, min(nodes), b) /\
    fzn_circuit(array1d(nodes, [
      if b then x[node] elseif node < max(nodes) then node + 1 else min(nodes) endif | node in nodes]))
  endif;
