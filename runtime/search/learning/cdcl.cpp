#include "runtime/search/learning/cdcl.hpp"

#include <algorithm>
#include <utility>

#include "runtime/search/relaxation/relaxation.hpp"

namespace btlang {
namespace {

constexpr Work kWorkPerDecision = 100;
constexpr Work kWorkPerConflict = 500;
constexpr float kLargestClauseActivity = 1e20F;

}  // namespace

Cdcl::Cdcl(const Problem& problem, const ProblemStructure& structure, const Parameters& parameters,
           std::uint64_t seed, const StopFlag* stop)
    : parameters_(&parameters),
      stop_(stop),
      store_(problem, Reasons::Keep),
      analyser_(store_),
      brancher_(store_, structure, seed),
      reduction_gap_(parameters.first_reduction) {
  store_.stop_on(stop);
  store_.postpone_creep();
  post_problem(store_, stop);
}

Verdict Cdcl::search(std::uint64_t failure_limit, Work until) {
  while (!contradictory_) {
    if (!store_.propagate()) {
      meet_conflict();
      if (is_stopped() && !contradictory_) return Verdict::Paused;
      continue;
    }
    if (store_.work() >= until || is_stopped()) return Verdict::Paused;
    if (statistics_.failures >= failure_limit) return Verdict::LimitReached;
    store_.spend(kWorkPerDecision);
    if (assumed_levels_.size() < assumptions_.size()) {
      const Fact fact = assumptions_[assumed_levels_.size()];
      if (store_.holds(~fact)) return Verdict::Refuted;
      if (!store_.holds(fact)) store_.decide(fact);
      assumed_levels_.push_back(store_.level());
      continue;
    }
    if (relaxation_ != nullptr && !std::exchange(relaxation_is_current_, true)) {
      relaxation_->wake();
      continue;
    }
    std::optional<Fact> decision = relaxation_ != nullptr ? relaxation_->branch() : std::nullopt;
    relaxation_is_current_ = relaxation_is_current_ && !decision && !relaxation_->is_outdated();
    if (!decision) decision = brancher_.next();
    if (!decision) {
      if (!store_.wake_postponed() || store_.propagate())
        return is_stopped() ? Verdict::Paused : Verdict::Solved;
      meet_conflict();
      continue;
    }
    ++statistics_.nodes;
    store_.decide(*decision);
  }
  return Verdict::Refuted;
}

void Cdcl::meet_conflict() {
  ++statistics_.failures;
  contradictory_ = store_.impossible() || !learn_from_conflict();
}

bool Cdcl::learn_from_conflict() {
  const ConflictAnalyser::Lesson* lesson = analyser_.analyse(floor_);
  if (lesson == nullptr) {
    if (floor_ == 0) {
      backtrack(0);
      store_.impose(Fact(kFalseLit));
    }
    return false;
  }
  store_.spend(kWorkPerConflict);
  glue_learned_ += lesson->glue;
  brancher_.learn(lesson->atoms_met, parameters_->atom_decay);
  if (floor_ == 0) {
    if (parameters_->inspect) parameters_->inspect(store_, lesson->clause);
    if (exchange_ != nullptr) publish(lesson->clause, lesson->glue);
    for (const ClauseRef ref : lesson->clauses_met) {
      const Clause clause = store_.clauses()[ref];
      clause.set_activity(clause.activity() + clause_increment_);
    }
    clause_increment_ /= static_cast<float>(parameters_->clause_decay);
    ++learned_since_reduction_;
  }
  backtrack(lesson->backjump);
  store_.learn(lesson->clause, lesson->glue, clause_increment_);
  if (clause_increment_ > kLargestClauseActivity) {
    store_.clauses().for_each(
        [](Clause clause) { clause.set_activity(clause.activity() / kLargestClauseActivity); });
    clause_increment_ /= kLargestClauseActivity;
  }
  return true;
}

void Cdcl::backtrack(Level level) {
  store_.backtrack(level);
  brancher_.backtrack(level);
  relaxation_is_current_ = false;
  while (!assumed_levels_.empty() && assumed_levels_.back() > level) assumed_levels_.pop_back();
}

void Cdcl::publish(std::span<const Lit> clause, std::uint32_t glue) {
  constexpr std::size_t kLongestShared = 12;
  constexpr std::uint32_t kMostGlueShared = 4;
  const auto is_private = [&](Lit lit) {
    return store_.atom(lit).var.index() >= store_.problem().variables.size();
  };
  if (clause.size() > kLongestShared || glue > kMostGlueShared || std::ranges::any_of(clause, is_private))
    return;
  std::vector<Fact> facts;
  facts.reserve(clause.size());
  for (const Lit lit : clause) facts.push_back(store_.fact_of(lit));
  exchange_->publish(this, std::move(facts));
}

void Cdcl::restart() {
  ++statistics_.restarts;
  undo_decisions();
  if (floor_ != 0) return;
  if (learned_since_reduction_ >= reduction_gap_) {
    backtrack(0);
    if (store_.propagate() && !is_stopped()) forget_idle_clauses();
  }
  if (exchange_ == nullptr || store_.level() != 0) return;
  std::vector<Lit> clause;
  for (const std::vector<Fact>& facts : exchange_->collect(this, exchange_read_)) {
    clause.clear();
    for (const Fact fact : facts) clause.push_back(store_.lit_of(fact));
    store_.import_clause(clause, static_cast<std::uint32_t>(clause.size()), clause_increment_);
    ++learned_since_reduction_;
  }
}

// Keeps the clauses of least glue, while they are not too many, and the more active half of the others.
void Cdcl::forget_idle_clauses() {
  constexpr std::size_t kMostKeptForEver = 50'000;
  constexpr std::size_t kMostLiterals = 6'000'000;
  std::size_t lasting = 0;
  std::size_t literals = 0;
  std::vector<float> activities;
  const auto is_lasting = [&](Clause clause) { return clause.glue() <= parameters_->glue_kept_for_ever; };
  store_.clauses().for_each([&](Clause clause) {
    if (clause.glue() == 0) return;
    literals += clause.lits().size();
    is_lasting(clause) && ++lasting <= kMostKeptForEver ? void() : activities.push_back(clause.activity());
  });
  const auto middle = activities.begin() + std::ssize(activities) / 2;
  std::nth_element(activities.begin(), middle, activities.end());
  const float least = activities.empty() ? 0 : *middle;
  lasting = 0;
  store_.collect_garbage([&](Clause clause) {
    return (is_lasting(clause) && ++lasting <= kMostKeptForEver) || clause.activity() > least;
  });
  learned_since_reduction_ = 0;
  reduction_gap_ = literals > kMostLiterals ? std::max(reduction_gap_ / 2, parameters_->first_reduction / 4)
                                            : std::min(reduction_gap_ + parameters_->reduction_growth,
                                                       parameters_->longest_reduction_gap);
}

void Cdcl::retract_from(std::size_t index) {
  assumed_levels_.resize(std::min(index, assumed_levels_.size()));
  undo_decisions();
  assumptions_.resize(std::min(index, assumptions_.size()));
}

void Cdcl::return_to_root() {
  retract_from(0);
  backtrack(0);
  if (std::exchange(floor_, 0) == 0) return;
  store_.end_scratch();
  brancher_.use_scratch_activity(false);
  contradictory_ = store_.impossible();
}

void Cdcl::assume_now(Fact fact) {
  undo_decisions();
  store_.decide(fact);
  store_.propagate();
  assumptions_.push_back(fact);
  assumed_levels_.push_back(store_.level());
}

std::vector<std::size_t> Cdcl::core() {
  if (store_.impossible()) return {};
  std::vector<std::size_t> indices{failed_assumption()};
  for (const Level level : analyser_.levels_behind(~assumptions_[failed_assumption()])) {
    indices.push_back(std::ranges::lower_bound(assumed_levels_, level) - assumed_levels_.begin());
  }
  return indices;
}

void Cdcl::enclose(std::span<const Fact> facts) {
  contradictory_ = !store_.propagate();
  store_.begin_scratch();
  brancher_.use_scratch_activity(true);
  store_.decide(Fact(kTrueLit));
  floor_ = 1;
  contradictory_ =
      contradictory_ || !std::ranges::all_of(facts, [&](Fact fact) { return store_.impose(fact); });
}

void Cdcl::narrow_enclosure(Fact fact) {
  backtrack(floor_);
  contradictory_ = contradictory_ || !store_.impose(fact);
}

}  // namespace btlang
