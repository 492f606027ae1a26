// Conflicts and generated puzzles, against brute force.
#include "runtime/explain/explain.hpp"

#include <gtest/gtest.h>

#include <set>
#include <utility>

#include "runtime/generate/generate.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang {
namespace {

void require(Model& model, Term condition) {
  model.constraints.push_back({condition, model.origins.add({}, "", "")});
}

std::size_t solution_count(Model model, std::span<const Clue> clues) {
  TermBuilder make(model.terms);
  for (const auto [variable, value] : clues)
    require(model, make.equal(model.variables[variable].term, make.constant(value)));
  return brute_force(model).size();
}

bool can_hold(Model model, const Conflict& conflict) {
  std::erase_if(model.constraints, [&](Constraint constraint) {
    return std::ranges::count(conflict.constraints, constraint.origin.id, &OriginId::id) == 0;
  });
  return solution_count(std::move(model), conflict.clues) > 0;
}

template <class Member>
void expect_each_is_needed(const Model& model, const Conflict& conflict,
                           std::vector<Member> Conflict::* members) {
  for (std::ptrdiff_t dropped = 0; dropped < std::ssize(conflict.*members); ++dropped) {
    Conflict smaller = conflict;
    (smaller.*members).erase((smaller.*members).begin() + dropped);
    EXPECT_TRUE(can_hold(model, smaller));
  }
}

TEST(Explain, EachConflictIsImpossibleAndNeedsEveryMember) {
  int with_several = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(300) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomModel random(seed);
    Model& model = random.model();
    random.add_variables(true);
    std::vector<Clue> clues;
    if (random.one_in(2) && !model.variables[0].domain.empty())
      clues.push_back({0, model.variables[0].domain.max()});
    try {
      while (model.constraints.size() < 12) {
        require(model, random.make().either(random.condition(1), random.condition(0)));
      }
    } catch (const Overflow&) {
      continue;
    }
    if (solution_count(model, clues) > 0) continue;
    const Conflict conflict = explain(model, clues, {}, seed % 2 == 0 ? Effort::Minimal : Effort::Quick);
    EXPECT_TRUE(conflict.minimal);
    EXPECT_FALSE(can_hold(model, conflict));
    expect_each_is_needed(model, conflict, &Conflict::constraints);
    expect_each_is_needed(model, conflict, &Conflict::clues);
    with_several += conflict.constraints.size() + conflict.clues.size() > 1 ? 1 : 0;
  }
  EXPECT_GT(with_several, 30);
}

Model rising_chain(std::size_t length) {
  Model model;
  TermBuilder make(model.terms);
  model.add_variable({0, 1000});
  for (std::size_t at = 1; at < length; ++at) {
    const Term next = model.add_variable({0, 1000});
    require(model, make.less(model.variables[at - 1].term, next));
  }
  return model;
}

TEST(Explain, PrefersASmallConflictToOneThatComesFirst) {
  Model model = rising_chain(60);
  TermBuilder make(model.terms);
  require(model, make.less(model.variables[59].term, model.variables[0].term));
  require(model, make.less(model.variables[0].term, model.variables[59].term));
  EXPECT_EQ(explain(model, {}, {}, Effort::Minimal).constraints.size(), 2);
}

TEST(Explain, QuicklyShowsThatALongConflictNeedsEveryMember) {
  constexpr std::size_t kLength = 1002;
  Model ring;
  TermBuilder make(ring.terms);
  while (ring.variables.size() < kLength - 1) ring.add_variable({0, 1});
  for (std::size_t at = 0; at < kLength - 1; ++at)
    require(ring, make.not_equal(ring.variables[at].term, ring.variables[(at + 1) % (kLength - 1)].term));
  for (const Model& model : {ring, rising_chain(kLength)}) {
    const Conflict conflict = explain(model, {}, {}, Effort::Quick);
    EXPECT_TRUE(conflict.minimal);
    EXPECT_EQ(conflict.constraints.size(), kLength - 1);
  }
}

TEST(Explain, QuicklyFindsClashingCluesInAHugeModel) {
  Model model;
  TermBuilder make(model.terms);
  for (Term last = model.add_variable({0, 9}); model.variables.size() < 100'000;) {
    const Term next = model.add_variable({0, 9});
    require(model, make.not_equal(std::exchange(last, next), next));
  }
  const Conflict conflict = explain(model, std::array{Clue{90'000, 3}, Clue{90'001, 3}}, {}, Effort::Quick);
  EXPECT_TRUE(conflict.minimal);
  EXPECT_EQ(conflict.constraints.size(), 1);
}

