#pragma once

#include <memory>

#include "runtime/search/learning/neighbourhoods.hpp"
#include "runtime/search/relaxation/relaxation.hpp"

namespace btlang {

// Branch and bound on a linear relaxation. Its claim grows with how much of the gap the relaxation closes,
// and with its pace beside that of the rivals, which search without one.
class RelaxedSearch : public Strategy {
 public:
  RelaxedSearch(Learner& learner, const Standing& standing, Neighbourhoods& neighbourhoods,
                std::vector<const Strategy*> rivals, double zeal)
      : learner_(&learner),
        standing_(&standing),
        neighbourhoods_(&neighbourhoods),
        rivals_(std::move(rivals)),
        zeal_(zeal) {}

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict verdict) override;

 private:
  [[nodiscard]] double share_of_gap_closed() const;

  Learner* learner_;
  const Standing* standing_;
  Neighbourhoods* neighbourhoods_;
  std::vector<const Strategy*> rivals_;
  double zeal_;
  std::unique_ptr<Relaxation> relaxation_;
  Int bound_without_ = 0;
  LubySequence lengths_;
};

}  // namespace btlang
