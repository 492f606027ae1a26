#pragma once

#include "lang/eval/algebra.hpp"

namespace btlang {

// Where a key stands in a list of distinct constant keys, from 0. The key may depend on variables, and the
// position is undefined where it is none of them.
Term key_position(Algebra& algebra, const Value& keys, const Value& key, Traits& traits);

}  // namespace btlang
