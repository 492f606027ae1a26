// Each global constraint of the runtime has exactly the solutions of its definition in stdlib/.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <set>

#include "tests/lang/answers.hpp"

namespace btlang::testing {
namespace {

struct Global {
  const char* variables;
  const char* call;
};

// The domains go past what each allows, and some calls repeat a variable or mix in constants.
constexpr auto kGlobals = std::to_array<Global>({
    {"var x[4] in -1..2", "alldifferent(x)"},
    {"var x[4] in -1..2", "alldifferent(x + [x[0], 1], except = [0, 1])"},
    {"var f[3], g[3] in -1..3", "inverse(f, g)"},
    {"var f[4] in 0..4", "inverse(f, f)"},
    {"var x[1] in -1..1", "circuit(x)"},
    {"var x[5] in -1..5", "circuit(x)"},
    {"var x[1] in -1..1", "subcircuit(x)"},
    {"var x[5] in -1..5", "subcircuit(x)"},
    {"var x[3] in 0..4", "subcircuit([3] + x + [4])"},
    {"var x[5] in -1..2", "regular(x, {(0, 0): 0, (0, 1): 1, (1, 0): 2, (1, 2): 0, (2, 1): 2}, 0, [0, 2])"},
    {"var x[3] in [0, 5, 10 ** 9]", "regular(x, {(0, 5): 1, (1, 10 ** 9): 0, (1, 0): 1}, 0, [1])"},
    {"var x[7] in bool", "runs(x, [1, 2])"},
    {"var s[3] in 0..3; var k[3] in -1..2", "no_overlap(s, k)"},
    {"var s[2] in 0..2; var k[2], d[2], c in -1..2", "cumulative(s + [1], k + [1], d + [1], c)"},
    {"var on[3, 4] in bool", "connected(on, grid_edges(on))"},
    {"var on[5] in bool", "connected(on, [(0, 0), (4, 1), (1, 4), (1, 2), (0, 2)])"},
    {"var used[pairs(0..4)] in bool", "single_loop(used)"},
    {"var used[pairs(0..2) + pairs(3..5) + [(2, 3), (0, 5), (1, 1), (1, 0)]] in bool", "single_loop(used)"},
});

TEST(Definitions, MatchTheNativeConstraints) {
  std::set<Op> tried;
  for (const auto [variables, call] : kGlobals) {
    SCOPED_TRACE(call);
    const Spec native({"native.bt", fmt::format("{}\nconstraint {}", variables, call)});
    const Spec defined(
        {"defined.bt", fmt::format("{}\naux q in bool\nconstraint q and (q <=> {})", variables, call)});
    ASSERT_EQ(native_global_count(native.model()), 1);
    ASSERT_EQ(native_global_count(defined.model()), 0);
    const Solutions solutions = all_solutions(native.model()).value();
    EXPECT_FALSE(solutions.empty());
    EXPECT_TRUE(solutions == all_solutions(defined.model()).value());
    EXPECT_EQ(solve(native, Goal::Count).answer.count, solutions.size());
    for (Term term; term.id < native.model().terms.size(); ++term.id)
      tried.insert(native.model().terms.op(term));
  }
  for (std::size_t at = 0; at < kOpCount; ++at) {
    const auto op = static_cast<Op>(at);
    EXPECT_TRUE(!is_global(op) || tried.contains(op)) << "no call tries " << operation(op).name;
  }
}

}  // namespace
}  // namespace btlang::testing
