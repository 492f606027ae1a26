#pragma once

#include <map>
#include <vector>

#include "runtime/search/plain/roster.hpp"

namespace btlang {

// Walks each cube of the shard in turn, on several threads once that is worth it.
class PlainSearch final : public Search {
 public:
  // One that is `counting` only tallies its solutions, and never returns Found.
  PlainSearch(const Problem& problem, const PlainTuning& tuning, bool counting);

  void begin(const Request& request, std::span<const Clue> clues) override;
  void demand(std::size_t rank, Int limit) override;
  Outcome resume(Work until) override;

  [[nodiscard]] std::span<const Int> solution() const override { return roster_.current().solution(); }
  [[nodiscard]] Work work() const override { return tally_.work; }
  [[nodiscard]] Statistics statistics() const override { return {tally_.nodes, tally_.failures}; }
  [[nodiscard]] std::optional<double> share_done() const override;

  [[nodiscard]] std::uint64_t count() const {
    return solutions_before_cube_ + (cube_ < cubes_.size() ? roster_.solutions() : 0);
  }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] std::span<const Cube> cubes() const { return cubes_; }

 private:
  void start_cube();
  void limit_early_solutions();
  bool is_new_solution();

  const Problem* problem_;
  Work work_before_threads_;
  Roster roster_;

  Job job_;
  std::vector<Cube> cubes_;
  std::size_t cube_ = 0;
  bool may_use_threads_ = false;
  bool is_demand_new_ = false;
  Tally tally_;
  std::uint64_t solutions_before_cube_ = 0;
  // Those that another walk may find again, each with the walks that have.
  std::map<std::vector<Int>, std::vector<const Entrant*>> early_solutions_;
};

}  // namespace btlang
