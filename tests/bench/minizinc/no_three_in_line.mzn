% Put two pegs in each row and column of a board, with no three on one straight line.
int: n;

array[0..n-1, 0..n-1] of var bool: peg;

test inside(int: r, int: c) = r in 0..n-1 /\ c in 0..n-1;

constraint forall(i in 0..n-1)(sum(peg[i, ..]) = 2 /\ sum(peg[.., i]) = 2);
constraint forall(dr in 1..n-1, dc in 1-n..n-1 where dc != 0 /\ forall(k in 2..dr)(dr mod k != 0 \/ dc mod k != 0))(
  forall(r, c in 0..n-1 where not inside(r - dr, c - dc) /\ inside(r + 2 * dr, c + 2 * dc))(
    sum(k in 0..n-1 where inside(r + k * dr, c + k * dc))(peg[r + k * dr, c + k * dc]) <= 2));

solve :: bool_search(array1d(peg), dom_w_deg, indomain_max) satisfy;
