#include "runtime/search/learning/conflict_analyser.hpp"

#include <algorithm>
#include <utility>

namespace btlang {
namespace {

constexpr unsigned kDeepestMinimisation = 24;
// Facts that minimising may look at, for each that the analysis met.
constexpr Int kMinimisingEffort = 20;

constexpr Work kWorkPerFact = 8;

}  // namespace

Fact ConflictAnalyser::fact_at(Position position) const {
  const Event& event = store_->event(position);
  return event.is_bound ? Fact(Var{event.code}, notes_[position].needed) : Fact(Lit{event.code});
}

void ConflictAnalyser::begin(Level floor) {
  floor_ = floor;
  for (const Position position : noted_) notes_[position] = {};
  noted_.clear();
  earlier_.clear();
  if (notes_.size() < store_->trail_size()) notes_.resize(2 * std::size_t{store_->trail_size()});
  strongest_.resize(2 * store_->variable_count());
}

bool ConflictAnalyser::want(Cause cause) {
  if (level_of(cause.position) <= floor_) return false;
  Note& note = notes_[cause.position];
  if (note.mark == Mark::Wanted) {
    note.needed = std::max(note.needed, cause.needed);
    return false;
  }
  note = {cause.needed, Mark::Wanted};
  noted_.push_back(cause.position);
  return true;
}

const ConflictAnalyser::Lesson* ConflictAnalyser::analyse(Level floor) {
  begin(floor);
  facts_.assign(store_->conflict().begin(), store_->conflict().end());
  Level level = 0;
  for (const Fact fact : facts_) level = std::max(level, level_of(store_->position_of(fact)));
  if (level <= floor) return nullptr;
  lesson_.atoms_met.clear();
  lesson_.clauses_met.clear();
  const Position first = resolve(level);
  drop_weaker_bounds(first);
  drop_implied();

  write_lesson(first);
  return &lesson_;
}

// Replaces the events of this level by their reasons, latest first, until one is left, and returns it.
Position ConflictAnalyser::resolve(Level level) {
  std::size_t open = 0;
  for (Position position = store_->trail_size();;) {
    store_->spend(kWorkPerFact * facts_.size() + 4 * kWorkPerFact);
    for (const Fact fact : facts_) {
      const Cause cause = cause_of(fact);
      if (!want(cause)) continue;
      if (!fact.is_bound()) lesson_.atoms_met.push_back(fact.lit());
      level_of(cause.position) == level ? static_cast<void>(++open) : earlier_.push_back(cause.position);
    }
    do --position;
    while (notes_[position].mark != Mark::Wanted);
    if (--open == 0) return position;
    notes_[position].mark = Mark::None;
    const Reason reason = store_->event(position).reason;
    if (reason.kind() == Reason::Kind::Clause) lesson_.clauses_met.push_back(reason.detail());
    facts_.clear();
    store_->explain(position, notes_[position].needed, facts_);
  }
}

// Of several bounds on one variable, the latest says all.
void ConflictAnalyser::drop_weaker_bounds(Position first) {
  for (const Position position : earlier_) {
    const Event& event = store_->event(position);
    if (event.is_bound) strongest_[event.code] = std::max(strongest_[event.code], position);
  }
  const Event& asserted = store_->event(first);
  std::erase_if(earlier_, [&](Position position) {
    const Event& event = store_->event(position);
    if (!event.is_bound) return false;
    const bool under_asserted = asserted.is_bound && asserted.code == event.code;
    if (under_asserted) strongest_[event.code] = 0;
    if (strongest_[event.code] == position) return false;
    // The asserted bound is never dropped, so other proofs may rest on what it implies.
    notes_[position].mark = under_asserted ? Mark::Implied : Mark::None;
    return true;
  });
}

void ConflictAnalyser::drop_implied() {
  level_wanted_.assign(store_->level() + 1, false);
  for (const Position position : earlier_) level_wanted_[level_of(position)] = true;
  effort_left_ = kMinimisingEffort * std::ssize(noted_) + 100;
  const Int effort = effort_left_;
  // Every proof rests on earlier events only, so dropping several cannot be circular.
  std::vector<Position> kept;
  for (const Position position : earlier_) {
    if (!reason_is_implied(position, notes_[position].needed, 0)) kept.push_back(position);
  }
  for (const Position position : earlier_) {
    if (store_->event(position).is_bound) strongest_[store_->event(position).code] = 0;
  }
  earlier_ = std::move(kept);
  store_->spend(kWorkPerFact * static_cast<Work>(effort - effort_left_));
}

bool ConflictAnalyser::reason_is_implied(Position position, Int needed, unsigned depth) {
  if (depth > kDeepestMinimisation || effort_left_ < 0 ||
      store_->event(position).reason.kind() == Reason::Kind::Decision) {
    return false;
  }
  const std::size_t start = facts_.size();
  store_->explain(position, needed, facts_);
  const std::size_t end = facts_.size();
  effort_left_ -= static_cast<Int>(end - start) + 1;
  std::size_t at = start;
  while (at < end && is_implied(cause_of(facts_[at]), position, depth)) ++at;
  facts_.resize(start);
  return at == end;
}

bool ConflictAnalyser::is_implied(Cause cause, Position user, unsigned depth) {
  const Event& event = store_->event(cause.position);
  if (event.level <= floor_) return true;
  const Note note = notes_[cause.position];
  if (note.mark == Mark::Wanted) return cause.needed <= note.needed;
  if (note.mark == Mark::Implied && cause.needed <= note.needed) return true;
  if (event.is_bound && strongest_[event.code] > cause.position && strongest_[event.code] < user) return true;
  if (note.mark == Mark::NotImplied || !level_wanted_[event.level]) return false;
  const bool implied = reason_is_implied(cause.position, cause.needed, depth + 1);
  if (note.mark == Mark::None) noted_.push_back(cause.position);
  if (implied || note.mark == Mark::None)
    notes_[cause.position] = {cause.needed, implied ? Mark::Implied : Mark::NotImplied};
  return implied;
}

void ConflictAnalyser::write_lesson(Position first) {
  std::ranges::sort(earlier_, std::greater<>());
  earlier_.insert(earlier_.begin(), first);
  lesson_.clause.clear();
  lesson_.glue = 0;
  Level last_level = 0;
  for (const Position position : earlier_) {
    const Fact fact = fact_at(position);
    lesson_.clause.push_back(~store_->lit_of(fact));
    if (fact.is_bound()) lesson_.atoms_met.push_back(lesson_.clause.back());
    if (std::exchange(last_level, level_of(position)) != level_of(position)) ++lesson_.glue;
  }
  lesson_.backjump = earlier_.size() > 1 ? level_of(earlier_[1]) : floor_;
}

std::vector<Level> ConflictAnalyser::levels_behind(Fact fact) {
  begin(0);
  std::vector<Level> levels;
  std::size_t open = want(cause_of(fact)) ? 1 : 0;
  for (Position position = store_->position_of(fact); open > 0; --position) {
    if (notes_[position].mark != Mark::Wanted) continue;
    --open;
    if (store_->event(position).reason.kind() == Reason::Kind::Decision) levels.push_back(level_of(position));
    facts_.clear();
    store_->explain(position, notes_[position].needed, facts_);
    store_->spend(kWorkPerFact * (facts_.size() + 1));
    for (const Fact each : facts_) open += want(cause_of(each)) ? 1 : 0;
  }
  return levels;
}

}  // namespace btlang
