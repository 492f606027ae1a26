#pragma once

#include <string>
#include <string_view>

#include "lang/value/value.hpp"

namespace btlang {

// A constant, with none for each part that is undefined. Throws Error if it depends on variables.
Value printable(const Value& value);

// A constant in a format such as ">3" or ",.2f": [[fill]align][sign][0][width][,][.precision][d|f|s|b|%].
std::string formatted(const Value& constant, std::string_view format);

}  // namespace btlang
