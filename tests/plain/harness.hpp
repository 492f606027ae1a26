// Every way to search and to count, and the random cases to try them on.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "runtime/compile/problem.hpp"
#include "runtime/model/solution_checker.hpp"
#include "tests/plain/models.hpp"
#include "tests/runtime/random_model.hpp"
#include "tests/runtime/setups.hpp"

namespace btlang {

inline const std::uint64_t kSeeds = seeds_to_try(40);

// Values of the variables that are not helpers. A search that repeats one shows here.
using Assignments = std::multiset<std::vector<Int>>;

inline Assignments all_assignments(const Model& model, std::span<const Clue> clues) {
  Assignments all;
  for (const auto& solution : brute_force(model, clues)) all.insert(solution.first);
  return all;
}

inline Model random_model(Family family, std::uint64_t seed) {
  constexpr std::uint64_t kOtherSeeds = 1'000'003;
  RandomModel random(seed);
  try {
    random.add_family(family);
  } catch (const Overflow&) {
    return random_model(family, seed + kOtherSeeds);
  }
  return std::move(random.model());
}

inline const Parameters kCachedCount{.only = {"cached-count"}};
inline const Parameters kEagerCachedCount{.only = {"cached-count"}, .eager = true};
inline const Parameters kEagerWalks{.only = kWalks, .eager = true};

// Their turns are short, so that every kind of pause is met.
inline std::vector<Parameters> every_walk() {
  std::vector<Parameters> all{
      {.only = {"dfs"}, .eager = true}, {.only = {"dfs"}, .eager = true, .always_trail = true}, kEagerWalks};
  for (const InstructionSet set : instruction_sets()) {
    for (const std::vector<std::string>& only :
         {std::vector<std::string>(1, "groups"), {"exact-cover"}, {"batch"}})
      all.push_back({.only = only, .eager = true, .instruction_set = set});
  }
  return all;
}

inline std::vector<Parameters> every_count() {
  std::vector<Parameters> all = every_walk();
  all.insert(all.end(), {kEagerCachedCount, kEagerWalks});
  all.back().only.emplace_back("cached-count");
  return all;
}

// Keeps the solutions of an answer.
struct Listed : Listener {
  explicit Listed(const Model& listed) : model(&listed) {}
  void solution(const Solution& solution) override {
    solutions.insert(decisions_in(*model, solution.values));
  }

  const Model* model;
  Assignments solutions;
};

inline Assignments list_all(const Model& model, const Parameters& parameters = {}, Request request = {},
                            std::span<const Clue> clues = {}) {
  Listed listed(model);
  request.goal = Goal::All;
  EXPECT_TRUE(Solver(model, parameters).solve(request, clues, listed).exhausted);
  return std::move(listed.solutions);
}

inline Answer count_answer(const Model& model, const Parameters& parameters = {}, Request request = {},
                           std::span<const Clue> clues = {}) {
  Listener nobody;
  request.goal = Goal::Count;
  request.report_subsolvers = true;
  return Solver(model, parameters).solve(request, clues, nobody);
}

inline mpz_class count_of(const Model& model, const Parameters& parameters = {}, const Request& request = {},
                          std::span<const Clue> clues = {}) {
  const Answer answer = count_answer(model, parameters, request, clues);
  EXPECT_TRUE(answer.exhausted);
  return answer.count;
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
      const Assignments expected = all_assignments(model, clues);
      with_solutions += expected.empty() ? 0 : 1;
      check(model, clues, expected);
    }
    EXPECT_GT(with_solutions, kSeeds / 5);
  }
}

}  // namespace btlang
