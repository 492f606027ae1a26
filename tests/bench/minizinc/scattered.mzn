% In how many orders can 0..n-1 stand so that no two neighbours are consecutive numbers?
include "alldifferent.mzn";
int: n;

array[1..n] of var 0..n-1: item;

constraint alldifferent(item);
constraint forall(i in 1..n-1)(item[i] != item[i+1] + 1 /\ item[i] + 1 != item[i+1]);

solve :: int_search(item, first_fail, indomain_min) satisfy;
