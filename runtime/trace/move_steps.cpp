#include "runtime/trace/move_steps.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "runtime/model/move_evaluator.hpp"

namespace btlang::trace {
namespace {

constexpr std::size_t kBytesBesideState = 200;

// When a state that was reached before, and is not on the path, is explored again.
enum class Revisit : std::uint8_t { Always, IfCheaper, Never };

class MoveSearch {
 public:
  MoveSearch(const Model& model, StepRun& run, Revisit revisit)
      : space_(&model.state_space.value()),
        run_(&run),
        revisit_(revisit),
        evaluator_(model),
        next_(space_->start) {}

  void depth_first() {
    if (!start()) return;
    while (!nodes_.empty()) {
      const std::size_t last = nodes_.size() - 1;
      const bool at_target = nodes_[last].next_move == 0 && evaluator_.at_target(nodes_[last].state->first);
      if (at_target && !report(last)) return;
      if (!at_target && nodes_[last].next_move < space_->moves.size()) {
        try_move(last, nodes_[last].next_move++);
        continue;
      }
      if (!at_target) run_->take(step_after(nodes_[last], Step::Kind::Backtrack));
      nodes_[last].state->second.on_path = false;
      nodes_.pop_back();
    }
  }

  void cheapest_first() {
    if (!start()) return;
    using Entry = std::pair<Int, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    for (open.emplace(0, 0); !open.empty();) {
      const auto [measure, node] = open.top();
      open.pop();
      if (measure > nodes_[node].state->second.measure) continue;
      if (evaluator_.at_target(nodes_[node].state->first)) {
        report(node);
        return;
      }
      for (std::uint32_t move = 0; move < space_->moves.size(); ++move) {
        if (try_move(node, move)) open.emplace(nodes_.back().measure, nodes_.size() - 1);
      }
    }
  }

 private:
  struct Visit {
    Int measure = 0;
    bool on_path = false;
  };
  using Known = std::map<std::vector<Int>, Visit>;
  struct Node {
    Known::iterator state;
    std::size_t parent = 0;
    std::uint32_t move = 0;
    std::uint32_t depth = 0;
    std::uint64_t number = 0;
    Int measure = 0;
    std::uint32_t next_move = 0;
  };

  static Step step_after(const Node& node, Step::Kind kind) {
    Step step;
    step.kind = kind;
    step.depth = node.depth + 1;
    step.parent = node.number;
    return step;
  }

  // What is wrong with the next state by itself.
  void judge(Step& step) {
    if (!evaluator_.inside_domains(next_)) {
      step.rejection = {Rejection::Kind::OutsideDomain, 0, {}};
      return;
    }
    step.state = next_;
    if (const auto broken = evaluator_.broken_constraint(next_)) {
      step.rejection = {Rejection::Kind::Constraint, *broken, {}};
    }
  }

  bool is_useless(Int measure) {
    if (!run_->optimises()) return false;
    if (evaluator_.at_target(next_)) return !run_->wants(std::array{measure});
    return measure > run_->useful_objectives().max;
  }

  [[nodiscard]] bool is_worth_another(Visit visit, Int measure) const {
    return !visit.on_path &&
           (revisit_ == Revisit::Always || (revisit_ == Revisit::IfCheaper && measure < visit.measure));
  }

  bool start() {
    Step step;
    judge(step);
    const std::uint64_t number = run_->take(step);
    if (!step.rejection) add_node({.state = {}, .number = number});
    return !step.rejection;
  }

  // Whether it made a node.
  bool try_move(std::size_t from, std::uint32_t move) {
    const Node parent = nodes_[from];
    if (evaluator_.apply(move, parent.state->first, next_) == MoveEvaluator::Outcome::GuardFails)
      return false;
    Step step = step_after(parent, Step::Kind::Move);
    step.subject = move;
    judge(step);
    if (!step.rejection && evaluator_.cost() < 0) throw NegativeCost(space_->moves[move], evaluator_.cost());
    const bool adds_cost = run_->optimises() && space_->measure == StateSpace::Measure::Cost;
    const Int measure =
        step.rejection ? 0 : checked(Wide{parent.measure} + (adds_cost ? evaluator_.cost() : 1));
    const auto known = known_.find(next_);
    if (known != known_.end() && !is_worth_another(known->second, measure)) {
      step.rejection = {known->second.on_path ? Rejection::Kind::OnPath : Rejection::Kind::SeenBefore, 0, {}};
    }
    if (!step.rejection && is_useless(measure)) step.rejection = {Rejection::Kind::NoBetter, 0, {}};
    const std::uint64_t number = run_->take(step);
    if (!step.rejection) add_node({{}, from, move, step.depth, number, measure});
    return !step.rejection;
  }

  void add_node(Node node) {
    node.state = known_.insert_or_assign(next_, Visit{node.measure, revisit_ != Revisit::IfCheaper}).first;
    nodes_.push_back(node);
    run_->saw_states(known_.size());
    if (known_.size() * (kBytesBesideState + next_.size() * sizeof(Int)) > run_->request().memory_limit)
      throw std::bad_alloc();
  }

  bool report(std::size_t last) {
    std::vector<std::size_t> path{last};
    while (path.back() != 0) path.push_back(nodes_[path.back()].parent);
    std::vector<Int> values;
    std::vector<std::uint32_t> moves;
    for (; !path.empty(); path.pop_back()) {
      const Node& node = nodes_[path.back()];
      values.insert(values.end(), node.state->first.begin(), node.state->first.end());
      if (node.depth > 0) moves.push_back(node.move);
    }
    const Node& end = nodes_[last];
    return run_->found({values, std::span(&end.measure, run_->optimises() ? 1 : 0), moves}, end.depth,
                       end.number);
  }

  const StateSpace* space_;
  StepRun* run_;
  Revisit revisit_;
  MoveEvaluator evaluator_;
  std::vector<Int> next_;
  Known known_;
  std::vector<Node> nodes_;
};

}  // namespace

void search_moves(const Model& model, Stepping stepping, StepRun& run) {
  const bool is_informed = stepping == Stepping::Informed;
  if (is_informed && run.is_improving() && !model.state_space.value().maximize) {
    MoveSearch(model, run, Revisit::IfCheaper).cheapest_first();
  } else {
    const bool any_path_will_do = !run.optimises() && run.request().goal == Goal::One;
    MoveSearch(model, run, is_informed && any_path_will_do ? Revisit::Never : Revisit::Always).depth_first();
  }
}

}  // namespace btlang::trace
