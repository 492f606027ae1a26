#include "runtime/search/portfolio/scheduler.hpp"

#include <tbb/task_group.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "runtime/model/stopping.hpp"
#include "runtime/search/threads.hpp"

namespace btlang {

double Scheduler::Worker::weight() const {
  double total = 0;
  for (const Entry& entry : entries) total += entry.weight;
  return total;
}

Scheduler::Scheduler(CompiledForms& forms, const Parameters& parameters, std::span<const SubsolverKind> kinds)
    : forms_(&forms), parameters_(&parameters), kinds_(kinds) {
  add_workers(0);
}

void Scheduler::add_workers(unsigned instance) {
  for (const SubsolverKind& kind : kinds_) {
    const EngineKind* const engine = kind.factory.engine;
    if (instance > 0 && engine != nullptr && !engine->per_thread) continue;
    auto worker = std::ranges::find_if(workers_, [&](const Worker& each) {
      return engine != nullptr && each.kind == engine && each.instance == instance;
    });
    if (worker == workers_.end()) {
      worker = workers_.insert(
          workers_.end(),
          {engine, engine != nullptr ? engine->make(*forms_, *parameters_) : nullptr, instance});
      worker->first_instance = &*std::ranges::find(workers_, engine, &Worker::kind);
      worker->is_ready = engine == nullptr;
    }
    Entry& entry = worker->entries.emplace_back();
    entry.kind = &kind;
    entry.worker = &*worker;
    entry.is_allowed = parameters_->allows(kind.name);
  }
}

// The last task's subsolvers last until now, so that freeing them never delays an answer.
void Scheduler::begin(const SearchTask& task, Pool& pool) {
  for (Entry* const started : started_) {
    Entry& entry = *started;
    entry = {{entry.kind}, entry.worker, entry.is_allowed};
  }
  started_.clear();
  accounts_.clear();
  for (Worker& worker : workers_) {
    worker.is_ready = !worker.engine;
    worker.is_busy = false;
    worker.ready_at = 0;
    worker.credit = 0;
    worker.holder = nullptr;
  }
  task_ = &task;
  pool_ = &pool;
  const bool is_stated = task.purpose != Purpose::Count && task.request.order == SearchOrder::Stated &&
                         !task.model.search_order.empty();
  serves_ = 1U << static_cast<unsigned>(task.purpose) | (is_stated ? kStatedOrder : 0);
  instances_ = 1;
  // A solution or a bound from outside a shard is as good as any, but its list and count must be its own.
  admits_learning_ = task.request.shard.count == 1 || !task.enumerates();
  admits_any_ = true;
  needs_last_resort_ = false;
  supplier_ = nullptr;
  share_done_.reset();
  elapsed_ = 0;
  bytes_left_ = task.request.memory_limit;
}

void Scheduler::run(const SearchTask& task, Pool& pool, Work work_limit,
                    std::vector<SubsolverReport>* reports) {
  begin(task, pool);
  work_left_ = work_limit;
  const auto report = [&] {
    for (const Account* account : std::span(started_).first(reports != nullptr ? started_.size() : 0)) {
      const auto [solutions, bounds, gains, has_proved, improvement] = account->contribution;
      if (account->work != 0)
        add_report(*reports, {account->kind->name, account->work, solutions, bounds, has_proved});
    }
  };
  try {
    // To count or list, a tree search spreads itself over the threads.
    run_on_this_thread(task.request.threads > 1 && (!task.enumerates() || task.request.goal == Goal::Unique));
    if (!task.request.stop->raised()) run_on_threads();
  } catch (...) {
    report();
    throw;
  }
  report();
  if (!pool.is_settled()) throw Stopped{};
}

bool Scheduler::threads_pay() const {
  return (parameters_->eager || elapsed_ >= parameters_->work_before_threads) &&
         std::ranges::any_of(workers_, [](const Worker& worker) {
           return worker.weight() > 0 && (worker.kind == nullptr || worker.kind->per_thread);
         });
}

void Scheduler::run_on_threads() {
  Threads threads(
      static_cast<unsigned>(std::min<std::uint64_t>(task_->request.threads, parameters_->most_threads)));
  instances_ = threads.count();
  for (unsigned instance = workers_.back().instance + 1; instance < instances_; ++instance)
    add_workers(instance);
  pool_->share_between_threads();
  threads.execute([&] {
    tbb::task_group group;
    for (unsigned thread = 1; thread < instances_; ++thread) group.run([&] { run_on_this_thread(false); });
    group.run_and_wait([&] { run_on_this_thread(false); });
  });
}

void Scheduler::run_on_this_thread(bool until_threads_pay) {
  const StopScope scope(task_->request.stop);
  Lock lock(mutex_);
  const auto stop_all = [&] {
    if (!lock.owns_lock()) lock.lock();
    pool_->stop();
    if (instances_ > 1) worker_is_free_.notify_all();
  };
  try {
    while (!task_->request.stop->raised()) {
      if (until_threads_pay && threads_pay()) return;
      // Most puzzles end in their first turn, so nothing is weighed before it.
      const bool is_first_turn = elapsed_ == 0 && !parameters_->eager && !started_.empty() &&
                                 !started_.back()->subsolver && !started_.back()->has_retired;
      const std::optional<Candidate> candidate = is_first_turn ? std::nullopt : next_candidate();
      if (candidate && candidate->wait <= 0) {
        start(*candidate, lock);
      } else if (Worker* const worker = next_worker()) {
        take_turn(*worker, lock);
      } else if (const bool is_alone = std::ranges::none_of(workers_, &Worker::is_busy);
                 candidate && (is_alone || std::isfinite(candidate->wait))) {
        start(*candidate, lock);
      } else if (is_alone) {
        if (std::exchange(needs_last_resort_, true)) throw std::logic_error("no subsolver can run");
      } else {
        worker_is_free_.wait(lock);
      }
    }
  } catch (const Stopped&) {
    // `run` throws it again, unless another thread has settled the task or has a worse exception.
  } catch (...) {
    stop_all();
    throw;
  }
  stop_all();
}

Context Scheduler::context_of(const Worker& worker) const {
  return {*task_, *pool_, worker.engine.get(), worker.instance + task_->request.shard.index};
}

Situation Scheduler::situation() const {
  constexpr double kNarrowGap = 0.02;
  const auto limit = static_cast<double>(pool_->limit().value_or(0));
  const bool gap_is_wide = limit + 1 - static_cast<double>(pool_->bound()) > kNarrowGap * std::abs(limit);
  return {*task_, accounts_, elapsed_, gap_is_wide ? supplier_ : nullptr};
}

bool Scheduler::applies(const Entry& entry) const {
  const SubsolverKind& kind = *entry.kind;
  return !entry.has_started && (kind.serves & serves_) == serves_ &&
         (entry.is_allowed || (needs_last_resort_ && (kind.serves & kLastResort) != 0)) &&
         (admits_learning_ || kind.method != Method::Learning);
}

// The first that is due, or else the one that is nearest to it.
std::optional<Scheduler::Candidate> Scheduler::next_candidate() {
  std::optional<Candidate> nearest;
  const auto is_due = [&](Worker& worker, Entry* entry, SetupCost cost) {
    double wait = parameters_->eager ? 0 : setup_work(cost, pool_->limit().has_value());
    if (wait > 0 && elapsed_ > 0)
      wait -=
          static_cast<double>(elapsed_ - worker.ready_at) * setup_allowance(situation(), entry == nullptr);
    if (cost.bytes > bytes_left_) wait = INFINITY;
    if (!nearest || wait < nearest->wait) nearest = {&worker, entry, cost.bytes, wait};
    return wait <= 0;
  };
  for (Worker& worker : workers_) {
    if (!admits_any_ || worker.instance >= instances_) break;
    // The first instance of an engine compiles the form that they share.
    if (worker.is_busy || (worker.instance > 0 && !worker.first_instance->is_ready)) continue;
    for (Entry& entry : worker.entries) {
      if (!applies(entry)) continue;
      if (!worker.is_ready) {
        if (is_due(worker, nullptr, worker.engine->cost())) return nearest;
        break;
      }
      const std::optional<SetupCost> cost = entry.kind->factory.cost(context_of(worker));
      if (cost && is_due(worker, &entry, *cost)) return nearest;
    }
  }
  return nearest;
}

void Scheduler::start(const Candidate& candidate, Lock& lock) {
  bytes_left_ -= std::min(candidate.bytes, bytes_left_);
  if (Entry* const entry = candidate.entry) {
    entry->has_started = true;
    entry->is_last_resort = !entry->is_allowed;
    started_.push_back(entry);
    accounts_.push_back(entry);
    return;
  }
  Worker& worker = *candidate.worker;
  worker.is_busy = true;
  lock.unlock();
  if (!worker.engine->begin(context_of(worker))) pool_->exhaust(nullptr);
  lock.lock();
  worker.is_busy = false;
  worker.is_ready = true;
  worker.ready_at = elapsed_;
  if (instances_ > 1) worker_is_free_.notify_all();
}

// Once solutions prove plentiful, learning is of no more use unless it finds them fastest. A long list is
// left to the fastest enumeration, so that it need not be remembered.
void Scheduler::narrow_enumeration() {
  constexpr double kPlenty = 100;
  const Entry* fastest = nullptr;
  double highest_pace = -1;
  double most = 0;
  for (const Entry* entry : started_) {
    if (!entry->subsolver) continue;
    double solutions = 0;
    double work = 1;
    for (const Entry* other : started_) {
      if (!other->subsolver || other->subsolver->enumeration() != entry->subsolver->enumeration()) continue;
      solutions += other->contribution.solutions;
      work += static_cast<double>(other->work);
    }
    most = std::max(most, solutions);
    if (entry->has_retired || entry->subsolver->promise() == 0 || solutions / work <= highest_pace) continue;
    fastest = entry;
    highest_pace = solutions / work;
  }
  if (fastest == nullptr || (most < kPlenty && !pool_->is_full())) return;
  const bool learning_leads = fastest->kind->method == Method::Learning;
  admits_learning_ = admits_learning_ && learning_leads;
  admits_any_ = task_->purpose == Purpose::Count || (!learning_leads && !pool_->is_full());
  const void* const enumeration = fastest->subsolver->enumeration();
  if (!admits_any_) pool_->leave_listing_to(enumeration);
  for (Entry* const started : started_) {
    Entry& entry = *started;
    const bool is_fastest = entry.subsolver && entry.subsolver->enumeration() == enumeration;
    if (!is_fastest && (!admits_any_ || (!admits_learning_ && entry.kind->method == Method::Learning)))
      entry.has_retired = true;
  }
}

Scheduler::Worker* Scheduler::next_worker() {
  for (Entry* const started : started_) {
    Entry& entry = *started;
    if (entry.worker->is_busy) continue;
    entry.promise = entry.has_retired ? 0 : entry.subsolver ? entry.subsolver->promise() : 1;
    if (entry.worker->holder == &entry && !entry.has_retired) entry.promise = std::max(entry.promise, 1e-9);
  }
  if (started_.size() == 1) {
    started_[0]->weight = started_[0]->promise;
  } else {
    weigh(situation());
  }
  Worker* richest = nullptr;
  for (const Entry* entry : started_) {
    Worker* const worker = entry->worker;
    if (!worker->is_busy && entry->weight > 0 && (richest == nullptr || worker->credit > richest->credit))
      richest = worker;
  }
  return richest;
}

void Scheduler::take_turn(Worker& worker, Lock& lock) {
  const Work length = std::clamp<Work>(work_left_, 1, turn_length(*task_, elapsed_));
  for (Entry& entry : worker.entries) entry.weight_in_turn = entry.weight;
  worker.is_busy = true;
  Work work = 0;
  lock.unlock();
  for (Work slice = 1; slice != 0 && work < length && !task_->request.stop->raised(); work += slice)
    slice = run_slice(worker, length - work);
  lock.lock();
  worker.is_busy = false;
  book_turn(worker, work);
  if (instances_ > 1) worker_is_free_.notify_all();
}

// Gives the work done, which is 0 only if none of the worker's subsolvers ran.
Work Scheduler::run_slice(Worker& worker, Work budget) {
  // One that has never run goes first, as the policy knows nothing about it yet.
  const auto claim = [](const Entry& entry) { return entry.subsolver ? entry.credit : INFINITY; };
  Entry* next = worker.holder;
  double total = 0;
  for (Entry& entry : worker.entries) {
    if (entry.weight_in_turn == 0) continue;
    total += entry.weight_in_turn;
    if (worker.holder == nullptr && (next == nullptr || claim(entry) > claim(*next))) next = &entry;
  }
  if (next == nullptr) return 0;
  if (!next->subsolver) next->subsolver = next->kind->factory.make(context_of(worker));
  next->has_retired = !next->subsolver;
  if (next->has_retired || (worker.holder == nullptr && next->subsolver->promise() == 0)) {
    next->weight_in_turn = 0;
    return 0;
  }
  const Slice slice = next->subsolver->run(budget);
  const Work work = slice.work + 1;
  worker.holder = slice.end == Slice::End::HoldsEngine ? next : nullptr;
  if (slice.end == Slice::End::Exhausted) pool_->exhaust(next->subsolver.get());
  next->turn.work += work;
  next->turn.statistics += slice.statistics;
  next->credit -= static_cast<double>(work);
  for (Entry& entry : worker.entries)
    entry.credit += static_cast<double>(work) * entry.weight_in_turn / total;
  next->has_retired = slice.end == Slice::End::GaveUp;
  if (next->has_retired) next->weight_in_turn = 0;
  return work;
}

void Scheduler::book_turn(Worker& worker, Work work) {
  elapsed_ += work;
  Statistics statistics;
  for (Entry& entry : worker.entries) {
    if (entry.has_retired) entry.promise = 0;
    if (entry.turn.work == 0) continue;
    const Slice turn = std::exchange(entry.turn, {});
    entry.work += turn.work;
    entry.statistics += turn.statistics;
    statistics += turn.statistics;
    if (entry.subsolver->contribution.gains != entry.contribution.gains) entry.last_gain = elapsed_;
    entry.merit +=
        merit_of(entry.subsolver->contribution.improvement - entry.contribution.improvement, elapsed_);
    entry.contribution = entry.subsolver->contribution;
    if (entry.merit > (supplier_ != nullptr ? supplier_->merit : 0)) supplier_ = &entry;
    const std::optional<double> share_done =
        pool_->is_settled() ? std::nullopt : entry.subsolver->share_done();
    if (!share_done) continue;
    entry.forecast.add(entry.work, *share_done);
    if (task_->is_exhaustive() && 2 * entry.weight >= worker.weight()) share_done_ = share_done;
  }
  work_left_ = pool_->spend(work, statistics, share_done_);
  if (pool_->is_settled()) return;
  double total = 0;
  for (const Worker& other : workers_) total += other.is_busy ? 0 : other.weight();
  assert(total > 0 || instances_ > 1);
  for (Worker& other : workers_) {
    if (!other.is_busy && total > 0) other.credit += static_cast<double>(work) * other.weight() / total;
  }
  worker.credit -= static_cast<double>(work);
  if (admits_any_ && task_->enumerates() && task_->request.goal != Goal::Unique) narrow_enumeration();
}

}  // namespace btlang
