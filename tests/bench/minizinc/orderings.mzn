% In how many orders can n tasks be done, if some must come before others?
include "alldifferent.mzn";
int: n;
int: arcs;
set of int: N = 0..n-1;
array[0..arcs-1, 0..1] of N: before;

array[N] of var N: place;

constraint alldifferent(place) :: bounds;
constraint forall(i in 0..arcs-1)(place[before[i, 0]] < place[before[i, 1]]);

solve :: int_search(place, smallest, indomain_min) satisfy;
