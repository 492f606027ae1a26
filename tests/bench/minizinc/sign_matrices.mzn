% Alternating sign matrices: along each row and column, the entries other than 0 go 1, -1, ..., 1.
int: n;

array[1..n, 1..n] of var -1..1: entry;

constraint forall(i in 1..n, k in 1..n-1)(sum(entry[i, 1..k]) in 0..1 /\ sum(entry[1..k, i]) in 0..1);
constraint forall(i in 1..n)(sum(entry[i, ..]) = 1 /\ sum(entry[.., i]) = 1);

solve :: int_search(array1d(entry), input_order, indomain_min) satisfy;
