#pragma once

#include <memory>
#include <set>

#include "runtime/search/packed/plain_tuning.hpp"
#include "runtime/search/packed/walk.hpp"
#include "runtime/search/parallel/crew.hpp"

namespace btlang {

// Runs the fastest walk that the Problem and the request allow over each cube of the shard.
class PlainSearch final : public Search {
 public:
  // One that is `counting` only tallies its solutions, and never returns Found.
  PlainSearch(const Problem& problem, const PlainTuning& tuning, bool counting);

  void begin(const Request& request, std::span<const Clue> clues) override;
  void demand(std::size_t rank, Int limit) override;
  Outcome resume(Work until) override;

  [[nodiscard]] std::span<const Int> solution() const override {
    return crew_ ? crew_->solution() : walk_->solution();
  }
  [[nodiscard]] Work work() const override { return tally_.work; }
  [[nodiscard]] Statistics statistics() const override { return {tally_.nodes, tally_.failures}; }
  [[nodiscard]] std::optional<double> share_done() const override;

  [[nodiscard]] std::uint64_t count() const { return tally_.solutions; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] std::span<const Cube> cubes() const { return cubes_; }

 private:
  static constexpr Work kNever = UINT64_MAX;

  void choose_walk();
  void start_cube();
  bool take_up_lanes();
  [[nodiscard]] bool is_new_solution();

  const Problem* problem_;
  PlainTuning tuning_;
  std::unique_ptr<Walk> group_walk_;
  std::unique_ptr<Walk> store_walk_;  // These two are made when first needed.
  std::unique_ptr<Walk> lane_walk_;
  std::optional<Work> work_for_lanes_;

  Job job_;
  std::vector<Cube> cubes_;
  std::size_t cube_ = 0;
  Walk* walk_ = nullptr;
  std::unique_ptr<Crew> crew_;
  Tally tally_;
  std::uint64_t solutions_before_cube_ = 0;
  Work lanes_at_ = kNever;
  Work crew_at_ = kNever;
  // Those found before a change to lanes, which starts the cube again.
  std::set<std::vector<Int>> early_solutions_;
};

}  // namespace btlang
