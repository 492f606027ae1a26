% An assembly line: give each task to a station, in a workable order, so that the busiest has least to do.
include "bin_packing_load.mzn";
int: n;
int: stations;
array[1..n] of int: duration;
int: arcs;
array[1..arcs, 1..2] of int: before;

array[1..n] of var 1..stations: station;
array[1..stations] of var 0..sum(duration): load;
var int: cycle = max(load);

constraint forall(a in 1..arcs)(station[before[a, 1] + 1] <= station[before[a, 2] + 1]);
constraint bin_packing_load(load, station, duration);

solve :: int_search(station, dom_w_deg, indomain_min) minimize cycle;
