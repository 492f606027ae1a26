#pragma once

#include "runtime/model/excerpt.hpp"
#include "runtime/store/trail/trail_store.hpp"

namespace btlang::trace {

// The same for two excerpts that differ only in which variables of the whole they stand for. Nothing for one
// with a table.
std::optional<std::vector<Int>> shape_of(const Excerpt& excerpt);

// One constraint, compiled by itself, so that whatever its propagators find is its doing.
class LoneConstraint {
 public:
  // The excerpt holds the constraint. Throws Stopped.
  LoneConstraint(Excerpt excerpt, const StopFlag* stop);
  LoneConstraint(const LoneConstraint&) = delete;
  LoneConstraint& operator=(const LoneConstraint&) = delete;

  [[nodiscard]] std::size_t bytes() const { return store_ ? store_->bytes() : 0; }

  // False if it cannot hold on these variables of the whole Model, within their domains.
  bool propagate(std::span<const std::uint32_t> variables, std::span<const Domain> domains);
  // After that: the values that it leaves to one of them.
  [[nodiscard]] Domain values_left(std::size_t position) const;

 private:
  bool restrict(std::size_t position, const Domain& domain);

  Excerpt excerpt_;
  Problem problem_;
  std::optional<TrailStore> store_;  // Nothing if it can never hold.
};

}  // namespace btlang::trace
