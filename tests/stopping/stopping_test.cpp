// Stops large models at many moments of building, presolving, compiling, posting and searching. The clock is
// the number of allocations, which repeats exactly and does not depend on where the code polls.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace {

struct Clock {
  std::uint64_t now = 0;
  std::uint64_t alarm = UINT64_MAX;
  btlang::StopFlag* flag = nullptr;
};

thread_local Clock allocations;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (++allocations.now == allocations.alarm) allocations.flag->raise();
  void* const block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(std::max<std::size_t>(bytes, 1));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

namespace btlang {
namespace {

constexpr std::uint64_t kMoments = 20;
// About a millisecond's worth. The longest step without a poll is one solve of the linear relaxation.
constexpr std::uint64_t kMostAfterAStop = 10'000;
constexpr std::uint64_t kWorkLimit = 60'000'000;

struct Ending {
  std::uint64_t built_at = 0;
  std::uint64_t ended_at = 0;
  std::uint64_t nodes = 0;  // Of a request that ran to its work limit.
};

// With `goes_on`, a Solver that was stopped then gets the request again.
Ending run(const char* text, std::uint64_t alarm, bool goes_on) {
  StopFlag flag;
  Ending ending;
  allocations = {0, alarm, &flag};
  try {
    const Spec spec({"large.bt", text}, {.stop = &flag});
    ending.built_at = allocations.now;
    Listener nobody;
    Solver solver(spec.model());
    Answer answer = solver.solve({.goal = Goal::Count, .work_limit = kWorkLimit, .stop = &flag}, nobody);
    ending.ended_at = allocations.now;
    EXPECT_EQ(answer.status, Status::Stopped);
    if (goes_on) answer = solver.solve({.goal = Goal::Count, .work_limit = kWorkLimit}, nobody);
    EXPECT_EQ(answer.status, Status::Stopped);
    ending.nodes = answer.statistics.nodes;
  } catch (const Stopped&) {
    ending.ended_at = allocations.now;
  }
  allocations = {};
  return ending;
}

void expect_prompt_stops(const char* text) {
  const Ending whole = run(text, UINT64_MAX, false);
  ASSERT_GT(whole.ended_at - whole.built_at, 5 * kMostAfterAStop);
  for (std::uint64_t moment = 1; moment < kMoments; ++moment) {
    const std::uint64_t building = whole.built_at * moment / kMoments;
    EXPECT_LT(run(text, building, false).ended_at, building + kMostAfterAStop) << "building " << moment;

    const std::uint64_t solving = whole.built_at + (whole.ended_at - whole.built_at) * moment / kMoments;
    const bool goes_on = moment % 4 == 1;
    const Ending stopped = run(text, solving, goes_on);
    EXPECT_LT(stopped.ended_at, solving + kMostAfterAStop) << "solving " << moment;
    if (goes_on) {
      EXPECT_GE(2 * stopped.nodes, whole.nodes) << "after a stop at " << moment;
    }
  }
}

TEST(Stopping, ARoster) {
  expect_prompt_stops(R"(
    var shift[20, 56] in 0..4
    constraint a == 3 => b != 1 for row in shift for a, b in windows(row, 2)
    constraint any(s == 0 for s in span) for row in shift for span in windows(row, 6)
    constraint count(row, s) in 8..12 for row in shift for s in 1..4
    goal minimize sum(abs(count(shift[:, day], s) - 5) for day in 0..<56 for s in 1..4))");
}

TEST(Stopping, ANegatedGlobal) {
  expect_prompt_stops(R"(
    var on[9, 9] in bool
    constraint not connected(on, grid_edges(on)))");
}

TEST(Stopping, ASymmetricGraphThatPresolveRewrites) {
  expect_prompt_stops(R"(
    var colour[300] in 1..60
    constraint colour[a] != colour[b] for a, b in pairs(0..<300) if (a * a + 3 * b * b + a * b) % 101 < 40
    goal minimize count(colour[a] == colour[b] for a, b in pairs(0..<300) if (a + b) % 11 == 0))");
}

}  // namespace
}  // namespace btlang
