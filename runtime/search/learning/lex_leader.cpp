#include "runtime/search/learning/lex_leader.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr double kWeightWhileFinding = 1;
constexpr double kWeightAtFirst = 0.2;
constexpr std::size_t kMostTerms = 500'000;
constexpr Work kWorkPerStep = 6;
// A comparison ends after this many variables, or at one with more values.
constexpr std::size_t kMostCompared = 150;
constexpr std::uint64_t kMostValues = 64;

}  // namespace

double SymmetryBreaking::weight() const {
  if (done_ || learner_->store().problem().model->terms.size() > kMostTerms) return 0;
  return guard_ ? kWeightWhileFinding : kWeightAtFirst;
}

Allowance SymmetryBreaking::start() {
  const std::uint64_t steps_before = finder_ ? finder_->steps() : 0;
  try {
    look_further();
    learner_->store().spend(kWorkPerStep * (finder_->steps() - steps_before));
    done_ = finder_->is_done();
  } catch (const Overflow&) {
    done_ = true;
  }
  if (done_) finder_.reset();
  return {};
}

void SymmetryBreaking::look_further() {
  if (!finder_) {
    finder_ = std::make_unique<SymmetryFinder>(*learner_->store().problem().model,
                                               *learner_->store().problem().structure);
  } else if (const std::optional<Symmetry> symmetry = finder_->try_next()) {
    if (order_.empty()) choose_order();
    put_first(*symmetry);
  }
}

// The declared order suits a matrix. Where only values are alike, it is best to start with variables that
// share many constraints, such as a clique.
void SymmetryBreaking::choose_order() {
  const std::size_t count = learner_->store().problem().model->variables.size();
  std::vector<std::uint32_t> named = finder_->unlike_named_variables();
  std::vector<std::uint32_t> ties(learner_->store().problem().variables.size());
  std::vector<bool> placed(count);
  while (!named.empty() && order_.size() < kMostCompared) {
    const auto next = std::ranges::max_element(named, {}, [&](std::uint32_t variable) {
      return std::pair(ties[variable], structure_->constraints_on(variable).size());
    });
    placed[order_.emplace_back(*next)] = true;
    named.erase(next);
    for (const std::uint32_t constraint : structure_->constraints_on(order_.back())) {
      for (const std::uint32_t other : structure_->variables_of(constraint)) ++ties[other];
    }
  }
  for (std::uint32_t variable = 0; variable < count; ++variable) {
    if (!placed[variable]) order_.push_back(variable);
  }
}

Fact SymmetryBreaking::add_switch() {
  const Var var = learner_->store().add_variable(0, 1);
  learner_->guide().leave_alone(var);
  return {var, 1};
}

void SymmetryBreaking::forbid(const std::vector<Fact>& facts) {
  std::vector<Lit> clause;
  clause.reserve(facts.size());
  for (const Fact fact : facts) clause.push_back(learner_->store().lit_of(~fact));
  learner_->store().add_clause(clause);
  learner_->store().spend(100);
}

void SymmetryBreaking::put_first(const Symmetry& symmetry) {
  const std::vector<Variable>& variables = learner_->store().problem().model->variables;
  if (!guard_) guard_ = add_switch();
  Fact tied = *guard_;  // True where the variables so far equal their images.
  std::size_t compared = 0;
  for (const std::uint32_t variable : order_) {
    if (!symmetry.moves(variable)) continue;
    if (++compared > kMostCompared || variables[variable].domain.size() > kMostValues) return;
    const Fact still_tied = add_switch();
    if (symmetry.images[variable].source == variable && learner_->store().keeps_values(Var::at(variable))) {
      compare_with_itself(symmetry, Var::at(variable), tied, still_tied);
    } else {
      compare_with_source(symmetry, Var::at(variable), tied, still_tied);
    }
    tied = still_tied;
  }
}

void SymmetryBreaking::compare_with_itself(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied) {
  const Problem& problem = learner_->store().problem();
  std::vector<Fact> broken_tie{tied, ~still_tied};
  for (const auto& [value, image] : symmetry.renamings[symmetry.images[var.index()].renaming]) {
    const Fact taken(problem.value_lit(View{var}, value));
    image < value ? forbid({tied, taken}) : broken_tie.push_back(~taken);
  }
  forbid(broken_tie);
}

void SymmetryBreaking::compare_with_source(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied) {
  const TrailStore& store = learner_->store();
  const auto [source, renaming] = symmetry.images[var.index()];
  for (const Int value : store.problem().model->variables[source].domain.values()) {
    const Int image = symmetry.renamed(var.index(), value);
    const Fact not_above = store.at_least(-Var::at(source), -value);
    // With no renaming, a smaller value of the source says at least as much.
    const Fact not_below = renaming == 0 ? Fact(kTrueLit) : store.at_least(Var::at(source), value);
    forbid({tied, not_above, not_below, store.at_least(var, image + 1)});
    forbid({tied, not_above, not_below, store.at_least(var, image), ~still_tied});
  }
}

}  // namespace btlang
