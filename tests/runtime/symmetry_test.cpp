#include <gtest/gtest.h>

#include "runtime/symmetry/symmetry_finder.hpp"
#include "tests/runtime/oracle.hpp"

namespace btlang {
namespace {

using Matrix = std::vector<std::vector<Term>>;

Matrix add_matrix(RandomModel& random, Int rows, Int columns, const Domain& values) {
  Matrix matrix(rows, std::vector<Term>(columns));
  for (std::vector<Term>& row : matrix) {
    for (Term& cell : row) cell = random.model().add_variable(values);
  }
  return matrix;
}

Matrix transposed(const Matrix& matrix) {
  Matrix columns(matrix[0].size());
  for (const std::vector<Term>& row : matrix) {
    for (std::size_t at = 0; at < row.size(); ++at) columns[at].push_back(row[at]);
  }
  return columns;
}

Term total(TermBuilder& make, std::span<const Term> terms) {
  std::vector<Addend> addends;
  for (const Term term : terms) addends.push_back({1, term});
  return make.sum(addends);
}

std::vector<Symmetry> symmetries_of(const Model& model) {
  std::vector<Symmetry> found;
  for (SymmetryFinder finder(model, ModelStructure(model)); !finder.is_done();) {
    if (auto symmetry = finder.try_next()) found.push_back(std::move(*symmetry));
  }
  return found;
}

// A statement about a line of a matrix. One seed gives the same for every line.
Term about_line(TermBuilder& make, std::span<const Term> line, const Domain& values, std::uint64_t seed) {
  RandomDraws draws(seed);
  const auto at_most = [&](Term term) {
    return make.less_equal(term, make.constant(static_cast<Int>(draws.below(4))));
  };
  const auto count_of = [&](Int value) {
    std::vector<Term> hits;
    for (const Term cell : line) hits.push_back(make.equal(cell, make.constant(value)));
    return total(make, hits);
  };
  std::vector<Term> counts;
  for (const Int value : values.values()) counts.push_back(count_of(value));
  switch (draws.below(7)) {
    case 0: return make.global(Op::AllDifferent, line);
    case 1: return make.not_equal(line.front(), line.back());
    case 2: return at_most(make.max(counts));
    case 3: return at_most(counts[draws.below(counts.size())]);
    case 4: return at_most(total(make, line));
    case 5: return at_most(make.abs(make.minus(line[0], line[1])));
    default: return make.either(make.equal(line[0], line[1]), make.less(counts[0], counts[1]));
  }
}

// Its rows, columns or values are often alike, or all but alike.
void add_regular_model(RandomModel& random) {
  TermBuilder& make = random.make();
  const Int least = random.between(-1, 1);
  const Domain values = random.one_in(6) ? Domain::of_values(std::array<Int, 3>{-3, 0, 900})
                                         : Domain(least, least + random.between(1, 2));
  const Matrix rows = add_matrix(random, random.between(2, 3), values.size() == 2 ? 3 : 2, values);
  std::vector<Term> wishes;
  for (Int left = random.between(1, 3); left > 0; --left) {
    const auto seed = static_cast<std::uint64_t>(random.between(0, 1'000'000));
    const bool negated = random.one_in(4);
    const bool wished = random.one_in(3);
    for (const std::vector<Term>& line : random.one_in(2) ? rows : transposed(rows)) {
      const Term holds = about_line(make, line, values, random.one_in(15) ? seed + 1 : seed);
      const Term condition = negated ? make.negation(holds) : holds;
      wished ? wishes.push_back(condition) : random.require(condition);
    }
  }
  if (random.one_in(5)) random.require(random.condition(0));
  if (random.one_in(5)) wishes.push_back(rows[0][random.between(0, 1)]);
  if (!wishes.empty()) random.model().objectives.push_back(total(make, wishes));
  random.model().maximize = random.one_in(2);
}

std::vector<Int> image_of(const std::vector<Int>& values, const Symmetry& symmetry) {
  std::vector<Int> image(values.size());
  for (std::uint32_t variable = 0; variable < image.size(); ++variable)
    image[variable] = symmetry.renamed(variable, values[symmetry.images[variable].source]);
  return image;
}

bool keeps_solutions(const Symmetry& symmetry, const Solutions& solutions) {
  return std::ranges::all_of(solutions, [&](const auto& solution) {
    const auto image = solutions.find(image_of(solution.first, symmetry));
    return image != solutions.end() && image->second == solution.second;
  });
}

TEST(Symmetries, KeepSolutionsAndNeverChangeAnAnswer) {
  std::uint64_t symmetric = 0;
  const std::uint64_t seeds = seeds_to_try(500);
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    RandomModel random(seed);
    add_regular_model(random);
    const Solutions expected = brute_force(random.model());
    const std::vector<Symmetry> found = symmetries_of(random.model());
    symmetric += found.empty() ? 0 : 1;
    for (const Symmetry& symmetry : found)
      ASSERT_TRUE(keeps_solutions(symmetry, expected)) << "seed " << seed << '\n' << describe(random.model());
    ASSERT_EQ(fault_in_answers(random.model(), expected, seed), "") << "seed " << seed;
  }
  EXPECT_GT(symmetric, seeds / 2);
}

TEST(Symmetries, OfALatinRectangleAreItsRowsColumnsAndValues) {
  RandomModel random(1);
  const Matrix rows = add_matrix(random, 3, 4, {1, 5});
  for (const Matrix& lines : {rows, transposed(rows)}) {
    for (const std::vector<Term>& line : lines) random.require(random.make().global(Op::AllDifferent, line));
  }
  EXPECT_EQ(symmetries_of(random.model()).size(), 2U + 3U + 4U);
}

TEST(Symmetries, AreNotTakenOnTrust) {
  RandomModel random(1);
  const std::vector<Term> row = add_matrix(random, 1, 2, {1, 3})[0];
  random.require(random.make().less(row[0], row[1]));
  CanonicalModel canonical(random.model(), ModelStructure(random.model()));
  EXPECT_TRUE(canonical.is_invariant_under({{{0}, {1}}}));
  EXPECT_FALSE(canonical.is_invariant_under({{{1}, {0}}}));
  EXPECT_FALSE(canonical.is_invariant_under({{{0, 1}, {1, 1}}, {{}, {{1, 2}, {2, 1}}}}));
}

// With clauses alone, each way to number the groups would need a refutation of its own.
TEST(Symmetries, ShortenAProof) {
  constexpr Int kGroups = 12;
  RandomModel random(1);
  TermBuilder& make = random.make();
  const std::vector<Term> group = add_matrix(random, 1, kGroups + 1, {1, kGroups})[0];
  std::vector<Term> clashes;
  for (std::size_t second = 1; second < group.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first)
      clashes.push_back(make.equal(group[first], group[second]));
  }
  random.model().objectives.push_back(total(make, clashes));
  Listener nobody;
  const Answer answer = Solver(random.model()).solve({.work_limit = 500 * kMillisecondOfWork}, nobody);
  EXPECT_EQ(answer.status, Status::Optimal);
  EXPECT_EQ(answer.objectives, std::vector<Int>{1});
}

}  // namespace
}  // namespace btlang
