#include "tests/runtime/setups.hpp"

#include <fmt/format.h>

namespace btlang {

Parameters learning_only() {
  Parameters parameters{.without = kWalks};
  parameters.without.emplace_back("cached-count");
  return parameters;
}

Parameters restless(Parameters parameters) {
  parameters.eager = true;
  parameters.most_values_remembered = 100;
  parameters.restart_unit = 1;
  parameters.first_reduction = 2;
  parameters.reduction_growth = 1;
  parameters.glue_kept_for_ever = 1;
  return parameters;
}

std::vector<Setup> setups_for_variables(std::uint64_t seed) {
  const Request varied{.seed = seed % 2 * seed,
                       .order = seed % 3 == 0 ? SearchOrder::Stated : SearchOrder::Free};
  Parameters plain = restless(plain_only());
  if (seed % 2 == 1) plain.only.emplace_back("cached-count");
  std::vector<Setup> setups{
      {"as users run it", {}, {}},
      {"learning", restless(learning_only()), varied},
      {"both stores", restless({}), {.threads = seed % 2 == 0 ? 2U : 1U}},
      {"copied block", {.only = {"dfs"}, .presolve = false, .eager = true}, varied},
      {"trailed block", {.only = {"dfs"}, .eager = true, .always_trail = true}, varied},
      {"cache",
       {.only = {"cached-count"}, .eager = seed % 2 == 0},
       {.threads = seed % 8 == 2 ? 3U : 1U, .memory_limit = seed % 4 == 0 ? 0 : SIZE_MAX}},
      {"threads", plain, {.threads = 3}}};
  // A walk that does not fit the model leaves it to dfs.
  const std::vector<std::vector<std::string>> walks{{"groups"}, {"exact-cover"}, {"batch"}};
  for (const InstructionSet set : instruction_sets()) {
    const std::vector<std::string>& only = walks[(seed + static_cast<std::size_t>(set)) % walks.size()];
    setups.push_back({fmt::format("{}, instruction set {}", only[0], static_cast<int>(set)),
                      {.only = only, .eager = true, .instruction_set = set},
                      {.threads = seed % 8 == 1 ? 3U : 1U}});
  }
  return setups;
}

std::vector<Setup> setups_for_states() {
  std::vector<Setup> setups{{"threads", {}, {.threads = 3}},
                            {"as a tree", {.always_kept = 0}, {}},
                            {"path by path", {.largest_tallied = 0}, {}},
                            {"nearest first", {.always_swept = 0, .first_look = 1, .first_guess = 1}, {}}};
  for (const InstructionSet set : instruction_sets())
    setups.push_back(
        {fmt::format("instruction set {}", static_cast<int>(set)), {.instruction_set = set}, {}});
  return setups;
}

}  // namespace btlang
