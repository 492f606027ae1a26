% Seat guests at tables of five, with rivals apart and friends together where possible.
include "global_cardinality.mzn";
include "value_precede_chain.mzn";
int: guests;
array[int, 1..3] of int: friends;
array[int, 1..2] of int: rivals;

int: tables = guests div 5;
array[1..guests] of var 1..tables: seat;
var int: joy = sum(f in index_set_1of2(friends))(friends[f, 3] * (seat[friends[f, 1] + 1] = seat[friends[f, 2] + 1]));

constraint global_cardinality(seat, [t | t in 1..tables], [5 | t in 1..tables]);
constraint forall(r in index_set_1of2(rivals))(seat[rivals[r, 1] + 1] != seat[rivals[r, 2] + 1]);
constraint value_precede_chain([t | t in 1..tables], seat);

solve :: int_search(seat, dom_w_deg, indomain_min) maximize joy;
