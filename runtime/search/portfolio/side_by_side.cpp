#include "runtime/search/portfolio/side_by_side.hpp"

#include <tbb/task_group.h>

#include "runtime/search/threads.hpp"

namespace btlang {

void run_side_by_side(unsigned lanes, std::atomic<bool>& over,
                      const std::function<void(unsigned)>& run_lane) {
  const auto guarded = [&](unsigned lane) {
    try {
      run_lane(lane);
    } catch (...) {
      over = true;
      throw;
    }
  };
  Threads(lanes).execute([&] {
    tbb::task_group group;
    for (unsigned lane = 1; lane < lanes; ++lane) group.run([&, lane] { guarded(lane); });
    group.run_and_wait([&] { guarded(0); });
  });
}

}  // namespace btlang
