#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/propagators/linear.hpp"
#include "runtime/search/relaxation/row_pool.hpp"

namespace btlang {

// Bounds an objective by a linear programme. The simplex suggests multipliers in floating point; rounded to
// integers they add the rows up to one exact inequality, which propagates and explains like any other.
class Relaxation {
 public:
  // At the root. The store keeps a reference to it.
  Relaxation(TrailStore& store, const Objective& objective);
  Relaxation(const Relaxation&) = delete;
  Relaxation& operator=(const Relaxation&) = delete;
  ~Relaxation() = default;

  [[nodiscard]] bool usable() const { return simplex_.has_value(); }
  [[nodiscard]] bool root_solved() const { return root_solved_; }
  [[nodiscard]] double root_bound() const { return root_bound_; }
  // How much of that bound it found itself, and did not read from the store.
  [[nodiscard]] double root_gain() const { return root_gain_; }

  // For each variable, its value in the last solution at the root, if that was whole. Empty before there is
  // one.
  [[nodiscard]] std::span<const std::optional<Int>> root_values() const { return root_values_; }

  // At the root, after a solve: cuts its solution off. False once that has stopped paying.
  bool add_cuts();
  // Has the store's next propagation solve it.
  void wake() { store_->wake(propagator_); }
  // Whether the bounds have left the last solution behind.
  [[nodiscard]] bool is_outdated() const;
  // A decision on a column that is fractional in the last solution, or else one towards that solution.
  std::optional<Fact> branch();

  bool propagate();
  void explain(Explanation& why, std::uint32_t hint, Int needed) const;

 private:
  struct Derived {
    Inequality<Int> inequality;
    std::uint32_t first_hint;
    Position position;  // No event before this one needs it.
  };

  // What branching on a column gained for each unit that it moved it, down and up.
  struct History {
    std::array<double, 2> gain{};
    std::array<double, 2> count{};
  };

  struct Branch {
    std::size_t column;
    bool up;
    double distance;
    double objective;
    Level level;
  };

  [[nodiscard]] Interval bounds_of(const LinearProgramme::Column& column) const;
  [[nodiscard]] Fact at_least(std::size_t column, Int value) const;
  Simplex::Result solve();
  void keep_root_values();
  std::optional<Wide> combine_rows(Simplex::Result result, Int& objective_weight);
  bool enforce(Simplex::Result result);
  void learn_from_branch(Simplex::Result result);
  [[nodiscard]] double expected_gain(std::size_t column, bool up) const;

  TrailStore* store_;
  View value_;
  LinearProgramme programme_;
  std::optional<Simplex> simplex_;
  std::optional<RowPool> pool_;
  std::uint32_t propagator_ = 0;
  double cost_scale_ = 1;
  double objective_magnitude_ = 0;
  bool root_solved_ = false;
  double root_bound_ = -Simplex::kInfinity;
  double root_gain_ = 0;
  std::vector<std::optional<Int>> root_values_;
  std::vector<double> bounds_by_round_;
  double gap_when_cut_ = 0;
  bool cutting_ = true;
  bool solved_at_root_ = false;
  bool has_solution_ = false;

  std::vector<Int> weights_;
  std::vector<Interval> bounds_;
  std::vector<Derived> derived_;
  std::vector<History> history_;
  History overall_;
  std::optional<Branch> last_branch_;
};

}  // namespace btlang
