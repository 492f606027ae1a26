// Gives a satisfaction problem with resources, and no search order of its own, the order that fills each
// timeline from its start. Separate timelines, such as the two axes of a packing, come one after the other.
#include <algorithm>
#include <map>
#include <set>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/compile/strengthening.hpp"
#include "runtime/model/disjoint_sets.hpp"

namespace btlang {

void add_time_order(Problem& problem) {
  const auto is_resource = [](const Primitive& primitive) {
    return std::holds_alternative<Cumulative>(primitive);
  };
  if (!problem.phases.empty() || !problem.objectives.empty() ||
      std::ranges::none_of(problem.primitives, is_resource))
    return;
  DisjointSets timelines(problem.variables.size());
  std::set<View> starts;
  for (const Primitive& primitive : problem.primitives) {
    const auto* linear = std::get_if<Linear>(&primitive);
    if (linear != nullptr && linear->condition == kTrueLit && is_difference(linear->sum)) {
      timelines.join(linear->sum.vars[0].var.index(), linear->sum.vars[1].var.index());
    }
    if (!is_resource(primitive)) continue;
    const std::vector<Task>& tasks = std::get<Cumulative>(primitive).tasks;
    for (const Task& task : tasks) {
      starts.insert(task.start);
      timelines.join(task.start.var.index(), tasks[0].start.var.index());
    }
  }
  std::map<std::size_t, std::size_t> phase_of;
  for (const View start : starts) {
    const auto [entry, fresh] =
        phase_of.try_emplace(timelines.find(start.var.index()), problem.phases.size());
    if (fresh) problem.phases.push_back({{}, SearchPhase::Pick::SmallestValue, SearchPhase::Try::Min});
    problem.phases[entry->second].items.push_back(start);
  }
}

}  // namespace btlang
