// Two ways of counting take turns: plain search, which has the fastest nodes and the freest order, and the
// cached count. The one that gets through more of the tree for its work gets the longer turns.
#include "runtime/search/plain/counter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/model/gmp_word.hpp"
#include "runtime/search/count/parallel_count.hpp"
#include "runtime/search/plain/plain_search.hpp"

namespace btlang {
namespace {

constexpr Work kWorkBeforeThreads = 2 * kMillisecondOfWork;
constexpr Work kShortestTurn = 50'000;
constexpr Work kLongestCachedTurn = 4 * kMillisecondOfWork;
constexpr Work kPreparationPerVariable = 800;
constexpr Work kPreparationPerConstraint = 400;

// The cached count's work for each unit of plain search's.
constexpr double kMostRatio = 32;
constexpr double kLeastRatio = 1.0 / 128;
constexpr double kFewSolutions = 8;
constexpr double kLeastShare = 1e-12;
constexpr double kWorkPerSubproblem = 5000;
constexpr double kMoreLeavesInFixedOrder = 8;

}  // namespace

class Counter::Implementation {
 public:
  Implementation(const Problem& problem, const PlainTuning& tuning)
      : problem_(&problem), tuning_(tuning), plain_(problem, tuning, true), cached_(problem) {}

  void begin(const Request& request, std::span<const Clue> clues) {
    plain_.begin(request, clues);
    cached_.begin(plain_.job(), plain_.cubes());
    cached_work_ = 0;
    cached_leads_ = false;
    finished_ = false;
    plain_until_ = tuning_.hasty ? 0 : head_start();
    if (tuning_.cache == PlainTuning::Cache::Never) plain_until_ = UINT64_MAX;
    cached_until_ = 0;
  }

  void demand(std::size_t rank, Int limit) { plain_.demand(rank, limit); }

  Outcome resume(Work until) {
    while (!finished_ && work() < until && !plain_.job().stopped()) {
      const Work budget = until - work();
      if (plain_.work() < plain_until_ && tuning_.cache != PlainTuning::Cache::Always) {
        finished_ = plain_.resume(plain_.work() + std::min(budget, plain_until_ - plain_.work())) ==
                    Outcome::Exhausted;
      } else if (cached_work_ < cached_until_) {
        run_cached(std::min({budget, cached_until_ - cached_work_, kLongestCachedTurn}));
      } else {
        plan_turns();
      }
    }
    return finished_ ? Outcome::Exhausted : Outcome::Paused;
  }

  [[nodiscard]] mpz_class count() const {
    return std::max(mpz_class(gmp_word(plain_.count())), cached_.count());
  }

  [[nodiscard]] Work work() const { return plain_.work() + cached_work_; }

  [[nodiscard]] Statistics statistics() const {
    const Statistics cached = cached_.statistics();
    return {plain_.statistics().nodes + cached.nodes, plain_.statistics().failures + cached.failures};
  }

  [[nodiscard]] std::optional<double> share_done() const {
    if (finished_) return 1;
    return cached_leads_ && cached_.first() != nullptr ? cached_.first()->share_done() : plain_.share_done();
  }

 private:
  // About as long as it takes to prepare the cached count.
  [[nodiscard]] Work head_start() const {
    const Work constraints =
        problem_->primitives.size() + problem_->differs.size() + problem_->clauses.size();
    return kShortestTurn + kPreparationPerVariable * problem_->variables.size() +
           kPreparationPerConstraint * constraints;
  }

  // How many times faster the cached count seems to be. Solutions are the true measure, but may be rare.
  [[nodiscard]] double advantage() const {
    const auto solutions = static_cast<double>(plain_.count()) + kFewSolutions;
    const auto leaves = solutions + static_cast<double>(plain_.statistics().failures);
    const mpz_class count = cached_.count();
    const double counted =
        count > std::numeric_limits<double>::max() ? std::numeric_limits<double>::max() : count.get_d();
    return std::max(counted / solutions, cached_.first()->leaves() / leaves / kMoreLeavesInFixedOrder) *
           static_cast<double>(plain_.work() + 1) / static_cast<double>(cached_work_);
  }

  // How many times over the cached count could finish in the time that plain search expects to take. A cache
  // may have to fill a long way before it shows any advantage.
  [[nodiscard]] double promise() const {
    const double expected =
        static_cast<double>(plain_.work()) / std::max(plain_.share_done().value_or(0), kLeastShare);
    return expected / (cached_.first()->subproblems() * kWorkPerSubproblem);
  }

  void plan_turns() {
    // A cache that pays does so more and more, so at first it gets more than it has earned.
    double ratio = static_cast<double>(head_start()) / static_cast<double>(plain_.work() + 1);
    if (cached_.first() != nullptr)
      ratio = std::max({ratio, std::pow(advantage() / 2, 3), std::min(promise(), 1.0)});
    ratio = std::clamp(ratio, kLeastRatio, kMostRatio);
    cached_leads_ = ratio > 1;
    const auto turns = kShortestTurn + static_cast<double>(work()) / 4;
    cached_until_ = cached_work_ + static_cast<Work>(turns * ratio / (1 + ratio)) + 1;
    plain_until_ = plain_.work() + static_cast<Work>(turns / (1 + ratio));
  }

  void run_cached(Work budget) {
    cached_work_ +=
        cached_.run(budget, tuning_.hasty || (cached_leads_ && cached_work_ > kWorkBeforeThreads));
    finished_ = cached_.is_finished();
  }

  const Problem* problem_;
  PlainTuning tuning_;
  PlainSearch plain_;
  CachedTeam cached_;

  Work cached_work_ = 0;
  Work plain_until_ = 0;
  Work cached_until_ = 0;
  bool cached_leads_ = false;
  bool finished_ = false;
};

Counter::Counter(const Problem& problem, const PlainTuning& tuning)
    : implementation_(std::make_unique<Implementation>(problem, tuning)) {}
Counter::~Counter() = default;

void Counter::begin(const Request& request, std::span<const Clue> clues) {
  implementation_->begin(request, clues);
}
void Counter::demand(std::size_t rank, Int limit) { implementation_->demand(rank, limit); }
Outcome Counter::resume(Work until) { return implementation_->resume(until); }
mpz_class Counter::count() const { return implementation_->count(); }
Work Counter::work() const { return implementation_->work(); }
Statistics Counter::statistics() const { return implementation_->statistics(); }
std::optional<double> Counter::share_done() const { return implementation_->share_done(); }

}  // namespace btlang
