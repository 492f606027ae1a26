include "fzn_alldifferent_except.mzn";

predicate fzn_alldifferent_except_0(array[int] of var int: vs) = btlang_all_different_except(vs, [0]);
