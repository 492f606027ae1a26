% Pack rectangles, without turning them, into a box that they fill exactly.
include "cumulative.mzn";
include "diffn.mzn";
int: n;
int: box_width;
int: box_height;
array[1..n] of int: width;
array[1..n] of int: height;

array[1..n] of var 0..box_width: x;
array[1..n] of var 0..box_height: y;

constraint forall(i in 1..n)(x[i] + width[i] <= box_width /\ y[i] + height[i] <= box_height);
constraint diffn(x, y, width, height);
constraint cumulative(x, width, height, box_height);
constraint cumulative(y, height, width, box_width);

% The rectangles are listed with the largest first.
solve :: seq_search([int_search(x, smallest, indomain_min), int_search(y, smallest, indomain_min)]) satisfy;
