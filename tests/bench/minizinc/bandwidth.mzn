% Bandwidth: put a graph's nodes in a row so that the longest edge is as short as possible.
include "alldifferent.mzn";
int: n;
array[1..5 * n div 2, 1..2] of int: edges;

array[0..n-1] of var 0..n-1: place;
var 1..n-1: longest;

constraint alldifferent(place) :: bounds;
constraint forall(e in index_set_1of2(edges))(abs(place[edges[e, 1]] - place[edges[e, 2]]) <= longest);
constraint place[0] < place[1];

solve :: seq_search([int_search([longest], input_order, indomain_min),
                     int_search(place, dom_w_deg, indomain_split)]) minimize longest;
