// The hot path of a TrailStore: making changes, propagating them and undoing them.
#include "runtime/store/trail/trail_store.hpp"

namespace btlang {
namespace {

constexpr Work kWorkPerEvent = 14;
constexpr Work kWorkPerWatch = 3;
constexpr Work kWorkPerClauseVisit = 14;

}  // namespace

[[gnu::always_inline]] inline Position TrailStore::record(Reason reason, std::uint32_t code) {
  work_ += kWorkPerEvent;
  if (levels_.empty()) return 0;
  if (trail_size_ == trail_.size()) [[unlikely]]
    trail_.resize(2 * trail_.size());
  trail_[trail_size_] = {.reason = reason, .code = code, .level = level()};
  return trail_size_++;
}

void TrailStore::wake(std::uint32_t propagator) { enqueue(propagator); }

[[gnu::always_inline]] inline void TrailStore::enqueue(std::uint32_t propagator) {
  Slot& slot = slots_[propagator];
  if (slot.queued) return;
  slot.queued = true;
  queues_[static_cast<std::size_t>(slot.cost)].waiting.push_back(propagator);
}

[[gnu::always_inline]] inline void TrailStore::fire(std::uint32_t hooks, Int step) {
  if (hooks != 0) run_hooks(hooks, step);
}

void TrailStore::run_hooks(std::uint32_t hooks, Int step) {
  for (const std::uint32_t propagator : hooks_[hooks].propagators) enqueue(propagator);
  for (const auto [weight, propagator] : hooks_[hooks].sums) {
    Slot& slot = slots_[propagator];
    slot.slack -= weight * step;
    if (slot.slack < slot.reach && (slot.slack < 0 ? !is_false(slot.condition) : is_true(slot.condition))) {
      enqueue(propagator);
    }
  }
  work_ += 2 * hooks_[hooks].propagators.size() + 4 * hooks_[hooks].sums.size();
}

inline void TrailStore::unfire(std::uint32_t hooks, Int step) {
  if (hooks == 0) return;
  for (const auto [weight, propagator] : hooks_[hooks].sums) slots_[propagator].slack += weight * step;
}

[[gnu::always_inline]] inline void TrailStore::mark_true(Lit lit, Position position) {
  truth_[lit.code] = 1;
  positions_[lit.atom()] = position;
  if (!watches_[(~lit).code].empty()) unpropagated_.push_back(lit);
  fire(on_true_[lit.code], 1);
}

inline void TrailStore::mark_open(Lit lit) {
  truth_[lit.code] = 0;
  last_side_[lit.atom()] = static_cast<std::uint8_t>(lit.negated());
  unfire(on_true_[lit.code], 1);
}

// Sums are only tracked where their steps fit, so a step that wraps is never used.
static Int step_between(Int from, Int to) { return static_cast<Int>(Wide{to} - from); }

void TrailStore::move_bound(Var var, Int bound, Reason reason) {
  const Position position = record(reason, var.code);
  const Int old_bound = lower(var);
  if (position == 0) {
    root_lower_[var.code] = bound;
  } else {
    trail_[position].is_bound = true;
    rises_[var.code].push_back({old_bound, position});
  }
  lower_[var.code] = bound;
  Lit lit = first_open_[var.code];
  for (; lit != kFalseLit && bound_of(lit) <= bound; lit = stronger_[lit.code]) {
    mark_true(lit, position);
    work_ += kWorkPerEvent / 2;
  }
  first_open_[var.code] = lit;
  fire(on_rise_[var.code], step_between(old_bound, bound));
  VariableState& variable = variables_[var.index()];
  fire(variable.on_change, 0);
  if (bound == -lower(-var)) {
    variable.last_value = var.negated() ? -bound : bound;
    fire(variable.on_fixed, 0);
  }
}

inline void TrailStore::undo_rise(Var var) {
  const Int old_bound = rises_[var.code].back().old_bound;
  rises_[var.code].pop_back();
  unfire(on_rise_[var.code], step_between(old_bound, lower(var)));
  lower_[var.code] = old_bound;
  for (Lit lit = weaker_than(first_open_[var.code], var); lit != kTrueLit && bound_of(lit) > old_bound;
       lit = ~stronger_[(~lit).code]) {
    mark_open(lit);
    first_open_[var.code] = lit;
  }
}

inline void TrailStore::drop_value(Lit lacks, Reason reason) {
  present_[lacks.atom() / kMaskBits] &= ~(Mask{1} << (lacks.atom() % kMaskBits));
  mark_true(lacks, record(reason, lacks.code));
}

// Drops the values that are present from `first` to `last`, as the signed variable counts them.
void TrailStore::drop_values(Var var, Int first, Int last, std::uint32_t kept_atom, Reason reason) {
  const std::uint32_t from = value_lit(var, var.negated() ? -last : first).atom();
  const std::uint32_t to = value_lit(var, var.negated() ? -first : last).atom();
  for (std::uint32_t word = from / kMaskBits; word <= to / kMaskBits; ++word) {
    const Int base = word * kMaskBits;
    for (Mask left = present_[word] & bits_between(from - base, to - base); left != 0; left &= left - 1) {
      const auto index = static_cast<std::uint32_t>(base + std::countr_zero(left));
      if (index != kept_atom) drop_value(~Lit::of_atom(index), reason);
    }
  }
}

// Moves the lower bound of a variable that keeps values onto a value that it has.
void TrailStore::settle_bound(Var var) {
  const auto lit_at = [&](Int value) { return value_lit(var, var.negated() ? -value : value); };
  Int bound = lower(var);
  while (is_false(lit_at(bound))) ++bound;
  if (bound != lower(var)) move_bound(var, bound, Reason(Reason::Kind::SkippedHoles));
  if (bound == -lower(-var)) {
    mark_true(lit_at(bound), record(Reason(Reason::Kind::BoundsMet), lit_at(bound).code));
  }
}

bool TrailStore::note_conflict(Reason reason, Int needed, Fact against) {
  conflict_.clear();
  if (levels_.empty()) {
    impossible_ = true;
  } else if (reasons_ == Reasons::Keep) {
    add_facts(reason, trail_size(), needed, conflict_);
    conflict_.push_back(against);
  }
  return false;
}

bool TrailStore::raise_for(Var var, Int bound, Reason reason) {
  const Int old_bound = lower(var);
  if (const Int upper = -lower(-var); bound > upper) {
    const Int needed = reason.kind() == Reason::Kind::Lazy ? upper + 1 : bound;
    return note_conflict(reason, needed, Fact(-var, 1 - needed));
  }
  const VariableState& variable = variables_[var.index()];
  move_bound(var, variable.has_holes ? past_holes(var, bound) : bound, reason);
  if (variable.value_count != 0) {
    drop_values(var, old_bound, bound - 1, 0, Reason(Reason::Kind::OutOfBounds, var.code));
    settle_bound(var);
  }
  return true;
}

bool TrailStore::set_for(Lit lit, Reason reason) {
  if (is_false(lit)) return note_conflict(reason, 0, Fact(~lit));
  const Link link = links_[lit.atom()];
  if (link == Link::None) {
    mark_true(lit, record(reason, lit.code));
    return true;
  }
  const Var var = atom(lit).var;
  if (link == Link::Bound) return raise_for(lit.negated() ? -var : var, bound_of(lit), reason);
  const Int value = atom(lit).value;
  if (lit.negated()) {
    drop_value(lit, reason);
    if (value == lower(var)) {
      settle_bound(var);
    } else if (value == -lower(-var)) {
      settle_bound(-var);
    } else {
      fire(variables_[var.index()].on_change, 0);
    }
    return true;
  }
  mark_true(lit, record(reason, lit.code));
  drop_values(var, lower(var), -lower(-var), lit.atom(), reason_of(lit));
  if (value > lower(var)) move_bound(var, value, reason_of(lit));
  if (-value > lower(-var)) move_bound(-var, -value, reason_of(lit));
  return true;
}

bool TrailStore::erase_bound(Var var, Int value, Reason reason) {
  const Var side = value == lower(var) ? var : -var;
  return raise(side, lower(side) + 1, [&](Explanation& why) {
    conflict_.clear();
    add_facts(reason, trail_size(), 0, conflict_);
    stored_.insert(stored_.end(), conflict_.begin(), conflict_.end());
    why.min_of(View{side});
  });
}

bool TrailStore::apply(Fact fact, Reason reason) {
  if (holds(fact)) return true;
  return fact.is_bound() ? raise_for(fact.var(), fact.bound(), reason) : set_for(fact.lit(), reason);
}

void TrailStore::decide(Fact fact) {
  levels_.push_back({trail_size(), stored_.size()});
  apply(fact, Reason(Reason::Kind::Decision));
}

inline bool TrailStore::visit_watches(Lit falsified) {
  std::vector<Watch>& watches = watches_[falsified.code];
  const std::uint8_t* const truth = truth_.data();
  Watch* kept = watches.data();
  const Watch* next = kept;
  const Watch* const end = next + watches.size();
  Work work = kWorkPerWatch * watches.size();
  bool consistent = true;
  while (next != end && consistent) {
    const Watch watch = *kept++ = *next++;
    if (truth[watch.blocker.code] != 0) continue;
    if (watch.clause == Watch::kBinary) {
      consistent = set_for(watch.blocker, reason_of(~falsified));
      continue;
    }
    work += kWorkPerClauseVisit;
    const Clause clause = clauses_[watch.clause];
    Lit* const lits = clause.lits().data();
    const Lit other{lits[0].code ^ lits[1].code ^ falsified.code};
    kept[-1].blocker = other;
    if (truth[other.code] != 0) continue;
    const auto size = static_cast<std::uint32_t>(clause.lits().size());
    const std::uint32_t resume_at = clause.resume_at();
    std::uint32_t at = resume_at;
    while (at < size && truth[(~lits[at]).code] != 0) ++at;
    if (at == size) {
      at = 2;
      while (at < resume_at && truth[(~lits[at]).code] != 0) ++at;
      if (at == resume_at) {
        lits[0] = other;
        lits[1] = falsified;
        consistent = set_for(other, Reason(Reason::Kind::Clause, watch.clause));
        continue;
      }
    }
    clause.resume_at() = at;
    const Lit replacement = lits[at];
    if (truth[replacement.code] != 0) {
      kept[-1].blocker = replacement;
      continue;
    }
    lits[0] = other;
    lits[1] = replacement;
    lits[at] = falsified;
    watches_[replacement.code].push_back(*--kept);
  }
  while (next != end) *kept++ = *next++;
  watches.erase(watches.begin() + (kept - watches.data()), watches.end());
  work_ += work;
  return consistent;
}

inline bool TrailStore::propagate_clauses() {
  while (propagated_ < unpropagated_.size()) {
    if (!visit_watches(~unpropagated_[propagated_++])) return false;
  }
  unpropagated_.clear();
  propagated_ = 0;
  return true;
}

bool TrailStore::propagate() {
  constexpr std::size_t kLongQueue = 1U << 16U;
  constexpr Work kWorkPerPoll = 100'000;
  constexpr std::size_t kRunsAlwaysAllowed = 4096;
  Work next_poll = work_ + kWorkPerPoll;
  for (std::size_t runs = 1; !impossible_ && propagate_clauses(); ++runs) {
    Queue* queue = queues_.data();
    while (queue->waiting.empty()) {
      if (++queue == queues_.data() + kCostCount) return true;
    }
    if (work_ >= next_poll) {
      next_poll = work_ + kWorkPerPoll;
      if (stop_ != nullptr && stop_->raised()) return true;
      // What is found at the root is kept, so there it is worth waiting longer.
      const std::size_t patience =
          (levels_.empty() ? 64 : 1) * (kRunsAlwaysAllowed + 16 * propagators_.size());
      if (postpones_creep_ && runs > patience) {
        postpone_queued();
        return true;
      }
    }
    running_ = queue->waiting[queue->head++];
    if (queue->head == queue->waiting.size()) {
      queue->waiting.clear();
      queue->head = 0;
    } else if (queue->head > kLongQueue && 2 * queue->head > queue->waiting.size()) {
      queue->waiting.erase(queue->waiting.begin(), queue->waiting.begin() + static_cast<Int>(queue->head));
      queue->head = 0;
    }
    slots_[running_].queued = false;
    work_ += slots_[running_].work;
    if (!propagators_[running_]->propagate(*this)) break;
  }
  clear_queues();
  return false;
}

void TrailStore::postpone_queued() {
  for (const Queue& queue : queues_) {
    postponed_.insert(postponed_.end(), queue.waiting.begin() + static_cast<Int>(queue.head),
                      queue.waiting.end());
  }
  std::ranges::sort(postponed_);
  postponed_.erase(std::unique(postponed_.begin(), postponed_.end()), postponed_.end());
  clear_queues();
}

bool TrailStore::wake_postponed() {
  for (const std::uint32_t propagator : postponed_) enqueue(propagator);
  return !postponed_.empty();
}

void TrailStore::clear_queues() {
  unpropagated_.clear();
  propagated_ = 0;
  for (Queue& queue : queues_) {
    for (std::size_t at = queue.head; at < queue.waiting.size(); ++at)
      slots_[queue.waiting[at]].queued = false;
    queue.waiting.clear();
    queue.head = 0;
  }
}

void TrailStore::backtrack(Level level) {
  if (level >= this->level()) return;
  const LevelStart start = levels_[level];
  for (Position position = trail_size(); position-- > start.position;) {
    const Event& event = trail_[position];
    if (event.is_bound) {
      undo_rise(Var{event.code});
      continue;
    }
    const Lit lit{event.code};
    mark_open(lit);
    present_[lit.atom() / kMaskBits] |= Mask{1} << (lit.atom() % kMaskBits);
  }
  trail_size_ = start.position;
  stored_.resize(start.stored_facts);
  levels_.resize(level);
  clear_queues();
}

}  // namespace btlang
