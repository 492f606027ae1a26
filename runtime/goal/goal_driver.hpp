#pragma once

#include <algorithm>
#include <chrono>
#include <new>

#include "runtime/model/work.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

// Carries one request to its answer, for variable specs, state specs and traces alike. A search tells it what
// it finds and spends. It keeps the limits, talks to the listener, and decides the status.
class GoalDriver {
 public:
  struct Best {
    std::vector<Int> values;
    std::vector<Int> objectives;
    std::vector<std::uint32_t> moves;
  };

  GoalDriver(const Request& request, Listener& listener);

  // The search returns once it has passed on all the solutions wanted, or all that there are. It ends early
  // by throwing Stopped or std::bad_alloc, and the best solution is then shown.
  template <class Search>
  Answer run(const Search& search) {
    try {
      if (wanted_ > 0) search();
      conclude();
    } catch (const Stopped&) {
      conclude_early();
    } catch (const std::bad_alloc&) {
      answer_.out_of_memory = true;
      conclude_early();
    }
    return std::move(answer_);
  }

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] bool counts() const { return request_->goal == Goal::Count; }
  [[nodiscard]] std::uint64_t wanted() const { return wanted_; }

  // Passes on a checked solution of the answer, or only counts it, and says whether more are wanted.
  bool show(const Solution& solution);
  mpz_class& count() { return answer_.count; }

  // A checked solution that beats all before it.
  void improve(const Solution& solution);
  [[nodiscard]] const std::optional<Best>& best() const { return best_; }
  void show_best();
  // For a search that proves an optimum without showing a solution.
  void set_optimum(std::vector<Int> objectives) { answer_.objectives = std::move(objectives); }
  // No solution beats this on the objective of this rank, which is the one being worked on.
  void set_bound(Int bound, std::size_t rank = 0);

  Statistics& statistics() { return answer_.statistics; }
  std::vector<SubsolverReport>& subsolvers() { return answer_.subsolvers; }
  void spend(Work work) { work_left_ -= std::min(work, work_left_); }
  // Reports progress when that is due. Throws Stopped past the work limit, or once the stop flag is raised.
  void check_in(std::optional<double> share_done = std::nullopt);
  [[nodiscard]] Work work_left() const { return work_left_; }

 private:
  void conclude();
  void conclude_early();

  const Request* request_;
  Listener* listener_;
  std::uint64_t wanted_;
  std::uint64_t shown_ = 0;
  Work work_left_;
  Answer answer_;
  std::optional<Best> best_;
  std::size_t rank_ = 0;
  std::optional<Int> bound_;
  std::optional<std::chrono::steady_clock::time_point> last_progress_;
};

}  // namespace btlang
