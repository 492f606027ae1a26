// The library functions that are written in C++: those that .bt cannot say, or would make slow.
#pragma once

#include <span>

#include "lang/eval/builtin.hpp"

namespace btlang {

std::span<const Builtin> number_builtins();
std::span<const Builtin> collection_builtins();
std::span<const Builtin> text_builtins();
std::span<const Builtin> grid_builtins();
std::span<const Builtin> global_builtins();

inline BuiltinGroups all_builtins() {
  return {number_builtins(), global_builtins(), collection_builtins(), text_builtins(), grid_builtins()};
}

}  // namespace btlang
