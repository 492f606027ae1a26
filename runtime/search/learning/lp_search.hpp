#pragma once

#include <memory>
#include <vector>

#include "runtime/search/learning/strategy.hpp"
#include "runtime/search/relaxation/relaxation.hpp"

namespace btlang {

// Branch and bound on a linear relaxation. Its claim grows with how much of the gap the relaxation closes,
// and with its pace beside that of the rivals, which search without one. With no objective it refutes by
// counting, which clauses cannot do in reasonable time.
class RelaxedSearch : public Strategy {
 public:
  RelaxedSearch(Learner& learner, const Standing& standing, std::vector<const Strategy*> rivals)
      : learner_(&learner), standing_(&standing), rivals_(std::move(rivals)) {}

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict /*verdict*/) override {}
  [[nodiscard]] bool seeks_proof() const override { return true; }

  // The relaxation, if it is worth other strategies' while.
  [[nodiscard]] Relaxation* proven() const {
    return relaxation_ && relaxation_->root_solved() && weight() > 1 ? relaxation_.get() : nullptr;
  }

  // The relaxation, if its solution at the root is likely to be near the best ones.
  [[nodiscard]] Relaxation* signpost() const;

 private:
  [[nodiscard]] double share_of_gap_closed() const;
  [[nodiscard]] double lead_over_rivals() const;

  Learner* learner_;
  const Standing* standing_;
  std::vector<const Strategy*> rivals_;
  std::unique_ptr<Relaxation> relaxation_;

  LubySequence lengths_;
};

}  // namespace btlang
