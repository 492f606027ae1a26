% examples/roster.bt, with the same demand for every shift and nobody absent.
include "global_cardinality.mzn";
int: people;
int: days;
int: least;
int: most;
int: wishes;
int: off = 0;
int: early = 1;
int: late = 2;
int: night = 3;
int: longest_stretch = 5;
int: longest_nights = 3;
set of int: P = 1..people;
set of int: D = 1..days;
set of int: W = 1..wishes;
array[W] of P: wish_person;
array[W] of D: wish_day;
array[W] of off..night: wish_shift;
array[W] of bool: wanted;  % or else avoided
array[W] of int: weight;

array[P, D] of var off..night: shift;
array[W] of var bool: broken = [(shift[wish_person[w], wish_day[w]] = wish_shift[w]) != wanted[w] | w in W];

function set of int: fair_share(int: kinds) =
  kinds * days * least div people..(kinds * days * most + people - 1) div people;

constraint forall(d in D)(
  global_cardinality(shift[.., d], [early, late, night], [least, least, least], [most, most, most]));
constraint forall(p in P, d in 1..days-1)(
  (shift[p, d] = late -> shift[p, d+1] != early) /\ (shift[p, d] = night -> shift[p, d+1] in {night, off}));
constraint forall(p in P, d in 1..days-longest_stretch)(exists(e in d..d+longest_stretch)(shift[p, e] = off));
constraint forall(p in P, d in 1..days-longest_nights)(exists(e in d..d+longest_nights)(shift[p, e] != night));
constraint forall(p in P)(days - count(shift[p, ..], off) in fair_share(3));
constraint forall(p in P)(count(shift[p, ..], night) in fair_share(1));

% The heaviest wishes first, then day by day.
solve :: seq_search([bool_search(sort_by(broken, [-each | each in weight]), input_order, indomain_min),
                     int_search([shift[p, d] | d in D, p in P], dom_w_deg, indomain_min)])
  minimize sum(w in W)(weight[w] * broken[w]);
