#include "runtime/search/plain/plain_engine.hpp"

#include "runtime/search/batch/batch_walk.hpp"
#include "runtime/search/compiled_forms.hpp"
#include "runtime/search/cover/cover_walk.hpp"
#include "runtime/search/cover/exact_cover.hpp"
#include "runtime/search/dfs/shards.hpp"
#include "runtime/search/dfs/store_walk.hpp"
#include "runtime/search/groups/group_walk.hpp"

namespace btlang {

const EngineKind PlainEngine::kKind{.make = make_engine<PlainEngine>, .per_thread = false};

SetupCost PlainEngine::cost() { return forms_->cost(Form::Plain); }

bool PlainEngine::begin(const Context& context) {
  const SearchTask& task = context.task;
  const Request& request = task.request;
  problem_ = &forms_->get(Form::Plain, request.stop);
  if (problem_->impossible) return false;
  job_.request = &request;
  job_.clues.assign(task.clues.begin(), task.clues.end());
  job_.counting = task.purpose == Purpose::Count;
  job_.limits.assign(task.optima.begin(), task.optima.end());
  job_.limits.resize(problem_->objectives.size(), kMaxMagnitude);
  job_.limit_version = task.optima.size();
  job_.wants_few = !task.enumerates() || request.goal == Goal::Unique;
  progress_ = {};
  if (request.shard.count > 1) {
    cubes_ = cubes_of_shard(*problem_, task.clues, request.shard, request.stop);
    throw_if_raised(request.stop);
  } else {
    cubes_.assign(1, {});
  }
  return !cubes_.empty();
}

std::optional<Work> PlainEngine::preparation(WalkKind kind) {
  Slot& slot = slots_[static_cast<std::size_t>(kind)];
  if (!std::exchange(slot.is_estimated, true)) slot.preparation = estimate(kind);
  return slot.preparation;
}

Walk* PlainEngine::walk(WalkKind kind) {
  Slot& slot = slots_[static_cast<std::size_t>(kind)];
  if (!slot.walk && preparation(kind)) slot.walk = make(kind);
  if (!slot.walk) slot.preparation.reset();
  return slot.walk.get();
}

std::optional<Work> PlainEngine::estimate(WalkKind kind) {
  switch (kind) {
    case WalkKind::Groups:
    case WalkKind::Dfs: break;
    case WalkKind::Cover:
      return parameters_->allows("exact-cover") ? work_to_restate(*problem_) : std::nullopt;
    case WalkKind::Batch: return work_to_plan_batches(*problem_);
  }
  return 0;
}

std::unique_ptr<Walk> PlainEngine::make(WalkKind kind) {
  const InstructionSet set = parameters_->instruction_set;
  switch (kind) {
    case WalkKind::Groups: {
      std::optional<Segments> segments = segments_of(*problem_);
      if (!segments) return nullptr;
      has_only_groups_ = segments->is_everything;
      // An exact cover takes any number of pairs for nothing, where the store beside the groups pays for
      // each.
      const std::size_t others =
          problem_->differs.size() + problem_->primitives.size() - segments->groups.size();
      if (!has_only_groups_ && others > segments->cell_count && preparation(WalkKind::Cover)) return nullptr;
      return make_group_walk(*problem_, std::move(*segments), set);
    }
    case WalkKind::Cover: return make_cover_walk(*problem_, set);
    case WalkKind::Batch: return make_batch_walk(*problem_, set);
    case WalkKind::Dfs: break;
  }
  return std::make_unique<StoreWalk>(*problem_, parameters_->always_trail);
}

}  // namespace btlang
