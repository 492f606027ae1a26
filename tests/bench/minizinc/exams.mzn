% Exams in six sessions: no student sits two at once, and as few as possible sit two in a row.
int: n;
int: clashes;
array[1..clashes, 1..3] of int: shared;

array[0..n-1] of var 0..5: session;
var int: penalty = sum(c in 1..clashes)(shared[c, 3] * (abs(session[shared[c, 1]] - session[shared[c, 2]]) <= 1));

constraint forall(c in 1..clashes)(session[shared[c, 1]] != session[shared[c, 2]]);

solve :: int_search(session, dom_w_deg, indomain_min) minimize penalty;
