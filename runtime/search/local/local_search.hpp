#pragma once

#include <array>
#include <memory>

#include "runtime/search/local/repairs.hpp"
#include "runtime/search/local/weighted_rules.hpp"

namespace btlang {

// Changes a whole assignment until it breaks nothing. What stays broken weighs more and more, which leads it
// out of dead ends. It can find solutions, and never prove anything.
class LocalSearch {
 public:
  // Nothing for a Model that it does not suit. It keeps to the store's domains, and so runs only at its root.
  static std::unique_ptr<LocalSearch> make(const TrailStore& store, bool optimising, std::uint64_t seed);

  LocalSearch(const TrailStore& store, std::span<const Term> reached, std::uint64_t seed);
  LocalSearch(const LocalSearch&) = delete;
  LocalSearch& operator=(const LocalSearch&) = delete;
  ~LocalSearch() = default;

  // Asks for the first objective, negated if the Model maximises, to be at most this.
  void demand(Int limit) {
    rules_.limit_objective(model_->maximize ? Interval{-limit, kMaxMagnitude}
                                            : Interval{-kMaxMagnitude, limit});
  }
  // Takes a value for each of the Model's variables.
  void move_to(std::span<const Int> values);
  // True once it stands on a solution.
  bool run(Work until, const StopFlag* stop);

  [[nodiscard]] Int value(std::size_t variable) const;
  [[nodiscard]] Work work() const { return work_ + live_.work() + repairs_.work(); }
  [[nodiscard]] std::size_t broken() const { return rules_.broken(); }

 private:
  struct Trial {
    Repair repair;
    double cost;
  };

  std::span<const Term> apply(const Repair& repair);
  void commit(const Repair& repair);
  std::uint64_t& frozen_until(Term variable) { return frozen_until_[model_->terms.variable_index(variable)]; }
  bool is_repeat(const Repair& repair);
  std::optional<Trial> choose();
  void step();

  const Model* model_;
  const TrailStore* store_;
  RandomDraws random_;
  std::vector<Term> variables_;  // Those that matter, in order.
  LiveTerms live_;
  WeightedRules rules_;
  Repairs repairs_;

  std::vector<std::uint64_t> frozen_until_;
  std::array<std::uint64_t, 256> tried_{};  // Hashes of repairs and their steps.
  double swap_share_ = 0.5;                 // Of the draws. It follows their share of the gains.
  std::uint64_t steps_ = 0;
  Work work_ = 0;
};

}  // namespace btlang
