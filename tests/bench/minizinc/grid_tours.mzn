% In how many ways can a rook walk through every square of a grid, one step at a time, and back to its start?
include "circuit.mzn";
int: height;
int: width;

array[1..height*width] of var 1..height*width: next;

constraint forall(r in 0..height-1, c in 0..width-1)(
  next[r*width + c + 1] in {y*width + x + 1 | y in 0..height-1, x in 0..width-1 where abs(y - r) + abs(x - c) = 1});
constraint circuit(next);

solve :: int_search(next, first_fail, indomain_min) satisfy;
