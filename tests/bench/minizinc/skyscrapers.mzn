% Skyscrapers: each row and column has every height once, and a clue says how many towers are seen from its side.
include "alldifferent.mzn";
int: n;
array[1..4, 1..n] of int: clues;

array[1..n, 1..n] of var 1..n: height;

predicate sees(array[int] of var int: line, int: clue) =
  if clue > 0 then 1 + sum(i in 2..n)(line[i] > max(line[1..i-1])) = clue else true endif;

constraint forall(i in 1..n)(
  alldifferent(height[i, ..]) /\ alldifferent(height[.., i]) /\
  sees(height[i, ..], clues[1, i]) /\ sees(reverse(height[i, ..]), clues[2, i]) /\
  sees(height[.., i], clues[3, i]) /\ sees(reverse(height[.., i]), clues[4, i]));

solve :: int_search(array1d(height), dom_w_deg, indomain_max) satisfy;
