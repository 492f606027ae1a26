% Which power plants run in each period, and how hard, to meet demand at the least cost.
int: plants;
int: periods;
array[1..periods] of int: demand;
array[1..plants] of int: least;
array[1..plants] of int: most;
array[1..plants] of int: unit_cost;
array[1..plants] of int: running_cost;
array[1..plants] of int: start_cost;
array[1..plants] of int: stay;

array[1..plants, 1..periods] of var bool: on;
array[1..plants, 1..periods] of var 0..max(most): power;

function var bool: starts(int: p, int: t) = if t = 1 then on[p, t] else on[p, t] /\ not on[p, t - 1] endif;

var int: cost = sum(p in 1..plants, t in 1..periods)(
  unit_cost[p] * power[p, t] + running_cost[p] * on[p, t] + start_cost[p] * starts(p, t));

constraint forall(t in 1..periods)(sum(power[.., t]) = demand[t]);
constraint forall(p in 1..plants, t in 1..periods)(
  power[p, t] <= most[p] /\ least[p] * on[p, t] <= power[p, t] /\ power[p, t] <= most[p] * on[p, t] /\
  forall(u in t+1..min(t + stay[p] - 1, periods))(starts(p, t) -> on[p, u]));

% The plants come cheapest first.
solve :: int_search([power[p, t] | t in 1..periods, p in 1..plants], input_order, indomain_max) minimize cost;
