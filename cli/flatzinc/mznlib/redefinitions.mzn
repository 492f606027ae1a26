% Set variables become arrays of Booleans.
% No half-reified built-in is declared: the runtime works out polarity itself.
include "nosets.mzn";
