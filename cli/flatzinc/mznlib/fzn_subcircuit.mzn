predicate btlang_subcircuit(array[int] of var int: next, int: first_node);

predicate fzn_subcircuit(array[int] of var int: x) =
  if length(x) = 0 then true
  else forall(next in x)(next in index_set(x)) /\ btlang_subcircuit(x, min(index_set(x)))
  endif;
