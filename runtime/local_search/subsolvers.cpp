#include "runtime/local_search/subsolvers.hpp"

#include <algorithm>
#include <cassert>

#include "runtime/local_search/assignment/searches.hpp"
#include "runtime/local_search/model/reformulate.hpp"
#include "runtime/local_search/routing/route_search.hpp"
#include "runtime/local_search/rows/row_search.hpp"
#include "runtime/local_search/scheduling/searches.hpp"
#include "runtime/model/evaluator.hpp"
#include "runtime/search/compiled_forms.hpp"
#include "runtime/search/pool.hpp"

namespace btlang {
namespace {

using namespace local;

constexpr SetupCost kCostOfATerm{60, 100};
constexpr Work kWorkToCheckATerm = 12;
// No more than a tenth of the work goes into checking solutions.
constexpr Work kSearchForEachCheck = 10;

// The restated Model, and the structure found in it.
struct Restatement {
  explicit Restatement(const SearchTask& task)
      : model(task.model, task.clues,
              task.purpose == Purpose::Optimise ? std::optional(task.rank()) : std::nullopt, task.optima) {
    reformulate(model);
    if (model.is_contradictory()) throw Unsuited{};
    tabulator.emplace(model);
    routing = find_routing_problem(*tabulator);
    if (!routing) scheduling = find_scheduling_problem(*tabulator);
    originals.emplace(model.terms, model.originals());
    derivations.emplace(model.terms, model.derivations());
  }

  // The searches that take any model are not needed where a structure covers all its constraints.
  [[nodiscard]] bool suits(LocalSearchKind kind) const {
    if (kind == LocalSearchKind::Routes) return routing.has_value();
    if (kind == LocalSearchKind::CriticalPath || kind == LocalSearchKind::TaskList)
      return scheduling.has_value();
    if (routing) return !routing->positions.empty() && !routing->constraints.empty();
    return !model.has_circuit() && (!scheduling || !scheduling->constraints.empty() || !scheduling->makespan);
  }

  std::unique_ptr<LocalSearch> make(LocalSearchKind kind, std::uint64_t seed) {
    switch (kind) {
      case LocalSearchKind::Routes: return make_route_search(*tabulator, *routing, seed);
      case LocalSearchKind::CriticalPath: return make_critical_path_search(model, *scheduling, seed);
      case LocalSearchKind::TaskList: return make_task_list_search(*tabulator, *scheduling, seed);
      case LocalSearchKind::Weighting: return make_constraint_weighting(*tabulator, seed);
      case LocalSearchKind::Annealing: return make_annealing(*tabulator, seed);
      case LocalSearchKind::Rows: return make_row_search(*tabulator, seed);
    }
    return nullptr;
  }

  LocalModel model;
  std::optional<Tabulator> tabulator;
  std::optional<RoutingProblem> routing;
  std::optional<SchedulingProblem> scheduling;
  std::optional<Evaluator> originals;
  std::optional<Evaluator> derivations;
};

// Gives null where the Model is beyond local search.
template <class Make>
auto unless_unsuited(const Make& make) -> decltype(make()) {
  try {
    return make();
  } catch (const Unsuited&) {
    return nullptr;
  } catch (const Overflow&) {
    return nullptr;
  }
}

class LocalSearchEngine final : public Engine {
 public:
  LocalSearchEngine(CompiledForms& forms, const Parameters& /*parameters*/)
      : terms_(forms.model().terms.size()) {}

  SetupCost cost() override {
    return {(2 * kMillisecondOfWork) + (kCostOfATerm.work * terms_), kCostOfATerm.bytes * terms_};
  }

  bool begin(const Context& context) override {
    restatement.reset();
    restatement = unless_unsuited([&] { return std::make_unique<Restatement>(context.task); });
    return true;
  }

  std::unique_ptr<Restatement> restatement;

