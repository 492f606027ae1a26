// Each row holds a blend of its recent paths. A round moves the blends towards the optimum of the linear
// relaxation, by block Frank-Wolfe steps (Lacoste-Julien and others, 2013) on an augmented Lagrangian of the
// links. A rising reward for the cells that a blend favours then makes the blends whole. Last, each row
// answers the true costs until none gains.
#include "runtime/local_search/rows/row_search.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/local_search/rows/path_finder.hpp"
#include "runtime/local_search/rows/row_problem.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kBeam = 8;
constexpr std::size_t kPolishingBeam = 32;
constexpr std::size_t kWidestBeam = 256;
constexpr std::size_t kTriesInARow = 30;
constexpr double kGreatestBreachPrice = 1000;
constexpr std::size_t kFewestSweeps = 8;
constexpr std::size_t kMostSweeps = 600;
constexpr std::size_t kPolishingSweeps = 4;

struct Ramp {
  double first;
  double last;
  [[nodiscard]] double at(double progress) const { return first * std::pow(last / first, progress); }
};

// Stiffness is in units of a typical step in cost, and the reward in units of the stiffness.
constexpr Ramp kFirstStiffness{0.1, 1};
constexpr double kLastStiffness = 2;
constexpr Ramp kFirstReward{0.01, 0.1};
constexpr double kLastReward = 0.7;
constexpr Ramp kShare{0.1, 0.3};
constexpr double kLeastSharesInARound = 3;
constexpr double kMultiplierStep = 0.2;
constexpr double kNoise = 0.01;
constexpr std::uint64_t kOddsOfForgetting = 6;

// The least and the greatest step in cost that a cell or a link makes.
Interval cost_steps(const RowProblem& problem) {
  Interval steps{kMaxMagnitude, 1};
  const auto note = [&](Int step) {
    if (step != 0) steps = {std::min(steps.min, std::abs(step)), std::max(steps.max, std::abs(step))};
  };
  for (const auto& row : problem.rows) {
    for (std::size_t at = 1; at < row.cells.size(); ++at) note(row.cells[at].cost - row.cells[at - 1].cost);
  }
  for (const auto& link : problem.links) {
    for (std::size_t at = 1; at < link.costs.size(); ++at) note(link.costs[at] - link.costs[at - 1]);
  }
  return {std::min(steps.min, steps.max), steps.max};
}

class RowSearch final : public LocalSearch {
 public:
  RowSearch(Tabulator& tabulator, std::uint64_t seed)
      : model_(&tabulator.model()),
        problem_(find_row_problem(tabulator)),
        random_(seed),
        steps_(cost_steps(problem_)),
        scale_(std::sqrt(static_cast<double>(steps_.min) * static_cast<double>(steps_.max))),
        breach_price_(10.0 * static_cast<double>(steps_.max)),
        finder_(static_cast<float>(scale_ / 10)),
        rows_(problem_.rows.size()),
        links_(problem_.links.size()),
        order_(rows_.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    for (std::size_t row = 0; row < rows_.size(); ++row)
      rows_[row].blend.resize(problem_.rows[row].cells.size());
    begin_round();
  }

  [[nodiscard]] Work work() const override { return work_ + finder_.work(); }

  void run(Work until) override {
    while (work() < until) {
      Row& row = rows_[order_[next_]];
      solve(order_[next_]);
      // A row's first path may take several tries, as its resources find their prices.
      if (row.path.empty() && ++row.failures % kTriesInARow != 0) continue;
      if (++next_ == order_.size()) end_sweep();
    }
  }

