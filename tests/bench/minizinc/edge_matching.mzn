% Lay square tiles in a square, turned as needed, so that touching edges have one colour. The rim has colour 0.
include "alldifferent.mzn";
include "table.mzn";
int: n;
int: colours;
array[1..4 * n * n, 1..5] of int: placings;

array[1..n, 1..n] of var 0..n*n-1: tile;
array[1..n+1, 1..n] of var 0..colours: above;
array[1..n, 1..n+1] of var 0..colours: beside;

constraint alldifferent(tile);
constraint forall(r, c in 1..n)(
  table([tile[r, c], above[r, c], beside[r, c + 1], above[r + 1, c], beside[r, c]], placings));
constraint forall(i in 1..n)(above[1, i] = 0 /\ above[n + 1, i] = 0 /\ beside[i, 1] = 0 /\ beside[i, n + 1] = 0);

solve :: int_search(array1d(tile), first_fail, indomain_min) satisfy;
