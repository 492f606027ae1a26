include "fzn_if_then_else_var_int.mzn";

predicate fzn_if_then_else_int(array[int] of var bool: c, array[int] of int: x, var int: y) =
  fzn_if_then_else_var_int(c, x, y);
