#pragma once

#include <vector>

#include "cli/html/page.hpp"
#include "cli/print/solution_writer.hpp"
#include "cli/session.hpp"

namespace btlang::cli {

// Prints the solutions of one run as they come, and its progress.
class AnswerListener final : public Listener {
 public:
  explicit AnswerListener(Session& session)
      : session_(&session), writer_(session.spec(), session.options().format) {}

  void solution(const Solution& solution) override;
  void progress(const Progress& progress) override;

  // Adds what the solutions tell.
  [[nodiscard]] Report report_of(Answer answer) const;
  [[nodiscard]] std::uint64_t solutions() const { return solutions_; }
  [[nodiscard]] std::optional<PageSolution> first_solution() const {
    return first_two_.empty() ? std::nullopt : std::optional(first_two_[0]);
  }

 private:
  [[nodiscard]] std::string progress_line(const Progress& progress) const;
  [[nodiscard]] std::vector<Citation> broken_wishes(std::span<const Int> values) const;
  [[nodiscard]] std::vector<Difference> differences() const;

  Session* session_;
  SolutionWriter writer_;
  std::uint64_t solutions_ = 0;
  std::vector<PageSolution> first_two_;
};

}  // namespace btlang::cli
