#include "runtime/search/cover/cover_walk.hpp"

#include <algorithm>
#include <utility>

#include "runtime/search/cover/cover_matrix.hpp"

namespace btlang {
namespace {

constexpr std::uint32_t kMostStacks = 8;
constexpr std::uint32_t kLinesInFlight = 32;
constexpr std::uint64_t kRoundsWhileSpreading = 8;

class CoverWalk final : public Walk {
 public:
  CoverWalk(std::shared_ptr<const CoverMatrix> matrix, std::size_t model_variables, InstructionSet set)
      : matrix_(std::move(matrix)),
        set_(set),
        loop_(cover_loop_for(set)),
        strand_limit_(std::clamp(kLinesInFlight / matrix_->lines, 2U, kMostStacks)),
        strand_room_(static_cast<std::uint32_t>(matrix_->cover.choices.size()) + 1),
        states_(std::make_unique_for_overwrite<Line[]>(std::size_t{strand_limit_} * strand_room_ *
                                                       matrix_->lines)),
        nodes_(std::size_t{strand_limit_} * strand_room_),
        path_(strand_room_),
        solution_(model_variables) {}

  void start(const Job& job, std::span<const Range> cube) override {
    counting_ = job.counting;
    stacks_.clear();
    depth_ = 0;
    std::ranges::copy(matrix_->full, states_.get());
    solved_at_start_ =
        std::ranges::all_of(job.clues,
                            [&](Clue clue) { return confine({clue.variable, clue.value, clue.value}); }) &&
        std::ranges::all_of(cube, [&](Range range) { return confine(range); }) && !open_root();
  }

  Outcome run(Tally& tally, Work until) override {
    const std::uint64_t solutions = tally.solutions;
    tally.solutions += std::exchange(solved_at_start_, false) ? 1 : 0;
    while (counting_ || tally.solutions == solutions) {
      std::erase_if(stacks_, [](Stack stack) { return stack.end == stack.bottom; });
      if (stacks_.empty()) return Outcome::Exhausted;
      if (tally.work >= until) return Outcome::Paused;
      run_loop(tally, until);
    }
    read_solution();
    return Outcome::Found;
  }

  [[nodiscard]] std::span<const Int> solution() const override { return solution_; }

  [[nodiscard]] double share_left() const override {
    double share = 0;
    for (const Stack stack : stacks_) {
      for (std::uint32_t at = stack.bottom; at < stack.end; ++at) share += share_of(at);
    }
    return share;
  }

  [[nodiscard]] std::unique_ptr<Walk> twin() const override {
    return std::make_unique<CoverWalk>(matrix_, solution_.size(), set_);
  }

  bool hand_over(Walk& twin) override {
    auto& taker = static_cast<CoverWalk&>(twin);
    taker.counting_ = counting_;
    taker.path_ = path_;
    taker.stacks_.clear();
    return give_strand(taker);
  }

 private:
  Line* state(std::uint32_t node) { return &states_[std::size_t{node} * matrix_->lines]; }
  [[nodiscard]] float share_of(std::uint32_t node) const {
    return nodes_[node].share * static_cast<float>(nodes_[node].left);
  }

  [[nodiscard]] bool is_taken(std::uint32_t option) const {
    return std::find(path_.begin(), path_.begin() + depth_, option) != path_.begin() + depth_;
  }

  // These three change the root, and are false if that leaves no solution.
  bool confine(Range range) {
    const ExactCover::Variable& variable = matrix_->cover.variables[range.variable];
    const Interval wanted{range.min, range.max};
    const bool needs_option = !variable.otherwise || !wanted.contains(*variable.otherwise);
    if (needs_option && (variable.otherwise || range.min == range.max)) {
      const auto only =
          std::ranges::find_if(variable.values, [&](auto each) { return wanted.contains(each.value); });
      return only != variable.values.end() && take(only->option);
    }
    return std::ranges::all_of(variable.values,
                               [&](auto each) { return wanted.contains(each.value) || forbid(each.option); });
  }

  bool take(std::uint32_t option) {
    if (option == ExactCover::kNoOption) return false;
    if (!matrix_->has(state(0), option)) return is_taken(option);
    const Line* row = &matrix_->rows[std::size_t{option} * matrix_->lines];
    for (std::uint32_t line = 0; line < matrix_->lines; ++line) {
      Line kept = row[line];
      for (std::uint32_t lane = 0; lane < kLineLanes; ++lane) kept.lanes[lane] &= states_[line].lanes[lane];
      states_[line] = kept;
    }
    path_[depth_++] = static_cast<std::uint16_t>(option);
    return true;
  }

