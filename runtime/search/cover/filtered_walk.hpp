#pragma once

#include <memory>
#include <optional>

#include "runtime/search/tree/walk.hpp"

namespace btlang {

// The Problem's decision variables and the constraints on them that only forbid pairs, if those are nearly
// all.
std::optional<Problem> pairwise_part(const Problem& problem);

// Takes a walk through a part of the Model's constraints, and keeps the solutions that meet them all.
std::unique_ptr<Walk> make_filtered_walk(const Model& model, std::unique_ptr<Walk> walk);

}  // namespace btlang
