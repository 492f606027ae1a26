// The moves within a block are the N7 neighbourhood of Zhang and others (2007), with the estimates of Balas
// and Vazacopoulos (1998). A change of machine is estimated as by Mastrolilli and Gambardella (2000).
#include <bit>

#include "runtime/local_search/scheduling/disjunctive_graph.hpp"
#include "runtime/local_search/scheduling/searches.hpp"

namespace btlang::local {
namespace {

using Entry = DisjunctiveGraph::Entry;

constexpr std::uint64_t kLongestPatience = 30'000;  // Steps without a gain before a restart.
constexpr std::uint64_t kLeastTenure = 4;
constexpr std::size_t kElite = 3;
constexpr double kNoise = 0.1;  // Of the makespan, where a restart has one parent.
constexpr std::size_t kMostTriples = 30'000'000;

// Whether the lag between neighbours on a machine covers those from earlier tasks.
bool obeys_triangle_inequality(const Machine& machine) {
  const std::size_t rows = machine.lags.empty() ? 0 : machine.rows;
  if (rows * rows * rows > kMostTriples) return false;
  for (std::size_t first = 0; first < rows; ++first) {
    for (std::size_t middle = 0; middle < rows; ++middle) {
      for (std::size_t last = 0; last < rows; ++last) {
        if (machine.lags[(first * rows) + middle] + machine.lags[(middle * rows) + last] <
            machine.lags[(first * rows) + last])
          return false;
      }
    }
  }
  return true;
}

bool suits(const LocalModel& model, const SchedulingProblem& problem) {
  std::vector<bool> is_mode(model.domains.size());
  const auto is_plain = [&](const ScheduledTask& task) {
    if (task.start == kNone || model.domains[task.start].has_holes()) return false;
    if (task.mode_variable == kNone) return true;
    const bool is_shared = is_mode[task.mode_variable];
    is_mode[task.mode_variable] = true;
    return !is_shared &&
           std::ranges::all_of(task.modes, [](const Mode& mode) { return mode.bookings.size() == 1; });
  };
  const auto has_tail = [](const ScheduledTask& task) { return task.modes[0].tail != Mode::kNoTail; };
  return problem.makespan && problem.constraints.empty() && problem.capacities.empty() &&
         std::ranges::any_of(problem.tasks, has_tail) && std::ranges::all_of(problem.tasks, is_plain) &&
         std::ranges::all_of(problem.machines, obeys_triangle_inequality);
}

class CriticalPathSearch final : public LocalSearch {
 public:
  CriticalPathSearch(const SchedulingProblem& problem, std::uint64_t seed)
      : problem_(&problem),
        count_(problem.tasks.size()),
        random_(seed),
        graph_(problem),
        tabu_until_(std::bit_ceil(64 * std::size_t{count_})) {
    dispatch();
    note_result();
  }

  [[nodiscard]] Work work() const override { return work_ + graph_.work(); }

  void run(Work until) override {
    const std::uint64_t patience = std::min<std::uint64_t>(kLongestPatience, std::uint64_t{100} * count_);
    while (work() < until) {
      step();
      note_result();
      if (steps_ > improved_at_ + patience) restart();
    }
  }

  void adopt(std::span<const Int> values, Int objective) override {
    best_objective_ = objective;
    best_.order = problem_->order;
    std::ranges::stable_sort(best_.order, {},
                             [&](TaskId task) { return values[problem_->tasks[task].start]; });
    best_.modes.clear();
    best_starts_.clear();
    for (const ScheduledTask& task : problem_->tasks) {
      best_.modes.push_back(task.mode_variable == kNone ? 0 : task.mode_with(values[task.mode_variable]));
      best_starts_.push_back(values[task.start]);
    }
  }

