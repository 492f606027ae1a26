include "btlang_regular.mzn";

% The word gains a last letter that spells b, and a larger automaton accepts it if that verdict is right.
% So the runtime propagates from the word to b, and from b to the word.
predicate fzn_regular_set_reif(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d,
                               int: q0, set of int: F, var bool: b) =
  let {
    int: stray = max(S) + 1;  % It stands for every letter outside S.
    int: no = stray + 1;
    int: yes = no + 1;
    int: rejected = Q + 1;
    int: judged = Q + 2;
    array[int] of var min(S)..yes: word =
      [if letter in S then letter else stray endif | letter in x] ++ [no + bool2int(b)];
  } in btlang_regular(word, min(S)..yes, [
         if state = judged then 0
         elseif letter >= no then judged * bool2int((letter = yes) = (state in F))
         elseif state = rejected \/ letter = stray then rejected
         elseif d[state, letter] = 0 then rejected
         else d[state, letter]
         endif | state in 1..judged, letter in min(S)..yes], q0, {judged});

% The standard file that this one replaces defines this older name too.
predicate fzn_regular_reif(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d,
                           int: q0, set of int: F, var bool: b) =
  fzn_regular_set_reif(x, Q, S, d, q0, F, b);
