#include <algorithm>

#include "runtime/model/gmp_word.hpp"
#include "runtime/search/portfolio/errand.hpp"

namespace btlang {
namespace {

// Lets a Counter run in a Race.
class CounterAsSearch : public Search {
 public:
  explicit CounterAsSearch(Counter* counter) : counter_(counter) {}

  void begin(const Request& request, std::span<const Clue> clues) override {
    counter_->begin(request, clues);
  }
  void demand(std::size_t rank, Int limit) override { counter_->demand(rank, limit); }
  Outcome resume(Work until) override { return counter_->resume(until); }
  [[nodiscard]] std::span<const Int> solution() const override { return {}; }
  [[nodiscard]] Work work() const override { return counter_->work(); }
  [[nodiscard]] Statistics statistics() const override { return counter_->statistics(); }
  [[nodiscard]] std::optional<double> share_done() const override { return counter_->share_done(); }

 private:
  Counter* counter_;
};

// Learning counts by listing, which only wins where solutions are few and hard to find.
class Teller : public Referee {
 public:
  Teller(Errand& errand, Answer& answer, const Counter* counter)
      : errand_(&errand), answer_(&answer), counter_(counter) {}

  void brief(Runner& runner) override {
    errand_->demand_optima(*runner.search);
    if (runner.index != 0) listed_.resize(std::max(listed_.size(), runner.index + 1));
  }

  Call found(Runner& runner) override {
    errand_->checked(runner.search->solution());
    const auto listed = gmp_word(++listed_[runner.index]);
    if (listed > answer_->count) answer_->count = listed;
    return Call::GoOn;
  }

  Call paused(Runner& runner, Work /*work_of_all*/) override {
    constexpr unsigned kPlenty = 200;
    if (runner.index != 0) return Call::GoOn;
    const mpz_class counted = counter_->count();
    const bool leads = counted >= answer_->count;
    if (leads) answer_->count = counted;
    return leads && counted >= kPlenty ? Call::LeaveItToThis : Call::GoOn;
  }

  void describe(Progress& progress) const override { progress.count = answer_->count; }

 private:
  Errand* errand_;
  Answer* answer_;
  const Counter* counter_;
  std::vector<std::uint64_t> listed_;
};

}  // namespace

Outcome count_solutions(Errand& errand, Answer& answer) {
  Race race = errand.new_race();
  Counter* const counter = race.uses_plain() ? errand.engines.counter(errand.request.stop) : nullptr;
  CounterAsSearch search(counter);
  Teller teller(errand, answer, counter);
  const Outcome outcome = race.run(counter != nullptr ? &search : nullptr, teller);
  if (counter != nullptr && race.winner() != nullptr && race.winner()->index == 0)
    answer.count = counter->count();
  return outcome;
}

}  // namespace btlang
