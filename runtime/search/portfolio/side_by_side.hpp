#pragma once

#include <atomic>
#include <functional>

namespace btlang {

// Runs lane 0 on this thread and the others on threads of their own, as far as there are any to be had.
// If one throws, it sets `over` for the others to see, and the exception comes out here.
void run_side_by_side(unsigned lanes, std::atomic<bool>& over, const std::function<void(unsigned)>& run_lane);

}  // namespace btlang