  void write_best(std::span<Int> values) override {
    for (TaskId id = 0; const ScheduledTask& task : problem_->tasks) {
      values[task.start] = best_starts_[id];
      if (task.mode_variable != kNone) values[task.mode_variable] = task.modes[best_.modes[id]].value;
      ++id;
    }
  }

 private:
  struct Snapshot {
    std::vector<TaskId> order;
    std::vector<std::uint32_t> modes;
    Int makespan = kMaxMagnitude;
  };
  struct Move {
    TaskId task = kNone;
    std::uint32_t mode = 0;
    std::uint32_t booking = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
  };
  struct Choice {
    Move move;
    Int estimate = kMaxMagnitude;
    std::uint64_t ties = 0;
  };

  // A first schedule: each task in turn takes the mode in which it ends soonest.
  void dispatch() {
    std::vector<Int> starts(count_);
    std::vector<std::uint32_t> modes(count_);
    std::vector<Int> free_at(problem_->machines.size(), Mode::kNoTail);
    for (const TaskId task : problem_->order) {
      Int soonest = kMaxMagnitude;
      for (std::uint32_t index = 0; const Mode& mode : problem_->tasks[task].modes) {
        Int start = mode.starts.min;
        for (const Precedence* const precedence : graph_.precedences(false, task))
          start =
              std::max(start, starts[precedence->before] + precedence->lag(modes[precedence->before], index));
        for (const Booking& booking : mode.bookings) start = std::max(start, free_at[booking.machine]);
        const Int end = start + (mode.bookings.empty() ? 0 : mode.bookings[0].length);
        if (end < soonest) std::tie(soonest, starts[task], modes[task]) = std::tuple(end, start, index);
        ++index;
      }
      for (const Booking& booking : problem_->tasks[task].modes[modes[task]].bookings)
        free_at[booking.machine] = starts[task] + booking.length;
    }
    graph_.load(problem_->order, modes);
  }

  void take(Snapshot& snapshot) {
    snapshot.order.assign(graph_.order().begin(), graph_.order().end());
    snapshot.modes.assign(graph_.modes().begin(), graph_.modes().end());
    snapshot.makespan = graph_.makespan();
  }

  void note_result() {
    if (graph_.makespan() < round_best_.makespan) {
      take(round_best_);
      improved_at_ = steps_;
    }
    const auto [factor, floor, offset] = *problem_->makespan;
    const Int objective = (factor * std::max(floor, graph_.makespan())) + offset;
    if (!beats_best(objective)) return;
    work_ += 3 * std::size_t{count_};
    for (TaskId task = 0; task < count_; ++task) {
      if (graph_.head(task) > graph_.mode(task).starts.max) return;
    }
    best_objective_ = objective;
    take(best_);
    best_starts_.clear();
    for (TaskId task = 0; task < count_; ++task) best_starts_.push_back(graph_.head(task));
  }

  // The next round starts between two of the best results so far, as path relinking does.
  void restart() {
    if (elite_.size() < kElite) {
      elite_.push_back(round_best_);
    } else if (Snapshot& worst = *std::ranges::max_element(elite_, {}, &Snapshot::makespan);
               round_best_.makespan <= worst.makespan) {
      worst = round_best_;
    }
    const Snapshot& first = random_.among(elite_);
    const Snapshot& second = random_.among(elite_);
    std::vector<double> ranks(count_);
    std::vector<std::uint32_t> modes = first.modes;
    for (const Snapshot* const parent : {&first, &second}) {
      graph_.load(parent->order, parent->modes);
      for (TaskId task = 0; task < count_; ++task) ranks[task] += static_cast<double>(graph_.head(task));
    }
    const double noise = (&first == &second ? kNoise : 0) * static_cast<double>(first.makespan);
    for (const TaskId task : problem_->order) {
      ranks[task] += noise * random_.fraction();
      for (const Precedence* const precedence : graph_.precedences(false, task))
        ranks[task] = std::max(ranks[task], ranks[precedence->before]);
      if (random_.one_in(2)) modes[task] = second.modes[task];
    }
    std::vector<TaskId> order = problem_->order;
    std::ranges::stable_sort(order, {}, [&](TaskId task) { return ranks[task]; });
    graph_.load(order, modes);
    round_best_.makespan = kMaxMagnitude;
    note_result();
  }

