% Open stacks: order the products so that the fewest customers' orders are begun but unfinished at once.
include "alldifferent.mzn";
int: products;
int: customers;
set of int: P = 0..products-1;
set of int: C = 0..customers-1;
array[C, P] of 0..1: wants;

array[P] of var P: slot;
array[C] of var P: first = array1d(C, [min(p in P where wants[c, p] = 1)(slot[p]) | c in C]);
array[C] of var P: last = array1d(C, [max(p in P where wants[c, p] = 1)(slot[p]) | c in C]);

constraint alldifferent(slot);

solve :: int_search(slot, smallest, indomain_min)
  minimize max(t in P)(sum(c in C)(first[c] <= t /\ t <= last[c]));
