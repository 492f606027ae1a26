#include <gtest/gtest.h>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/meaning.hpp"
#include "runtime/model/model.hpp"
#include "runtime/model/term_bounds.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {
namespace {

std::vector<Interval> small_intervals() {
  std::vector<Interval> intervals;
  for (Int min = -4; min <= 4; ++min) {
    for (Int max = min; max <= 4; ++max) intervals.push_back({min, max});
  }
  return intervals;
}

bool bounds_hold(Op op, Interval left, Interval right) {
  const Terms terms;
  const Interval bounds = result_bounds(op, std::array{left, right});
  for (const Int a : Domain(left.min, left.max).values()) {
    for (const Int b : Domain(right.min, right.max).values()) {
      if (!bounds.contains(meaning(terms, op, std::array{a, b}, {}))) return false;
    }
  }
  return true;
}

TEST(Terms, BoundsHoldEveryResult) {
  for (const Op op : {Op::Product, Op::Quotient, Op::Remainder, Op::Power, Op::Abs, Op::Min, Op::Max}) {
    for (const Interval left : small_intervals()) {
      for (const Interval right : small_intervals()) {
        ASSERT_TRUE(bounds_hold(op, left, right)) << static_cast<int>(op) << " on " << left.min << ".."
                                                  << left.max << ", " << right.min << ".." << right.max;
      }
    }
  }
}

TEST(Terms, EqualTermsAreShared) {
  Model model;
  TermBuilder make(model.terms);
  const Term x = model.add_variable({0, 9});
  const Term y = model.add_variable({0, 9});
  EXPECT_EQ(make.plus(x, y), make.plus(y, x));
  EXPECT_EQ(make.equal(x, y), make.equal(make.affine(2, y), make.affine(2, x)));
  EXPECT_EQ(make.less(x, make.constant(10)), Terms::kTrue);
}

TEST(Terms, ComparisonsUse128BitsButValuesMustFit) {
  Model model;
  TermBuilder make(model.terms);
  const Term x = model.add_variable({-kMaxMagnitude, kMaxMagnitude});
  const Term y = model.add_variable({-kMaxMagnitude, kMaxMagnitude});
  Evaluator less(model.terms, std::array{make.less(x, y)});
  less.run(std::array{-kMaxMagnitude, kMaxMagnitude});
  EXPECT_EQ(less[0], 1);
  EXPECT_THROW(make.minus(x, y), Overflow);
  EXPECT_THROW(make.product(x, y), Overflow);
}

TEST(Domain, IntersectsInPlaceAsItDoesByCopy) {
  const Domain pieces = Domain::of_intervals({{0, 2}, {4, 4}, {6, 8}, {10, 11}});
  for (Int min = -1; min <= 12; ++min) {
    for (Int max = min; max <= 12; ++max) {
      const Domain allowed = Domain::of_intervals({{min, max}, {7, 7}}).complement();
      Domain narrowed = pieces;
      narrowed.intersect(allowed);
      EXPECT_TRUE(narrowed == pieces.intersection(allowed)) << min << ".." << max;
    }
  }
}

TEST(Domain, IntersectsAndComplements) {
  const Domain odd = Domain::of_values(std::array<Int, 4>{5, 1, 3, 3});
  EXPECT_EQ(odd.values(), (std::vector<Int>{1, 3, 5}));
  EXPECT_EQ(odd.complement().intersection({0, 5}).values(), (std::vector<Int>{0, 2, 4}));
  EXPECT_EQ(odd.at_least(2), 3);
  EXPECT_EQ(odd.at_most(4), 3);
  EXPECT_TRUE(odd.intersection(odd.complement()).empty());
}

}  // namespace
}  // namespace btlang
