#pragma once

#include <span>
#include <vector>

#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

// Resolves a conflict to its first unique implication point, and minimises the clause.
class ConflictAnalyser {
 public:
  struct Lesson {
    std::vector<Lit> clause;  // As TrailStore::learn takes it.
    Level backjump = 0;
    std::uint32_t glue = 0;
    std::vector<Lit> atoms_met;
    std::vector<ClauseRef> clauses_met;
  };

  explicit ConflictAnalyser(TrailStore& store) : store_(&store) {}

  // What holds at the level `floor` or below counts as given. Nothing if that alone is the conflict.
  const Lesson* analyse(Level floor);

  // The levels whose decisions imply this true fact.
  std::vector<Level> levels_behind(Fact fact);

 private:
  enum class Mark : std::uint8_t { None, Wanted, Implied, NotImplied };

  struct Note {
    Int needed = 0;  // For a rise: the bound that the mark is about.
    Mark mark = Mark::None;
  };

  struct Cause {
    Position position;
    Int needed;
  };

  [[nodiscard]] Cause cause_of(Fact fact) const {
    if (fact.is_bound()) return {store_->position_of(fact), fact.bound()};
    return {store_->position_of(fact.lit()), store_->fact_of(fact.lit()).bound()};
  }
  [[nodiscard]] Level level_of(Position position) const { return store_->event(position).level; }
  [[nodiscard]] Fact fact_at(Position position) const;

  void begin(Level floor);
  // True if the event was not wanted before.
  bool want(Cause cause);
  Position resolve(Level level);

  void drop_weaker_bounds(Position first);
  void drop_implied();
  bool is_implied(Cause cause, Position user, unsigned depth);
  bool reason_is_implied(Position position, Int needed, unsigned depth);
  void write_lesson(Position first);

  TrailStore* store_;
  Level floor_ = 0;
  Lesson lesson_;
  std::vector<Note> notes_;
  std::vector<Position> noted_;
  std::vector<Position> earlier_;    // The wanted events below the conflict's level.
  std::vector<Position> strongest_;  // For each signed variable, its rise among those.
  std::vector<bool> level_wanted_;
  std::vector<Fact> facts_;

  Int effort_left_ = 0;
};

}  // namespace btlang
