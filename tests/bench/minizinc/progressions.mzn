% Van der Waerden: colour n places in a row so that no 3 red ones, and no `long` blue ones, are evenly spaced.
int: n;
int: long;

array[1..n] of var bool: red;

constraint forall(d in 1..n, a in 1..n - 2 * d)(exists(i in 0..2)(not red[a + i * d]));
constraint forall(d in 1..n, a in 1..n - (long - 1) * d)(exists(i in 0..long - 1)(red[a + i * d]));

solve :: bool_search(red, dom_w_deg, indomain_max) satisfy;