  // Of putting one task before another, or of giving a task a mode.
  std::uint64_t& tabu_until(TaskId first, std::uint64_t second) {
    return tabu_until_[mix_hash(first, second) & (tabu_until_.size() - 1)];
  }

  void offer(Move move, Int estimate, bool is_tabu) {
    Choice& choice = is_tabu && estimate >= round_best_.makespan ? forbidden_ : allowed_;
    if (&choice == &forbidden_) estimate = 0;
    if (estimate > choice.estimate) return;
    choice.ties = estimate < choice.estimate ? 1 : choice.ties + 1;
    choice.estimate = estimate;
    if (random_.one_in(choice.ties)) choice.move = move;
  }

  // A task's head or tail by all but one of its machines.
  [[nodiscard]] Int other_head(const Entry& entry) const {
    Int head = graph_.mode(entry.task).starts.min;
    for (std::size_t at = 0; const auto [other, lag] : graph_.arcs_in(entry.task))
      head = at++ == entry.index ? head : std::max(head, graph_.head(other) + lag);
    return head;
  }
  [[nodiscard]] Int other_tail(const Entry& entry) const {
    Int tail = graph_.mode(entry.task).tail;
    for (std::size_t at = 0; const auto [other, lag] : graph_.arcs_out(entry.task))
      tail = at++ == entry.index ? tail : std::max(tail, graph_.tail(other) + lag);
    return tail;
  }

  // A quick test that moving a task past another closes no cycle.
  [[nodiscard]] bool may_pass(const Entry& moved, TaskId passed, bool forwards) const {
    for (std::size_t at = 0;
         const auto [other, lag] : forwards ? graph_.arcs_out(moved.task) : graph_.arcs_in(moved.task)) {
      if (at++ == moved.index || other == count_) continue;
      const bool may_reach =
          forwards ? graph_.rank(other) <= graph_.rank(passed) && graph_.tail(other) >= graph_.tail(passed) &&
                         graph_.head(other) <= graph_.head(passed)
                   : graph_.rank(other) >= graph_.rank(passed) && graph_.head(other) >= graph_.head(passed) &&
                         graph_.tail(other) <= graph_.tail(passed);
      if (may_reach) return false;
    }
    return true;
  }

  void try_shift(std::uint32_t machine_index, std::size_t from, std::size_t to) {
    const Machine& machine = problem_->machines[machine_index];
    const std::span<const Entry> sequence = graph_.sequence(machine_index);
    const Entry& moved = sequence[from];
    const bool forwards = from < to;
    if (!may_pass(moved, sequence[to].task, forwards)) return;
    const auto [first, last] = std::minmax(from, to);
    const auto source = [&](std::size_t place) {
      return place == to ? from : forwards ? place + 1 : place - 1;
    };
    bool is_tabu = false;
    const Entry* neighbour = first > 0 ? &sequence[first - 1] : nullptr;
    Int head = neighbour != nullptr ? graph_.head(neighbour->task) : 0;
    for (std::size_t place = first; place <= last; ++place) {
      const Entry& entry = sequence[source(place)];
      head = std::max(
          ends_[source(place)].first,
          neighbour != nullptr ? head + machine.lag(*neighbour->booking, *entry.booking) : Mode::kNoTail);
      new_heads_[place] = head;
      neighbour = &entry;
      if (place != to)
        is_tabu = is_tabu || (forwards ? tabu_until(entry.task, moved.task)
                                       : tabu_until(moved.task, entry.task)) > steps_;
    }
    neighbour = last + 1 < sequence.size() ? &sequence[last + 1] : nullptr;
    Int tail = neighbour != nullptr ? graph_.tail(neighbour->task) : 0;
    Int estimate = Mode::kNoTail;
    for (std::size_t place = last + 1; place-- > first;) {
      const Entry& entry = sequence[source(place)];
      tail = std::max(
          ends_[source(place)].second,
          neighbour != nullptr ? tail + machine.lag(*entry.booking, *neighbour->booking) : Mode::kNoTail);
      estimate = std::max(estimate, new_heads_[place] + tail);
      neighbour = &entry;
    }
    work_ += 15 + (5 * (last - first));
    offer({moved.task, graph_.modes()[moved.task], moved.index, static_cast<std::uint32_t>(from),
           static_cast<std::uint32_t>(to)},
          estimate, is_tabu);
  }

