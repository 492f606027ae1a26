#include <map>

#include "runtime/paths/lanes/state_programs.hpp"
#include "runtime/paths/reach.hpp"

namespace btlang::paths {
namespace {

// The states that wait to be expanded, by distance and then by rank, newest first. Each list runs through
// one array.
class Frontier {
 public:
  explicit Frontier(MemoryBudget& budget) : budget_(&budget), older_(budget) {}
  Frontier(const Frontier&) = delete;
  Frontier& operator=(const Frontier&) = delete;
  ~Frontier() { budget_->bytes_left += most_lists_ * kBytesPerList; }

  [[nodiscard]] bool empty() const { return newest_.empty(); }

  void push(Int distance, Int rank, StateId state) {
    older_.resize(state + std::size_t{1});
    if (newest_.size() == most_lists_) {
      budget_->take(kBytesPerList);
      ++most_lists_;
    }
    older_[state] = std::exchange(newest_.try_emplace({distance, rank}, kNoState).first->second, state);
  }

  void pop_nearest(std::vector<StateId>& batch) { pop(newest_.begin(), batch); }

  // The best at one distance. Each call takes a nearer one, and after the nearest comes the farthest.
  void pop_in_turn(std::vector<StateId>& batch) {
    const auto after = newest_.lower_bound({turn_, INT64_MIN});
    turn_ = std::prev(after == newest_.begin() ? newest_.end() : after)->first.first;
    for (auto list = newest_.lower_bound({turn_, INT64_MIN});
         list != newest_.end() && list->first.first == turn_ && batch.size() < kLanes;) {
      pop(list++, batch);
    }
  }

 private:
  using Lists = std::map<std::pair<Int, Int>, StateId>;
  static constexpr std::size_t kBytesPerList = 64;

  void pop(Lists::iterator list, std::vector<StateId>& batch) {
    StateId& newest = list->second;
    for (; newest != kNoState && batch.size() < kLanes; newest = older_[newest]) batch.push_back(newest);
    if (newest == kNoState) newest_.erase(list);
  }

  MemoryBudget* budget_;
  Lists newest_;
  std::size_t most_lists_ = 0;  // As many as the budget has paid for.
  BigArray<StateId> older_;
  Int turn_ = INT64_MAX;
};

}  // namespace

Reach nearest_first(PathRun& run, SearchTree& tree, Guess guess, std::size_t most_states, bool goes_on) {
  LaneMachine distance(compile_distance(run.model(), run.expander().layout()),
                       run.parameters().instruction_set);
  Frontier frontier(run.memory());
  Reach reach;
  const auto rank_states = [&](StateId first, StateId count) {
    const Word* const states = tree.table().state(first);
    std::array<Int, kLanes> open_moves{};
    const Successors& successors = run.expand(states, count);
    for (std::size_t at = 0; at < successors.size(); ++at) ++open_moves[successors.source(at)];
    run.expander().for_each_target(states, count, [&](std::size_t lane) {
      open_moves[lane] = 0;
      reach.target = first + lane;
    });
    const auto& distances = distance.measure(states, count).lanes;
    for (StateId lane = 0; lane < count; ++lane) {
      const Int rank = guess == Guess::Narrow ? open_moves[lane] : -open_moves[lane];
      if (rank != 0) frontier.push(static_cast<Int>(distances[lane]), rank, first + lane);
    }
  };
  std::vector<StateId> batch;
  for (StateId ranked = 0, round = 0;; ++round) {
    while (ranked < tree.size()) {
      const StateId count = std::min<StateId>(kLanes, tree.size() - ranked);
      rank_states(ranked, count);
      ranked += count;
    }
    if (frontier.empty() || (reach.target && !goes_on)) return reach;
    if (tree.size() > most_states) return {reach.target, true};
    batch.clear();
    guess == Guess::Broad&& round % 2 == 0 ? frontier.pop_in_turn(batch) : frontier.pop_nearest(batch);
    tree.add(tree.expand(batch), batch);
  }
}

}  // namespace btlang::paths
