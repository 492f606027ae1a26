#pragma once

#include "runtime/model/excerpt.hpp"
#include "runtime/store/trail/trail_store.hpp"

namespace btlang::trace {

// One constraint, compiled by itself, so that whatever its propagators find is its doing.
class LoneConstraint {
 public:
  // The excerpt holds the constraint. Throws Stopped.
  LoneConstraint(Excerpt excerpt, const StopFlag* stop);
  LoneConstraint(const LoneConstraint&) = delete;
  LoneConstraint& operator=(const LoneConstraint&) = delete;

  [[nodiscard]] std::span<const std::uint32_t> variables() const { return excerpt_.variables; }
  [[nodiscard]] std::size_t bytes() const { return store_ ? store_->bytes() : 0; }

  // False if it cannot hold within these domains, which are those of the whole Model.
  bool propagate(std::span<const Domain> domains);
  // After that: the values that it leaves to one of variables().
  [[nodiscard]] Domain values_left(std::size_t position) const;

 private:
  bool restrict(std::size_t position, const Domain& domain);

  Excerpt excerpt_;
  Problem problem_;
  std::optional<TrailStore> store_;  // Nothing if it can never hold.
};

}  // namespace btlang::trace
