// What the cases cannot say: the Model's origins, stopping, the look of an error, and generated source.
#include <gtest/gtest.h>

#include "lang/data/data.hpp"
#include "lang/limits.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"
#include "tests/lang/answers.hpp"

namespace btlang::testing {
namespace {

std::string error_of(const std::string& text) {
  try {
    const Spec spec({"spec.bt", text});
  } catch (const Error& error) {
    return render(error.diagnostic());
  }
  return "no error";
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string whole;
  for (; times > 0; --times) whole += text;
  return whole;
}

TEST(FrontDoor, AnErrorShowsItsLineLoopValuesCallsAndHint) {
  EXPECT_EQ(error_of("def größe(xs, i) = xs[i - 1]\nlet v = [größe([1], k) for k in 0..1]\n"),
            "spec.bt:1:20: error: index -1 is out of range for a list of length 1\n"
            " 1 | def größe(xs, i) = xs[i - 1]\n"
            "   |                    ^^^^^^^^^\n"
            "  in the call größe(xs = [1], i = 0) at spec.bt:2:10\n"
            "  where k = 0\n"
            "  hint: an index does not count from the end: `last(xs)` is the last item\n");
}

TEST(FrontDoor, ALongLineIsShownInPart) {
  const std::string error =
      error_of("let v = [" + repeated("1, ", 1000) + "oops, " + repeated("1, ", 1000) + "]");
  EXPECT_LT(error.size(), 400);
  EXPECT_NE(error.find("oops, 1"), std::string::npos);
}

TEST(FrontDoor, ConstraintsKnowTheirPlaceLabelAndLoopValues) {
  const Spec spec(
      {"spec.bt",
       "var x[2] in 0..3\nfor s in ['a'] {\n  constraint f'{s}{i}': v > i for i, v in items(x)\n}"});
  const Origin origin = spec.model().origins[spec.model().constraints.at(1).origin];
  EXPECT_EQ(origin.site->line, 3);
  EXPECT_EQ(origin.site->column, 3);
  EXPECT_EQ(origin.site->text, "constraint f'{s}{i}': v > i for i, v in items(x)");
  EXPECT_EQ(origin.label, "a1");
  EXPECT_EQ(origin.where, "s = \"a\", i = 1, v = x[1]");
}

TEST(FrontDoor, EachOfManyConstraintsKeepsItsOwnOrigin) {
  const Spec spec({"spec.bt",
                   "var x in 0..999\nfor i in 0..<150 {\n"
                   "  constraint f'{\"é\" * i}': x != i; constraint x != 200 + i for p in [(-i, 7)]\n}"});
  const Model& model = spec.model();
  ASSERT_EQ(model.constraints.size(), 300);
  for (int i = 0; i < 150; ++i) {
    const auto at = 2 * static_cast<std::size_t>(i);
    const Origin first = model.origins[model.constraints[at].origin];
    const Origin second = model.origins[model.constraints[at + 1].origin];
    EXPECT_EQ(first.label, repeated("é", at / 2));
    EXPECT_EQ(first.where, "i = " + std::to_string(i));
    EXPECT_EQ(second.label, "");
    EXPECT_EQ(second.where, first.where + ", p = (" + std::to_string(-i) + ", 7)");
    EXPECT_EQ(second.site->column, 36);
  }
}

TEST(FrontDoor, ACopyOfAFinishedModelStillFindsItsTerms) {
  const Spec spec(
      {"spec.bt", "var x, y in 0..9\nconstraint x < y\nconstraint x + 1 < y\nconstraint x * y > 7"});
  Terms terms = spec.model().terms;
  for (Term term; term.id < spec.model().terms.size(); ++term.id) {
    const Terms& made = spec.model().terms;
    if (made.op(term) == Op::Variable) continue;
    EXPECT_EQ(terms.intern(made.op(term), made.operands(term), made.numbers(term), made.bounds(term)), term);
  }
}

TEST(FrontDoor, VariablesHaveTheirNames) {
  const Spec spec(
      {"spec.bt", "var none_at_all[0], a in bool\naux b[['x'], 2] in ['p', 'q']\nvar c[1..2] in [0.5]"});
  EXPECT_EQ(spec.variable_name(0), "a");
  EXPECT_EQ(spec.variable_name(2), "b[\"x\", 1]");
  EXPECT_EQ(spec.variable_name(4), "c[2]");
  EXPECT_EQ(to_text(spec.variable_coding(2).decode(1)), "q");
}

TEST(FrontDoor, AStoppedBuildNamesTheSlowLine) {
  StopFlag stop;
  const Inputs inputs{.stop = &stop, .progress = [&](const Place& /*place*/) { stop.raise(); }};
  try {
    const Spec spec({"spec.bt", "let n = 10 ** 6\nassert a + b >= 0 for a in 0..n for b in 0..n"}, inputs);
    FAIL();
  } catch (const BuildStopped& stopped) {
    EXPECT_EQ(stopped.place.line, 2);
  }
}

// The interpreter looks at the flag between its steps, so these are the steps that can be long.
TEST(FrontDoor, LongWorkOnValuesHeedsAStop) {
  const Value list = Value::list(items_of(Value::positions(1000)));
  const Value twin = Value::list(items_of(list));
  const Value big = exact::power(Value::integer(3), 1000);
  const std::vector<std::function<void()>> works{
      [&] { items_of(list); },
      [&] { std::ignore = list == twin; },
      [&] { std::ignore = list.hash(); },
      [&] { std::ignore = list.position_of(big); },
      [&] { to_literal(list); },
      [&] { exact::product(big, big); },
      [&] { parse_json("[" + repeated("1,", 1000) + "1]", "t.json"); },
      [&] { parse_table("a,b\n" + repeated("1,2\n", 1000), "t.csv"); },
  };
  StopFlag stop;
  stop.raise();
  for (const auto& work : works) {
    EXPECT_NO_THROW(work());
    const StopScope scope(&stop);
    EXPECT_THROW(work(), Stopped);
  }
  // The stop comes before the parser reaches the mistake.
  EXPECT_THROW(Spec({"spec.bt", "let a = 1\nlet b = ("}, {.stop = &stop}), BuildStopped);
}

TEST(FrontDoor, DeepNestingIsAnError) {
  constexpr std::size_t kDeep = 100'000;
  for (const char* opening :
       {"(", "[", "f(", "-", "not ", "2 ** ", "1 if true else ", "f\"{", "{1: ", "[1][0:]["}) {
    EXPECT_NE(error_of("let v = " + repeated(opening, kDeep) + "1").find("nested too deeply"),
              std::string::npos)
        << opening;
  }
  for (const std::string& text : {repeated("if true {", kDeep), "let v = [1]" + repeated("[:]", kDeep),
                                  "let v = [1" + repeated(" for i in [1]", kDeep) + "]"}) {
    EXPECT_NE(error_of(text).find("nested too deeply"), std::string::npos) << text.substr(0, 30);
  }
  const std::string deep_call = repeated("[", kMaxNesting - 10) + "f(n)" + repeated("]", kMaxNesting - 10);
  EXPECT_NE(error_of("def f(n) = " + deep_call + "\nlet v = f(0)").find("nested too deeply"),
            std::string::npos);
}

TEST(FrontDoor, LongChainsAreNotNesting) {
  const Spec spec({"spec.bt", "var x in 0..3\nconstraint x" + repeated(" + 1", 50'000) + " == 50002" +
                                  repeated(" or x == 0", 50'000)});
  EXPECT_EQ(solve(spec, Goal::Count).answer.count, 2);
}

TEST(FrontDoor, WindowsLineEndsChangeNothing) {
  const Spec spec({"spec.bt", "let text = \"\"\"\r\n  a\r\n\r\n  b\r\n\"\"\"\r\nshow text, 1 +\r\n 1\r\n"});
  EXPECT_EQ(solve(spec, Goal::One).shown, "a\n\nb 2\n");
}

}  // namespace
}  // namespace btlang::testing
