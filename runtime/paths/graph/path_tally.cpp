#include "runtime/paths/graph/path_tally.hpp"

#include "runtime/paths/core/count_pool.hpp"
#include "runtime/paths/graph/shard_cursor.hpp"
#include "runtime/paths/graph/state_set.hpp"

namespace btlang::paths {
namespace {

constexpr std::size_t kMostRemembered = std::size_t{1} << 30U;

struct Tally {
  static constexpr Int kNoPath = -1;

  Int length = kNoPath;
  Count count;
};

template <std::size_t kWords>
class SizedPathTally final : public PathTally {
 public:
  SizedPathTally(PathRun& run, const StateGraph& graph, const Components& components)
      : run_(&run),
        graph_(&graph),
        components_(&components),
        pool_(run.memory()),
        from_entry_(run.memory(), graph.size()),
        entries_left_(run.memory(), graph.size()),
        keys_(run.memory(), kWords + 1, run.driver().request().stop),
        remembered_(run.memory()),
        most_remembered_(std::min(kMostRemembered, run.memory().bytes_left / kBytesToRemember / 2)) {}

  Total total(Shard shard) override {
    if (components_->size() == 0) return {};
    const std::uint32_t last = components_->size() - 1;
    for (std::uint32_t component = 0; component <= last; ++component) {
      for_each_exit(component, [&](StateId, StateId to) { ++entries_left_[to]; });
    }
    for (std::uint32_t component = 0; component < last; ++component) finish(component);
    load(last);
    extend({0, 0, all_members_, ShardCursor(shard)}, whole_);
    if (whole_.length == Tally::kNoPath) return {};
    return {whole_.length, pool_.value(whole_.count)};
  }

  std::optional<Int> longest_from(StateId state, std::span<const bool> on_path) override {
    if (components_->of(state) == Components::kNone) return std::nullopt;
    const auto members = components_->members(components_->of(state));
    if (members.size() == 1) return from_entry_[state].length;
    load(components_->of(state));
    Set open;
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (!on_path[members[at]]) open.add(at);
    }
    Tally rest;
    extend({state, 0, open, {}}, rest);
    return rest.length == Tally::kNoPath ? std::nullopt : std::optional(rest.length);
  }

 private:
  using Set = StateSet<kWords>;
  static constexpr std::size_t kBytesToRemember = sizeof(Set) + sizeof(Tally) + 3 * sizeof(Word);

  struct Path {
    StateId end;
    Int length;
    Set open;  // The members of the component that it may yet visit.
    ShardCursor cursor;
  };

  [[nodiscard]] std::size_t position(StateId state) const {
    return components_->position_among_members(state);
  }

  void for_each_exit(std::uint32_t component, auto visit) const {
    for (const StateId from : components_->members(component)) {
      for (const EdgeId edge : graph_->edges_from(from)) {
        if (components_->of(graph_->edges[edge].to) < component) visit(from, graph_->edges[edge].to);
      }
    }
  }

  void finish(std::uint32_t component) {
    load(component);
    for (const StateId state : components_->members(component)) {
      if (entries_left_[state] == 0) continue;
      from_entry_[state] = {};
      extend({state, 0, all_members_, {}}, from_entry_[state]);
    }
    // Counts can have very many digits, so each goes as soon as nothing needs it.
    for_each_exit(component, [&](StateId, StateId to) {
      if (--entries_left_[to] == 0) pool_.release(from_entry_[to].count);
    });
  }

  void load(std::uint32_t component) {
    if (std::exchange(loaded_, component) == component) return;
    const auto members = components_->members(component);
    all_members_ = exits_ = {};
    if (members.size() == 1) return;
    successors_.assign(members.size(), {});
    predecessors_.assign(members.size(), {});
    for_each_exit(component, [&](StateId from, StateId) { exits_.add(position(from)); });
    for (const StateId from : members) {
      all_members_.add(position(from));
      for (const EdgeId edge : graph_->edges_from(from)) {
        if (const StateId to = graph_->edges[edge].to; components_->of(to) == component) {
          successors_[position(from)].add(position(to));
          predecessors_[position(to)].add(position(from));
        }
      }
    }
  }

