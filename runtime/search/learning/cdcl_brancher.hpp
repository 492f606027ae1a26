#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/search/learning/structure.hpp"
#include "runtime/search/learning/vsids.hpp"
#include "runtime/search/objective_slopes.hpp"
#include "runtime/search/random.hpp"

namespace btlang {

// Chooses the decisions of a learning search.
class CdclBrancher {
 public:
  enum class Rule : std::uint8_t {
    Vsids,           // The most active atom, set as in the incumbent or else by its saved phase.
    ObjectivePhase,  // The most active atom, set towards a better objective or else by its saved phase.
    TargetPhase,  // The most active atom, set as on the longest trail without a conflict (Biere and Fleury,
                  // 2020).
    Fixed,        // The Problem's search phases.
    DomWdeg,      // The variable with the fewest values for its conflicts, and a value at random.
  };

  CdclBrancher(TrailStore& store, const ProblemStructure& structure, std::uint64_t seed);

  void use(Rule rule);
  void aim_at(const Objective& objective);
  // A value for each of the Problem's variables, or none at all.
  void follow(std::span<const Int> solution) { incumbent_.assign(solution.begin(), solution.end()); }
  // While this is on, activity is counted apart.
  void use_scratch_activity(bool scratch);

  // Never decides on this variable, which a strategy has added.
  void leave_alone(Var var);

  // Nothing if every variable of the Problem is fixed.
  std::optional<Fact> next();

  void learn(std::span<const Lit> atoms_met, double decay);
  void backtrack(Level level);

 private:
  // A list of phases, and for each level how much of it is known to be fixed.
  struct Agenda {
    struct Progress {
      Level level;
      std::uint32_t phase;
      std::uint32_t item;
    };

    std::span<const Phase> phases;
    std::vector<Progress> progress{{0, 0, 0}};
  };

  struct Picked {
    Var var;
    SearchPhase::Try first;
  };

  std::optional<Picked> pick(Agenda& agenda, std::size_t most_scanned);
  [[nodiscard]] bool is_open(Var var) const { return store_->range(var).min != store_->range(var).max; }
  [[nodiscard]] Fact confine(Var var, Interval values) const;
  [[nodiscard]] Fact towards(Var var, Int value) const;
  [[nodiscard]] Fact side_of(Lit lit) const;
  void update_target();
  Fact own_value(Var var);

  TrailStore* store_;
  const ProblemStructure* structure_;
  RandomDraws random_;
  bool varied_;
  Rule rule_ = Rule::Vsids;
  Vsids activity_;
  Vsids other_activity_;
  bool scratch_ = false;
  std::vector<float> conflicts_;
  std::vector<bool> left_alone_;
  std::vector<Phase> own_phases_;
  Agenda stated_;
  Agenda own_;

  std::vector<Slope> slopes_;
  std::vector<Int> target_;
  Position target_length_ = 0;
  unsigned target_episodes_ = 0;
  std::vector<Int> incumbent_;
};

}  // namespace btlang
