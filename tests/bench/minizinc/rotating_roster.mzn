% A roster with as many weeks as workers, who each start in a different week and go round it.
include "global_cardinality.mzn";
int: weeks;
array[1..3, 1..7] of int: need;

int: days = 7 * weeks;
array[0..days-1] of var 0..3: shift;  % off, early, late, night

predicate runs_last(array[int] of var bool: holds, int: least, int: most) = forall(d in 0..days-1)(
  forall(k in 2..least)(not holds[d + 1] /\ holds[(d + 1) mod days + 1] -> holds[(d + k) mod days + 1]) /\
  exists(k in 0..most)(not holds[(d + k) mod days + 1]));

constraint forall(d in 0..6)(global_cardinality([shift[7 * w + d] | w in 0..weeks-1], [1, 2, 3], need[.., d + 1]));
constraint runs_last([s != 0 | s in shift], 4, 6);
constraint runs_last([s = 0 | s in shift], 2, 4);
constraint runs_last([s = 1 | s in shift], 2, 6);
constraint runs_last([s = 2 | s in shift], 2, 5);
constraint runs_last([s = 3 | s in shift], 2, 4);
constraint forall(d in 0..days-1)(shift[(d + 1) mod days] = 0 \/ shift[(d + 1) mod days] >= shift[d]);

solve :: int_search(shift, dom_w_deg, indomain_max) satisfy;
