#include "runtime/search/groups/group_walk.hpp"

#include <numeric>

#include "runtime/search/groups/group_loop.hpp"

namespace btlang {
namespace {

class GroupWalk final : public Walk {
 public:
  // Each node on the stack has one more fixed cell than the one below it.
  GroupWalk(const Problem& problem, const Segments& segments, GroupLoop loop)
      : problem_(&problem),
        segments_(segments),
        loop_(loop),
        cells_(std::make_unique_for_overwrite<Segments::Row[]>(segments.cell_count + 1)),
        shares_(segments.cell_count + 1),
        solution_(problem.model->variables.size()) {
    if (!segments.is_everything) others_.emplace(problem, segments);
  }

  void start(const Job& job, std::span<const Range> cube) override {
    start_from(segments_.domains, 1, job.counting);
    for (const Clue clue : job.clues) confine({clue.variable, clue.value, clue.value});
    for (const Range range : cube) confine(range);
    if (others_ && !others_->start()) stack_.end = 0;
  }

  Outcome run(Tally& tally, Work until) override {
    const std::uint64_t solutions = tally.solutions;
    loop_(segments_, stack_, counting_, tally, until);
    if (counting_ || tally.solutions == solutions)
      return stack_.end == stack_.bottom ? Outcome::Exhausted : Outcome::Paused;
    const std::uint16_t* cell = cells_[stack_.end].data();
    const Int base = segments_.base;
    for (Int& value : solution_) value = base + lowest_bit(*cell++);
    return Outcome::Found;
  }

  [[nodiscard]] std::span<const Int> solution() const override { return solution_; }
  [[nodiscard]] double share_left() const override {
    return std::accumulate(stack_.shares + stack_.bottom, stack_.shares + stack_.end, 0.0);
  }
  [[nodiscard]] std::unique_ptr<Walk> twin() const override {
    return std::make_unique<GroupWalk>(*problem_, segments_, loop_);
  }

  bool hand_over(Walk& twin) override {
    if (stack_.end < stack_.bottom + 2) return false;
    auto& taker = static_cast<GroupWalk&>(twin);
    taker.start_from(cells_[stack_.bottom], shares_[stack_.bottom], counting_);
    if (others_ && taker.others_) taker.others_->start_from(*others_, stack_.bottom);
    ++stack_.bottom;
    return true;
  }

 private:
  void start_from(const Segments::Row& cells, float share, bool counting) {
    counting_ = counting;
    cells_[0] = cells;
    shares_[0] = share;
    stack_ = {cells_.get(), shares_.data(), 0, 1, others_ ? &*others_ : nullptr};
  }

  void confine(Range range) {
    cells_[0][range.variable] &=
        bits_between(Wide{range.min} - segments_.base, Wide{range.max} - segments_.base);
    if (cells_[0][range.variable] == 0) stack_.end = 0;
  }

  const Problem* problem_;
  Segments segments_;
  std::optional<OtherConstraints> others_;
  GroupLoop loop_;
  std::unique_ptr<Segments::Row[]> cells_;  // Left untouched, so that only the depths reached take memory.
  std::vector<float> shares_;
  GroupStack stack_;
  bool counting_ = false;
  std::vector<Int> solution_;
};

}  // namespace

std::unique_ptr<Walk> make_group_walk(const Problem& problem, Segments segments, InstructionSet set) {
  const GroupLoop loop = prepare_group_loop(segments, set);
  return loop == nullptr ? nullptr : std::make_unique<GroupWalk>(problem, segments, loop);
}

}  // namespace btlang
