#include "runtime/search/packed/group_walk.hpp"

#include <numeric>

#include "runtime/search/packed/group_loop.hpp"

namespace btlang {
namespace {

class GroupWalk final : public Walk {
 public:
  // Each node on the stack has one more fixed cell than the one below it.
  GroupWalk(const Segments& segments, GroupLoop loop, std::size_t model_variables)
      : segments_(segments),
        loop_(loop),
        cells_(std::make_unique_for_overwrite<Segments::Row[]>(segments.cell_count + 1)),
        shares_(segments.cell_count + 1),
        solution_(model_variables) {}

  void start(const Job& job, std::span<const Range> cube) override {
    start_from(segments_.domains, 1, job.counting);
    for (const Clue clue : job.clues) confine({clue.variable, clue.value, clue.value});
    for (const Range range : cube) confine(range);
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
    return std::make_unique<GroupWalk>(segments_, loop_, solution_.size());
  }

  bool hand_over(Walk& twin) override {
    if (stack_.end < stack_.bottom + 2) return false;
    static_cast<GroupWalk&>(twin).start_from(cells_[stack_.bottom], shares_[stack_.bottom], counting_);
    ++stack_.bottom;
    return true;
  }

 private:
  void start_from(const Segments::Row& cells, float share, bool counting) {
    counting_ = counting;
    cells_[0] = cells;
    shares_[0] = share;
    stack_ = {cells_.get(), shares_.data(), 0, 1};
  }

  void confine(Range range) {
    cells_[0][range.variable] &=
        bits_between(Wide{range.min} - segments_.base, Wide{range.max} - segments_.base);
    if (cells_[0][range.variable] == 0) stack_.end = 0;
  }

  Segments segments_;
  GroupLoop loop_;
  std::unique_ptr<Segments::Row[]> cells_;  // Left untouched, so that only the depths reached take memory.
  std::vector<float> shares_;
  GroupStack stack_;
  bool counting_ = false;
  std::vector<Int> solution_;
};

}  // namespace

std::unique_ptr<Walk> make_group_walk(const Problem& problem, InstructionSet set) {
  std::optional<Segments> segments = segments_of(problem);
  const GroupLoop loop = segments ? prepare_group_loop(*segments, set) : nullptr;
  return loop == nullptr ? nullptr
                         : std::make_unique<GroupWalk>(*segments, loop, problem.model->variables.size());
}

}  // namespace btlang
