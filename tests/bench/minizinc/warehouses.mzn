% Warehouse location: open some warehouses and serve each shop from one, at the least cost.
include "bin_packing_capa.mzn";
int: warehouses;
int: shops;
set of int: W = 0..warehouses-1;
set of int: S = 0..shops-1;
array[W] of int: rent;
array[W] of int: capacity;
array[S] of int: demand;
array[S, W] of int: delivery;

array[W] of var bool: open;
array[S] of var W: source;
array[int] of var int: paid = [delivery[s, source[s]] | s in S];

constraint forall(s in S)(open[source[s]]);
constraint bin_packing_capa(capacity, source, demand);

solve :: seq_search([int_search(paid, max_regret, indomain_min),
                     int_search(source, first_fail, indomain_min),
                     bool_search(open, input_order, indomain_min)])
  minimize sum(w in W)(rent[w] * open[w]) + sum(paid);
