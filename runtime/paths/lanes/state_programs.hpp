// The programs that a search of a state space runs.
#pragma once

#include "runtime/paths/lanes/lane_program.hpp"

namespace btlang::paths {

// Emits the successors by every move whose guard holds and whose new state is inside the domains.
LaneProgram compile_moves(const Model& model, const StateLayout& layout, bool with_costs);

LaneProgram compile_conditions(const Model& model, const StateLayout& layout,
                               std::span<const Term> conditions);

// A guess at how far a state is from the target.
LaneProgram compile_distance(const Model& model, const StateLayout& layout);

}  // namespace btlang::paths
