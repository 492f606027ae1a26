#include "runtime/search/learning/restarts.hpp"

namespace btlang {
namespace {

using Rule = CdclBrancher::Rule;

class Restarts final : public Strategy {
 public:
  Restarts(const Context& context, Rule rule)
      : Strategy(context), rule_(rule), unit_(context.task.parameters.restart_unit) {
    constexpr std::uint64_t kLongerInStatedOrder = 30;
    constexpr std::uint64_t kFaster = 4;
    engine_->shared().restarts.push_back(this);
    if (rule == Rule::Fixed && context.task.request.order == SearchOrder::Stated &&
        !context.task.model.search_order.empty())
      unit_ *= kLongerInStatedOrder;
    if (rule == Rule::TargetPhase) unit_ = unit_ / 2 + 1;
    // Every other instance explores: it restarts VSIDS sooner, and leaves more of the work to the others.
    if (rule == Rule::Vsids && context.instance % 2 == 1) {
      unit_ = unit_ / kFaster + 1;
      promise_ = 1.0 / kFaster;
    }
  }

  [[nodiscard]] double promise() const override { return promise_; }
  [[nodiscard]] bool seeks_proof() const override {
    return rule_ != Rule::TargetPhase && rule_ != Rule::ObjectivePhase;
  }

  EpisodeLimit start() override {
    cdcl_->brancher().use(rule_);
    if (step_ > 0 && state_->limit) {
      const View value = state_->objective->value;
      const Int limit = *state_->limit;
      step_ = std::min(step_, saturate((Wide{limit} - cdcl_->store().min(value)) / 2));
      if (step_ > 0) cdcl_->assume(Fact::at_most(value, limit - step_));
    }
    return {unit_ * (step_ > 0 ? 1 : lengths_.next())};
  }

  // While better solutions come at once, VSIDS asks for ever larger steps in the objective.
  void finish(Verdict verdict) override {
    constexpr unsigned kStreakBeforeSteps = 3;
    if (verdict != Verdict::Solved) {
      streak_ = 0;
      step_ = verdict == Verdict::Refuted ? step_ / 2 : step_ / 8;
    } else if (++streak_ >= kStreakBeforeSteps && rule_ == Rule::Vsids) {
      step_ = saturate(2 * Wide{step_} + 1);
    }
  }

 private:
  Rule rule_;
  std::uint64_t unit_;
  double promise_ = 1;
  LubySequence lengths_;
  unsigned streak_ = 0;
  Int step_ = 0;
};

}  // namespace

SubsolverFactory restarts(Rule rule) {
  return {&LearningEngine::kKind,
          [rule](const Context& context) {
            const bool applies = rule != Rule::Fixed || !LearningEngine::of(context).problem().phases.empty();
            return applies ? std::optional(SetupCost{}) : std::nullopt;
          },
          [rule](const Context& context) { return std::make_unique<Restarts>(context, rule); }};
}

}  // namespace btlang
