#include <algorithm>
#include <bit>

#include "runtime/local_search/assignment/moves.hpp"
#include "runtime/local_search/assignment/objective_limit.hpp"
#include "runtime/local_search/assignment/searches.hpp"

namespace btlang::local {
namespace {

constexpr double kNoChange = 1e-9;
constexpr std::size_t kMostRepairs = 200;
constexpr std::size_t kValuesInAStep = 40;
constexpr std::size_t kRisesForEachRule = 5;  // Before all weights fade.
constexpr Work kWorkOnMoreRules = 1500;
constexpr Work kWorkOnAnObjective = 60'000;

// No one way of searching suits all models, so these take turns, and each goes on while it makes progress.
struct Regime {
  double rise;           // Of a broken constraint's weight at a dead end.
  bool climbs;           // Whether the best of all moves is made even if it loses.
  std::uint64_t tenure;  // For how many steps a move may stay tabu.
  Work step_work;        // After which a step makes do with what it has. With a gain it stops far sooner.
  double least_swap_share;
};
constexpr std::array kRegimes{
    Regime{0.2, false, 2, 10'000, 0.02},  // The breakout method, for tight structured problems.
    Regime{0, true, 8, 40'000, 0.02},     // Plain tabu search, which weights mislead on random graphs.
    Regime{1, true, 8, 40'000, 0.9},      // Mostly swaps, for packings.
};

class ConstraintWeighting final : public LocalSearch {
 public:
  ConstraintWeighting(Tabulator& tabulator, std::uint64_t seed)
      : random_(seed),
        limit_(tabulator.model()),
        assignment_(tabulator, linear_form(tabulator.model().terms, tabulator.model().objective), random_,
                    [&](NetworkBuilder& builder) { limit_.add_rules(builder); }),
        moves_(assignment_, random_),
        finder_(assignment_, random_),
        has_objective_(!tabulator.model().terms.constant_value(tabulator.model().objective)),
        moved_at_(assignment_.variable_count()),
        tried_at_(assignment_.variable_count()),
        tabu_until_(std::bit_ceil(8 * assignment_.variable_count() + 4096)) {}

  [[nodiscard]] bool can_move() const { return !assignment_.variables().empty(); }
  [[nodiscard]] Work work() const override { return assignment_.work(); }

  // It is worth most while only a few rules stand between it and a solution.
  [[nodiscard]] double promise() const override {
    constexpr std::size_t kFew = 3;
    return best_objective_ && !limit_.is_restated() ? 0.4 : fewest_broken_ <= kFew ? 3 : 1;
  }

  void run(Work until) override {
    if (std::exchange(has_adopted_, false)) start_from_best();
    while (work() < until) {
      if (assignment_.broken() == 0 && beats_best(assignment_.objective())) {
        best_objective_ = assignment_.objective();
        assignment_.save();
        if (!has_objective_) return;
        start_from_best();
      } else if (best_objective_ && assignment_.broken() == 0 && limit_.is_restated()) {
        start_from_best();
      }
      note_progress();
      if (work() > episode_end_) next_episode();
      step();
    }
  }

  void adopt(std::span<const Int> values, Int objective) override {
    assignment_.replace_saved(values);
    best_objective_ = objective;
    has_adopted_ = true;
  }

  void write_best(std::span<Int> values) override { std::ranges::copy(assignment_.saved(), values.begin()); }

 private:
  struct Candidate {
    double score = std::numeric_limits<double>::infinity();
    double penalty = 0;
    std::uint64_t age = 0;
    std::vector<Change> changes;
  };

  void start_from_best() {
    assignment_.return_to_saved();
    limit_.impose(*best_objective_ - 1, assignment_, random_);
    fewest_broken_ = SIZE_MAX;
  }

  [[nodiscard]] const Regime& regime() const { return kRegimes[episodes_ % kRegimes.size()]; }

  [[nodiscard]] bool is_mostly_pairs() const {
    return assignment_.pairs().rule_count() > assignment_.network().rules().size();
  }

  void prolong_episode() {
    const bool suits_best = is_mostly_pairs() && regime().rise == 0;
    episode_end_ = work() + (episode_length_ * (suits_best ? 4 : 1));
  }

  void next_episode() {
    ++episodes_;
    episode_length_ += episode_length_ / 8;
    prolong_episode();
    if (regime().rise == 0) fade_weights(0);
    if (episodes_ % kRegimes.size() == 0 && best_objective_) start_from_best();
  }

  void note_progress() {
    if (assignment_.broken() >= fewest_broken_) return;
    fewest_broken_ = assignment_.broken();
    prolong_episode();
  }

  std::uint64_t& tabu_until(VariableId variable, Int value) {
    return tabu_until_[mix_hash(variable, value) & (tabu_until_.size() - 1)];
  }

  // A move that lowers the objective is judged by its penalty for each unit gained, and any other by the
  // penalty that it removes for each unit lost.
  [[nodiscard]] double score_of(Cost cost) const {
    if (lowers_objective_)
      return cost.objective < 0 ? (cost.penalty + kNoChange) / -cost.objective
                                : std::numeric_limits<double>::infinity();
    const double loss =
        best_objective_ && !limit_.is_restated() ? 1 + (2 * std::max(cost.objective, 0.0)) : 1;
    return cost.penalty < 0 ? cost.penalty / loss : cost.penalty * loss;
  }

  void consider(Cost cost, std::span<const Change> changes) {
    const double score = score_of(cost);
    if (score > chosen_.score + kNoChange || std::isinf(score)) return;
    if (std::ranges::any_of(
            changes, [&](const Change& change) { return tabu_until(change.variable, change.to) > steps_; }))
      return;
    const std::uint64_t age = ((steps_ - moved_at_[changes[0].variable]) << 8U) + random_.below(256);
    if (score > chosen_.score - kNoChange && age < chosen_.age) return;
    chosen_.score = score;
    chosen_.penalty = cost.penalty;
    chosen_.age = age;
    chosen_.changes.assign(changes.begin(), changes.end());
  }

  void try_value(VariableId variable, Int value) {
    const Int now = assignment_.value(variable);
    if (value == now) return;
    if (assignment_.move(variable, value)) {
      if (tries_swaps_) moves_.follow_values(1);
      consider(assignment_.price(), assignment_.changes());
    }
    assignment_.undo();
    assignment_.spend(15);
  }

  // Where pairs are all that a variable breaks, their tables price every value at once.
  void try_cheapest_values(VariableId variable) {
    const PairCosts& pairs = assignment_.pairs();
    const Domain& domain = assignment_.domain(variable);
    const Int now = assignment_.value(variable);
    std::pair<double, Int> cheapest{std::numeric_limits<double>::infinity(), now};
    std::uint64_t ties = 0;
    for (const Interval interval : domain.intervals()) {
      for (Int value = interval.min; value <= interval.max; ++value) {
        const double penalty = pairs.price(variable, value).penalty;
        if (penalty > cheapest.first + kNoChange || value == now || limit_.closes(value) ||
            tabu_until(variable, value) > steps_)
          continue;
        ties = penalty < cheapest.first - kNoChange ? 1 : ties + 1;
        if (random_.one_in(ties)) cheapest = {penalty, value};
      }
    }
    assignment_.spend(10 + (2 * domain.size()));
    try_value(variable, cheapest.second);
  }

  void try_values(VariableId variable, std::size_t quota) {
    if (std::exchange(tried_at_[variable], steps_) == steps_) return;
    const Domain& domain = assignment_.domain(variable);
    if (domain.size() > quota) {
      saw_all_ = false;
      // Of many values, those that other variables have are the likelier to serve.
      for (std::size_t draw = 0; draw < quota; ++draw)
        try_value(variable, draw % 2 == 0 ? assignment_.some_value(variable, random_)
                                          : assignment_.value(random_.among(assignment_.variables())));
      return;
    }
    for (const Interval interval : domain.intervals()) {
      for (Int value = interval.min; value <= interval.max; ++value) try_value(variable, value);
    }
  }

  void try_repairs(NodeId node, Int step) {
    const std::span<Repair> repairs = finder_.find(node, step, kMostRepairs);
    random_.shuffle(repairs);
    saw_all_ = saw_all_ && finder_.found_all();
    for (const auto [variable, value, is_one_of_many] : repairs) {
      try_value(variable, value);
      if (is_one_of_many) try_values(variable, std::max<std::size_t>(kValuesInAStep / repairs.size(), 2));
      if (has_enough()) break;
    }
  }

  void try_pair(PairCosts::RuleId rule) {
    for (const VariableId variable : assignment_.pairs().variables(rule)) {
      if (assignment_.permutation_of(variable) != nullptr || random_.one_in(8) || tries_swaps_) {
        try_values(variable, kValuesInAStep / 2);
      } else if (std::exchange(tried_at_[variable], steps_) != steps_) {
        try_cheapest_values(variable);
      }
    }
  }

  bool has_enough() {
    const bool is_enough =
        work() > step_started_ + (best_objective_ && !limit_.is_restated()
                                      ? kWorkOnAnObjective
                                      : regime().step_work / (chosen_.score < -kNoChange ? 8 : 1));
    saw_all_ = saw_all_ && !is_enough;
    return is_enough;
  }

  void look_at_broken_rules() {
    const Network& network = assignment_.network();
    const std::size_t broken = assignment_.broken();
    const std::size_t first = random_.below(broken);
    for (std::size_t seen = 0; seen < broken && (seen == 0 || work() < step_started_ + kWorkOnMoreRules);
         ++seen) {
      const std::size_t at = (first + seen) % broken;
      if (at < network.broken().size()) {
        try_repairs(network.broken()[at], -1);
      } else {
        try_pair(assignment_.pairs().broken()[at - network.broken().size()]);
      }
    }
  }

  void step() {
    ++steps_;
    assignment_.spend(40);
    chosen_.score = std::numeric_limits<double>::infinity();
    step_started_ = work();
    saw_all_ = true;
    tries_swaps_ =
        random_.fraction() < std::max(swap_share_, is_mostly_pairs() ? 0 : regime().least_swap_share);
    lowers_objective_ = best_objective_ && !limit_.is_restated() && !beats_best(assignment_.objective());
    if (lowers_objective_) {
      try_repairs(assignment_.network().objective_node(), -1);
      if (assignment_.pairs().has_objective())
        try_values(random_.among(assignment_.variables()), kValuesInAStep);
      if (!std::isinf(chosen_.score)) return make_chosen();
      lowers_objective_ = false;
    }
    if (assignment_.broken() == 0) {
      try_values(random_.among(assignment_.variables()), 2);
      return make_chosen();
    }
    look_at_broken_rules();
    const bool gains = chosen_.score < -kNoChange;
    adapt_swap_share(gains);
    if (gains || chosen_.score < kNoChange || (saw_all_ && !tries_swaps_ && regime().climbs)) make_chosen();
    if (!gains && regime().rise > 0) raise_weights();
  }

  // Steps with swaps get effort by their gains for each unit of work.
  void adapt_swap_share(bool gains) {
    constexpr double kMemory = 0.999;
    constexpr double kLeastShare = 0.02;
    Record& record = records_[tries_swaps_ ? 1 : 0];
    record = {(record.gains * kMemory) + (gains && (!tries_swaps_ || chosen_.changes.size() > 1) ? 1 : 0),
              (record.work * kMemory) + static_cast<double>(work() - step_started_)};
    const double plain = records_[0].gains / records_[0].work;
    const double swaps = records_[1].gains / records_[1].work;
    swap_share_ =
        std::clamp(swaps * swaps / ((plain * plain) + (swaps * swaps) + 1e-30), kLeastShare, 1 - kLeastShare);
  }

  void make_chosen() {
    if (std::isinf(chosen_.score)) return;
    const std::uint64_t tenure = 2 + random_.below(regime().tenure) +
                                 (regime().climbs ? std::min<std::size_t>(assignment_.broken() / 2, 20) : 0);
    for (const auto [variable, from, to] : chosen_.changes) {
      assignment_.set(variable, to);
      tabu_until(variable, from) = steps_ + tenure;
      moved_at_[variable] = steps_;
    }
    assignment_.network().settle();
    assignment_.commit();
  }

  void raise_weights() {
    Network& network = assignment_.network();
    PairCosts& pairs = assignment_.pairs();
    // With very many broken, raising all their weights would take longer than mending them.
    if (assignment_.broken() > 200 && !random_.one_in(assignment_.broken() / 100)) return;
    const double rise = regime().rise;
    for (const NodeId rule : network.broken())
      network.set_weight(rule, network.node(rule).weight + (rise * network.unit_weight(rule)));
    for (const PairCosts::RuleId rule : pairs.broken()) pairs.set_weight(rule, pairs.weight(rule) + rise);
    assignment_.spend(4 * assignment_.broken());
    rises_ += assignment_.broken();
    if (rises_ < kRisesForEachRule * (network.rules().size() + pairs.rule_count() + 100)) return;
    fade_weights(0.5);
  }

  void fade_weights(double kept) {
    Network& network = assignment_.network();
    PairCosts& pairs = assignment_.pairs();
    rises_ = 0;
    const auto faded = [&](double weight, double unit) { return unit + ((weight - unit) * kept); };
    for (const NodeId rule : network.rules())
      network.set_weight(rule, faded(network.node(rule).weight, network.unit_weight(rule)));
    pairs.change_weights([&](double weight) { return faded(weight, 1); });
    assignment_.spend(4 * network.rules().size());
  }

  struct Record {
    double gains = 1;
    double work = 1000;
  };

  Random random_;
  ObjectiveLimit limit_;
  Assignment assignment_;
  Moves moves_;
  RepairFinder finder_;
  bool has_objective_;
  bool has_adopted_ = false;

  std::uint64_t steps_ = 0;
  std::size_t episodes_ = 0;
  std::size_t fewest_broken_ = SIZE_MAX;
  Work episode_length_ = (50 * kMillisecondOfWork) + (20'000 * assignment_.variables().size());
  Work episode_end_ = episode_length_;
  std::size_t rises_ = 0;
  std::vector<std::uint64_t> moved_at_;
  std::vector<std::uint64_t> tried_at_;
  std::vector<std::uint64_t> tabu_until_;  // By a hash of a variable and a value that it has left.
  std::array<Record, 2> records_;
  double swap_share_ = 0.5;

  Candidate chosen_;
  Work step_started_ = 0;
  bool lowers_objective_ = false;
  bool tries_swaps_ = false;
  bool saw_all_ = true;
};

}  // namespace

std::unique_ptr<LocalSearch> make_constraint_weighting(Tabulator& tabulator, std::uint64_t seed) {
  auto search = std::make_unique<ConstraintWeighting>(tabulator, seed);
  return search->can_move() ? std::move(search) : nullptr;
}

}  // namespace btlang::local
