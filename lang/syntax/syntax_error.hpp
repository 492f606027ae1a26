#pragma once

#include <string_view>

#include "lang/syntax/partial_tree.hpp"

namespace btlang {

// Each throws the Error for text at `offset` that the grammar cannot take, with a hint if the slip is common.
[[noreturn]] void throw_expected(const PartialTree& tree, std::size_t offset, std::string_view what);
[[noreturn]] void throw_unclosed(const PartialTree& tree, std::size_t opening, std::size_t offset);
// The offset is just after the opening quote.
[[noreturn]] void throw_unclosed_string(const PartialTree& tree, std::size_t offset);

}  // namespace btlang
