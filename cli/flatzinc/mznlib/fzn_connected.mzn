include "subgraph.mzn";

% `ends` holds the two ends of each edge, as positions in `on` from 0.
predicate btlang_connected(array[int] of var bool: on, array[int] of int: ends);

% The runtime's edges are always there, so each of MiniZinc's becomes a node between its two ends.
predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to,
                        array[$$N] of var bool: ns, array[int] of var bool: es) =
  exists(ns) /\ subgraph(from, to, ns, es) /\
  btlang_connected(array1d(ns) ++ array1d(es), [
    position | e in index_set(es),
               node in [from[e], to[e]],
               position in [node - min(index_set(ns)), length(ns) + e - min(index_set(es))]]);
