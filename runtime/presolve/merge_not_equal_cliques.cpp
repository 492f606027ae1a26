// Replaces cliques of `a != b` by alldifferent, which also knows when each value needs a place.
#include <algorithm>
#include <array>

#include "runtime/model/clique_cover.hpp"
#include "runtime/model/stopping.hpp"
#include "runtime/presolve/rewrite.hpp"

namespace btlang {
namespace {

// A smaller clique gains only if it has no value to spare.
constexpr std::size_t kSmallestLooseClique = 5;

bool says_two_differ(const Model& model, Requirement requirement) {
  const Terms& terms = model.terms;
  const Term term = requirement.condition;
  if (terms.op(term) != (requirement.truth ? Op::AllDifferent : Op::IsZero)) return false;
  const auto sides = terms.operands(term);
  const bool is_plain = requirement.truth ? terms.numbers(term).empty()
                                          : std::ranges::equal(terms.numbers(term), std::array{1, -1, 0});
  // Terms with two values compile to literals, for which clauses are better.
  return is_plain && sides.size() == 2 && sides[0] != sides[1] &&
         std::ranges::all_of(sides, [&](Term side) { return values_of(model, side).size() > 2; });
}

}  // namespace

std::size_t merge_not_equal_cliques(Rewriter& rewriter) {
  const Model& model = rewriter.model();
  const auto requirements = rewriter.structure().requirements();
  std::vector<Edge> edges;
  std::vector<std::uint32_t> sources;
  std::uint32_t nodes = 0;
  for (std::uint32_t at = 0; at < requirements.size(); ++at, poll_stop()) {
    if (!says_two_differ(model, requirements[at])) continue;
    const auto sides = model.terms.operands(requirements[at].condition);
    edges.push_back({sides[0].id, sides[1].id});
    sources.push_back(at);
    nodes = std::max({nodes, sides[0].id + 1, sides[1].id + 1});
  }

  CliqueCover cover(edges, nodes);
  std::vector<std::pair<std::vector<Term>, std::uint32_t>> cliques;  // Each with its source.
  cover.search([&](std::span<const std::uint32_t> clique) {
    std::vector<Term> items;
    for (const std::uint32_t id : clique) items.push_back({id});
    if (items.size() < kSmallestLooseClique && values_among(model, items).size() > items.size()) return false;
    cliques.emplace_back(std::move(items), sources[cover.seed()]);
    return true;
  });

  for (const auto& [items, source] : cliques)
    rewriter.add(rewriter.make().global(Op::AllDifferent, items), source);
  for (std::size_t at = 0; !cliques.empty() && at < edges.size(); ++at, poll_stop()) {
    if (cover.covers(edges[at])) rewriter.remove(sources[at]);
  }
  return cliques.size();
}

}  // namespace btlang
