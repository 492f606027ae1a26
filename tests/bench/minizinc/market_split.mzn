% Market split: give each shop to one of two divisions, so that the first sells a set amount of each product.
int: shops;
int: products;
array[1..products, 1..shops] of int: sales;
array[1..products] of int: share;

array[1..shops] of var 0..1: first;

constraint forall(p in 1..products)(sum(s in 1..shops)(sales[p, s] * first[s]) = share[p]);

% The largest shops first.
solve :: int_search(sort_by(first, [-sum(sales[.., s]) | s in 1..shops]), input_order, indomain_min) satisfy;
