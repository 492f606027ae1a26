#include "runtime/local_search/assignment/permutation.hpp"

#include <algorithm>
#include <numeric>

namespace btlang::local {
namespace {

constexpr Wide kMostValues = 1 << 20;

// Gives a member a value, by a breadth-first search for an augmenting path.
bool match(const LocalModel& model, Permutation& permutation, VariableId member, std::span<const Int> choices,
           std::span<Int> values) {
  struct Step {
    VariableId variable;
    std::size_t from;
  };
  std::vector<Step> steps{{member, 0}};
  std::vector<bool> seen(permutation.holders.size());
  for (std::size_t at = 0; at < steps.size(); ++at) {
    poll_stop();
    const Domain& domain = model.domains[steps[at].variable];
    const auto free = std::ranges::find_if(
        choices, [&](Int value) { return permutation.holder(value) == kNone && domain.contains(value); });
    if (free != choices.end()) {
      for (Int value = *free;; at = steps[at].from) {
        permutation.holder(value) = steps[at].variable;
        std::swap(value, values[steps[at].variable]);
        if (at == 0) return true;
      }
    }
    for (const Int value : choices) {
      if (!domain.contains(value) || seen[value - permutation.first_value]) continue;
      seen[value - permutation.first_value] = true;
      steps.push_back({permutation.holder(value), at});
    }
  }
  return false;
}

// Where domains are much narrower than the whole range, swaps alone do not lead everywhere.
std::optional<Permutation> as_permutation(const LocalModel& model, Term constraint,
                                          const std::vector<bool>& taken) {
  if (model.terms.op(constraint) != Op::AllDifferent || !model.terms.numbers(constraint).empty())
    return std::nullopt;
  Permutation permutation;
  Interval hull{kMaxMagnitude, -kMaxMagnitude};
  Wide choices = 0;
  for (const Term item : model.terms.operands(constraint)) {
    const auto variable = model.as_variable(item);
    if (!variable || taken[*variable]) return std::nullopt;
    const Domain& domain = model.domains[*variable];
    permutation.members.push_back(*variable);
    hull = {std::min(hull.min, domain.min()), std::max(hull.max, domain.max())};
    choices += domain.size();
  }
  const Wide width = Wide{hull.max} - hull.min + 1;
  if (width > kMostValues || 2 * choices < width * permutation.members.size()) return std::nullopt;
  std::vector<VariableId> sorted = permutation.members;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) throw Unsuited{};
  permutation.first_value = hull.min;
  permutation.holders.assign(static_cast<std::size_t>(width), kNone);
  return permutation;
}

}  // namespace

std::vector<Permutation> take_permutations(const LocalModel& model, std::vector<Term>& constraints,
                                           std::span<Int> values, Random& random) {
  std::vector<Permutation> permutations;
  std::vector<bool> taken(values.size());
  std::erase_if(constraints, [&](Term constraint) {
    std::optional<Permutation> permutation = as_permutation(model, constraint, taken);
    if (!permutation) return false;
    std::vector<Int> choices(permutation->holders.size());
    std::iota(choices.begin(), choices.end(), permutation->first_value);
    random.shuffle(choices);
    for (const VariableId member : permutation->members) {
      taken[member] = true;
      if (!match(model, *permutation, member, choices, values)) throw Unsuited{};
    }
    permutations.push_back(std::move(*permutation));
    return true;
  });
  return permutations;
}

}  // namespace btlang::local
