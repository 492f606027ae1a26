#include "runtime/search/cover/filtered_walk.hpp"

#include <algorithm>

#include "runtime/compile/inputs.hpp"
#include "runtime/model/solution_checker.hpp"
#include "runtime/search/cover/exact_cover.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostVariables = 16'384;
constexpr std::size_t kKeptPerDropped = 2;
constexpr Work kWorkPerTerm = 4;

class FilteredWalk final : public Walk {
 public:
  FilteredWalk(const Model& model, std::unique_ptr<Walk> walk)
      : model_(&model), walk_(std::move(walk)), checker_(model) {}

  void start(const Job& job, std::span<const Range> cube) override {
    counting_ = job.counting;
    listing_ = job;
    listing_.counting = false;
    walk_->start(listing_, cube);
  }

  Outcome run(Tally& tally, Work until) override {
    while (true) {
      const Outcome outcome = walk_->run(tally, until);
      if (outcome != Outcome::Found) return outcome;
      tally.work += kWorkPerTerm * model_->terms.size();
      if (!checker_.accepts(solution(), {})) {
        --tally.solutions;
        ++tally.failures;
      } else if (!counting_) {
        return outcome;
      }
    }
  }

  [[nodiscard]] std::span<const Int> solution() const override { return walk_->solution(); }
  [[nodiscard]] double share_left() const override { return walk_->share_left(); }
  [[nodiscard]] std::unique_ptr<Walk> twin() const override {
    return make_filtered_walk(*model_, walk_->twin());
  }

  bool hand_over(Walk& twin) override {
    auto& taker = static_cast<FilteredWalk&>(twin);
    taker.counting_ = counting_;
    return walk_->hand_over(*taker.walk_);
  }

 private:
  const Model* model_;
  std::unique_ptr<Walk> walk_;
  SolutionChecker checker_;
  Job listing_;
  bool counting_ = false;
};

}  // namespace

std::optional<Problem> pairwise_part(const Problem& problem) {
  const std::size_t count = problem.model->variables.size();
  if (count > kMostVariables || !problem.objectives.empty()) return std::nullopt;
  Problem part{.model = problem.model};
  std::size_t kept = 0;  // Each constraint counts once for each of its variables.
  std::size_t dropped = 0;
  const auto keeps = [&](bool is_pairwise, std::span<const std::uint32_t> scope) {
    const bool wanted =
        is_pairwise && std::ranges::all_of(scope, [&](std::uint32_t variable) { return variable < count; });
    (wanted ? kept : dropped) += scope.size();
    return wanted;
  };
  for (const Primitive& primitive : problem.primitives) {
    if (keeps(is_pairwise(primitive), scope_of(problem, primitive))) part.primitives.push_back(primitive);
  }
  for (const Differs& pair : problem.differs) {
    if (keeps(true, std::array{pair.first.index(), pair.second.index()})) part.differs.push_back(pair);
  }
  for (std::size_t at = 0; at < problem.clauses.size(); ++at) {
    const std::span<const Lit> clause = problem.clauses[at];
    if (keeps(clause.size() <= 2, scope_of(problem, clause))) part.clauses.add(clause);
  }
  if (kept < kKeptPerDropped * dropped) return std::nullopt;
  part.variables.assign(problem.variables.begin(),
                        problem.variables.begin() + static_cast<std::ptrdiff_t>(count));
  part.atoms = problem.atoms;
  return part;
}

std::unique_ptr<Walk> make_filtered_walk(const Model& model, std::unique_ptr<Walk> walk) {
  return std::make_unique<FilteredWalk>(model, std::move(walk));
}

}  // namespace btlang
