% One machine, with release and due dates: the least weighted lateness.
include "disjunctive.mzn";
int: n;
array[1..n] of int: release;
array[1..n] of int: duration;
array[1..n] of int: due;
array[1..n] of int: price;  % of each day late
int: horizon = max(release) + sum(duration);

array[1..n] of var 0..horizon: start;

constraint forall(j in 1..n)(start[j] >= release[j]);
constraint disjunctive(start, duration);

solve :: int_search(start, smallest, indomain_min)
  minimize sum(j in 1..n)(price[j] * max(0, start[j] + duration[j] - due[j]));
