#pragma once

#include <memory>

#include "runtime/search/learning/learning_engine.hpp"
#include "runtime/search/relaxation/relaxation.hpp"

namespace btlang {

// Branch and bound on a linear relaxation. Its promise grows with how much of the gap the relaxation closes,
// and with its pace beside that of the restarts, which search without one. With no objective it refutes by
// counting, which clauses cannot do in reasonable time.
class LpSearch final : public Strategy {
 public:
  explicit LpSearch(const Context& context) : Strategy(context) { engine_->shared().lp = this; }

  [[nodiscard]] double promise() const override;
  EpisodeLimit start() override;
  [[nodiscard]] bool seeks_proof() const override { return true; }

  // The relaxation, if it is worth other strategies' while.
  [[nodiscard]] Relaxation* if_strong() const {
    return relaxation_ && relaxation_->root_solved() && promise() > 1 ? relaxation_.get() : nullptr;
  }

  // The relaxation, if its solution at the root is likely to be near the best ones.
  [[nodiscard]] Relaxation* if_close() const;

 private:
  [[nodiscard]] double share_of_gap_closed() const;
  [[nodiscard]] double lead_over_restarts() const;

  std::unique_ptr<Relaxation> relaxation_;

  LubySequence lengths_;
};

}  // namespace btlang