  void adopt(std::span<const Int> values, Int objective) override {
    best_objective_ = objective;
    has_adopted_ = true;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const RowGraph& graph = problem_.rows[row].graph;
      RowPath& best = rows_[row].best;
      best.clear();
      for (const VariableId variable : graph.variables)
        best.push_back(graph.first_cells[best.size()] + (values[variable] - model_->domains[variable].min()));
      if (rows_[row].path.empty()) set_path(row, best, 1);
    }
  }

  void write_best(std::span<Int> values) override {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const RowGraph& graph = problem_.rows[row].graph;
      for (std::size_t at = 0; const VariableId variable : graph.variables) {
        values[variable] = model_->domains[variable].min() + (rows_[row].best[at] - graph.first_cells[at]);
        ++at;
      }
    }
  }

 private:
  struct Row {
    RowPath path;
    RowPath best;
    std::vector<float> blend;  // The weight of each cell.
    ResourcePrices prices;
    std::size_t failures = 0;
  };
  struct Link {
    Int total = 0;  // Of the paths.
    double blended = 0;
    double multiplier = 0;
    Int piece = 0;  // Where `slope` last ended its walk.
  };

  [[nodiscard]] bool is_polishing() const { return sweep_ >= sweeps_; }

  [[nodiscard]] double link_cost(std::size_t link, Int total) const {
    const auto& [costs, breaches] = problem_.links[link];
    const auto at = std::min(static_cast<std::size_t>(total), costs.size() - 1);
    return static_cast<double>(costs[at]) + (breach_price_ * static_cast<double>(breaches[at]));
  }

  // The slope, at the blended total, of the Moreau envelope of a link's cost.
  double slope(std::size_t index) {
    Link& link = links_[index];
    const Int last = std::ssize(problem_.links[index].costs) - 1;
    const auto rise = [&](Int total) { return link_cost(index, total + 1) - link_cost(index, total); };
    const auto pull = [&](Int total) {
      return link.multiplier + (stiffness_ * (link.blended - static_cast<double>(total)));
    };
    Int& piece = link.piece;
    while (piece > 0 && pull(piece) < rise(piece - 1)) --piece;
    while (piece < last && pull(piece + 1) >= rise(piece)) ++piece;
    return piece < last ? std::min(pull(piece), rise(piece)) : pull(piece);
  }

  void count(std::size_t row, Int sign) {
    for (const std::uint32_t cell : rows_[row].path) {
      cell_costs_ += sign * problem_.rows[row].cells[cell].cost;
      for (const auto [link, amount] : problem_.rows[row].cells[cell].entries)
        links_[link].total += sign * amount;
    }
  }

  // The path takes this share of the row's blend.
  void set_path(std::size_t index, const RowPath& path, float share) {
    Row& row = rows_[index];
    count(index, -1);
    row.path = path;
    count(index, 1);
    for (std::size_t cell = 0, at = 0; cell < row.blend.size(); ++cell) {
      constexpr float kNegligible = 1e-4F;
      const bool is_taken = at < path.size() && path[at] == cell;
      at += is_taken ? 1 : 0;
      if (!is_taken && row.blend[cell] == 0) continue;
      const float kept = row.blend[cell] < kNegligible ? 0 : (1 - share) * row.blend[cell];
      const float before = std::exchange(row.blend[cell], is_taken ? kept + share : kept);
      for (const auto [link, amount] : problem_.rows[index].cells[cell].entries)
        links_[link].blended += static_cast<double>(amount) * (double{row.blend[cell]} - before);
    }
    work_ += 4 * row.blend.size();
  }

  void price_cells(std::size_t row) {
    costs_.clear();
    count(row, -1);
    for (const auto& [own_cost, entries] : problem_.rows[row].cells) {
      double cost =
          static_cast<double>(own_cost) + (static_cast<double>(steps_.min) * kNoise * random_.fraction());
      if (!is_polishing()) cost -= reward_ * rows_[row].blend[costs_.size()];
      for (const auto [link, amount] : entries) {
        const Int total = links_[link].total;
        cost += is_polishing() ? link_cost(link, total + amount) - link_cost(link, total)
                               : static_cast<double>(amount) * slope(link);
      }
      costs_.push_back(static_cast<float>(cost));
      work_ += 4 + (8 * entries.size());
    }
    count(row, 1);
  }

  void solve(std::size_t index) {
    Row& row = rows_[index];
    price_cells(index);
    path_ = row.path;
    const std::size_t usual_width = is_polishing() ? kPolishingBeam : kBeam;
    const std::size_t width =
        path_.empty() ? std::min(kWidestBeam, kBeam * (2 + (row.failures / 2))) : usual_width;
    // The true costs are far from the smooth ones, so they must not move the multipliers.
    ResourcePrices prices = row.prices;
    finder_.improve(problem_.rows[index].graph, costs_, width,
                    is_polishing() && !path_.empty() ? prices : row.prices, path_);
    set_path(index, path_, row.path.empty() ? 1 : share_);
    if (is_polishing()) note_solution();
  }

  // False if the paths are no solution.
  bool note_solution() {
    work_ += 2 * (links_.size() + rows_.size());
    if (std::ranges::any_of(rows_, [](const Row& row) { return row.path.empty(); })) return false;
    Int objective = problem_.offset + cell_costs_;
    for (std::size_t link = 0; link < links_.size(); ++link) {
      if (problem_.links[link].breaches[links_[link].total] != 0) return false;
      objective += problem_.links[link].costs[links_[link].total];
    }
    if (!beats_best(objective)) return true;
    best_objective_ = objective;
    for (Row& row : rows_) row.best = row.path;
    return true;
  }

  void end_sweep() {
    for (std::size_t link = 0; link < links_.size() && !is_polishing(); ++link)
      links_[link].multiplier += kMultiplierStep * (slope(link) - links_[link].multiplier);
    const bool is_solution = note_solution();
    if (++sweep_ == sweeps_ + kPolishingSweeps) {
      if (!is_solution)
        breach_price_ = std::min(2 * breach_price_, kGreatestBreachPrice * static_cast<double>(steps_.max));
      begin_round();
    } else {
      begin_sweep();
    }
  }

  void begin_round() {
    sweeps_ = std::clamp(sweeps_ * 5 / 2, kFewestSweeps, kMostSweeps);
    sweep_ = 0;
    // Rounds that all start alike would find the same paths again.
    first_stiffness_ = kFirstStiffness.at(random_.fraction());
    first_reward_ = kFirstReward.at(random_.fraction());
    if (best_objective_ && (std::exchange(has_adopted_, false) || random_.one_in(2))) {
      for (std::size_t row = 0; row < rows_.size(); ++row) set_path(row, rows_[row].best, 1);
    }
    if (random_.one_in(kOddsOfForgetting)) {
      for (Link& link : links_) link.multiplier *= random_.fraction();
    }
    begin_sweep();
  }

  void begin_sweep() {
    const double progress = std::min(1.0, static_cast<double>(sweep_) / static_cast<double>(sweeps_));
    stiffness_ = scale_ * Ramp{first_stiffness_, kLastStiffness}.at(progress);
    reward_ = stiffness_ * Ramp{first_reward_, kLastReward}.at(progress);
    share_ = static_cast<float>(
        std::max(kShare.at(progress), kLeastSharesInARound / static_cast<double>(sweeps_)));
    random_.shuffle(order_);
    next_ = 0;
  }

  const LocalModel* model_;
  RowProblem problem_;
  Random random_;
  Interval steps_;
  double scale_;
  double breach_price_;
  PathFinder finder_;
  std::vector<Row> rows_;
  std::vector<Link> links_;
  Int cell_costs_ = 0;

  std::vector<std::size_t> order_;
  std::size_t next_ = 0;
  std::size_t sweep_ = 0;
  std::size_t sweeps_ = 0;  // In this round, before it polishes.
  double stiffness_ = 0;    // The weight of the Lagrangian's quadratic term.
  double reward_ = 0;
  double first_stiffness_ = 0;
  double first_reward_ = 0;
  bool has_adopted_ = false;
  float share_ = 1;

  std::vector<float> costs_;
  RowPath path_;
  Work work_ = 0;
};

}  // namespace

std::unique_ptr<LocalSearch> make_row_search(Tabulator& tabulator, std::uint64_t seed) {
  return std::make_unique<RowSearch>(tabulator, seed);
}

}  // namespace btlang::local
