#pragma once

#include <array>
#include <optional>

#include "runtime/search/plain/entrant.hpp"
#include "runtime/search/plain/plain_tuning.hpp"

namespace btlang {

enum class WalkKind : std::uint8_t { Group, Lane, Store, FilteredLane, Batch };
inline constexpr Work kNever = UINT64_MAX;

// The walks that fit a Problem. Each is made when it is first needed.
class Walks {
 public:
  Walks(const Problem& problem, const PlainTuning& tuning) : problem_(&problem), tuning_(tuning) {}

  // Null if it does not fit.
  Entrant* get(WalkKind kind);
  [[nodiscard]] bool is_made(WalkKind kind) const { return static_cast<bool>(entrants_[index(kind)]); }
  // About the work that it takes to make. kNever once it is known not to fit.
  Work preparation(WalkKind kind);
  // Whether the group walk needs no store beside it, and so is the fastest by far.
  [[nodiscard]] bool has_only_groups() const { return has_only_groups_; }

  void dismiss_crews();

 private:
  static std::size_t index(WalkKind kind) { return static_cast<std::size_t>(kind); }
  std::optional<Work> work_to_prepare(WalkKind kind);
  std::unique_ptr<Walk> make(WalkKind kind);

  const Problem* problem_;
  PlainTuning tuning_;
  std::array<Entrant, 5> entrants_;
  std::array<std::optional<Work>, 5> preparations_;
  std::optional<Problem> pairwise_part_;
  bool has_only_groups_ = false;
};

}  // namespace btlang
