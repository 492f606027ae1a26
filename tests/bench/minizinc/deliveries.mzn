% The shortest rounds of three vans. The first three stops are the depot, so one tour strings the rounds together.
include "circuit.mzn";
int: n;
array[1..n] of int: need;
int: capacity;
array[1..n, 1..n] of int: distance;

array[1..n] of var 1..n: next;
array[1..n] of var 0..capacity: load;
var int: total = sum(a in 1..n)(distance[a, next[a]]);

constraint circuit(next);
constraint forall(depot in 1..3)(load[depot] = 0);
constraint forall(a in 1..n, b in 4..n where a != b)(next[a] = b -> load[b] >= load[a] + need[b]);

solve :: int_search(next, first_fail, indomain_min) minimize total;
