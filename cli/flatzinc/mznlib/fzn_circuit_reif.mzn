% MiniZinc has no decomposition to offer here. The runtime checks it once x is fixed.
predicate btlang_circuit_reif(array[int] of var int: next, int: first_node, var bool: b);

predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) = 0 then b else btlang_circuit_reif(x, min(index_set(x)), b) endif;
