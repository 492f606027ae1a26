% An auction of bundles: accept the bids that bring in the most, selling no lot twice.
int: lots;
int: bids;
array[1..bids, 1..3] of int: bundle;
array[1..bids] of int: offer;

array[1..bids] of var bool: accepted;
var int: income = sum(b in 1..bids)(offer[b] * accepted[b]);

constraint forall(lot in 0..lots-1)(sum(b in 1..bids, k in 1..3 where bundle[b, k] = lot)(accepted[b]) <= 1);

% The bids are listed with the highest first.
solve :: bool_search(accepted, input_order, indomain_max) maximize income;
