#include "runtime/paths/search_tree.hpp"

namespace btlang::paths {
namespace {

constexpr std::size_t kMostDirectBits = 36;
// Bits are so much quicker that they may take this much beyond what the index does.
constexpr std::size_t kMostSpareBytes = std::size_t{16} << 20U;
constexpr std::size_t kMostBytesPerIndexByte = 128;

}  // namespace

SearchTree::SearchTree(PathRun& run)
    : run_(&run),
      table_(run.new_table()),
      parents_(run.memory(), 1),
      seen_(run.memory()),
      gathered_(run.memory()) {}

void SearchTree::switch_to_bits_if_smaller() {
  const std::size_t bits = run_->expander().layout().bits();
  if (bits > kMostDirectBits) return;
  const std::size_t words = ((std::size_t{1} << bits) + kWordBits - 1) / kWordBits;
  const std::size_t spare = std::min(
      {kMostSpareBytes, kMostBytesPerIndexByte * table_.index_bytes(), run_->memory().bytes_left / 4});
  if (words * sizeof(Word) > table_.index_bytes() + spare) return;
  table_.drop_index();
  seen_.resize(words);
  for (const Word state : std::span(table_.state(0), size()))
    seen_[state / kWordBits] |= Word{1} << state % kWordBits;
}

// Without branches, which would be mispredicted about once for each state.
void SearchTree::add_by_bits(const Successors& successors) {
  const std::size_t count = successors.size();
  Word* const states = table_.room_for(count);
  StateId* const parents = parents_.room_for(count);
  Word* const seen = seen_.data();
  const Word* const candidates = successors.states.data();
  const Word* const steps = successors.steps.data();
  std::size_t added = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const Word state = candidates[at];
    const Word bit = Word{1} << state % kWordBits;
    const Word before = seen[state / kWordBits];
    seen[state / kWordBits] = before | bit;
    states[added] = state;
    parents[added] = static_cast<StateId>(steps[at]);
    added += static_cast<std::size_t>((before & bit) == 0);
  }
  table_.take_in(added);
  parents_.resize(size());
  run_->saw_states(size());
}

template <class ParentOf>
std::span<const StateId> SearchTree::add_by_index(const Successors& successors, ParentOf parent_of) {
  StateId next = size();
  parents_.room_for(successors.size());
  const auto ids = table_.intern(successors.states.data(), successors.size());
  for (std::size_t at = 0; at < ids.size(); ++at) {
    parents_[next] = parent_of(successors.source(at));
    next += static_cast<StateId>(ids[at] == next);
  }
  parents_.resize(size());
  run_->saw_states(size());
  return ids;
}

void SearchTree::grow_from_range(StateId first, std::size_t count) {
  if (seen_.empty()) switch_to_bits_if_smaller();
  const Successors& successors = run_->expand(table_.state(first), count, first);
  if (seen_.empty()) {
    add_by_index(successors, std::identity{});
  } else {
    add_by_bits(successors);
  }
}

const Successors& SearchTree::expand(std::span<const StateId> sources) {
  gathered_.clear();
  for (const StateId source : sources) gathered_.append({table_.state(source), table_.words()});
  return run_->expand(gathered_.data(), sources.size());
}

std::span<const StateId> SearchTree::add(const Successors& successors, std::span<const StateId> sources) {
  return add_by_index(successors, [&](std::uint32_t source) { return sources[source]; });
}

std::optional<StateId> SearchTree::first_target_from(StateId first) {
  std::optional<StateId> found;
  run_->expander().for_each_target(table_.state(first), size() - first, [&](std::size_t at) {
    if (!found) found = first + static_cast<StateId>(at);
  });
  return found;
}

Moves SearchTree::moves_to(StateId state) {
  std::vector<StateId> path{state};
  while (path.back() != 0) path.push_back(parents_[path.back()]);
  std::ranges::reverse(path);
  Moves moves(path.size() - 1);
  for (std::size_t first = 0; first < moves.size(); first += kLanes) {
    const Successors& successors =
        expand(std::span(path).subspan(first, std::min(kLanes, moves.size() - first)));
    std::array<std::optional<Int>, kLanes> cheapest;
    for (std::size_t at = 0; at < successors.size(); ++at) {
      const std::size_t step = first + successors.source(at);
      std::optional<Int>& cost = cheapest[successors.source(at)];
      if (same_state(successors.state(at), table_.state(path[step + 1]), table_.words()) &&
          (!cost || successors.cost(at) < *cost)) {
        cost = successors.cost(at);
        moves[step] = successors.move(at);
      }
    }
  }
  return moves;
}

}  // namespace btlang::paths
