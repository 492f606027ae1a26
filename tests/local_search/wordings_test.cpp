#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "lang/lang.hpp"
#include "runtime/parameters.hpp"
#include "runtime/runtime.hpp"

namespace btlang {
namespace {

struct Wording {
  std::string search;
  std::string title;
  std::string text;
};

std::vector<Wording> read_wordings() {
  std::ifstream file(BTLANG_SOURCE_DIR "/tests/local_search/wordings.txt");
  std::string preamble;
  std::vector<Wording> wordings;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("=== ")) {
      wordings.push_back({"local:" + line.substr(4, line.find(':') - 4), line, preamble});
    } else {
      (wordings.empty() ? preamble : wordings.back().text) += line + "\n";
    }
  }
  return wordings;
}

// Stops the search at the optimum, which a local search cannot recognise.
struct StopAt : Listener {
  void improvement(const Solution& solution) override {
    if (solution.objectives[0] == optimum) stop.raise();
  }

  Int optimum = 0;
  StopFlag stop;
};

// No local search promises an optimum, so the seeds are few and fixed.
TEST(LocalSearch, FindsTheStructureOfEachWordingAndReachesTheOptimum) {
  const std::vector<Wording> wordings = read_wordings();
  ASSERT_FALSE(wordings.empty());
  for (const auto& [search, title, text] : wordings) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", title, seed));
      const Spec spec(Source("wording.bt", text), {.settings = {{"seed", std::to_string(seed)}}});
      Listener silent;
      const Answer proved = Solver(spec.model(), {.without = {"local"}}).solve({}, silent);
      StopAt listener;
      listener.optimum = proved.objectives.empty() ? 0 : proved.objectives[0];
      const Work limit = (proved.objectives.empty() ? 10 : 500) * kMillisecondOfWork;
      const Answer found =
          Solver(spec.model(), {.only = {search}})
              .solve({.seed = seed, .work_limit = limit, .stop = &listener.stop, .report_subsolvers = true},
                     listener);
      if (proved.status == Status::Unsatisfiable) continue;
      EXPECT_EQ(found.objectives, proved.objectives);
      // Depth-first search steps in where the one that is asked for does not apply.
      EXPECT_TRUE(std::ranges::count(found.subsolvers, "dfs", &SubsolverReport::name) == 0);
    }
  }
}

}  // namespace
}  // namespace btlang
