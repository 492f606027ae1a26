% In how many ways can k kings stand on an n-by-n board so that none attacks another?
int: n;
int: k;

array[1..n, 1..n] of var bool: king;

constraint sum(king) = k;
constraint forall(r, c in 1..n-1)(sum(king[r..r+1, c..c+1]) <= 1);

solve :: bool_search(array1d(king), input_order, indomain_max) satisfy;
