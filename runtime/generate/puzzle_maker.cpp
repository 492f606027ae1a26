#include "runtime/generate/puzzle_maker.hpp"

#include <algorithm>
#include <random>

namespace btlang {
namespace {

// Early on nearly every clue can go, so this share of them is tried at once.
constexpr std::size_t kCluesPerFirstBlock = 8;

struct KeepsSolution : Listener {
  void solution(const Solution& solution) override {
    values.assign(solution.values.begin(), solution.values.end());
  }

  std::vector<Int> values;
};

}  // namespace

PuzzleMaker::PuzzleMaker(const Model& model, std::size_t given, const Request& request)
    : given_(&model.givens[given]), solver_(model) {
  request_.optimise = false;
  request_.memory_limit = request.memory_limit / std::max(request.threads, 1U);
  request_.stop = request.stop;
  for (const Given& other : model.givens) {
    if (&other != given_) other_clues_.insert(other_clues_.end(), other.clues.begin(), other.clues.end());
  }
}

bool PuzzleMaker::is_unique(std::span<const Clue> kept, std::span<const Clue> untried) {
  clues_ = other_clues_;
  clues_.insert(clues_.end(), kept.begin(), kept.end());
  clues_.insert(clues_.end(), untried.begin(), untried.end());
  Request request = request_;
  request.goal = Goal::Unique;
  Listener silent;
  const Status status = solver_.solve(request, clues_, silent).status;
  if (status == Status::Stopped) throw Stopped{};
  return status == Status::Unique;
}

// A clue that is needed stays needed as others go, so one pass leaves none to spare.
std::vector<Clue> PuzzleMaker::without_spare_clues(std::span<const Clue> clues) {
  std::vector<Clue> kept;
  for (std::size_t block = clues.size() / kCluesPerFirstBlock + 1; !clues.empty();) {
    block = std::min(block, clues.size());
    if (is_unique(kept, clues.subspan(block))) {
      clues = clues.subspan(block);
    } else if (block > 1) {
      block /= 2;
    } else {
      kept.push_back(clues[0]);
      clues = clues.subspan(1);
    }
  }
  return kept;
}

PuzzleMaker::Attempt PuzzleMaker::make(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Request request = request_;
  request.seed = random() | 1U;
  KeepsSolution full;
  const Status status = solver_.solve(request, other_clues_, full).status;
  if (status != Status::Solved)
    return {status == Status::Stopped ? Generated::Stopped : Generated::NoSolution, {}};
  std::vector<Clue> clues;
  clues.reserve(given_->cells.size());
  for (const std::uint32_t cell : given_->cells) clues.push_back({cell, full.values[cell]});
  std::ranges::shuffle(clues, random);
  try {
    if (!is_unique({}, clues)) return {Generated::Undetermined, {}};
    clues = without_spare_clues(clues);
  } catch (const Stopped&) {
    return {Generated::Stopped, {}};
  }
  std::ranges::sort(clues, {}, &Clue::variable);
  return {Generated::All, std::move(clues)};
}

}  // namespace btlang
