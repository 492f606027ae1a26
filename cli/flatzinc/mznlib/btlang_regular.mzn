% `next` has a row for each state, from 1, and a column for each letter. State 0 rejects.
predicate btlang_regular(array[int] of var int: word, set of int: letters, array[int] of int: next,
                         int: start, set of int: accepting);

% MiniZinc has no decomposition to offer here. The runtime checks it once the word is fixed.
predicate btlang_regular_reif(array[int] of var int: word, set of int: letters, array[int] of int: next,
                              int: start, set of int: accepting, var bool: b);
