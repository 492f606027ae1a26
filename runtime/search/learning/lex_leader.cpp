#include "runtime/search/learning/lex_leader.hpp"

#include <algorithm>

#include "runtime/search/learning/learning_engine.hpp"
#include "runtime/symmetry/symmetry_finder.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostTerms = 500'000;
constexpr Work kWorkPerStep = 6;
// A comparison ends after this many variables, or at one with more values.
constexpr std::size_t kMostCompared = 150;
constexpr std::uint64_t kMostValues = 64;

class LexLeader final : public Strategy {
 public:
  explicit LexLeader(const Context& context)
      : Strategy(context), structure_(&engine_->structure()), is_eager_(context.task.parameters.eager) {}

  // Tests need it to go before the search that would settle their small models.
  [[nodiscard]] double promise() const override { return done_ ? 0 : is_eager_ ? 100 : 1; }
  EpisodeLimit start() override;

 private:
  void look_further();
  void choose_order();
  void put_first(const Symmetry& symmetry);
  void compare_with_itself(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied);
  void compare_with_source(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied);
  Fact add_switch();
  void forbid(const std::vector<Fact>& facts);

  const ProblemStructure* structure_;
  std::unique_ptr<SymmetryFinder> finder_;
  bool is_eager_;
  bool done_ = false;
  std::vector<std::uint32_t> order_;
};

EpisodeLimit LexLeader::start() {
  const std::uint64_t steps_before = finder_ ? finder_->steps() : 0;
  try {
    look_further();
    cdcl_->store().spend(kWorkPerStep * (finder_->steps() - steps_before));
    done_ = finder_->is_done();
  } catch (const Overflow&) {
    done_ = true;
  }
  if (done_) finder_.reset();
  return {};
}

void LexLeader::look_further() {
  if (!finder_) {
    finder_ = std::make_unique<SymmetryFinder>(*engine_->problem().model, *engine_->problem().structure);
  } else if (const std::optional<Symmetry> symmetry = finder_->try_next()) {
    if (order_.empty()) choose_order();
    put_first(*symmetry);
    ++contribution.gains;
  }
}

// The declared order suits a matrix. Where only values are alike, it is best to start with variables that
// share many constraints, such as a clique.
void LexLeader::choose_order() {
  const std::size_t count = cdcl_->store().problem().model->variables.size();
  std::vector<std::uint32_t> named = finder_->unlike_named_variables();
  std::vector<std::uint32_t> ties(cdcl_->store().problem().variables.size());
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

Fact LexLeader::add_switch() {
  const Var var = cdcl_->store().add_variable(0, 1);
  cdcl_->brancher().leave_alone(var);
  return {var, 1};
}

void LexLeader::forbid(const std::vector<Fact>& facts) {
  std::vector<Lit> clause;
  clause.reserve(facts.size());
  for (const Fact fact : facts) clause.push_back(cdcl_->store().lit_of(~fact));
  cdcl_->store().add_clause(clause);
  cdcl_->store().spend(100);
}

void LexLeader::put_first(const Symmetry& symmetry) {
  const std::vector<Variable>& variables = cdcl_->store().problem().model->variables;
  std::optional<Fact>& guard = engine_->shared().symmetry_guard;
  if (!guard) guard = add_switch();
  Fact tied = *guard;  // True where the variables so far equal their images.
  std::size_t compared = 0;
  for (const std::uint32_t variable : order_) {
    if (!symmetry.moves(variable)) continue;
    if (++compared > kMostCompared || variables[variable].domain.size() > kMostValues) return;
    const Fact still_tied = add_switch();
    if (symmetry.images[variable].source == variable && cdcl_->store().keeps_values(Var::at(variable))) {
      compare_with_itself(symmetry, Var::at(variable), tied, still_tied);
    } else {
      compare_with_source(symmetry, Var::at(variable), tied, still_tied);
    }
    tied = still_tied;
  }
}

void LexLeader::compare_with_itself(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied) {
  const Problem& problem = cdcl_->store().problem();
  std::vector<Fact> broken_tie{tied, ~still_tied};
  for (const auto& [value, image] : symmetry.renamings[symmetry.images[var.index()].renaming]) {
    const Fact taken(problem.value_lit(View{var}, value));
    image < value ? forbid({tied, taken}) : broken_tie.push_back(~taken);
  }
  forbid(broken_tie);
}

void LexLeader::compare_with_source(const Symmetry& symmetry, Var var, Fact tied, Fact still_tied) {
  const TrailStore& store = cdcl_->store();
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

}  // namespace

SubsolverFactory lex_leader() {
  const auto cost = [](const Context& context) {
    const std::size_t terms = context.task.model.terms.size();
    const bool applies = context.task.clues.empty() && terms <= kMostTerms;
    return applies ? std::optional(SetupCost{10 * kMillisecondOfWork + 2000 * terms}) : std::nullopt;
  };
  return {&LearningEngine::kKind, cost, make_subsolver<LexLeader>};
}

}  // namespace btlang
