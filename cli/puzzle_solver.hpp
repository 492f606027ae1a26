#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "cli/open_given.hpp"
#include "cli/print/solution_template.hpp"
#include "cli/session.hpp"
#include "lang/data/puzzle_reader.hpp"

namespace btlang::cli {

// How a run of puzzles went.
struct Tally {
  std::uint64_t puzzles = 0;
  std::uint64_t damaged = 0;
  std::uint64_t unmet = 0;  // With no solution, or with several where one is wanted.
  bool stopped = false;
  bool out_of_memory = false;
  Statistics statistics;
  std::vector<SubsolverReport> subsolvers;

  void add(const Tally& more);
};

// What all the threads that solve one file's puzzles share.
struct PuzzleJob {
  explicit PuzzleJob(const Session& session);

  const Spec* spec;
  const Parameters* parameters;
  OpenGiven given;
  Request request;
  bool is_json;
  std::optional<SolutionTemplate> json_template;
  mutable std::mutex spec_mutex;
};

// Writes one line for each puzzle. For one thread at a time.
class PuzzleSolver final : private Listener {
 public:
  explicit PuzzleSolver(const PuzzleJob& job) : job_(&job), solver_(job.spec->model(), *job.parameters) {}

  // Ends early, with a line that says so, if the run is stopped.
  Tally solve(const PuzzleBatch& batch, std::string& out);

 private:
  void solution(const Solution& solution) override;
  Answer solve(std::span<const Clue> clues);
  void write_text(const Answer& answer, std::string& out) const;
  void write_json(const Answer& answer, std::uint64_t line, std::string& out) const;
  void write_error(const PuzzleError& error, std::string& out) const;

  const PuzzleJob* job_;
  Solver solver_;
  std::vector<Clue> clues_;
  std::string solution_;  // The text of the present puzzle's.
};

}  // namespace btlang::cli