  // Without setup times, only a change at an end of a block can shorten the path.
  void try_block(std::uint32_t machine, std::size_t first, std::size_t last) {
    const std::span<const Entry> sequence = graph_.sequence(machine);
    ends_.resize(std::max(ends_.size(), sequence.size()));
    new_heads_.resize(ends_.size());
    for (std::size_t place = first; place <= last; ++place)
      ends_[place] = {other_head(sequence[place]), other_tail(sequence[place])};
    for (std::size_t place = first; place < last; ++place) try_shift(machine, place, last);
    for (std::size_t place = first + 1; place <= last && last > first + 1; ++place)
      try_shift(machine, place, first);
    for (std::size_t place = first + 2; place < last; ++place) try_shift(machine, first, place);
    for (std::size_t place = first + 1; place + 1 < last; ++place) try_shift(machine, last, place);
    if (problem_->machines[machine].lags.empty()) return;
    for (std::size_t place = first + 1; place + 1 < last; ++place) try_shift(machine, place, place + 1);
  }

  void try_mode(TaskId task, std::uint32_t index) {
    const Mode& mode = problem_->tasks[task].modes[index];
    const Booking& booking = mode.bookings[0];
    Int own_head = mode.starts.min;
    Int own_tail = mode.tail;
    for (const Precedence* const each : graph_.precedences(false, task))
      own_head =
          std::max(own_head, graph_.head(each->before) + each->lag(graph_.modes()[each->before], index));
    for (const Precedence* const each : graph_.precedences(true, task))
      own_tail = std::max(own_tail, graph_.tail(each->after) + each->lag(index, graph_.modes()[each->after]));
    const Machine& machine = problem_->machines[booking.machine];
    const std::span<const Entry> sequence = graph_.sequence(booking.machine);
    const bool is_tabu = tabu_until(task, count_ + index) > steps_;
    const Entry moved{task, 0};
    work_ += 20 + (5 * sequence.size());
    if (mode.starts.max < own_head) return;
    if (booking.machine == graph_.mode(task).bookings[0].machine) {
      const auto [next, lag] = graph_.arcs_out(task)[0];
      const auto place = static_cast<std::uint32_t>(graph_.place(task, 0));
      return offer(
          {task, index, 0, place, place},
          std::max(own_head, graph_.head(task)) + std::max(own_tail, graph_.tail(next) + booking.length),
          is_tabu);
    }
    Choice best;
    for (std::uint32_t place = 0; place <= sequence.size(); ++place) {
      const Entry* const before = place > 0 ? &sequence[place - 1] : nullptr;
      const Entry* const after = place < sequence.size() ? &sequence[place] : nullptr;
      const Int head =
          before != nullptr
              ? std::max(own_head, graph_.head(before->task) + machine.lag(*before->booking, booking))
              : own_head;
      const Int tail =
          after != nullptr
              ? std::max(own_tail, graph_.tail(after->task) + machine.lag(booking, *after->booking))
              : own_tail;
      if (head + tail >= best.estimate || (after != nullptr && !may_pass(moved, after->task, false)))
        continue;
      if (before != nullptr && !may_pass(moved, before->task, true)) break;
      best = {{task, index, 0, place, place}, head + tail};
    }
    if (best.move.task != kNone) offer(best.move, best.estimate, is_tabu);
  }

