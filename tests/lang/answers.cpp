#include "tests/lang/answers.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "runtime/model/evaluator.hpp"

namespace btlang::testing {
namespace {

constexpr Wide kMostAssignments = 300'000;

class Shower : public Listener {
 public:
  Shower(const Spec& spec, std::string& text) : spec_(&spec), text_(&text) {}

  void solution(const Solution& found) override {
    const auto lines = spec_->has_show() ? spec_->show(found.values, found.moves)
                                         : std::vector{spec_->solution(found.values, found.moves)};
    for (const Value& line : lines) *text_ += to_text(line) + "\n";
  }

 private:
  const Spec* spec_;
  std::string* text_;
};

}  // namespace

Solved solve(const Spec& spec, Goal goal) {
  Solved solved;
  Shower shower(spec, solved.shown);
  solved.answer = Solver(spec.model()).solve({.goal = goal}, shower);
  std::vector<Value> objectives;
  for (const Int code : solved.answer.objectives) {
    objectives.push_back(Value::number(spec.objective_value(objectives.size(), code)));
  }
  if (!objectives.empty()) {
    solved.objective = to_text(spec.has_ranked_objective() ? Value::list(objectives) : objectives[0]);
  }
  return solved;
}

std::optional<Solutions> all_solutions(const Model& model) {
  if (model.state_space || model.variables.empty()) return std::nullopt;
  Wide assignments = 1;
  for (const Variable& variable : model.variables) {
    assignments *= variable.domain.size();
    if (assignments > kMostAssignments) return std::nullopt;
  }
  return brute_force(model);
}

Solutions best_of(Solutions solutions, bool maximize) {
  if (solutions.empty()) return solutions;
  const auto [least, most] = std::ranges::minmax(solutions | std::views::values);
  const std::vector<Int>& best = maximize ? most : least;
  std::erase_if(solutions, [&](const auto& solution) { return solution.second != best; });
  return solutions;
}

std::size_t native_global_count(const Model& model) {
  std::vector<Term> roots = model.objectives;
  for (const Constraint& constraint : model.constraints) roots.push_back(constraint.condition);
  return static_cast<std::size_t>(std::ranges::count_if(
      reachable_terms(model.terms, roots), [&](Term term) { return is_global(model.terms.op(term)); }));
}

std::vector<std::string> project_files(const std::string& folder, const std::string& extension) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(BTLANG_SOURCE_DIR "/" + folder)) {
    if (entry.path().extension() == extension) paths.push_back(entry.path().string());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string test_name_of(const std::string& path) {
  std::string name = std::filesystem::path(path).stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace btlang::testing
