#include "runtime/search/local/local_search.hpp"

#include <algorithm>
#include <utility>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/model_structure.hpp"

namespace btlang {
namespace {

constexpr Work kWorkPerDraw = 60;
constexpr int kFewestDraws = 12;
constexpr int kMostDraws = 60;
constexpr int kMostRepeats = 20;
constexpr std::uint64_t kLongestFreeze = 3;  // In steps, lest a change be taken back at once.
constexpr double kNoCost = 1e-9;

std::vector<Int> least_values(const TrailStore& store) {
  std::vector<Int> values(store.problem().model->variables.size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = store.range(Var::at(index)).min;
  return values;
}

}  // namespace

std::unique_ptr<LocalSearch> LocalSearch::make(const TrailStore& store, bool optimising, std::uint64_t seed) {
  const Model& model = *store.problem().model;
  const ModelStructure& structure = *store.problem().structure;
  std::vector<Term> roots;
  for (const Requirement requirement : structure.requirements()) roots.push_back(requirement.condition);
  if (optimising) roots.push_back(model.objectives[0]);
  const std::vector<Term> reached = reachable_terms(model.terms, roots);
  if (!LiveTerms::can_follow(model.terms, reached)) return nullptr;
  auto search = std::make_unique<LocalSearch>(store, reached, seed);
  for (const auto [condition, truth, constraint] : structure.requirements())
    search->rules_.require(condition, truth);
  if (optimising) search->rules_.add_objective(model.objectives[0], model.maximize);
  return search;
}

LocalSearch::LocalSearch(const TrailStore& store, std::span<const Term> reached, std::uint64_t seed)
    : model_(store.problem().model),
      store_(&store),
      random_(seed),
      live_(model_->terms, reached, least_values(store)),
      rules_(model_->terms, live_),
      repairs_(model_->terms, live_, store, random_),
      frozen_until_(model_->variables.size()) {
  std::ranges::copy_if(reached, std::back_inserter(variables_),
                       [&](Term term) { return model_->terms.op(term) == Op::Variable; });
  std::ranges::sort(variables_);
}

void LocalSearch::move_to(std::span<const Int> values) {
  for (const Term variable : variables_) {
    const Int value = values[model_->terms.variable_index(variable)];
    if (value != live_.value(variable)) commit({variable, value, std::nullopt});
  }
}

Int LocalSearch::value(std::size_t variable) const {
  const Term term = model_->variables[variable].term;
  return std::ranges::binary_search(variables_, term) ? live_.value(term)
                                                      : store_->range(Var::at(variable)).min;
}

std::span<const Term> LocalSearch::apply(const Repair& repair) {
  if (repair.partner) live_.assign(*repair.partner, live_.value(repair.variable));
  live_.assign(repair.variable, repair.value);
  return live_.settle();
}

void LocalSearch::commit(const Repair& repair) {
  rules_.review(apply(repair));
  live_.keep();
}

bool LocalSearch::is_repeat(const Repair& repair) {
  const std::uint64_t what = repair.partner ? ~std::uint64_t{repair.partner->id} : repair.value;
  const std::uint64_t hash = mix_hash(mix_hash(steps_, repair.variable.id), what);
  return std::exchange(tried_[hash % tried_.size()], hash) == hash;
}

// The cheapest of a sample, which ends early once it has a gain, or has little left to draw.
std::optional<LocalSearch::Trial> LocalSearch::choose() {
  constexpr std::uint64_t kOdds = 1024;
  std::optional<Trial> best;
  int repeats = 0;
  for (int draw = 0; draw < kMostDraws && repeats < kMostRepeats; ++draw) {
    if (best && best->cost < -kNoCost && draw >= kFewestDraws) break;
    const Aim aim = rules_.fault(random_.below(rules_.broken()));
    const bool swaps = static_cast<double>(random_.below(kOdds)) < kOdds * swap_share_;
    const std::optional<Repair> repair = repairs_.draw(aim, swaps);
    work_ += kWorkPerDraw;
    if (!repair || frozen_until(repair->variable) > steps_ ||
        (repair->partner && frozen_until(*repair->partner) > steps_))
      continue;
    if (is_repeat(*repair)) {
      ++repeats;
      continue;
    }
    const double cost = rules_.cost_of(apply(*repair));
    live_.undo();
    if (!best || cost < best->cost) best = {*repair, cost};
  }
  return best;
}

void LocalSearch::step() {
  constexpr double kMemory = 0.98;
  constexpr double kLeastShare = 0.05;
  ++steps_;
  const std::optional<Trial> best = choose();
  if (best && best->cost < -kNoCost) {
    swap_share_ = std::clamp(kMemory * swap_share_ + (best->repair.partner ? 1 - kMemory : 0), kLeastShare,
                             1 - kLeastShare);
  } else {
    work_ += rules_.add_weight();
  }
  if (!best || best->cost > kNoCost) return;
  commit(best->repair);
  const std::uint64_t until = steps_ + 1 + random_.below(kLongestFreeze);
  frozen_until(best->repair.variable) = until;
  if (best->repair.partner) frozen_until(*best->repair.partner) = until;
}

bool LocalSearch::run(Work until, const StopFlag* stop) {
  for (const Term variable : variables_) {
    if (!repairs_.allows(variable, live_.value(variable)))
      commit({variable, store_->range(Var::at(model_->terms.variable_index(variable))).max, std::nullopt});
  }
  work_ += 10 * variables_.size();
  while (rules_.broken() > 0 && work() < until && (stop == nullptr || !stop->raised())) step();
  return rules_.broken() == 0;
}

}  // namespace btlang