TEST(Explain, FindsAShortConflictAnywhereInALongModel) {
  for (const std::size_t place : {700, 2047, 3000, 4990}) {
    Model model;
    TermBuilder make(model.terms);
    for (Term last = model.add_variable({0, 1}); model.variables.size() < 5000;) {
      const Term next = model.add_variable({0, 1});
      require(model, make.not_equal(std::exchange(last, next), next));
      if (model.variables.size() == place)
        require(model, make.not_equal(model.variables[place - 5].term, next));
    }
    const Conflict conflict = explain(model, {}, {}, Effort::Quick);
    EXPECT_TRUE(conflict.minimal);
    EXPECT_EQ(conflict.constraints.size(), 5);
  }
}

TEST(Explain, WhenStoppedGivesASetThatIsStillImpossible) {
  const Model model = rising_chain(5);
  StopFlag stop;
  stop.raise();
  const Conflict conflict = explain(model, std::array{Clue{4, 3}}, {.stop = &stop}, Effort::Minimal);
  EXPECT_FALSE(conflict.minimal);
  EXPECT_EQ(conflict.constraints.size() + conflict.clues.size(), 5);
}

TEST(Explain, BlamesAnEmptyDomainAlone) {
  Model model = rising_chain(3);
  model.add_variable({});
  const Conflict conflict = explain(model, {}, {}, Effort::Quick);
  EXPECT_EQ(conflict.empty_variable, 3);
  EXPECT_TRUE(conflict.constraints.empty());
}

Model latin_square(std::uint32_t size) {
  Model model;
  Given& given = model.givens.emplace_back();
  std::vector<std::vector<Term>> lines(std::size_t{2} * size);
  for (std::uint32_t cell = 0; cell < size * size; ++cell) {
    given.cells.push_back(cell);
    lines[cell / size].push_back(model.add_variable({1, size}));
    lines[size + cell % size].push_back(model.variables.back().term);
  }
  for (const auto& line : lines) require(model, TermBuilder(model.terms).global(Op::AllDifferent, line));
  return model;
}

using Puzzle = std::vector<std::pair<std::uint32_t, Int>>;

std::vector<Puzzle> puzzles(const Model& model, std::uint64_t count, const Request& request,
                            Generated expected) {
  std::vector<Puzzle> made;
  const auto keep = [&](std::span<const Clue> clues) {
    made.emplace_back();
    for (const auto [variable, value] : clues) made.back().emplace_back(variable, value);
  };
  EXPECT_EQ(generate(model, 0, count, request, keep), expected);
  return made;
}

TEST(Generate, PuzzlesHaveOneSolutionAndNoSpareClue) {
  const Model model = latin_square(3);
  const Solutions squares = brute_force(model);
  const auto solutions_of = [&](const Puzzle& puzzle) {
    return std::ranges::count_if(squares, [&](const auto& square) {
      return std::ranges::all_of(puzzle, [&](auto clue) { return square.first[clue.first] == clue.second; });
    });
  };
  const std::vector<Puzzle> made = puzzles(model, 40, {}, Generated::All);
  EXPECT_EQ(std::set(made.begin(), made.end()).size(), 40);
  for (const Puzzle& puzzle : made) {
    EXPECT_EQ(solutions_of(puzzle), 1);
    for (const auto& clue : puzzle) {
      Puzzle fewer = puzzle;
      std::erase(fewer, clue);
      EXPECT_GT(solutions_of(fewer), 1);
    }
  }
}

TEST(Generate, OnlyTheSeedDecidesThePuzzles) {
  const Model model = latin_square(6);
  const std::vector<Puzzle> made = puzzles(model, 30, {.threads = 1, .seed = 7}, Generated::All);
  EXPECT_EQ(made, puzzles(model, 30, {.threads = 3, .seed = 7}, Generated::All));
  EXPECT_NE(made, puzzles(model, 30, {.threads = 1, .seed = 8}, Generated::All));
}

TEST(Generate, SaysWhyItFallsShort) {
  Model model = latin_square(2);
  EXPECT_EQ(puzzles(model, 20, {}, Generated::NoMore).size(), 8);
  model.add_variable({0, 1});
  puzzles(model, 1, {}, Generated::Undetermined);
  require(model, Terms::kFalse);
  puzzles(model, 1, {}, Generated::NoSolution);
}

}  // namespace
}  // namespace btlang