 private:
  std::size_t terms_;
};

constexpr EngineKind kLocalSearchEngine{make_engine<LocalSearchEngine>, true};

Restatement* restatement_of(const Context& context) {
  return static_cast<LocalSearchEngine*>(context.engine)->restatement.get();
}

class LocalSubsolver final : public Subsolver {
 public:
  LocalSubsolver(const Context& context, std::unique_ptr<LocalSearch> search)
      : pool_(&context.pool),
        restatement_(restatement_of(context)),
        search_(std::move(search)),
        check_work_(kWorkToCheckATerm * context.task.model.terms.size()) {}

  Slice run(Work budget) override {
    const Work before = search_->work();
    Slice slice;
    if (pool_->refresh(incumbent_) && search_->beats_best(incumbent_.objective))
      slice.work += adopt_incumbent();
    // Short steps let a stop through, however wrong the count of work is.
    for (const Work end = search_->work() + budget; search_->work() < end && !(has_news() && !pool_->limit());
         poll_stop())
      search_->run(std::min(end, search_->work() + kMillisecondOfWork));
    if (has_news() &&
        (gained_at_ == 0 || search_->work() >= gained_at_ + (kSearchForEachCheck * check_work_))) {
      slice.work += check_work_;
      // A solution that the Model rejects is a fault here, and no reason to end the other searches.
      const bool is_solution = propose_best();
      assert(is_solution);
      if (!is_solution) slice.end = Slice::End::GaveUp;
    }
    slice.work += search_->work() - before;
    return slice;
  }

  // It fades while it finds nothing, so that a proof is not held up.
  [[nodiscard]] double promise() const override {
    const double patience = (pool_->limit() ? 5.0 : 60.0) * kMillisecondOfWork;
    const auto idle = static_cast<double>(search_->work() + 1 - gained_at_);
    return search_->promise() /
           std::sqrt(1 + (idle / (patience + static_cast<double>(gained_at_ + (20 * check_work_)))));
  }

 private:
  [[nodiscard]] bool has_news() const {
    return search_->best_objective() && search_->best_objective() <= pool_->limit().value_or(kMaxMagnitude);
  }

  Work adopt_incumbent() {
    values_ = incumbent_.values;
    restatement_->derivations->run(values_);
    for (std::size_t at = 0; at < restatement_->model.derivations().size(); ++at)
      values_.push_back((*restatement_->derivations)[at]);
    // The restatement loses some solutions, and its tables cover only the values that it keeps.
    const auto is_kept = [&](VariableId variable) {
      return restatement_->model.domains[variable].contains(values_[variable]);
    };
    if (std::ranges::all_of(restatement_->tabulator->variables(), is_kept))
      search_->adopt(values_, incumbent_.objective);
    return 5 * values_.size();
  }

  bool propose_best() {
    const LocalModel& model = restatement_->model;
    values_.clear();
    for (const Domain& domain : model.domains) values_.push_back(domain.min());
    search_->write_best(values_);
    restatement_->originals->run(values_);
    values_.resize(model.originals().size());
    for (std::size_t at = 0; at < values_.size(); ++at) values_[at] = (*restatement_->originals)[at];
    gained_at_ = search_->work() + 1;
    return pool_->propose(*this, values_);
  }

  Pool* pool_;
  Restatement* restatement_;
  std::unique_ptr<LocalSearch> search_;
  Work check_work_;
  Work gained_at_ = 0;
  Pool::Incumbent incumbent_;
  std::vector<Int> values_;
};

}  // namespace

SubsolverFactory local_search(LocalSearchKind kind) {
  const auto cost = [kind](const Context& context) -> std::optional<SetupCost> {
    const Restatement* const restatement = restatement_of(context);
    if (restatement == nullptr || !restatement->suits(kind)) return std::nullopt;
    return SetupCost{0, kCostOfATerm.bytes * restatement->model.terms.size()};
  };
  const auto make = [kind](const Context& context) -> std::unique_ptr<Subsolver> {
    const std::uint64_t seed = mix_hash(context.task.request.seed, context.instance);
    auto search = unless_unsuited([&] { return restatement_of(context)->make(kind, seed); });
    return search ? std::make_unique<LocalSubsolver>(context, std::move(search)) : nullptr;
  };
  return {&kLocalSearchEngine, cost, make};
}

}  // namespace btlang
