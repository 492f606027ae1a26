#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/runtime.hpp"
#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

enum class Outcome : std::uint8_t {
  Found,      // A solution.
  Exhausted,  // There is no other.
  Paused,     // The budget is spent, or the run was stopped.
};

// What the walks of one task are asked to do.
struct Job {
  const Request* request = nullptr;
  std::vector<Clue> clues;
  bool counting = false;            // If so, solutions are only tallied.
  bool wants_few = false;           // The task is to find a solution or two, or the best.
  std::vector<Int> limits;          // The most that each objective may be.
  std::uint64_t limit_version = 0;  // How often a limit has been lowered.

  [[nodiscard]] bool stopped() const { return request->stop->raised(); }

  // False if that leaves no solution.
  bool apply_limits(PackedStore& store) const {
    for (std::size_t rank = 0; limit_version != 0 && rank < limits.size(); ++rank) {
      if (!store.set_max(store.problem().objectives[rank].value, limits[rank], LazyReason{})) return false;
    }
    return true;
  }
};

struct Tally {
  Work work = 0;
  std::uint64_t nodes = 0;
  std::uint64_t failures = 0;
  std::uint64_t solutions = 0;

  void operator+=(const Tally& other) {
    work += other.work;
    nodes += other.nodes;
    failures += other.failures;
    solutions += other.solutions;
  }
};

// One thread's depth-first walk through part of a search tree.
class Walk {
 public:
  Walk() = default;
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  virtual ~Walk() = default;

  // The job outlives the walk. The cube is over decision variables.
  virtual void start(const Job& job, std::span<const Range> cube) = 0;

  // Goes on until the tally's work reaches `until`.
  virtual Outcome run(Tally& tally, Work until) = 0;

  // After Found: a value for each of the Model's variables.
  [[nodiscard]] virtual std::span<const Int> solution() const = 0;

  // The estimated share of the cube's tree that this walk still has to see.
  [[nodiscard]] virtual double share_left() const = 0;

  // After `start`: the work that the whole cube will take, if the walk can tell beforehand. It is infinite if
  // the walk cannot take this cube, and must then be asked nothing else.
  [[nodiscard]] virtual std::optional<double> expected_work() const { return std::nullopt; }

  // An idle walk of the same kind and Problem.
  [[nodiscard]] virtual std::unique_ptr<Walk> twin() const = 0;

  // Gives an idle twin the branch nearest the root that is still to come, if there is one.
  virtual bool hand_over(Walk& twin) = 0;
};

}  // namespace btlang
