// How a request becomes tasks: one for each ranked objective, and then one for the goal under their optima.
#include "runtime/paths/path_solver.hpp"
#include "runtime/search/compiled_forms.hpp"
#include "runtime/search/portfolio/scheduler.hpp"

namespace btlang {

class Solver::Implementation {
 public:
  Implementation(const Model& model, Parameters parameters)
      : model_(&model),
        parameters_(std::move(parameters)),
        forms_(model, parameters_),
        scheduler_(forms_, parameters_, all_subsolvers()) {}

  [[nodiscard]] const Model& model() const { return *model_; }

  Answer solve(const Request& request, std::span<const Clue> clues, Listener& listener) {
    GoalDriver driver(request, listener);
    Answer answer = driver.run(
        [&] { model_->state_space ? search_paths(*model_, parameters_, driver) : search(driver, clues); });
    if (request.report_subsolvers) answer.rewrites = forms_.rewrites();
    return answer;
  }

 private:
  void search(GoalDriver& driver, std::span<const Clue> clues) {
    const Goal goal = driver.request().goal;
    std::vector<Int> optima;
    while (driver.request().optimise && optima.size() < model_->objectives.size()) {
      run_task(Purpose::Optimise, optima, driver, clues);
      const std::optional<GoalDriver::Best>& best = driver.best();
      if (!best) return;
      // A shard may meet a solution from outside it that beats its earlier optima too.
      optima.resize(optima.size() + 1);
      for (std::size_t rank = 0; rank < optima.size(); ++rank)
        optima[rank] = model_->maximize ? -best->objectives[rank] : best->objectives[rank];
    }
    if (goal == Goal::One && !optima.empty()) return driver.show_best();
    run_task(goal == Goal::One     ? Purpose::Satisfy
             : goal == Goal::Count ? Purpose::Count
                                   : Purpose::List,
             optima, driver, clues);
  }

  void run_task(Purpose purpose, std::span<const Int> optima, GoalDriver& driver,
                std::span<const Clue> clues) {
    Request request = driver.request();
    StopFlag stop(request.stop);
    request.stop = &stop;
    const SearchTask task{*model_, request, parameters_, clues, purpose, optima};
    Pool pool(task, driver, checker_ ? *checker_ : checker_.emplace(*model_, &stop), stop);
    scheduler_.run(task, pool, driver.work_left(),
                   request.report_subsolvers ? &driver.subsolvers() : nullptr);
  }

  const Model* model_;
  Parameters parameters_;
  std::optional<SolutionChecker> checker_;
  CompiledForms forms_;
  Scheduler scheduler_;
};

std::vector<std::string_view> subsolver_names() {
  std::vector<std::string_view> names;
  for (const SubsolverKind& kind : all_subsolvers()) names.push_back(kind.name);
  return names;
}

Solver::Solver(const Model& model) : Solver(model, Parameters()) {}
Solver::Solver(const Model& model, const Parameters& parameters)
    : implementation_(std::make_unique<Implementation>(model, parameters)) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Answer Solver::solve(const Request& request, std::span<const Clue> clues, Listener& listener) {
  return implementation_->solve(request, clues, listener);
}

Answer Solver::solve(const Request& request, Listener& listener) {
  return solve(request, implementation_->model().stated_clues(), listener);
}

}  // namespace btlang
