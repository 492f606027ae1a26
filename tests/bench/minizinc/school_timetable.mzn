% A school timetable in which no class, teacher or room has two lessons at once.
include "alldifferent.mzn";
int: n;
int: periods;
int: total = n * periods;
array[1..total, 1..3] of int: lessons;

array[1..total] of var 0..periods-1: period;

constraint forall(part in 1..3, who in 0..n-1)(alldifferent([period[i] | i in 1..total where lessons[i, part] = who]) :: domain);
constraint forall(i in 2..total where forall(part in 1..3)(lessons[i - 1, part] = lessons[i, part]))(period[i - 1] < period[i]);

solve :: int_search(period, dom_w_deg, indomain_min) satisfy;
