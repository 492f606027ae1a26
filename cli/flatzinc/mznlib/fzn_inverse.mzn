predicate btlang_inverse(array[int] of var int: f, int: f_first_key, array[int] of var int: g, int: g_first_key);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) = 0 \/ length(f) != length(invf) then length(f) = length(invf)
  else
    forall(key in f)(key in index_set(invf)) /\
    forall(key in invf)(key in index_set(f)) /\
    btlang_inverse(f, min(index_set(f)), invf, min(index_set(invf)))
  endif;
