#include "runtime/paths/core/path_run.hpp"

namespace btlang::paths {
namespace {

constexpr std::uint64_t kNodesBetweenLooks = 256;
constexpr std::chrono::milliseconds kProgressInterval{100};

}  // namespace

PathRun::PathRun(const Model& model, const Request& request, Listener& listener, PathTuning tuning,
                 bool keeps_costs)
    : model_(&model),
      space_(&model.state_space.value()),
      request_(&request),
      listener_(&listener),
      tuning_(tuning),
      measure_(request.optimise ? space_->measure : StateSpace::Measure::None),
      memory_{request.memory_limit},
      expander_(model, memory_, keeps_costs || measure_ == StateSpace::Measure::Cost, tuning.instruction_set),
      checker_(model),
      next_progress_(std::chrono::steady_clock::now() + kProgressInterval) {}

StateTable PathRun::new_table() {
  StateTable table(memory_, expander_.layout().words(), request_->stop);
  table.intern(expander_.layout().pack(space_->start).data(), 1);
  saw_states(1);
  return table;
}

const Successors& PathRun::expand(const Word* states, std::size_t count, std::uint32_t first_source) {
  count_nodes(count);
  return expander_.expand(states, count, first_source);
}

void PathRun::saw_states(std::size_t states) {
  answer_.statistics.states = std::max<std::uint64_t>(answer_.statistics.states, states);
}

void PathRun::look_up() {
  next_look_ = answer_.statistics.nodes + kNodesBetweenLooks;
  throw_if_raised(request_->stop);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + kProgressInterval;
  listener_->progress({answer_.statistics, answer_.count, best_, answer_.bound, std::nullopt});
}

Solution PathRun::checked_solution(std::span<const std::uint32_t> moves) {
  if (!checker_.accepts(moves)) throw std::logic_error("the search found a path that the model rejects");
  if (measure_ == StateSpace::Measure::Steps) objectives_ = {std::ssize(moves)};
  if (measure_ == StateSpace::Measure::Cost) objectives_ = {checker_.cost()};
  return {checker_.states(), objectives_, moves};
}

bool PathRun::show(std::span<const std::uint32_t> moves) {
  throw_if_raised(request_->stop);
  if (wanted() == 0) return false;
  listener_->solution(checked_solution(moves));
  answer_.objectives = objectives_;
  best_.reset();
  return ++answer_.count < wanted();
}

void PathRun::improve(std::span<const std::uint32_t> moves, Int measure) {
  if (best_ && measure <= *best_) return;
  best_ = measure;
  best_moves_.assign(moves.begin(), moves.end());
  listener_->improvement(checked_solution(moves));
}

Answer PathRun::finished() {
  conclude(answer_, *request_, measure_ != StateSpace::Measure::None);
  return answer_;
}

Answer PathRun::stopped(bool out_of_memory) {
  if (best_ && !counts()) {
    listener_->solution(checked_solution(best_moves_));
    answer_.count = 1;
  }
  if (best_) answer_.objectives = {*best_};
  answer_.out_of_memory = out_of_memory;
  return answer_;
}

}  // namespace btlang::paths
