#pragma once

#include <memory>

#include "runtime/search/plain/plain_tuning.hpp"
#include "runtime/search/search.hpp"

namespace btlang {

// Depth-first search without learning, for a Problem in the Plain form, of any size, that is not impossible.
// It keeps to Request::shard, and takes up Request::threads once a run has proved long. The Problem must
// outlive it.
std::unique_ptr<Search> make_packed_search(const Problem& problem, const PlainTuning& tuning = {});

}  // namespace btlang
