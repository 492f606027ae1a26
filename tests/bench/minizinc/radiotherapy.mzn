% Deliver a grid of doses in the least beam time, then the fewest shots. A shot opens one stretch of each row.
int: n;
array[1..n, 1..n] of int: dose;

int: strongest = max(dose);
set of int: Length = 1..strongest;
array[Length] of var 0..n*n: shots;
array[1..n, 1..n, Length] of var 0..strongest: open;
var int: beam_time = sum(t in Length)(t * shots[t]);
var int: cost = (n * n + 1) * beam_time + sum(shots);

constraint forall(r, c in 1..n)(sum(t in Length)(t * open[r, c, t]) = dose[r, c]);
constraint forall(r in 1..n, t in Length)(shots[t] >= open[r, 1, t] + sum(c in 2..n)(max(open[r, c, t] - open[r, c - 1, t], 0)));

solve :: int_search([beam_time] ++ shots ++ array1d(open), input_order, indomain_split) minimize cost;
