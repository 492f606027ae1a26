#include "runtime/generate/generate.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <unordered_set>

#include "runtime/generate/puzzle_maker.hpp"
#include "runtime/model/hash.hpp"
#include "runtime/search/threads.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kMissesAllowed = 200;
constexpr std::uint64_t kMissesAllowedPerPuzzle = 10;  // The last few of a small family are slow to come.
constexpr std::size_t kAttemptsInFlightPerThread = 8;

// Takes the attempts in order, and passes on each new puzzle.
class Collector {
 public:
  Collector(std::uint64_t count, const PuzzleSink& sink) : count_(count), sink_(&sink) {}

  [[nodiscard]] std::optional<Generated> outcome() const { return outcome_; }

  void take(const PuzzleMaker::Attempt& attempt) {
    if (outcome_) return;
    if (attempt.outcome == Generated::NoSolution || attempt.outcome == Generated::Stopped) {
      outcome_ = attempt.outcome;
    } else if (attempt.outcome == Generated::All && made_.insert(fingerprint(attempt.clues)).second) {
      (*sink_)(attempt.clues);
      misses_ = 0;
      if (made_.size() == count_) outcome_ = Generated::All;
    } else if (++misses_ > kMissesAllowed + kMissesAllowedPerPuzzle * made_.size()) {
      outcome_ = made_.empty() ? Generated::Undetermined : Generated::NoMore;
    }
  }

 private:
  static std::uint64_t fingerprint(std::span<const Clue> clues) {
    std::uint64_t hash = 0;
    for (const Clue clue : clues)
      hash = mix_hash(mix_hash(hash, clue.variable), static_cast<std::uint64_t>(clue.value));
    return hash;
  }

  std::uint64_t count_;
  const PuzzleSink* sink_;
  std::unordered_set<std::uint64_t> made_;
  std::uint64_t misses_ = 0;
  std::optional<Generated> outcome_;
};

}  // namespace

Generated generate(const Model& model, std::size_t given, std::uint64_t count, const Request& request,
                   const PuzzleSink& sink) {
  if (count == 0) return Generated::All;
  Collector collector(count, sink);
  StopFlag done(request.stop);
  Request limits = request;
  limits.stop = &done;
  tbb::enumerable_thread_specific<PuzzleMaker> makers([&] { return PuzzleMaker(model, given, limits); });
  std::uint64_t attempts = 0;
  const auto next_seed = [&](tbb::flow_control& flow) {
    if (done.raised()) flow.stop();
    return mix_hash(mix_hash(0, request.seed), attempts++);
  };
  const auto attempt = [&](std::uint64_t seed) { return makers.local().make(seed); };
  const auto collect = [&](const PuzzleMaker::Attempt& made) {
    collector.take(made);
    if (collector.outcome()) done.raise();
  };
  Threads threads(request.threads);
  threads.execute([&] {
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(
        kAttemptsInFlightPerThread * threads.count(),
        tbb::make_filter<void, std::uint64_t>(Mode::serial_in_order, next_seed) &
            tbb::make_filter<std::uint64_t, PuzzleMaker::Attempt>(Mode::parallel, attempt) &
            tbb::make_filter<PuzzleMaker::Attempt, void>(Mode::serial_in_order, collect));
  });
  return collector.outcome().value_or(Generated::Stopped);
}

}  // namespace btlang
