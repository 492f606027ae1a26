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
        nodes_(run.memory(), words_, run.measure() == StateSpace::Measure::Cost),
        frames_(run.memory()),
        explored_(run.memory()),
        rose_(words_),
        fell_(words_),
        is_split_(shard.count == 1) {}

  void walk() {
    nodes_.resize(1);
    std::copy_n(run_->new_table().state(0), words_, nodes_.states.data());
    for (bool goes_on = push_frame(0); goes_on && !frames_.empty();) {
      Frame& frame = frames_.back();
      count_as_explored(frame, -1);
      if (frame.next == nodes_.size()) {
        nodes_.resize(frames_.pop_back().first);
        continue;
      }
      // Until there are enough paths to share out, every shard takes whole levels.
      frame.batch = frame.next;
      frame.next = is_split_ ? std::min(frame.next + kBatch, nodes_.size()) : nodes_.size();
      count_as_explored(frame, 1);
      const std::size_t first = nodes_.size();
      nodes_.append(run_->expand(nodes_.state(frame.batch), frame.next - frame.batch,
                                 static_cast<StateId>(frame.batch)));
      if (nodes_.size() >= kNoState) throw std::bad_alloc();
      drop_revisits(first);
      goes_on = push_frame(first);
    }
  }

 private:
  struct Frame {
    std::size_t first;
    std::size_t batch;  // The batch being explored runs from here to `next`.
    std::size_t next;
  };

  // How many of the nodes being explored have a state that hashes like this one's.
  std::int32_t& explored_like(std::size_t node) {
    return explored_[hash_state(nodes_.state(node), words_) >> (kWordBits - kFilterBits)];
  }

  void count_as_explored(const Frame& frame, std::int32_t change) {
    if (explored_.empty()) return;
    for (std::size_t node = frame.batch; node < frame.next; ++node) explored_like(node) += change;
  }

  bool revisits(std::size_t node) {
    if (explored_.empty()) {
      explored_.resize(std::size_t{1} << kFilterBits);
      for (const Frame& frame : frames_) count_as_explored(frame, 1);
    }
    for (std::size_t earlier = explored_like(node) == 0 ? 0 : node; earlier != 0;) {
      earlier = nodes_.source(earlier);
      if (same_state(nodes_.state(earlier), nodes_.state(node), words_)) return true;
    }
    return false;
  }

  // A move that changes a bit which has only ever changed one way, such as the mark on a visited square,
  // cannot lead back. Only the other moves need a look at the path.
  void drop_revisits(std::size_t first) {
    const std::size_t count = nodes_.size() - first;
    one_way_changes_.assign(count, 0);
    for (std::size_t word = 0; word < words_; ++word) {
      const Word* const states = nodes_.states.data() + word;
      Word rose = rose_[word];
      Word fell = fell_[word];
      for (std::size_t at = 0, words = words_; at < count; ++at) {
        const Word before = states[nodes_.source(first + at) * words];
        const Word after = states[(first + at) * words];
        rose |= after & ~before;
        fell |= before & ~after;
        one_way_changes_[at] |= (before ^ after) & (rose ^ fell);
      }
      rose_[word] = rose;
      fell_[word] = fell;
    }
    for (std::size_t at = count; at-- > 0;) {
      if (one_way_changes_[at] == 0 && revisits(first + at)) drop(first + at);
    }
  }

  void drop(std::size_t node) {
    nodes_.copy(nodes_.size() - 1, node);
    nodes_.resize(nodes_.size() - 1);
  }

  // Visits the nodes from `first` that meet the target, and makes a frame of this shard's others.
  bool push_frame(std::size_t first) {
    run_->expander().for_each_target(nodes_.state(first), nodes_.size() - first,
                                     [&](std::size_t at) { targets_.push_back(first + at); });
    for (; !targets_.empty(); targets_.pop_back()) {
      if ((is_split_ || shard_.index == 0) && !visit_path(targets_.back())) return false;
      drop(targets_.back());
    }
    if (!is_split_ && nodes_.size() - first >= kPrefixesPerShard * shard_.count) {
      std::size_t size = first;
      for (std::size_t node = first + shard_.index; node < nodes_.size(); node += shard_.count)
        nodes_.copy(node, size++);
      nodes_.resize(size);
      is_split_ = true;
    }
    frames_.push_back({first, first, first});
    return true;
  }

  bool visit_path(std::size_t last) {
    moves_.clear();
    Wide measure = 0;
    for (std::size_t node = last; node != 0; node = nodes_.source(node)) {
      moves_.push_back(nodes_.move(node));
      measure += nodes_.cost(node);
    }
    std::ranges::reverse(moves_);
    return (*visit_)(moves_, saturate(measure));
  }

  PathRun* run_;
  Shard shard_;
  const PathVisitor* visit_;
  std::size_t words_;
  Successors nodes_;  // The source of each is its parent.
  BigArray<Frame> frames_;
  BigArray<std::int32_t> explored_;  // Empty until it is first needed.
  std::vector<Word> rose_;           // The bits of the state that some move has set, and has cleared.
  std::vector<Word> fell_;
  bool is_split_;
  std::vector<Word> one_way_changes_;
  std::vector<std::size_t> targets_;
  Moves moves_;
};

}  // namespace

void walk_tree(PathRun& run, Shard shard, const PathVisitor& visit) { TreeWalk(run, shard, visit).walk(); }

}  // namespace btlang::paths
