#include "runtime/search/batch/node_stack.hpp"

#include <algorithm>
#include <utility>

namespace btlang::batch {
namespace {

constexpr double kWorkPerRound = 25;
constexpr double kWorkPerLoop = 2.5;
constexpr double kLoopsBesideProgram = 5;
constexpr double kLoopsPerLookup = 12;
constexpr double kWorkPerEvaluation = 6;
constexpr std::uint32_t kNodesLookedAt = 32;

// Of one instruction, for one node.
double work_per_lane(InstructionSet set) {
  return set == InstructionSet::Avx512 ? 0.03 : set == InstructionSet::Avx2 ? 0.055 : 0.4;
}

}  // namespace

void NodeStack::lay_out(const Program& program) {
  program_ = &program;
  if (column_count_ < program.column_count) {
    column_count_ = program.column_count;
    columns_ = std::make_unique_for_overwrite<Lanes[]>(column_count_);
    columns_[0].fill(0);
  }
  levels_.assign(program.levels.size(), {});
  costs_.clear();
  for (const Level& level : program.levels) {
    const auto count = [&](Code code) {
      return static_cast<double>(std::ranges::count(level.instructions, code, &Instruction::code));
    };
    const double loops = kLoopsBesideProgram + static_cast<double>(level.instructions.size());
    const auto carried = static_cast<double>(level.carried.size());
    costs_.push_back({kWorkPerRound + kWorkPerLoop * (loops + carried),
                      work_per_lane(set_) * (loops + carried / 2 + kLoopsPerLookup * count(Code::Lookup)) +
                          kWorkPerEvaluation * count(Code::Evaluate),
                      work_per_lane(set_) * 2 * carried});
  }
}

std::span<Lanes> NodeStack::columns_of(std::size_t level) const {
  return {&columns_[program_->levels[level].untried],
          level == 0 ? 1 : 1 + program_->levels[level - 1].carried.size()};
}

double NodeStack::nodes_left(std::size_t level) const {
  const Waiting& waiting = levels_[level];
  if (waiting.batch == 0) return waiting.nodes;
  const Level& plan = program_->levels[level];
  unsigned values = 1;
  unsigned tried = 0;
  for (std::uint32_t node = 0; waiting.is_window_open && node < waiting.batch;
       node += 1 + waiting.batch / kNodesLookedAt) {
    Lane allowed = plan.windows[waiting.window].values;
    for (const auto [marks, shift] : plan.exclusions)
      allowed &= ~static_cast<Lane>(rebased(columns_[marks][node], shift));
    values += count_bits(allowed);
    tried += count_bits(allowed & ~columns_[plan.untried][node]);
  }
  const double windows_done = waiting.window + static_cast<double>(tried) / values;
  return waiting.nodes - waiting.batch * windows_done / static_cast<double>(plan.windows.size());
}

bool NodeStack::run_round(std::size_t level, Tally& tally) {
  const Level& plan = program_->levels[level];
  Waiting& waiting = levels_[level];
  std::uint32_t& children = levels_[level + 1].nodes;
  if (waiting.batch == 0) waiting = {waiting.nodes, std::min(waiting.nodes, kBatch)};
  Round round{program_->rules,
              &plan,
              columns_.get(),
              waiting.batch,
              plan.windows[waiting.window],
              !std::exchange(waiting.is_window_open, true),
              columns_of(level + 1).data() + 1,
              children};
  loop_(round);
  const std::uint32_t born = round.child_count - std::exchange(children, round.child_count);
  const Cost& cost = costs_[level];
  tally.work += static_cast<Work>(cost.per_round + cost.per_try * waiting.batch + cost.per_child * born);
  tally.nodes += born;
  // Which nodes have no child is not known, so those of the first round stand for them.
  if (round.opens_window && waiting.window == 0) tally.failures += waiting.batch - born;
  if (!round.has_untried) skip_windows(level, 1);
  return !round.has_untried;
}

void NodeStack::skip_windows(std::size_t level, std::size_t count) {
  Waiting& waiting = levels_[level];
  waiting.is_window_open = false;
  waiting.window += static_cast<std::uint32_t>(count);
  if (waiting.window >= program_->levels[level].windows.size()) erase(level, 0, waiting.batch);
}

void NodeStack::erase(std::size_t level, std::uint32_t first, std::uint32_t end) {
  Waiting& waiting = levels_[level];
  if (end < waiting.nodes) {
    for (Lanes& lanes : columns_of(level)) std::copy(&lanes[end], &lanes[waiting.nodes], &lanes[first]);
  }
  waiting.nodes -= end - first;
  waiting.batch = std::min(waiting.batch, first);
}

void NodeStack::copy_node(std::size_t level, std::uint32_t from, std::uint32_t to) {
  for (Lanes& lanes : columns_of(level).subspan(1)) lanes[to] = lanes[from];
}

void NodeStack::take_solution(std::span<Int> values) {
  const std::uint32_t node = --levels_.back().nodes;
  for (std::size_t at = 0; const auto [column, offset] : program_->solution)
    values[at++] = static_cast<std::int32_t>(columns_[column][node] + offset);
}

bool NodeStack::share(std::size_t level, NodeStack& taker) {
  const Waiting waiting = levels_[level];
  const std::uint32_t end = has_batch(level) ? waiting.batch : waiting.nodes;
  if (end < 2) return false;
  const std::uint32_t first = end / 2;
  for (Lanes* copy = taker.columns_of(level).data(); const Lanes& lanes : columns_of(level))
    std::copy(&lanes[first], &lanes[end], (copy++)->data());
  taker.levels_[level] = {end - first, has_batch(level) ? end - first : 0, waiting.window,
                          waiting.is_window_open};
  erase(level, first, end);
  // The lanes that fill up a batch's last vector must have nothing to try.
  std::fill_n(&columns_of(level)[0][first], kWidestVector, 0);
  std::fill_n(&taker.columns_of(level)[0][end - first], kWidestVector, 0);
  return true;
}

}  // namespace btlang::batch
