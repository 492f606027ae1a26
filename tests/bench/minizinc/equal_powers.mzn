% In how many ways can 1..n be split in two parts with equal sums and equal sums of squares?
int: n;

array[1..n] of var bool: first;

constraint forall(p in 1..2)(2 * sum(k in 1..n)(pow(k, p) * first[k]) = sum(k in 1..n)(pow(k, p)));
constraint first[n];

solve :: bool_search(reverse(first), input_order, indomain_max) satisfy;
