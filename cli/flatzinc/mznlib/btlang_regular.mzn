% `next` has a row for each state, from 1, and a column for each letter. State 0 rejects.
predicate btlang_regular(array[int] of var int: word, set of int: letters, array[int] of int: next,
                         int: start, set of int: accepting);
