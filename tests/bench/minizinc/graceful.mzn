% Graceful labellings of a wheel: the nodes get different numbers, and so do the differences along the edges.
include "alldifferent.mzn";
int: n;

array[0..n] of var 0..2*n: label;
array[1..2*n] of var 1..2*n: gap =
  [abs(label[i] - label[(i + 1) mod n]) | i in 0..n-1] ++ [abs(label[i] - label[n]) | i in 0..n-1];

constraint alldifferent(label);
constraint alldifferent(gap);

solve :: int_search([label[n]] ++ [label[i] | i in 0..n-1], input_order, indomain_min) satisfy;
