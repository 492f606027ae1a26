#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/model/model.hpp"
#include "runtime/model/term_builder.hpp"
#include "runtime/search/random.hpp"

namespace btlang {

enum class Family : std::uint8_t {
  Pairwise,
  Groups,
  Cover,
  Logic,
  Colouring,
  Sums,
  Ranges,
  Broad,
  Mixed,
  Arithmetic,
  Graph
};
inline constexpr std::array kFamilies{Family::Pairwise,  Family::Groups,     Family::Cover,  Family::Logic,
                                      Family::Colouring, Family::Sums,       Family::Ranges, Family::Broad,
                                      Family::Mixed,     Family::Arithmetic, Family::Graph};

// Makes small Models that lean towards the edges: negative values, holes, huge offsets, repeated variables.
class RandomModel {
 public:
  explicit RandomModel(std::uint64_t seed);

  Model& model() { return model_; }
  TermBuilder& make() { return make_; }
  Int between(Int min, Int max) { return min + static_cast<Int>(random_.below(max - min + 1)); }
  bool one_in(std::uint64_t odds) { return random_.one_in(odds); }

  // Few enough for every combination to be tried.
  void add_variables(bool with_helpers);
  // Variables that suit this operation, and a constraint that is mostly about it.
  void add_constraint_on(Op op);
  // Variables and constraints of a shape that some search is made for.
  void add_family(Family family);
  void require(Term condition) { model_.constraints.push_back({condition, {}}); }
  Term number(int depth);
  Term condition(int depth);

 private:
  Domain domain();
  Term variable() { return model_.variables[random_.below(model_.variables.size())].term; }
  Term apply(Op op, int depth);
  Term global(Op op, int depth);
  // An operation that passes the test.
  template <class Test>
  Op any_op(Test test) {
    for (;;) {
      if (const auto op = static_cast<Op>(random_.below(kOpCount)); test(op)) return op;
    }
  }
  std::vector<Term> numbers(Int count, int depth);
  std::vector<Term> conditions(Int count, int depth);
  std::vector<Term> sizes(Int count);
  std::vector<Int> constants(Int count, Int min, Int max);
  std::vector<Addend> addends(int depth);

  RandomDraws random_;
  Model model_;
  TermBuilder make_{model_.terms};
};

// For each assignment to the variables that are not helpers, its best objectives.
using Solutions = std::map<std::vector<Int>, std::vector<Int>>;

Solutions brute_force(const Model& model, std::span<const Clue> clues);
inline Solutions brute_force(const Model& model) { return brute_force(model, model.stated_clues()); }
std::vector<Int> decisions_in(const Model& model, std::span<const Int> values);
std::string describe(const Model& model);

// How many seeds a property test tries: `usual`, times BTLANG_TEST_EFFORT if that is set.
std::uint64_t seeds_to_try(std::uint64_t usual);

}  // namespace btlang
