#include "runtime/paths/level_count.hpp"

#include "runtime/paths/core/count_pool.hpp"

namespace btlang::paths {
namespace {

// Remembering a state takes about as long as walking this many.
constexpr unsigned kLeastPathsPerState = 4;
constexpr unsigned kMostPathsPerStateWalked = 64;

class Levels {
 public:
  explicit Levels(PathRun& run)
      : run_(&run),
        table_(run.new_table()),
        pool_(run.memory()),
        ways_(run.memory()),
        next_ways_(run.memory()) {
    ways_.push_back({1});
  }

  [[nodiscard]] bool empty() const { return ways_.empty(); }

  // The number of paths that end on this level. They go no further.
  mpz_class take_targets() {
    Count total;
    run_->expander().for_each_target(table_.state(first_), ways_.size(), [&](std::size_t at) {
      pool_.add(total, ways_[at]);
      pool_.release(ways_[at]);
    });
    return take(total);
  }

  [[nodiscard]] std::size_t states() const { return table_.size(); }

  bool has_fewer_paths_per_state_than(unsigned paths) {
    Count total;
    for (const Count ways : ways_) pool_.add(total, ways);
    return take(total) < paths * ways_.size();
  }

  // Goes to the next level, and says whether every move led there.
  bool advance() {
    const StateId next_first = table_.size();
    bool all_lead_on = true;
    for (std::uint32_t begin = 0; begin < ways_.size();) {
      std::uint32_t end = begin;
      while (end < ways_.size() && end - begin < Expander::kBatch && ways_[end].word != 0) ++end;
      const Successors& successors = run_->expand(table_.state(first_ + begin), end - begin, begin);
      const auto ids = table_.intern(successors.states.data(), successors.size());
      run_->saw_states(table_.size());
      next_ways_.resize(table_.size() - next_first);
      for (std::size_t at = 0; at < ids.size(); ++at) {
        const std::uint32_t source = successors.source(at);
        if (ids[at] >= next_first) pool_.add(next_ways_[ids[at] - next_first], ways_[source]);
        all_lead_on = all_lead_on && (ids[at] >= next_first || ids[at] == first_ + source);
      }
      for (begin = end; begin < ways_.size() && ways_[begin].word == 0;) ++begin;
    }
    for (Count& ways : ways_) pool_.release(ways);
    ways_.clear();
    std::swap(ways_, next_ways_);
    first_ = next_first;
    return all_lead_on;
  }

 private:
  mpz_class take(Count total) {
    mpz_class value = pool_.value(total);
    pool_.release(total);
    return value;
  }

  PathRun* run_;
  StateTable table_;
  CountPool pool_;
  StateId first_ = 0;
  BigArray<Count> ways_;  // To each state of the level.
  BigArray<Count> next_ways_;
};

}  // namespace

LevelCount count_shortest_paths(PathRun& run) {
  LevelCount result;
  for (Levels levels(run); !levels.empty(); levels.advance()) {
    result.count = levels.take_targets();
    if (result.count != 0) break;
    run.driver().set_bound(++result.steps);
  }
  return result;
}

LevelCount count_level_paths(PathRun& run, std::size_t always_kept) {
  LevelCount result;
  for (Levels levels(run); !levels.empty();) {
    result.count += levels.take_targets();
    if (levels.states() >= always_kept && levels.has_fewer_paths_per_state_than(kLeastPathsPerState)) {
      return {.end = LevelCount::End::TreeLike, .count = 0};
    }
    if (!levels.advance()) return {.end = LevelCount::End::LeadsBack, .count = 0};
  }
  return result;
}

bool looks_like_a_tree(PathRun& run, std::size_t states) {
  for (Levels levels(run); !levels.empty();) {
    if (levels.states() >= states) return levels.has_fewer_paths_per_state_than(kMostPathsPerStateWalked);
    levels.take_targets();
    if (!levels.advance()) break;
  }
  return false;
}

}  // namespace btlang::paths
