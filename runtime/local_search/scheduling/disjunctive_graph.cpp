#include "runtime/local_search/scheduling/disjunctive_graph.hpp"

namespace btlang::local {

DisjunctiveGraph::DisjunctiveGraph(const SchedulingProblem& problem)
    : problem_(&problem),
      count_(problem.tasks.size()),
      sequences_(problem.machines.size()),
      modes_(count_),
      releases_(count_),
      own_tails_(count_),
      ranks_(count_ + 1),
      heads_(count_ + 1, Mode::kNoTail),
      tails_(count_ + 1, Mode::kNoTail),
      is_delayed_(count_ + 1) {
  for (const std::size_t side : {0, 1}) {
    precedences_[side].resize(count_);
    for (const Precedence& precedence : problem.precedences)
      precedences_[side][side == 0 ? precedence.after : precedence.before].push_back(&precedence);
    for (TaskId task = 0; task < count_; ++task) {
      first_arcs_[side].push_back(arcs_[side].size());
      arcs_[side].resize(arcs_[side].size() + problem.tasks[task].modes[0].bookings.size(), {count_, 0});
      for (const Precedence* const precedence : precedences_[side][task])
        arcs_[side].push_back({side == 0 ? precedence->before : precedence->after, 0});
    }
    first_arcs_[side].push_back(arcs_[side].size());
  }
  for (TaskId task = 0; task < count_; ++task) {
    if (problem.tasks[task].modes[0].tail != Mode::kNoTail) last_tasks_.push_back(task);
  }
}

// The lags of a precedence stand at both its ends.
void DisjunctiveGraph::set_mode(TaskId task, std::uint32_t mode) {
  modes_[task] = mode;
  releases_[task] = this->mode(task).starts.min;
  own_tails_[task] = this->mode(task).tail;
  const auto refresh = [&](std::size_t side, TaskId each) {
    std::size_t index = this->mode(each).bookings.size();
    for (const Precedence* const precedence : precedences_[side][each])
      arc(side, each, index++).lag = precedence->lag(modes_[precedence->before], modes_[precedence->after]);
  };
  for (const std::size_t side : {0, 1}) {
    refresh(side, task);
    for (const Precedence* const precedence : precedences_[side][task])
      refresh(1 - side, side == 0 ? precedence->before : precedence->after);
  }
}

// Links the entry at a place to the one before it. Either may be past an end.
void DisjunctiveGraph::join(std::uint32_t machine, std::size_t place) {
  const std::vector<Entry>& sequence = sequences_[machine];
  const Entry none{count_};
  const Entry& first = place > 0 ? sequence[place - 1] : none;
  const Entry& second = place < sequence.size() ? sequence[place] : none;
  const Int lag = first.task != count_ && second.task != count_
                      ? problem_->machines[machine].lag(*first.booking, *second.booking)
                      : 0;
  if (first.task != count_) arc(1, first.task, first.index) = {second.task, lag};
  if (second.task != count_) arc(0, second.task, second.index) = {first.task, lag};
}

void DisjunctiveGraph::load(std::span<const TaskId> order, std::span<const std::uint32_t> modes) {
  order_.assign(order.begin(), order.end());
  for (std::vector<Entry>& sequence : sequences_) sequence.clear();
  for (std::uint32_t rank = 0; const TaskId task : order_) {
    ranks_[task] = rank++;
    set_mode(task, modes[task]);
    for (std::uint32_t index = 0; const Booking& booking : mode(task).bookings)
      sequences_[booking.machine].push_back({task, index++, &booking});
  }
  for (std::uint32_t machine = 0; machine < sequences_.size(); ++machine) {
    for (std::size_t place = 0; place <= sequences_[machine].size(); ++place) join(machine, place);
  }
  work_ += 40 * count_;
  measure(0, count_ - 1);
}

std::size_t DisjunctiveGraph::place(TaskId task, std::size_t booking) const {
  const std::vector<Entry>& sequence = sequences_[mode(task).bookings[booking].machine];
  return std::ranges::find(sequence, task, &Entry::task) - sequence.begin();
}

void DisjunctiveGraph::relink(TaskId task, std::uint32_t mode, std::size_t booking, std::size_t place) {
  const std::uint32_t left = this->mode(task).bookings[booking].machine;
  const std::size_t old_place = this->place(task, booking);
  sequences_[left].erase(sequences_[left].begin() + static_cast<std::ptrdiff_t>(old_place));
  join(left, old_place);
  if (mode != modes_[task]) set_mode(task, mode);
  const Booking& entered = this->mode(task).bookings[booking];
  std::vector<Entry>& sequence = sequences_[entered.machine];
  sequence.insert(sequence.begin() + static_cast<std::ptrdiff_t>(place),
                  {task, static_cast<std::uint32_t>(booking), &entered});
  join(entered.machine, place);
  join(entered.machine, place + 1);
}

// Mends the topological order after a new arc, by delaying all that follows from its head
// (Marchetti-Spaccamela, Nanni and Rohnert, 1996). False if that includes its tail.
bool DisjunctiveGraph::put_before(TaskId first, TaskId second) {
  if (first == count_ || second == count_ || ranks_[first] < ranks_[second]) return true;
  const std::uint32_t from = ranks_[second];
  const std::uint32_t to = ranks_[first];
  delayed_.clear();
  for (std::uint32_t rank = from; rank <= to; ++rank) {
    const TaskId task = order_[rank];
    std::uint8_t is_delayed = task == second ? 1 : 0;
    for (const Arc& arc : arcs_in(task)) is_delayed |= is_delayed_[arc.other];
    is_delayed_[task] = is_delayed;
    if (is_delayed != 0) delayed_.push_back(task);
  }
  work_ += 4 * (to - from);
  const bool is_acyclic = is_delayed_[first] == 0;
  if (is_acyclic) {
    std::uint32_t next = from;
    const auto append = [&](TaskId task) {
      order_[next] = task;
      ranks_[task] = next++;
    };
    for (std::uint32_t rank = from; rank <= to; ++rank) {
      if (is_delayed_[order_[rank]] == 0) append(order_[rank]);
    }
    std::ranges::for_each(delayed_, append);
  }
  for (const TaskId task : delayed_) is_delayed_[task] = 0;
  return is_acyclic;
}

bool DisjunctiveGraph::move(TaskId task, std::uint32_t mode, std::size_t booking, std::size_t place) {
  const std::uint32_t old_mode = modes_[task];
  const std::size_t old_place = this->place(task, booking);
  const std::uint32_t old_rank = ranks_[task];
  relink(task, mode, booking, place);
  const TaskId before = arcs_in(task)[booking].other;
  const TaskId after = arcs_out(task)[booking].other;
  const std::uint32_t first = std::min(old_rank, after == count_ ? old_rank : ranks_[after]);
  const std::uint32_t last = std::max(old_rank, before == count_ ? old_rank : ranks_[before]);
  work_ += 100;
  if (!put_before(before, task) || !put_before(task, after)) {
    relink(task, old_mode, booking, old_place);
    return false;
  }
  measure(first, last);
  return true;
}

// Heads can have changed only from the first rank on, and tails only up to the last.
void DisjunctiveGraph::measure(std::size_t first_rank, std::size_t last_rank) {
  for (const TaskId task : std::span(order_).subspan(first_rank)) {
    Int head = releases_[task];
    for (const Arc& arc : arcs_in(task)) head = std::max(head, heads_[arc.other] + arc.lag);
    heads_[task] = head;
  }
  for (std::size_t rank = last_rank + 1; rank-- > 0;) {
    const TaskId task = order_[rank];
    Int tail = own_tails_[task];
    for (const Arc& arc : arcs_out(task)) tail = std::max(tail, tails_[arc.other] + arc.lag);
    tails_[task] = tail;
  }
  makespan_ = Mode::kNoTail;
  for (const TaskId task : last_tasks_) makespan_ = std::max(makespan_, heads_[task] + own_tails_[task]);
  work_ += (4 * (count_ - first_rank + last_rank)) + last_tasks_.size();
}

}  // namespace btlang::local
