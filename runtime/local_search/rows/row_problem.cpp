#include "runtime/local_search/rows/row_problem.hpp"

#include <algorithm>
#include <map>

#include "runtime/local_search/rows/sum_function.hpp"
#include "runtime/model/disjoint_sets.hpp"

namespace btlang::local {
namespace {

// These keep the set-up to about a second.
constexpr std::int64_t kMostTransitions = 10'000'000;
constexpr std::int64_t kMostVisits = 20'000'000;
constexpr std::size_t kMostLinkEntries = 5'000'000;
constexpr std::size_t kLeastMeanLength = 3;

// The variables of each constraint, in rising order.
std::vector<std::vector<VariableId>> scopes_of(const Tabulator& tabulator) {
  const LocalModel& model = tabulator.model();
  std::vector<std::vector<VariableId>> scopes;
  std::int64_t visits = 0;
  for (const Term constraint : model.constraints) {
    poll_stop();
    std::vector<VariableId>& scope = scopes.emplace_back();
    for (std::vector<Term> waiting{constraint}; !waiting.empty();) {
      const Term term = waiting.back();
      waiting.pop_back();
      if (++visits > kMostVisits || (is_global(model.terms.op(term)) && model.terms.op(term) != Op::Regular))
        throw Unsuited{};
      if (const auto variable = tabulator.sole_variable(term)) {
        scope.push_back(*variable);
      } else {
        std::ranges::copy(model.terms.operands(term), std::back_inserter(waiting));
      }
    }
    if (scope.empty()) throw Unsuited{};
    std::ranges::sort(scope);
    scope.erase(std::ranges::unique(scope).begin(), scope.end());
  }
  return scopes;
}

// Whatever is no sum lies in a row. So does a sum that meets such a piece twice, since fixed variables cut
// rows into pieces. Where all constraints are sums, those over neighbours in declared order make the rows.
DisjointSets join_rows(const Tabulator& tabulator, std::span<const std::vector<VariableId>> scopes) {
  const LocalModel& model = tabulator.model();
  const auto join = [](DisjointSets& sets, std::span<const VariableId> scope) {
    for (const VariableId variable : scope) sets.join(variable, scope[0]);
  };
  DisjointSets pieces(model.domains.size());
  bool has_pieces = false;
  for (std::size_t at = 0; at < scopes.size(); ++at) {
    if (is_comparison(model.terms.op(model.constraints[at])) || scopes[at].size() == 1) continue;
    join(pieces, scopes[at]);
    has_pieces = true;
  }
  DisjointSets rows = pieces;
  const std::vector<VariableId> used = tabulator.variables();
  std::vector<std::size_t> met_by(model.domains.size(), kNone);
  for (std::size_t at = 0; at < scopes.size(); ++at) {
    const auto& scope = scopes[at];
    bool is_inside = !has_pieces && std::ranges::upper_bound(used, scope.back()) -
                                            std::ranges::lower_bound(used, scope[0]) ==
                                        std::ssize(scope);
    for (const VariableId variable : scope)
      is_inside = std::exchange(met_by[pieces.find(variable)], at) == at || is_inside;
    if (is_inside) join(rows, scope);
  }
  return rows;
}

// Turns marks on the totals that are not allowed into distances.
void measure_breaches(std::vector<Int>& breaches) {
  for (Int& breach : breaches) breach *= std::ssize(breaches);
  for (std::size_t at = 1; at < breaches.size(); ++at)
    breaches[at] = std::min(breaches[at], breaches[at - 1] + 1);
  for (std::size_t at = breaches.size() - 1; at-- > 0;)
    breaches[at] = std::min(breaches[at], breaches[at + 1] + 1);
}

// Prices the cells, which are listed by variable and value, and enters them in the links.
void add_links(Tabulator& tabulator, std::span<const Term> limits, RowProblem& problem,
               std::vector<std::vector<RowProblem::Cell>>& cells) {
  std::map<std::vector<Share>, std::uint32_t> known;
  std::size_t size = 0;
  const auto link_of = [&](const SumFunction& function) -> RowProblem::Link& {
    size += function.outcomes.size();
    for (const Share& share : function.shares) size += share.amounts.size();
    if (size > kMostLinkEntries) throw Unsuited{};
    const auto [place, is_new] = known.try_emplace(function.shares, problem.links.size());
    if (!is_new) return problem.links[place->second];
    for (const auto& [variable, amounts] : function.shares) {
      for (std::size_t at = 0; at < amounts.size(); ++at) {
        if (amounts[at] != 0) cells[variable][at].entries.push_back({place->second, amounts[at]});
      }
    }
    const std::vector<Int> zeros(function.outcomes.size());
    return problem.links.emplace_back(RowProblem::Link{zeros, zeros});
  };
  const LinearForm objective = linear_form(tabulator.model().terms, tabulator.model().objective);
  problem.offset = objective.offset;
  for (const auto [coefficient, term] : objective.addends) {
    if (const auto variable = tabulator.narrow_variable(term)) {
      for (std::size_t at = 0; const Int value : tabulator.unary(term).values)
        cells[*variable][at++].cost += coefficient * value;
    } else {
      const SumFunction function = function_of_sum(tabulator, term);
      std::vector<Int>& costs = link_of(function).costs;
      for (std::size_t at = 0; at < costs.size(); ++at) costs[at] += coefficient * function.outcomes[at];
    }
  }
  for (const Term limit : limits) {
    const SumFunction function = function_of_sum(tabulator, limit);
    std::vector<Int>& breaches = link_of(function).breaches;
    for (std::size_t at = 0; at < breaches.size(); ++at) breaches[at] |= 1 - function.outcomes[at];
  }
  for (RowProblem::Link& link : problem.links) measure_breaches(link.breaches);
}

}  // namespace

RowProblem find_row_problem(Tabulator& tabulator) {
  const LocalModel& model = tabulator.model();
  const auto scopes = scopes_of(tabulator);
  DisjointSets sets = join_rows(tabulator, scopes);
  const std::vector<VariableId> used = tabulator.variables();
  std::map<std::size_t, std::vector<VariableId>> members;
  for (const VariableId variable : used) members[sets.find(variable)].push_back(variable);
  if (members.size() < 2 || used.size() < kLeastMeanLength * members.size()) throw Unsuited{};

  std::map<std::size_t, std::vector<Term>> inner;
  std::vector<Term> limits;
  for (std::size_t at = 0; at < scopes.size(); ++at) {
    const std::size_t row = sets.find(scopes[at][0]);
    const bool is_inside =
        std::ranges::all_of(scopes[at], [&](VariableId variable) { return sets.find(variable) == row; });
    (is_inside ? inner[row] : limits).push_back(model.constraints[at]);
  }
  std::vector<std::vector<RowProblem::Cell>> cells(model.domains.size());
  std::int64_t budget = kMostTransitions;
  for (const VariableId variable : used) {
    constexpr std::int64_t kTransitionsForACell = 4;
    if (tabulator.width(variable) > Tabulator::kWidestTable || budget < 0) throw Unsuited{};
    cells[variable].resize(tabulator.width(variable));
    budget -= kTransitionsForACell * std::ssize(cells[variable]);
  }
  RowProblem problem;
  add_links(tabulator, limits, problem, cells);
  for (auto rows_left = std::ssize(members); const auto& [root, variables] : members) {
    // A row may take a few times its share, so that a model that is too large is refused early.
    constexpr std::int64_t kMostShares = 3;
    const std::int64_t granted = std::min(budget, kMostShares * budget / rows_left--);
    std::int64_t left = granted;
    RowProblem::Row& row = problem.rows.emplace_back();
    row.graph = make_row_graph(tabulator, variables, inner[root], left);
    budget -= granted - left;
    for (const VariableId variable : variables)
      std::ranges::move(cells[variable], std::back_inserter(row.cells));
  }
  return problem;
}

}  // namespace btlang::local
