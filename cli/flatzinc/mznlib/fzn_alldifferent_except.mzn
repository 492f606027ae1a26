predicate btlang_all_different_except(array[int] of var int: x, array[int] of int: repeatable);

predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) =
  btlang_all_different_except(vs, [value | value in S intersect dom_array(vs)]);
