% Rank the players of a club so that as few games as possible were won by the one ranked lower.
include "alldifferent.mzn";
int: n;
array[int, 1..3] of int: results;

array[0..n-1] of var 1..n: rank;
array[int] of var bool: upset = [rank[results[r, 1]] >= rank[results[r, 2]] | r in index_set_1of2(results)];
var int: penalty = sum(r in index_set(upset))(results[r, 3] * upset[r]);

constraint alldifferent(rank);

solve :: seq_search([
  bool_search(sort_by(upset, [-games | games in results[.., 3]]), input_order, indomain_min),
  int_search(rank, smallest, indomain_min)]) minimize penalty;
