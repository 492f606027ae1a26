#include "runtime/search/dfs/shards.hpp"

#include <queue>

#include "runtime/model/hash.hpp"
#include "runtime/search/dfs/branchings.hpp"
#include "runtime/search/phase_rules.hpp"

namespace btlang {
namespace {

constexpr std::size_t kCubesPerShard = 24;
constexpr std::size_t kFewestCubes = 512;
constexpr std::uint64_t kMostWays = 64;
constexpr std::uint32_t kMostVariablesTried = 512;
constexpr Work kMostWorkPerCube = 10 * kMillisecondOfWork;
// Where nearly every cube fails, splitting would otherwise do the whole search.
constexpr std::size_t kMostSplitsPerCube = 4;

// The cubes as a tree, in which each adds a range to its parent's.
class Split {
 public:
  Split(const Problem& problem, std::span<const Clue> clues)
      : store_(problem), branchings_(store_, true), clues_(clues) {}

  void grow_to(std::size_t cubes, const StopFlag* stop) {
    favour_strong_variables();
    for (std::size_t splits = 0; splits < kMostSplitsPerCube * cubes; ++splits) {
      if (open_.empty() || leaves_ >= cubes || (stop != nullptr && stop->raised())) return;
      const std::size_t largest = open_.top().second;
      open_.pop();
      divide(largest);
    }
  }

  [[nodiscard]] std::vector<std::size_t> leaves() const {
    std::vector<std::size_t> found;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].is_leaf) found.push_back(node);
    }
    return found;
  }

  [[nodiscard]] Cube cube_of(std::size_t node) const {
    Cube cube;
    for (; node != 0; node = nodes_[node].parent) cube.push_back(nodes_[node].range);
    return cube;
  }

 private:
  using State = PackedStore::State;

  struct Node {
    std::size_t parent = 0;
    Range range;
    std::uint64_t divisor = 1;  // The node is taken for this fraction of the whole.
    bool is_leaf = true;
  };

  State enter(std::span<const Range> cube) {
    return store_.restart(clues_, cube) ? store_.propagate(store_.work() + kMostWorkPerCube) : State::Failed;
  }

  // Splitting by the variables that rule out the most leaves the smallest trees. This counts in whole
  // numbers, as rounding may differ between machines.
  void favour_strong_variables() {
    const auto count = static_cast<std::uint32_t>(store_.problem().variables.size());
    if (count > kMostVariablesTried || enter({}) != State::Stable) return;
    const auto values_left = [&] {
      std::uint64_t values = 0;
      for (std::uint32_t each = 0; each < count; ++each) values += std::min(store_.size(each), kMostWays);
      return values;
    };
    const std::uint64_t at_first = values_left();
    std::vector<float> strengths(count, 1);
    RandomDraws unused;
    for (std::uint32_t variable = 0; variable < count && store_.work() < kMostWorkPerCube; ++variable) {
      if (!store_.is_open(variable)) continue;
      const Interval middle = first_values(store_, Var::at(variable), SearchPhase::Try::Median, unused);
      store_.push();
      if (store_.keep({variable, middle.min, middle.max}) &&
          store_.propagate(kMostWorkPerCube) == State::Stable) {
        strengths[variable] += static_cast<float>(at_first - values_left());
      }
      store_.pop_to(1);
    }
    branchings_.variables().set_weights(strengths);
  }

  void divide(std::size_t node) {
    const State state = enter(cube_of(node));
    if (state == State::Paused) return;
    const std::vector<Range> ways = state == State::Stable ? branches() : std::vector<Range>();
    if (state == State::Stable && ways.empty()) return;
    nodes_[node].is_leaf = false;
    leaves_ = leaves_ + ways.size() - 1;
    const auto divisor = static_cast<std::uint64_t>(saturate(Wide{nodes_[node].divisor} * ways.size()));
    for (const Range way : ways) {
      open_.emplace(divisor, nodes_.size());
      nodes_.push_back({node, way, divisor});
    }
  }

  // Ranges that share out the store's solutions. None if the decision variables are fixed.
  std::vector<Range> branches() {
    using Kind = Branchings::Branching::Kind;
    Branchings::Cursor cursor;
    const Branchings::Branching branching = branchings_.on_decisions(cursor);
    std::vector<Range> ways;
    if (branching.kind != Kind::Value) {
      while (branching.kind != Kind::None && ways.size() < branching.ways)
        ways.push_back(branchings_.branch(branching, ways.size()));
      return ways;
    }
    const std::uint32_t variable = branching.subject;
    if (branching.ways <= kMostWays) {
      store_.for_each_value({Var::at(variable)}, [&](Int value) {
        ways.push_back({variable, value, value});
        return true;
      });
      return ways;
    }
    const Wide least = store_.least(variable);
    const auto edge = [&](Wide part) {
      return static_cast<Int>(least + (store_.greatest(variable) - least + 1) * part / kMostWays);
    };
    for (std::uint64_t part = 0; part < kMostWays; ++part)
      ways.push_back({variable, edge(part), edge(part + 1) - 1});
    return ways;
  }

  using Entry = std::pair<std::uint64_t, std::size_t>;

  PackedStore store_;
  Branchings branchings_;
  std::span<const Clue> clues_;
  std::vector<Node> nodes_{1};
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_{std::greater<>(), {{1, 0}}};
  std::size_t leaves_ = 1;
};

}  // namespace

std::vector<Cube> cubes_of_shard(const Problem& problem, std::span<const Clue> clues, Shard shard,
                                 const StopFlag* stop) {
  Split split(problem, clues);
  split.grow_to(std::max(kFewestCubes, kCubesPerShard * shard.count), stop);
  const std::vector<std::size_t> leaves = split.leaves();
  std::vector<Cube> cubes;
  // Each round deals one cube to every shard, from a scrambled start: neighbours are alike in size.
  for (std::size_t first = 0; first < leaves.size(); first += shard.count) {
    const std::size_t at = first + (shard.index + mix_hash(0, first) % shard.count) % shard.count;
    if (at < leaves.size()) cubes.push_back(split.cube_of(leaves[at]));
  }
  return cubes;
}

}  // namespace btlang
