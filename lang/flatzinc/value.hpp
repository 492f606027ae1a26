#pragma once

#include "lang/flatzinc/program.hpp"

namespace btlang::flatzinc {

// What an expression stands for while the file is read.
struct Value {
  enum class Kind : std::uint8_t {
    Number,
    Variable,
    Array,  // Of numbers and variables.
    Set,
    Float,
    Word,   // A name that nothing declares, as in an annotation.
    Other,  // Nothing that a constraint takes: a string, an annotation, an array of floats.
  };

  Kind kind = Kind::Other;
  bool constant = false;  // For an Array, these two speak of all its items.
  bool boolean = false;
  std::uint32_t size = 0;  // Of an Array or a Word.
  // The Number itself. Otherwise a place: among the variables, the scalars or the sets, or in the text.
  Int number = 0;

  [[nodiscard]] bool is_scalar() const { return kind == Kind::Number || kind == Kind::Variable; }
  [[nodiscard]] Slice slice() const { return {static_cast<std::uint32_t>(number), size}; }
};

}  // namespace btlang::flatzinc
