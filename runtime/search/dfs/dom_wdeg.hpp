#pragma once

#include <optional>
#include <vector>

#include "runtime/search/dfs/tournament.hpp"
#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// The dom/wdeg order (Boussemart, Hemery, Lecoutre and Sais, 2004). It finds the open variable with the
// fewest values for its weight, in the first tier that has an open one.
class DomWdeg {
 public:
  enum class Tier : std::uint8_t { Decision, Grouped, Helper, Defined };

  // With a tier for each variable.
  DomWdeg(PackedStore& store, std::vector<Tier> tiers);

  // Nothing if every variable up to that tier is fixed. The cursor starts at 0, and skips fixed ones.
  std::optional<std::uint32_t> best(std::uint32_t& cursor, Tier last);

  // It starts at 1, and grows with each failure that the variable had a part in. More means sooner.
  [[nodiscard]] float weight(std::uint32_t variable) const { return weights_[variable]; }
  void set_weights(const std::vector<float>& weight) { weights_ = weight; }
  void learn_from_failure();

  // By itself it looks at a limited number of variables. A search that calls these two has every variable of
  // a large store ranked instead, and pays only for those that change.
  void after_restart();
  void before_pop_to(std::uint32_t depth);

 private:
  [[nodiscard]] float score(std::uint32_t variable) const {
    return weights_[variable] / static_cast<float>(store_->size(variable));
  }
  std::optional<std::uint32_t> best_ranked(Tier last);
  void rank(std::uint32_t variable);

  PackedStore* store_;
  std::vector<Tier> tiers_;
  std::vector<std::uint32_t> variables_;  // Tier by tier.
  std::array<std::size_t, 4> tier_ends_{};
  std::vector<float> weights_;

  std::optional<Tournament> ranking_;
  std::vector<std::uint32_t> stale_;  // Cells of the block whose variables need ranking again.
};

}  // namespace btlang
