#include "runtime/explain/rotation.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/excerpt.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kMostValuesTried = 12;
constexpr std::size_t kMostVariablesCopied = 3;
// For each use of a variable by a member. It keeps this about as cheap as solving the members once.
constexpr std::int64_t kStepsPerUse = 100;

class Rotation {
 public:
  Rotation(const Suspects& suspects, std::span<const std::uint32_t> members, std::span<Int> values)
      : suspects_(&suspects), values_(values) {
    for (const std::uint32_t member : members) {
      for (const std::uint32_t variable : suspects[member].variables) users_[variable].push_back(member);
      steps_left_ += kStepsPerUse * std::ssize(suspects[member].variables);
    }
    for (const std::uint32_t variable : variables_in(suspects.model().terms, suspects.background()))
      users_.erase(variable);
  }

  Suspects::Set from(std::uint32_t first) {
    Suspects::Set needed;
    std::unordered_set<std::uint32_t> reached{first};
    for (path_.push_back({first, changes_for(first), std::nullopt}); !path_.empty();) {
      Stage& stage = path_.back();
      if (stage.made) values_[stage.made->variable] = stage.made->value;
      if (stage.changes.empty() || steps_left_ < 0) {
        path_.pop_back();
        continue;
      }
      const Clue change = stage.changes.back();
      stage.changes.pop_back();
      stage.made = {change.variable, std::exchange(values_[change.variable], change.value)};
      const std::optional<std::uint32_t> next =
          holds(stage.broken) ? only_broken_user(change.variable) : std::nullopt;
      if (!next || !reached.insert(*next).second) continue;
      needed.push_back(*next);
      path_.push_back({*next, changes_for(*next), std::nullopt});
    }
    return needed;
  }

 private:
  struct Stage {
    std::uint32_t broken;
    std::vector<Clue> changes;  // Still to try.
    std::optional<Clue> made;   // What the last change replaced.
  };

  // All of a few values, or else those beside the values that the member's variables have now.
  [[nodiscard]] std::vector<Clue> changes_for(std::uint32_t member) const {
    const std::span<const std::uint32_t> variables = (*suspects_)[member].variables;
    std::vector<Clue> changes;
    for (const std::uint32_t variable : variables) {
      if (!users_.contains(variable)) continue;
      const Domain& domain = suspects_->model().variables[variable].domain;
      std::vector<Int> values = domain.size() <= kMostValuesTried
                                    ? domain.values()
                                    : std::vector{values_[variable] - 1, values_[variable] + 1};
      for (const std::uint32_t other : variables.first(
               domain.size() <= kMostValuesTried ? 0 : std::min(variables.size(), kMostVariablesCopied)))
        values.insert(values.end(), {values_[other] - 1, values_[other], values_[other] + 1});
      for (const Int value : values) {
        if (value != values_[variable] && domain.contains(value)) changes.push_back({variable, value});
      }
    }
    return changes;
  }

  bool holds(std::uint32_t member) {
    const Suspects::Suspect& suspect = (*suspects_)[member];
    steps_left_ -= std::ssize(suspect.variables);
    if (suspect.clue) return values_[suspect.clue->variable] == suspect.clue->value;
    Evaluator& evaluator =
        evaluators_.try_emplace(member, suspects_->model().terms, suspect.conditions).first->second;
    evaluator.run(values_);
    for (std::size_t condition = 0; condition < suspect.conditions.size(); ++condition) {
      if (evaluator[condition] == 0) return false;
    }
    return true;
  }

  std::optional<std::uint32_t> only_broken_user(std::uint32_t variable) {
    std::optional<std::uint32_t> broken;
    for (const std::uint32_t user : users_.at(variable)) {
      if (!holds(user) && std::exchange(broken, user)) return std::nullopt;
    }
    return broken;
  }

  const Suspects* suspects_;
  std::span<Int> values_;
  std::unordered_map<std::uint32_t, Suspects::Set> users_;  // Of the variables that may change.
  std::unordered_map<std::uint32_t, Evaluator> evaluators_;
  std::vector<Stage> path_;
  std::int64_t steps_left_ = 0;
};

}  // namespace

Suspects::Set needed_by_rotation(const Suspects& suspects, std::span<const std::uint32_t> members,
                                 std::span<Int> values) {
  return Rotation(suspects, members, values).from(members.back());
}

}  // namespace btlang
