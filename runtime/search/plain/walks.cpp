#include "runtime/search/plain/walks.hpp"

#include "runtime/search/batch/batch_walk.hpp"
#include "runtime/search/cover/cover_walk.hpp"
#include "runtime/search/cover/exact_cover.hpp"
#include "runtime/search/cover/filtered_walk.hpp"
#include "runtime/search/dfs/store_walk.hpp"
#include "runtime/search/groups/group_walk.hpp"

namespace btlang {

Entrant* Walks::get(WalkKind kind) {
  Entrant& entrant = entrants_[index(kind)];
  if (!entrant && preparation(kind) != kNever) entrant.take(make(kind));
  if (!entrant) preparations_[index(kind)] = kNever;
  return entrant ? &entrant : nullptr;
}

Work Walks::preparation(WalkKind kind) {
  std::optional<Work>& work = preparations_[index(kind)];
  if (!work) work = work_to_prepare(kind).value_or(kNever);
  return *work;
}

std::optional<Work> Walks::work_to_prepare(WalkKind kind) {
  switch (kind) {
    case WalkKind::Group: return tuning_.group_walk ? std::optional<Work>(0) : std::nullopt;
    case WalkKind::Lane: return tuning_.lane_walk ? work_to_restate(*problem_) : std::nullopt;
    case WalkKind::FilteredLane:
      if (tuning_.lane_walk && !work_to_restate(*problem_)) pairwise_part_ = pairwise_part(*problem_);
      return pairwise_part_ ? work_to_restate(*pairwise_part_) : std::nullopt;
    case WalkKind::Batch: return tuning_.batch_walk ? work_to_plan_batches(*problem_) : std::nullopt;
    case WalkKind::Store: break;
  }
  return 0;
}

std::unique_ptr<Walk> Walks::make(WalkKind kind) {
  const InstructionSet set = tuning_.instruction_set;
  switch (kind) {
    case WalkKind::Group: {
      std::optional<Segments> segments = segments_of(*problem_);
      has_only_groups_ = segments && segments->is_everything;
      if (!segments) return nullptr;
      // Lanes take any number of pairs for nothing, where the store beside the groups pays for each.
      const std::size_t others =
          problem_->differs.size() + problem_->primitives.size() - segments->groups.size();
      if (!has_only_groups_ && others > segments->cell_count && preparation(WalkKind::Lane) != kNever)
        return nullptr;
      return make_group_walk(*problem_, std::move(*segments), set);
    }
    case WalkKind::Lane: return make_lane_walk(*problem_, set);
    case WalkKind::FilteredLane: {
      std::unique_ptr<Walk> lanes = make_lane_walk(pairwise_part_.value(), set);
      return lanes ? make_filtered_walk(*problem_->model, std::move(lanes)) : nullptr;
    }
    case WalkKind::Batch: return make_batch_walk(*problem_, set);
    case WalkKind::Store: break;
  }
  return std::make_unique<StoreWalk>(*problem_, tuning_.always_trail);
}

void Walks::dismiss_crews() {
  for (Entrant& entrant : entrants_) entrant.dismiss_crew();
}

}  // namespace btlang
