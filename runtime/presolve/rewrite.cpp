#include "runtime/presolve/rewrite.hpp"

#include "runtime/model/stopping.hpp"

namespace btlang {

Model& Rewriter::edit() {
  if (!*copy_) *copy_ = std::make_unique<Model>(*model_);
  model_ = copy_->get();
  return **copy_;
}

void Rewriter::add(Term condition, std::size_t source) { added_.push_back({condition, origin_of(source)}); }

void Rewriter::remove(std::size_t requirement) {
  removed_.resize(structure_->requirements().size());
  removed_[requirement] = true;
}

void Rewriter::finish() {
  std::vector<Constraint>& constraints = edit().constraints;
  if (!removed_.empty()) {
    std::vector<Constraint> kept;
    for (std::size_t at = 0; at < removed_.size(); ++at, poll_stop()) {
      const auto [condition, truth, constraint] = structure_->requirements()[at];
      if (!removed_[at]) kept.push_back({truth ? condition : make().negation(condition), origin_of(at)});
    }
    constraints = std::move(kept);
  }
  constraints.insert(constraints.end(), added_.begin(), added_.end());
  edit().terms.drop_index();
}

Domain values_of(const Model& model, Term term) {
  const Terms& terms = model.terms;
  if (terms.op(term) == Op::Variable) return model.variables[terms.variable_index(term)].domain;
  return {terms.bounds(term).min, terms.bounds(term).max};
}

Domain values_among(const Model& model, std::span<const Term> terms) {
  std::vector<Interval> intervals;
  for (const Term term : terms) {
    const Domain values = values_of(model, term);
    intervals.insert(intervals.end(), values.intervals().begin(), values.intervals().end());
  }
  return Domain::of_intervals(std::move(intervals));
}

}  // namespace btlang