  // Walks one critical path back from its end, with ties broken at random.
  void try_critical_path() {
    TaskId task = kNone;
    for (std::uint64_t ties = 0; const TaskId each : graph_.last_tasks()) {
      if (graph_.head(each) + graph_.mode(each).tail == graph_.makespan() && random_.one_in(++ties))
        task = each;
    }
    std::uint32_t machine = kNone;
    std::size_t last = 0;
    std::size_t first = 0;
    for (path_length_ = 0; task != kNone; ++path_length_) {
      for (std::uint32_t index = 0; index < problem_->tasks[task].modes.size(); ++index) {
        if (index != graph_.modes()[task]) try_mode(task, index);
      }
      const auto arcs = graph_.arcs_in(task);
      std::size_t taken = arcs.size();
      for (std::size_t at = 0, ties = 0; at < arcs.size(); ++at) {
        if (graph_.head(arcs[at].other) + arcs[at].lag == graph_.head(task) && random_.one_in(++ties))
          taken = at;
      }
      const std::vector<Booking>& bookings = graph_.mode(task).bookings;
      const std::uint32_t next_machine = taken < bookings.size() ? bookings[taken].machine : kNone;
      if (next_machine != machine) {
        if (machine != kNone) try_block(machine, first, last);
        if (next_machine != kNone) first = last = graph_.place(task, taken);
        machine = next_machine;
      }
      --first;
      task = taken < arcs.size() ? arcs[taken].other : kNone;
      work_ += 25;
    }
  }

  void step() {
    ++steps_;
    allowed_ = forbidden_ = {};
    try_critical_path();
    const Move move = allowed_.move.task != kNone ? allowed_.move : forbidden_.move;
    if (move.task == kNone) return;
    const std::uint64_t least =
        kLeastTenure +
        count_ / std::max<std::size_t>(problem_->machines.size() * problem_->machines.size(), 10);
    const std::uint64_t until = steps_ + least + random_.below(least + 1);
    const std::uint32_t old_mode = graph_.modes()[move.task];
    const std::span<const Entry> sequence =
        graph_.sequence(graph_.mode(move.task).bookings[move.booking].machine);
    if (move.mode != old_mode)
      tabu_until(move.task, count_ + old_mode) = until + random_.below((path_length_ / 2) + 1);
    for (std::size_t place = move.from + 1; place <= move.to; ++place)
      tabu_until(move.task, sequence[place].task) = until;
    for (std::size_t place = move.to; place < move.from; ++place)
      tabu_until(sequence[place].task, move.task) = until;
    if (graph_.move(move.task, move.mode, move.booking, move.to)) return;
    tabu_until(move.task, count_ + move.mode) = until;
  }

  const SchedulingProblem* problem_;
  TaskId count_;
  Random random_;
  DisjunctiveGraph graph_;
  std::vector<std::uint64_t> tabu_until_;
  std::uint64_t steps_ = 0;
  std::uint64_t improved_at_ = 0;
  Snapshot best_;
  std::vector<Int> best_starts_;
  Snapshot round_best_;
  std::vector<Snapshot> elite_;

  Choice allowed_;
  Choice forbidden_;
  std::size_t path_length_ = 0;
  std::vector<std::pair<Int, Int>> ends_;  // For each place of a block, its head and tail by other machines.
  std::vector<Int> new_heads_;
  Work work_ = 0;
};

}  // namespace

std::unique_ptr<LocalSearch> make_critical_path_search(const LocalModel& model,
                                                       const SchedulingProblem& problem, std::uint64_t seed) {
  return suits(model, problem) ? std::make_unique<CriticalPathSearch>(problem, seed) : nullptr;
}

}  // namespace btlang::local
