% How many tables of whole numbers have these row and column totals?
int: height;
int: width;
array[1..height] of int: row_total;
array[1..width] of int: column_total;

array[1..height, 1..width] of var 0..max(row_total): entry;

constraint forall(r in 1..height)(sum(entry[r, ..]) = row_total[r]);
constraint forall(c in 1..width)(sum(entry[.., c]) = column_total[c]);

solve :: int_search(array1d(entry), input_order, indomain_min) satisfy;
