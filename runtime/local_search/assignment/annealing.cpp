#include <algorithm>

#include "runtime/local_search/assignment/moves.hpp"
#include "runtime/local_search/assignment/objective_limit.hpp"
#include "runtime/local_search/assignment/searches.hpp"
#include "runtime/local_search/cooling.hpp"
#include "runtime/local_search/move_mix.hpp"
#include "runtime/local_search/penalty_price.hpp"

namespace btlang::local {
namespace {

constexpr double kHotShare = 0.18;
constexpr double kColdShare = 0.001;
constexpr std::uint64_t kOddsOfRepair = 8;
constexpr std::uint64_t kMovesBetweenAdaptations = 20'000;

class Annealing final : public LocalSearch {
 public:
  Annealing(Tabulator& tabulator, std::uint64_t seed)
      : random_(seed),
        assignment_(tabulator, linear_form(tabulator.model().terms, tabulator.model().objective), random_),
        moves_(assignment_, random_),
        kinds_(moves_.kinds()),
        mix_(kinds_.size()),
        cooling_({std::max<std::size_t>(2 * assignment_.variables().size(), 200), kHotShare, kColdShare}),
        price_(assignment_.variables().size()),
        is_flat_(ObjectiveLimit(tabulator.model()).is_restated()) {}

  [[nodiscard]] bool can_move() const { return !assignment_.variables().empty(); }
  [[nodiscard]] Work work() const override { return assignment_.work(); }

  // It is slow to find a first solution, and has no slope to follow on a maximum.
  [[nodiscard]] double promise() const override { return best_objective_ && !is_flat_ ? 1 : 0.2; }

  void run(Work until) override {
    while (cooling_.is_sampling()) {
      cooling_.sample(moves_.make(Moves::Kind::Change) ? assignment_.price().objective : 0);
      assignment_.undo();
      price_.start(cooling_.temperature());
    }
    while (work() < until) {
      try_move();
      if (price_.is_due()) reprice();
      if (++moves_made_ % kMovesBetweenAdaptations == 0) mix_.adapt();
      const Cooling::Event event = cooling_.tick();
      if (event != Cooling::Event::None) greatest_relief_ /= 2;
      if (event == Cooling::Event::Reheated && best_objective_) assignment_.return_to_saved();
    }
  }

  void adopt(std::span<const Int> values, Int objective) override {
    assignment_.replace_saved(values);
    if (!std::exchange(best_objective_, objective)) assignment_.return_to_saved();
  }

  void write_best(std::span<Int> values) override { std::ranges::copy(assignment_.saved(), values.begin()); }

 private:
  [[nodiscard]] double total(Cost cost) const { return cost.objective + (price_.value() * cost.penalty); }

  // The change in cost, if the trial is good enough. Most moves are refused on their shallow rules alone.
  std::optional<double> judge() {
    constexpr std::uint64_t kOddsOfFullPricing = 32;
    const double threshold = cooling_.threshold(random_);
    const Cost estimate = assignment_.estimate();
    if (total(estimate) - greatest_relief_ > threshold && !random_.one_in(kOddsOfFullPricing))
      return std::nullopt;
    const Cost cost = assignment_.complete(estimate);
    const double change = total(cost);
    keeps_rules_ = std::abs(cost.penalty) < 1e-9;
    greatest_relief_ = std::max(greatest_relief_, total(estimate) - change);
    return change <= threshold ? std::optional(change) : std::nullopt;
  }

  void try_move() {
    // Random moves seldom hit the last few broken rules.
    const bool must_repair = assignment_.broken() > 0 && (!best_objective_ || cooling_.is_ending()) &&
                             kinds_.back() == Moves::Kind::Repair && random_.one_in(kOddsOfRepair);
    const std::size_t kind = must_repair ? kinds_.size() - 1 : mix_.draw(random_);
    const Work before = work();
    const bool is_made = moves_.make(kinds_[kind]) && !assignment_.changes().empty();
    const std::optional<double> change = is_made ? judge() : std::nullopt;
    change ? assignment_.commit() : assignment_.undo();
    assignment_.spend(50);
    // A move that changes the penalty earns half, since it is often just undone by the next.
    mix_.note(kind, work() - before, change.value_or(0) * (keeps_rules_ ? 1 : 0.5));
    if (!change) return;
    cooling_.note_accepted(*change);
    if (assignment_.broken() > 0 || !beats_best(assignment_.objective())) return;
    best_objective_ = assignment_.objective();
    assignment_.save();
  }

  void reprice() {
    PairCosts& pairs = assignment_.pairs();
    for (const PairCosts::RuleId rule : pairs.broken())
      pairs.set_weight(rule, price_.raised(pairs.weight(rule), 1));
    if (price_.review(assignment_.network(), pairs.broken().empty(), cooling_.is_ending()))
      pairs.change_weights([&](double weight) { return price_.rescaled(weight, 1); });
    assignment_.spend(4 * assignment_.broken());
  }

  Random random_;
  Assignment assignment_;
  Moves moves_;
  std::vector<Moves::Kind> kinds_;
  MoveMix mix_;
  Cooling cooling_;
  PenaltyPrice price_;
  bool is_flat_;
  double greatest_relief_ = 0;  // The most that the deeper terms have lately taken off an estimate.
  bool keeps_rules_ = true;
  std::uint64_t moves_made_ = 0;
};

}  // namespace

std::unique_ptr<LocalSearch> make_annealing(Tabulator& tabulator, std::uint64_t seed) {
  if (tabulator.model().terms.constant_value(tabulator.model().objective)) return nullptr;
  auto search = std::make_unique<Annealing>(tabulator, seed);
  return search->can_move() ? std::move(search) : nullptr;
}

}  // namespace btlang::local
