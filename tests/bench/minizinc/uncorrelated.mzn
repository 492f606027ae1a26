% How many orders of 1..n have a rank correlation of exactly 0 with the rising order?
include "alldifferent.mzn";
int: n;

array[1..n] of var 1..n: rank;

constraint alldifferent(rank);
constraint 4 * sum(i in 1..n)(i * rank[i]) = n * (n + 1) * (n + 1);

solve :: int_search(reverse(rank), input_order, indomain_min) satisfy;
