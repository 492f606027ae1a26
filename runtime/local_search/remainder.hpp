#pragma once

#include "runtime/local_search/network/network.hpp"
#include "runtime/local_search/penalty_price.hpp"

namespace btlang::local {

// The part of a model that a search for routes or schedules has no structure for. The search sets the
// variables that it decides, and any others are changed one or two at a time.
class Remainder {
 public:
  // What the search does with a variable.
  enum class Role : std::uint8_t { None, Read, Decided };

  Remainder(Tabulator& tabulator, std::span<const Term> constraints, const LinearForm& objective,
            std::span<const Role> roles);

  [[nodiscard]] bool is_empty() const { return is_empty_; }
  Network& network() { return network_; }
  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] bool holds() const { return network_.broken().empty(); }
  [[nodiscard]] std::span<const VariableId> free_variables() const { return free_; }
  PenaltyPrice& price() { return price_; }

  // Gives one of those that it changed.
  VariableId change_free_variables(Random& random);
  // Settles the trial, and gives what it adds to the objective and to the priced penalty.
  double settle();
  void commit();
  void reset_weights() {
    for (const NodeId rule : network_.rules()) network_.set_weight(rule, network_.unit_weight(rule));
  }
  // Counts one move of the search.
  void tick(bool is_ending) {
    if (price_.is_due()) price_.review(network_, true, is_ending);
  }

  // These three keep the free variables of the best solution.
  void save();
  void write_saved(std::span<Int> values) const;
  void assign(std::span<const Int> values);

 private:
  const LocalModel* model_;
  Network network_;
  bool is_empty_;
  std::vector<VariableId> free_;
  std::vector<Int> saved_;
  PenaltyPrice price_;
  Int objective_;
};

}  // namespace btlang::local
