#include <algorithm>
#include <new>
#include <utility>

#include "runtime/model/gmp_word.hpp"
#include "runtime/search/portfolio/errand.hpp"

namespace btlang {
namespace {

// Two runners would find the same solutions, so each holds its own back until one has proved the faster.
class Lister : public Referee {
 public:
  Lister(Errand& errand, std::uint64_t limit) : errand_(&errand), limit_(limit) {}

  [[nodiscard]] std::uint64_t listed() const { return listed_; }

  void brief(Runner& runner) override { errand_->demand_optima(*runner.search); }

  Call found(Runner& runner) override {
    constexpr std::uint64_t kMostHeld = 32;
    const std::span<const Int> values = runner.search->solution();
    const std::uint64_t held = runner.index < held_.size() ? held_[runner.index].size() : 0;
    if (listed_ == 0 && held + 1 < std::min(limit_, kMostHeld)) {
      held_.resize(std::max(held_.size(), runner.index + 1));
      held_[runner.index].emplace_back(values.begin(), values.end());
      return Call::GoOn;
    }
    release(&runner);
    show(values);
    return listed_ == limit_ ? Call::Finish : Call::LeaveItToThis;
  }

  // Someone who watches a long list should not wait for its first lines.
  Call paused(Runner& runner, Work work_of_all) override {
    if (errand_->request.goal != Goal::All || work_of_all < 500 * kMillisecondOfWork ||
        fullest() != runner.index)
      return Call::GoOn;
    release(&runner);
    return Call::LeaveItToThis;
  }

  void describe(Progress& progress) const override { progress.count = gmp_word(listed_); }

  // Shows what this runner holds, or with none what the one does that holds most.
  void release(const Runner* runner) {
    const std::size_t index = runner != nullptr ? runner->index : fullest();
    std::vector<Solutions> held = std::exchange(held_, {});
    if (index >= held.size()) return;
    for (const std::vector<Int>& values : held[index]) show(values);
  }

 private:
  using Solutions = std::vector<std::vector<Int>>;

  [[nodiscard]] std::size_t fullest() const {
    return held_.empty() ? SIZE_MAX : std::ranges::max_element(held_, {}, &Solutions::size) - held_.begin();
  }

  void show(std::span<const Int> values) {
    errand_->listener.solution(errand_->checked(values));
    ++listed_;
  }

  Errand* errand_;
  std::uint64_t limit_;
  std::uint64_t listed_ = 0;
  std::vector<Solutions> held_;
};

}  // namespace

Outcome list_solutions(Errand& errand, Answer& answer, std::uint64_t limit) {
  Lister lister(errand, limit);
  Race race = errand.new_race();
  Outcome outcome = Outcome::Paused;
  try {
    outcome = race.run(race.uses_plain() ? errand.engines.plain(errand.request.stop) : nullptr, lister);
  } catch (const Stopped&) {
    outcome = Outcome::Paused;
  } catch (const std::bad_alloc&) {
    answer.out_of_memory = true;
  }
  lister.release(race.winner());
  answer.count = gmp_word(lister.listed());
  return outcome;
}

}  // namespace btlang