  bool forbid(std::uint32_t option) {
    if (option == ExactCover::kNoOption) return true;
    matrix_->remove(state(0), option);
    return !is_taken(option);
  }

  // False if every choice is made already.
  bool open_root() {
    CoverNode root{.left = UINT16_MAX, .depth = depth_};
    for (std::uint32_t choice = 0; choice < matrix_->cover.choices.size() && root.left > 1; ++choice) {
      const std::uint16_t left = matrix_->options_left(state(0), choice);
      if (left >= root.left) continue;
      root.left = left;
      root.lane = matrix_->first_lane[choice];
    }
    if (root.left == UINT16_MAX) return false;
    if (root.left == 0) return true;
    root.untried = lane_at(state(0), root.lane) & ~kOpenBit;
    root.share = 1 / static_cast<float>(root.left);
    nodes_[0] = root;
    stacks_.push_back({0, 1});
    return true;
  }

  // Makes the largest of the bottom nodes a stack of its own.
  bool give_strand(CoverWalk& taker) {
    const auto spare_share = [&](Stack stack) {
      return stack.end > stack.bottom + 1 ? share_of(stack.bottom) : -1;
    };
    const auto giver = std::ranges::max_element(stacks_, {}, spare_share);
    if (giver == stacks_.end() || spare_share(*giver) < 0) return false;
    std::uint32_t bottom = 0;
    const auto is_there = [&](Stack stack) { return stack.bottom / strand_room_ == bottom / strand_room_; };
    while (std::ranges::any_of(taker.stacks_, is_there)) bottom += strand_room_;
    std::copy_n(state(giver->bottom), matrix_->lines, taker.state(bottom));
    taker.nodes_[bottom] = nodes_[giver->bottom++];
    taker.stacks_.push_back({bottom, bottom + 1});
    return true;
  }

  void run_loop(Tally& tally, Work until) {
    const std::size_t wanted = counting_ ? strand_limit_ : 1;
    while (stacks_.size() < wanted && give_strand(*this)) tally.work += 50;
    const Work per_step = (counting_ ? 3 : 14) + matrix_->lines * (set_ == InstructionSet::Portable ? 16 : 2);
    const std::uint64_t rounds = stacks_.size() < wanted
                                     ? kRoundsWhileSpreading
                                     : (until - std::min(until, tally.work)) / (per_step * wanted) + 1;
    CoverStacks stacks{matrix_.get(), states_.get(), nodes_.data(), stacks_,
                       counting_ ? nullptr : path_.data()};
    const std::uint64_t nodes = tally.nodes;
    loop_(stacks, rounds, tally);
    tally.work += (tally.nodes - nodes) * per_step;
    depth_ = stacks.solution_depth;
  }

  void read_solution() {
    const ExactCover& cover = matrix_->cover;
    for (std::size_t variable = 0; variable < solution_.size(); ++variable) {
      solution_[variable] = cover.variables[variable].otherwise.value_or(0);
    }
    for (const std::uint16_t option : std::span(path_).first(depth_)) {
      for (const auto [variable, value] : cover.options[option].assignments) {
        if (variable < solution_.size()) solution_[variable] = value;
      }
    }
  }

  std::shared_ptr<const CoverMatrix> matrix_;
  InstructionSet set_;
  CoverLoop loop_;
  std::uint32_t strand_limit_;
  std::uint32_t strand_room_;

  bool counting_ = false;
  bool solved_at_start_ = false;
  std::unique_ptr<Line[]> states_;  // Left untouched, so that only the depths reached take memory.
  std::vector<CoverNode> nodes_;
  std::vector<Stack> stacks_;
  std::vector<std::uint16_t> path_;
  std::uint32_t depth_ = 0;
  std::vector<Int> solution_;
};

}  // namespace

std::unique_ptr<Walk> make_cover_walk(const Problem& problem, InstructionSet set) {
  std::shared_ptr<const CoverMatrix> matrix = lay_out_matrix(exact_cover_of(problem));
  if (matrix == nullptr) return nullptr;
  return std::make_unique<CoverWalk>(std::move(matrix), problem.model->variables.size(), set);
}

}  // namespace btlang
