#include "tests/runtime/setups.hpp"

#include <fmt/format.h>

#include <array>

namespace btlang {
namespace {

using Use = Tuning::Use;
using Cache = PlainTuning::Cache;

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512};
  std::erase_if(sets, [](InstructionSet set) { return set > best_instruction_set(); });
  return sets;
}

Tuning plain_only(const PlainTuning& plain) { return {.use = Use::PlainOnly, .plain = plain}; }

}  // namespace

Tuning restless(Use use) {
  Tuning tuning{.use = use, .hasty = true};
  tuning.learning.hasty = true;
  tuning.learning.restart_unit = 1;
  tuning.learning.first_reduction = 2;
  tuning.learning.reduction_growth = 1;
  tuning.learning.glue_kept_for_ever = 1;
  return tuning;
}

std::vector<Setup> setups_for_variables(std::uint64_t seed) {
  const Request varied{.seed = seed % 2 * seed,
                       .order = seed % 3 == 0 ? SearchOrder::Stated : SearchOrder::Free};
  const PlainTuning store_alone{.group_walk = false,
                                .lane_walk = false,
                                .batch_walk = false,
                                .store_walk = false,
                                .hasty = true,
                                .cache = Cache::Never};
  PlainTuning trailed = store_alone;
  trailed.always_trail = true;
  std::vector<Setup> setups{
      {"as users run it", {}, {}},
      {"learning", restless(Use::LearningOnly), varied},
      {"both stores", restless(Use::Both), {.threads = seed % 2 == 0 ? 2U : 1U}},
      {"copied block", plain_only(store_alone), varied},
      {"trailed block", plain_only(trailed), varied},
      {"cache",
       plain_only({.hasty = seed % 2 == 0, .cache = Cache::Always}),
       {.threads = seed % 8 == 2 ? 3U : 1U, .memory_limit = seed % 4 == 0 ? 0 : SIZE_MAX}},
      {"threads",
       plain_only({.hasty = true, .cache = seed % 2 == 0 ? Cache::Never : Cache::WhereItPays}),
       {.threads = 3}}};
  // A walk that does not fit the model leaves it to the store.
  constexpr std::array kWalks{&PlainTuning::group_walk, &PlainTuning::lane_walk, &PlainTuning::batch_walk};
  for (const InstructionSet set : instruction_sets()) {
    const std::size_t walk = (seed + static_cast<std::size_t>(set)) % kWalks.size();
    PlainTuning plain = store_alone;
    plain.instruction_set = set;
    plain.*kWalks.at(walk) = true;
    setups.push_back({fmt::format("walk {}, instruction set {}", walk, static_cast<int>(set)),
                      plain_only(plain),
                      {.threads = seed % 8 == 1 ? 3U : 1U}});
  }
  return setups;
}

std::vector<Setup> setups_for_states() {
  std::vector<Setup> setups{
      {"threads", {}, {.threads = 3}},
      {"as a tree", {.paths = {.always_kept = 0}}, {}},
      {"path by path", {.paths = {.largest_tallied = 0}}, {}},
      {"nearest first", {.paths = {.always_swept = 0, .first_look = 1, .first_guess = 1}}, {}}};
  for (const InstructionSet set : instruction_sets())
    setups.push_back(
        {fmt::format("instruction set {}", static_cast<int>(set)), {.paths = {.instruction_set = set}}, {}});
  return setups;
}

}  // namespace btlang
