#pragma once

#include <string>
#include <vector>

#include "lang/syntax/ast.hpp"
#include "lang/var_array.hpp"
#include "runtime/model/model.hpp"

namespace btlang {

// The clues that text, nested lists or a map give an array. If the value is written in place as `literal`,
// an error in its text is shown there.
std::vector<Clue> clues_in_value(const Model& model, const VarArray& array, const Value& value,
                                 const Node* literal);

// From a file that holds one puzzle.
std::vector<Clue> clues_in_file(const Model& model, const VarArray& array, const std::string& path);

}  // namespace btlang