  void include(Tally& tally, Tally rest, Int length) {
    if (rest.length == Tally::kNoPath) return;
    length = saturate(Wide{length} + rest.length);
    if (length > tally.length) pool_.release(tally.count);
    tally.length = std::max(tally.length, length);
    if (length == tally.length && run_->driver().counts()) pool_.add(tally.count, rest.count);
  }

  [[nodiscard]] bool stays_inside(const Path& path, StateId to) const {
    return components_->of(to) == loaded_ && path.open.contains(position(to));
  }

  [[nodiscard]] std::size_t ways_inside(const Path& path) const {
    std::size_t ways = 0;
    for (const EdgeId edge : graph_->edges_from(path.end)) ways += stays_inside(path, graph_->edges[edge].to);
    return ways;
  }

  // Adds to `tally` every way to finish the path. It recurses at most once for each member of the component.
  void extend(Path path, Tally& tally) {
    run_->count_nodes(1);
    if (graph_->is_target[path.end]) {
      if (path.cursor.owns_path()) include(tally, {0, {1}}, path.length);
      return;
    }
    path.open.remove(position(path.end));
    std::size_t ways = ways_inside(path);
    if (ways > 1) {
      path.open =
          path.open.flooded(exits_, predecessors_).flooded(successors_[position(path.end)], successors_);
      ways = ways_inside(path);
    }
    if (ways > 1 && path.cursor.is_past_split()) {
      include(tally, recall(path), path.length);
      if (&tally == &whole_ && !run_->maximizes()) run_->driver().count() = pool_.value(whole_.count);
    } else {
      branch(path, ways, tally);
    }
  }

  void branch(const Path& path, std::size_t ways, Tally& tally) {
    for (const EdgeId edge : graph_->edges_from(path.end)) {
      const StateId to = graph_->edges[edge].to;
      const bool leaves = components_->of(to) < loaded_;
      if (!leaves && !stays_inside(path, to)) continue;
      const ShardCursor cursor = path.cursor.after(edge, std::max<std::size_t>(ways, 1));
      const Int length = saturate(Wide{path.length} + graph_->length(edge));
      if (leaves && cursor.owns_path()) include(tally, from_entry_[to], length);
      if (!leaves && !cursor.owns_nothing_below()) extend({to, length, path.open, cursor}, tally);
    }
  }

  Tally recall(const Path& path) {
    std::array<Word, kWords + 1> key{path.end};
    std::ranges::copy(path.open.words, key.begin() + 1);
    if (const StateId known = keys_.find(key.data(), 1)[0]; known != kNoState) return remembered_[known];
    Tally rest;
    branch({path.end, 0, path.open, {}}, 0, rest);
    if (remembered_.size() >= most_remembered_) {
      for (Tally& old : remembered_) pool_.release(old.count);
      remembered_.clear();
      keys_.clear();
    }
    keys_.intern(key.data(), 1);
    remembered_.push_back(rest);
    return rest;
  }

  PathRun* run_;
  const StateGraph* graph_;
  const Components* components_;
  CountPool pool_;
  Tally whole_;
  BigArray<Tally> from_entry_;  // For each state by which a path can enter a finished component.
  BigArray<std::uint32_t> entries_left_;

  std::uint32_t loaded_ = Components::kNone;
  Set all_members_;
  Set exits_;
  std::vector<Set> successors_;
  std::vector<Set> predecessors_;

  StateTable keys_;
  BigArray<Tally> remembered_;
  std::size_t most_remembered_;
};

}  // namespace

std::unique_ptr<PathTally> PathTally::make(PathRun& run, const StateGraph& graph,
                                           const Components& components) {
  const std::size_t words = (components.largest() + kWordBits - 1) / kWordBits;
  if (words <= 1) return std::make_unique<SizedPathTally<1>>(run, graph, components);
  if (words <= 3) return std::make_unique<SizedPathTally<3>>(run, graph, components);
  return std::make_unique<SizedPathTally<kLargestComponent / kWordBits>>(run, graph, components);
}

}  // namespace btlang::paths
