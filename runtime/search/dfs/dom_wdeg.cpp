#include "runtime/search/dfs/dom_wdeg.hpp"

#include <utility>

namespace btlang {
namespace {

using Tier = DomWdeg::Tier;

constexpr std::size_t kMostVariablesSeen = 1024;
constexpr std::size_t kMostVariablesUnranked = 4096;
constexpr Work kWorkPerRanking = 25;
// Small, so that the first few failures do not settle the top of the tree.
constexpr float kBlamePerFailure = 0.02F;

}  // namespace

DomWdeg::DomWdeg(PackedStore& store, std::vector<Tier> tiers)
    : store_(&store), tiers_(std::move(tiers)), weights_(tiers_.size(), 1) {
  variables_.reserve(tiers_.size());
  for (std::size_t tier = 0; tier < tier_ends_.size(); ++tier) {
    for (std::uint32_t variable = 0; variable < tiers_.size(); ++variable) {
      if (tiers_[variable] == static_cast<Tier>(tier) && store.is_open(variable))
        variables_.push_back(variable);
    }
    tier_ends_[tier] = variables_.size();
  }
}

std::optional<std::uint32_t> DomWdeg::best(std::uint32_t& cursor, Tier last) {
  if (ranking_) return best_ranked(last);
  const std::size_t end = tier_ends_[static_cast<std::size_t>(last)];
  while (cursor < end && !store_->is_open(variables_[cursor])) ++cursor;
  if (cursor >= end) return std::nullopt;
  const std::size_t tier_end = tier_ends_[static_cast<std::size_t>(tiers_[variables_[cursor]])];
  const auto seen = std::span(variables_).subspan(cursor, std::min(tier_end - cursor, kMostVariablesSeen));
  std::uint32_t best = seen.front();
  float highest = 0;
  for (const std::uint32_t variable : seen) {
    if (!store_->is_open(variable)) continue;
    best = score(variable) > highest ? variable : best;
    highest = std::max(highest, score(variable));
  }
  store_->spend(3 * seen.size());
  return best;
}

void DomWdeg::learn_from_failure() {
  for (const std::uint32_t variable : store_->culprits()) {
    weights_[variable] += kBlamePerFailure;
    if (ranking_) stale_.push_back(variable);
  }
}

void DomWdeg::after_restart() {
  if (variables_.size() <= kMostVariablesUnranked) return;
  if (!ranking_) ranking_.emplace(tiers_.size());
  stale_.clear();
  for (const std::uint32_t variable : variables_) rank(variable);
  store_->spend(3 * variables_.size());
}

void DomWdeg::before_pop_to(std::uint32_t depth) {
  if (!ranking_) return;
  for (const Block::SavedCell& change : store_->block().changes_since(depth)) stale_.push_back(change.cell);
}

std::optional<std::uint32_t> DomWdeg::best_ranked(Tier last) {
  for (const Block::SavedCell& change : store_->block().changes()) stale_.push_back(change.cell);
  for (const std::uint32_t cell : stale_) {
    if (cell < tiers_.size()) rank(cell);
  }
  store_->spend(kWorkPerRanking * (stale_.size() + 1));
  stale_.clear();
  const auto best = static_cast<std::uint32_t>(ranking_->winner());
  return store_->is_open(best) && tiers_[best] <= last ? std::optional(best) : std::nullopt;
}

// The bits of a positive float rise with it. The tier goes above them, and only a fixed variable gets 0.
void DomWdeg::rank(std::uint32_t variable) {
  const auto tier = static_cast<std::uint32_t>(Tier::Defined) - static_cast<std::uint32_t>(tiers_[variable]);
  const std::uint32_t bits = std::bit_cast<std::uint32_t>(score(variable)) >> 1U;
  ranking_->set(variable, store_->is_open(variable) ? tier << 30U | bits | 1U : 0);
}

}  // namespace btlang
