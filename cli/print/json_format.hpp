#pragma once

#include <string>
#include <string_view>

#include "lang/value/value.hpp"

namespace btlang::cli {

// These append JSON without a line end. A number with no finite decimal becomes a string such as "1/3".
void append_json(const Value& value, std::string& out);
void append_json_string(std::string_view text, std::string& out);

// A map of those fields that are not none, in this order.
Value record(std::initializer_list<std::pair<std::string_view, Value>> fields);

}  // namespace btlang::cli
