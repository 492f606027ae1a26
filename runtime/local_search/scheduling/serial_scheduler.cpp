#include "runtime/local_search/scheduling/serial_scheduler.hpp"

#include <bit>

namespace btlang::local {
namespace {

constexpr Int kForever = Int{1} << 60U;

}  // namespace

SerialScheduler::SerialScheduler(const LocalModel& model, const SchedulingProblem& problem)
    : problem_(&problem),
      gapped_(problem.tasks.size()),
      can_justify_(problem.makespan.has_value()),
      starts_(problem.tasks.size()),
      placed_(problem.machines.size()) {
  for (TaskId id = 0; id < problem.tasks.size(); ++id) {
    const ScheduledTask& task = problem.tasks[id];
    first_way_.push_back(ways_.size());
    if (task.start == kNone) fixed_.push_back(id);
    if (task.start != kNone && model.domains[task.start].has_holes())
      gapped_[id] = &model.domains[task.start];
    for (const Mode& mode : task.modes) {
      Way& way = ways_.emplace_back(
          Way{&mode, mode.bookings.empty() || !mode.demands.empty() ? mode.length : mode.bookings[0].length});
      for (const Booking& booking : mode.bookings)
        can_justify_ =
            can_justify_ && booking.length == way.length && problem.machines[booking.machine].lags.empty();
      can_justify_ = can_justify_ && gapped_[id] == nullptr && (task.start != kNone || way.length == 0);
    }
  }
  for (auto& lists : precedences_) lists.resize(problem.tasks.size());
  for (const Precedence& precedence : problem.precedences) {
    precedences_[0][precedence.after].push_back(&precedence);
    precedences_[1][precedence.before].push_back(&precedence);
    for (std::size_t at = 0; at < precedence.lags.size(); ++at)
      can_justify_ =
          can_justify_ &&
          precedence.lags[at] >= ways_[first_way_[precedence.before] + (at / precedence.columns)].length;
  }
  pack_resources();
  times_.resize((2 * problem.tasks.size()) + 2);
  room_.resize(times_.size() * guards_.size());
}

void SerialScheduler::pack_resources() {
  unsigned used = 64;
  for (std::size_t resource = 0; const Int capacity : problem_->capacities) {
    const auto bits = static_cast<unsigned>(std::bit_width(static_cast<Word>(capacity)));
    if (used + bits + 1 > 64) {
      used = 0;
      guards_.push_back(0);
      full_room_.push_back(0);
    }
    guards_.back() |= Word{1} << (used + bits);
    full_room_.back() |= (static_cast<Word>(capacity) << used) | guards_.back();
    for (Way& way : ways_) {
      if (way.mode->demands.empty()) continue;
      way.demands.resize(guards_.size());
      if (resource < way.mode->demands.size())
        way.demands.back() |= static_cast<Word>(way.mode->demands[resource]) << used;
    }
    used += bits + 1;
    ++resource;
  }
}

// A machine with setup times takes a task only after all that it has. Any other fills its gaps.
Int SerialScheduler::fit_machine(const Booking& booking, Int start) {
  const Machine& machine = problem_->machines[booking.machine];
  const std::vector<Placed>& placed = placed_[booking.machine];
  std::size_t at = placed.size();
  if (!machine.lags.empty()) {
    for (; at > 0 && placed[at - 1].start + machine.longest_lag > start; --at)
      start = std::max(start, placed[at - 1].start + machine.lag(*placed[at - 1].booking, booking));
    work_ += 2 * (placed.size() - at);
    return start;
  }
  const auto end_of = [](const Placed& each) { return each.start + each.booking->length; };
  if (at == 0 || end_of(placed.back()) <= start) return start;
  // With no gap behind it, the machine's last end is the answer.
  if (end_of(placed.back()) - placed.front().start - busy_[booking.machine] < booking.length &&
      start + booking.length > placed.front().start)
    return end_of(placed.back());
  while (at > 0 && end_of(placed[at - 1]) > start) --at;
  work_ += 2 * (placed.size() - at);
  for (; at < placed.size() && placed[at].start < start + booking.length; ++at) start = end_of(placed[at]);
  return start;
}

inline Int SerialScheduler::fit_resources(const Way& way, Int start) {
  std::size_t first = steps_ - 1;
  while (times_[first] > start) --first;
  work_ += steps_ - first;
  const std::size_t words = guards_.size();
  for (std::size_t step = first; times_[step] < start + way.length; ++step) {
    Word lacking = 0;
    for (std::size_t word = 0; word < words; ++word)
      lacking |= ~(room_[(step * words) + word] - way.demands[word]) & guards_[word];
    first = lacking != 0 ? step + 1 : first;
    start = lacking != 0 ? times_[step + 1] : start;
  }
  found_step_ = first;
  return start;
}

inline Int SerialScheduler::fit(TaskId task, const Way& way, Int start) {
  const std::size_t parts =
      way.mode->bookings.size() + (way.demands.empty() ? 0 : 1) + (gapped_[task] != nullptr ? 1 : 0);
  for (Int before = start - 1; before != start;) {
    before = start;
    if (gapped_[task] != nullptr && start < gapped_[task]->max()) start = gapped_[task]->at_least(start);
    for (const Booking& booking : way.mode->bookings) start = fit_machine(booking, start);
    if (!way.demands.empty()) start = fit_resources(way, start);
    if (parts <= 1) break;
  }
  return start;
}

// The step that begins at a time within this one.
inline std::size_t SerialScheduler::split(std::size_t step, Int time) {
  if (times_[step] == time) return step;
  const std::size_t words = guards_.size();
  for (std::size_t at = steps_; at > step; --at) times_[at + 1] = times_[at];
  for (std::size_t at = steps_ * words; at-- > step * words;) room_[at + words] = room_[at];
  times_[step + 1] = time;
  ++steps_;
  return step + 1;
}

inline void SerialScheduler::place(const Way& way, Int start) {
  for (const Booking& booking : way.mode->bookings) {
    std::vector<Placed>& placed = placed_[booking.machine];
    const bool appends = !problem_->machines[booking.machine].lags.empty();
    placed.push_back({start, &booking});
    busy_[booking.machine] += booking.length;
    const auto key = [](const Placed& each) { return std::pair(each.start, each.booking->length); };
    for (std::size_t at = placed.size() - 1; !appends && at > 0 && key(placed[at - 1]) > key(placed[at]);
         --at)
      std::swap(placed[at - 1], placed[at]);
  }
  if (way.demands.empty()) return;
  const Int end = start + way.length;
  for (std::size_t step = split(found_step_, start); times_[step] < end; ++step) {
    if (times_[step + 1] > end) split(step, end);
    for (std::size_t word = 0; word < guards_.size(); ++word)
      room_[(step * guards_.size()) + word] -= way.demands[word];
  }
  work_ += 25;
}

// Backwards, a start is the time from the task's end to the makespan.
template <bool kBackwards>
void SerialScheduler::pass(std::span<const TaskId> list, std::span<const std::uint32_t> modes) {
  for (std::vector<Placed>& placed : placed_) placed.clear();
  busy_.assign(placed_.size(), 0);
  steps_ = 1;
  times_[0] = -kForever;
  times_[1] = kForever;
  std::ranges::copy(full_room_, room_.begin());
  const auto start_from = [&](TaskId task, Int earliest) {
    const Way& own = way(task, modes);
    place(own, starts_[task] = fit(task, own, earliest));
  };
  for (const TaskId task : fixed_) start_from(task, way(task, modes).mode->starts.min);
  for (const TaskId task : list) {
    const Way& own = way(task, modes);
    Int earliest = kBackwards ? std::max<Int>(own.mode->tail - own.length, 0) : own.mode->starts.min;
    for (const Precedence* const precedence : precedences_[kBackwards ? 1 : 0][task]) {
      const Int lag = precedence->lag(modes[precedence->before], modes[precedence->after]);
      earliest = std::max(earliest, kBackwards ? starts_[precedence->after] +
                                                     way(precedence->after, modes).length + lag - own.length
                                               : starts_[precedence->before] + lag);
    }
    start_from(task, earliest);
  }
  work_ += (20 * list.size()) + (2 * problem_->precedences.size());
}

void SerialScheduler::schedule(std::span<const TaskId> list, std::span<const std::uint32_t> modes) {
  pass<false>(list, modes);
}

void SerialScheduler::justify(std::span<TaskId> list, std::span<const std::uint32_t> modes) {
  // The list is nearly in order already, which suits an insertion sort.
  const auto turn_round = [&] {
    ends_.clear();
    for (const TaskId task : list) {
      const std::pair end(starts_[task] + way(task, modes).length, task);
      std::size_t at = ends_.size();
      for (ends_.push_back(end); at > 0 && ends_[at - 1].first > end.first; --at) ends_[at] = ends_[at - 1];
      ends_[at] = end;
      work_ += 8 + ends_.size() - at;
    }
    for (std::size_t at = 0; at < list.size(); ++at) list[at] = ends_[list.size() - 1 - at].second;
  };
  turn_round();
  pass<true>(list, modes);
  turn_round();
  pass<false>(list, modes);
}

}  // namespace btlang::local
