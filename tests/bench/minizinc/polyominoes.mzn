% Fill a tray with pieces of six squares each, which may be turned and flipped.
int: height;
int: width;
array[int, 1..13] of int: poses;  % a piece, then the row and column of each of its squares

int: pieces = height * width div 6;
set of int: Pose = index_set_1of2(poses);
array[Pose] of int: tops = [height - max(k in 0..5)(poses[p, 2 * k + 2]) | p in Pose];
array[Pose] of int: lefts = [width - max(k in 0..5)(poses[p, 2 * k + 3]) | p in Pose];
array[int] of int: piece = [poses[p, 1] | p in Pose, t in 0..tops[p]-1, l in 0..lefts[p]-1];
array[int] of set of int: covered = [
  {(t + poses[p, 2 * k + 2]) * width + l + poses[p, 2 * k + 3] | k in 0..5} | p in Pose, t in 0..tops[p]-1, l in 0..lefts[p]-1];
set of int: Placing = index_set(piece);

array[Placing] of var bool: used;

constraint forall(p in 0..pieces-1)(sum(i in Placing where piece[i] = p)(used[i]) = 1);
constraint forall(cell in 0..height*width-1)(sum(i in Placing where cell in covered[i])(used[i]) = 1);

solve :: bool_search([used[i] | i in sort_by(Placing, [min(c) | c in covered])], input_order, indomain_max) satisfy;
