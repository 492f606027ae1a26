#pragma once

#include <vector>

#include "runtime/store/packed/domains.hpp"

namespace btlang {

// For each variable, those that must differ from it. A large graph has millions of such pairs, so they have
// no propagators: the store takes each newly fixed variable's value from its neighbours.
class Neighbours {
 public:
  explicit Neighbours(const Problem& problem);

  [[nodiscard]] bool empty() const { return starts_.empty(); }
  [[nodiscard]] std::uint32_t count(std::uint32_t variable) const {
    return empty() ? 0 : starts_[variable + 1] - starts_[variable];
  }

  // For a fixed variable. False if that leaves a neighbour no value.
  bool exclude_value_of(std::uint32_t variable, Domains& domains) const;

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Var> others_;
  std::vector<Int> gaps_;  // Beside `others_`. Empty if all are 0.
};

}  // namespace btlang
