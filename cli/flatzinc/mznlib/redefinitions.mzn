% Set variables become arrays of Booleans.
include "nosets.mzn";

% No half-reified built-in reaches the solver: the runtime works out polarity itself. Without this one, MiniZinc 2.6
% takes the version in nosets.mzn, which makes an array as long as the constant set is wide.
predicate set_in_imp(var int: x, set of int: s, var bool: b) = set_in_reif(x, s, b);
