#pragma once

#include <chrono>
#include <map>
#include <set>

#include "cli/html/page.hpp"

namespace btlang::cli {

// The start of a stepwise search, as the page's script reads it.
class Recording : private Listener {
 public:
  Recording(const Spec& spec, const PageContents& contents);

  [[nodiscard]] Value data() const;
  [[nodiscard]] const std::set<std::string>& files_cited() const { return files_; }
  [[nodiscard]] const std::optional<PageSolution>& first_solution() const { return solution_; }

 private:
  void solution(const Solution& solution) override;
  bool take(const Step& step);
  Value subject_of(const Step& step);
  Value deductions_of(const Step& step);
  Value rejection_of(const Rejection& rejection);
  Value cite(std::uint32_t constraint);
  void name(std::uint32_t variable);

  const Spec* spec_;
  Stepping stepping_;
  std::chrono::steady_clock::time_point deadline_;
  std::vector<Value> steps_;
  std::size_t entries_ = 0;
  bool is_cut_ = false;
  std::map<std::uint32_t, Value> names_;
  std::map<std::uint32_t, Value> constraints_;
  std::set<std::string> files_;
  std::optional<PageSolution> solution_;
};

}  // namespace btlang::cli
