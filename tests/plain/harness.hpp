// Every way to search and to count, and the random cases to try them on.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "runtime/model/solution_checker.hpp"
#include "runtime/search/plain/counter.hpp"
#include "runtime/search/plain/packed_search.hpp"
#include "tests/plain/random_models.hpp"

namespace btlang {

using Cache = PlainTuning::Cache;

inline const char* const kEffort = std::getenv("BTLANG_TEST_EFFORT");
inline const std::uint64_t kSeeds = 40 * (kEffort != nullptr ? std::stoull(kEffort) : 1);
// Short, so that every kind of pause is met.
inline constexpr Work kTurn = 700;

inline std::vector<PlainTuning> every_walk() {
  const PlainTuning none{.group_walk = false,
                         .lane_walk = false,
                         .batch_walk = false,
                         .store_walk = false,
                         .hasty = true,
                         .cache = Cache::Never};
  std::vector<PlainTuning> tunings{none, none, {.hasty = true, .cache = Cache::Never}};
  tunings[1].always_trail = true;
  for (const InstructionSet set : {InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512}) {
    if (set > best_instruction_set()) break;
    for (const auto walk : {&PlainTuning::group_walk, &PlainTuning::lane_walk, &PlainTuning::batch_walk}) {
      tunings.push_back(none);
      tunings.back().instruction_set = set;
      tunings.back().*walk = true;
    }
  }
  return tunings;
}

inline std::vector<PlainTuning> every_count() {
  std::vector<PlainTuning> tunings = every_walk();
  tunings.insert(tunings.end(), {{.hasty = true, .cache = Cache::Always}, {.hasty = true}});
  return tunings;
}

inline void list_into(Solutions& solutions, Search& search, const Model& model,
                      std::span<const Clue> clues = {}) {
  SolutionChecker checker(model);
  for (Outcome outcome{}; (outcome = search.resume(search.work() + kTurn)) != Outcome::Exhausted;) {
    if (outcome != Outcome::Found) continue;
    ASSERT_TRUE(checker.accepts(search.solution(), clues));
    solutions.insert(decisions_of(model, search.solution()));
  }
  EXPECT_EQ(search.share_done(), 1);
}

inline mpz_class count_of(const Model& model, const PlainTuning& tuning = {}, const Request& request = {}) {
  const Problem problem = compile(model, Form::Plain);
  Counter counter(problem, tuning);
  counter.begin(request, {});
  EXPECT_EQ(counter.resume(UINT64_MAX), Outcome::Exhausted);
  return counter.count();
}

template <class Check>
void for_each_random_case(const Check& check) {
  for (const Family family : kFamilies) {
    std::uint64_t with_solutions = 0;
    for (std::uint64_t seed = 0; seed < kSeeds && !testing::Test::HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("family {}, seed {}", static_cast<int>(family), seed));
      const Model model = random_model(family, seed);
      std::vector<Clue> clues;
      if (seed % 3 == 0) clues.push_back({1, model.variables[1].domain.max()});
      const Solutions expected = brute_force(model, clues);
      const Problem problem = compile(model, Form::Plain);
      with_solutions += expected.empty() ? 0 : 1;
      if (problem.impossible) {
        EXPECT_TRUE(expected.empty());
      } else {
        check(problem, clues, expected);
      }
    }
    EXPECT_GT(with_solutions, kSeeds / 5);
  }
}

}  // namespace btlang
