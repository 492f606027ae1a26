% Hidato: number the cells of an n-by-n board so that each number touches the next, as a king moves.
include "alldifferent.mzn";
include "table.mzn";
int: n;
set of int: C = 0..n*n-1;
array[C] of int: clue;  % the cell, counted row by row, that holds each number, or -1
array[int] of int: ends = [
  end | a, b in C where max(abs(a div n - b div n), abs(a mod n - b mod n)) = 1, end in [a, b]];
array[int, 1..2] of int: steps = array2d(1..length(ends) div 2, 1..2, ends);

array[C] of var C: cell;

constraint alldifferent(cell) :: domain;
constraint forall(k in 0..n*n-2)(table([cell[k], cell[k+1]], steps));
constraint forall(k in C where clue[k] >= 0)(cell[k] = clue[k]);

solve :: int_search(cell, dom_w_deg, indomain_min) satisfy;
