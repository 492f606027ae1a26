#include "runtime/paths/tree_walk.hpp"

namespace btlang::paths {
namespace {

constexpr std::size_t kBatch = 2 * Expander::kBatch;
constexpr std::size_t kPrefixesPerShard = 256;
constexpr unsigned kFilterBits = 17;

// Goes down with a batch of paths at a time. A frame holds all the successors of one batch.
class TreeWalk {
 public:
  TreeWalk(PathRun& run, Shard shard, const PathVisitor& visit)
      : run_(&run),
        shard_(shard),
        visit_(&visit),
        words_(run.expander().layout().words()),
        states_(run.memory()),
        nodes_(run.memory()),
        frames_(run.memory()),
        expanded_(run.memory(), std::size_t{1} << kFilterBits),
        is_split_(shard.count == 1) {}

  void walk() {
    states_.append({run_->new_table().state(0), words_});
    nodes_.push_back({});
    for (bool goes_on = push_frame(0); goes_on && !frames_.empty();) {
      Frame& frame = frames_.back();
      for (std::size_t node = frame.batch; node < frame.next; ++node) --expanded_like(state(node));
      if (frame.next == nodes_.size()) {
        keep_nodes(frames_.pop_back().first);
        continue;
      }
      // Until there are enough paths to share out, every shard takes whole levels.
      frame.batch = frame.next;
      frame.next = is_split_ ? std::min(frame.next + kBatch, nodes_.size()) : nodes_.size();
      const std::size_t first = nodes_.size();
      add_successors(frame.batch, frame.next);
      goes_on = push_frame(first);
    }
  }

 private:
  struct Node {
    StateId parent = kNoState;
    std::uint32_t move = 0;
    Int measure = 0;
  };
  struct Frame {
    std::size_t first;
    std::size_t batch;  // The batch being explored runs from here to `next`.
    std::size_t next;
  };

  Word* state(std::size_t node) { return states_.data() + node * words_; }

  // How many of the nodes being explored have a state that hashes like this one.
  std::uint32_t& expanded_like(const Word* state) {
    return expanded_[hash_state(state, words_) >> (kWordBits - kFilterBits)];
  }

  bool is_on_path(const Word* sought, StateId last) {
    if (expanded_like(sought) == 0) return false;
    while (last != kNoState && !same_state(state(last), sought, words_)) last = nodes_[last].parent;
    return last != kNoState;
  }

  void add_successors(std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) ++expanded_like(state(node));
    const Successors& successors = run_->expand(state(begin), end - begin, static_cast<StateId>(begin));
    std::size_t size = nodes_.size();
    keep_nodes(size + successors.size());
    for (std::size_t at = 0; at < successors.size(); ++at) {
      const StateId parent = successors.source(at);
      if (is_on_path(successors.state(at), parent)) continue;
      put(size++, {parent, successors.move(at), saturate(Wide{nodes_[parent].measure} + successors.cost(at))},
          successors.state(at));
    }
    keep_nodes(size);
  }

  // Visits the nodes from `first` that meet the target, and makes a frame of this shard's others.
  bool push_frame(std::size_t first) {
    targets_.clear();
    run_->expander().for_each_target(state(first), nodes_.size() - first,
                                     [&](std::size_t at) { targets_.push_back(first + at); });
    for (; !targets_.empty(); targets_.pop_back()) {
      if ((is_split_ || shard_.index == 0) && !visit_path(targets_.back())) return false;
      put(targets_.back(), nodes_.back(), state(nodes_.size() - 1));
      keep_nodes(nodes_.size() - 1);
    }
    if (!is_split_ && nodes_.size() - first >= kPrefixesPerShard * shard_.count) {
      std::size_t size = first;
      for (std::size_t node = first + shard_.index; node < nodes_.size(); node += shard_.count) {
        put(size++, nodes_[node], state(node));
      }
      keep_nodes(size);
      is_split_ = true;
    }
    frames_.push_back({first, first, first});
    return true;
  }

  bool visit_path(std::size_t last) {
    moves_.clear();
    for (std::size_t node = last; node != 0; node = nodes_[node].parent) moves_.push_back(nodes_[node].move);
    std::ranges::reverse(moves_);
    return (*visit_)(moves_, nodes_[last].measure);
  }

  void put(std::size_t position, Node node, const Word* words) {
    nodes_[position] = node;
    for (std::size_t word = 0; word < words_; ++word) state(position)[word] = words[word];
  }

  void keep_nodes(std::size_t size) {
    if (size >= kNoState) throw OutOfMemory{};
    nodes_.resize(size);
    states_.resize(size * words_);
  }

  PathRun* run_;
  Shard shard_;
  const PathVisitor* visit_;
  std::size_t words_;
  BigArray<Word> states_;
  BigArray<Node> nodes_;
  BigArray<Frame> frames_;
  BigArray<std::uint32_t> expanded_;
  bool is_split_;
  std::vector<std::size_t> targets_;
  Moves moves_;
};

}  // namespace

void walk_tree(PathRun& run, Shard shard, const PathVisitor& visit) { TreeWalk(run, shard, visit).walk(); }

}  // namespace btlang::paths
