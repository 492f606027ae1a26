#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lang/syntax/ast.hpp"

namespace btlang {

struct Builtin;

// What a Call calls: a built-in, or a `def` of the spec or of the library.
struct Callable {
  struct Parameter {
    std::string name;
    bool optional = false;
  };

  std::string name;
  std::vector<Parameter> parameters;
  const Builtin* builtin = nullptr;
  const Node* definition = nullptr;
  std::uint32_t frame_size = 0;  // Its slots, of which the parameters come first.
  bool in_library = false;
  // It counts as one operation: undefined wherever anything in an argument is, whatever its body does.
  bool is_atomic = false;
};

}  // namespace btlang
