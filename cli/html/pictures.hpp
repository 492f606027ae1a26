// The picture that suits a spec follows from the shape of its Model, and from what its `show` gives.
#pragma once

#include "cli/html/page.hpp"

namespace btlang::cli {

// Each gives none unless the spec has that shape.

// A state of two numbers, as the row and column of a square.
Value maze_picture(const Spec& spec, const std::optional<PageSolution>& solution);
// Tasks on the machines or resources that they share.
Value task_picture(const Spec& spec);
// A list whose values place a piece in each column, or each row, of a board.
Value board_picture(const Spec& spec);
// For an array with two axes: the block of each cell, if alldifferent constraints divide it into blocks.
Value blocks_of(const Model& model, const VarArray& array);

}  // namespace btlang::cli
