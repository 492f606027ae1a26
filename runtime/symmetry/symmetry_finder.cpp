#include "runtime/symmetry/symmetry_finder.hpp"

#include <algorithm>
#include <set>

namespace btlang {
namespace {

constexpr unsigned kMostMissesInARow = 8;
constexpr std::uint64_t kStepsPerRestatedTerm = 12;

std::size_t count_moved(std::span<const std::uint32_t> partners) {
  std::size_t moved = 0;
  for (std::size_t point = 0; point < partners.size(); ++point) moved += partners[point] != point ? 1 : 0;
  return moved;
}

}  // namespace

SymmetryFinder::SymmetryFinder(const Model& model, const ModelStructure& structure)
    : canonical_(model, structure),
      refinement_(canonical_),
      orbits_(refinement_.colours().size()),
      steps_(3 * kStepsPerRestatedTerm * canonical_.reached().size()) {
  std::vector<bool> matters(model.variables.size());
  for (const Term term : canonical_.reached()) {
    if (canonical_.terms().op(term) == Op::Variable) matters[canonical_.terms().variable_index(term)] = true;
  }
  // Values come first, as their exchanges say the most for their cost.
  for (auto point = static_cast<std::uint32_t>(matters.size()); point-- > 0;) {
    if (matters[point] && !model.variables[point].domain.fixed()) waiting_.push_back(point);
  }
  for (auto point = static_cast<std::uint32_t>(refinement_.colours().size()); point-- > matters.size();)
    waiting_.push_back(point);
  skip_reached();
}

bool SymmetryFinder::is_done() const { return waiting_.empty() || misses_ >= kMostMissesInARow; }

void SymmetryFinder::skip_reached() {
  for (; !waiting_.empty(); waiting_.pop_back()) {
    const std::uint32_t point = waiting_.back();
    const Representatives representatives =
        representatives_.try_emplace(refinement_.colours()[point], Representatives{point, point})
            .first->second;
    if (orbits_.find(point) != orbits_.find(representatives.first) &&
        orbits_.find(point) != orbits_.find(representatives.last))
      return;
  }
}

// In a matrix, the last representative is the point's neighbour in its row or its column, or else the first
// one is. The guess that moves fewer points is the plain exchange of two rows or columns.
std::optional<Symmetry> SymmetryFinder::try_next() {
  const std::uint32_t point = waiting_.back();
  Representatives& representatives = representatives_.at(refinement_.colours()[point]);
  const ColourRefinement::Colours own = refinement_.individualised(point);
  std::vector<std::vector<std::uint32_t>> guesses;
  for (const std::uint32_t earlier :
       std::set<std::uint32_t, std::greater<>>{representatives.last, representatives.first}) {
    if (auto partners = ColourRefinement::match(refinement_.individualised(earlier), own))
      guesses.push_back(std::move(*partners));
  }
  std::ranges::stable_sort(guesses, {}, count_moved);
  std::optional<Symmetry> found;
  for (auto guess = guesses.begin(); guess != guesses.end() && !found; ++guess) {
    steps_ += kStepsPerRestatedTerm * canonical_.reached().size() / 2;
    Symmetry symmetry = refinement_.symmetry_of(*guess);
    if (!canonical_.is_invariant_under(symmetry)) continue;
    for (std::uint32_t each = 0; each < guess->size(); ++each) orbits_.join(each, (*guess)[each]);
    found = std::move(symmetry);
  }
  misses_ = found ? 0 : misses_ + 1;
  representatives.last = point;
  skip_reached();
  return found;
}

std::vector<std::uint32_t> SymmetryFinder::unlike_named_variables() const {
  std::vector<std::uint32_t> named;
  std::set<std::uint64_t> colours;
  for (std::uint32_t variable = 0; variable < canonical_.variables().size(); ++variable) {
    if (!refinement_.is_symbolic(variable)) continue;
    named.push_back(variable);
    colours.insert(refinement_.colours()[variable]);
  }
  // A few twins, such as nodes with no edge, make no matrix.
  return 4 * colours.size() > 3 * named.size() ? named : std::vector<std::uint32_t>();
}

}  // namespace btlang
