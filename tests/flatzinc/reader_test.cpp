#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/flatzinc/reading.hpp"

namespace btlang::flatzinc {
namespace {

std::string error_in(const std::string& text) {
  try {
    read(text);
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.diagnostic().place.value().line, error.what());
  }
  return "no error";
}

Interval inferred(const std::string& items) {
  Program program = parse({"test.fzn", "var int: x; var int: y; var 2..5: k;" + items + "solve satisfy;"});
  infer_bounds(program);
  return program.bounds(Scalar::of_variable(0));
}

TEST(FlatZincSyntax, ReadsEveryKindOfItem) {
  EXPECT_EQ(solutions(R"(% A comment; with a semicolon.
      predicate unused(array [int] of var int: xs, set of int: s);
      int: n = 0x10; bool: yes = true; float: f = -1.5e3; set of int: odd = {5, 1, 3};
      array [1..2] of float: fs = [1.0, 2e2]; array [1..2] of set of int: sets = [1..2, {}];
      array [1..0] of int: none = []; array [1..2] of int: signs = [+1, -0o1,];
      var 1..5: x :: output_var :: mzn_path("a \"quoted\"; % text") :: odd([nested(f, 1.5, {2}), unknown]);
      array [1..2] of var 0..20: ys;
      var 18..99: alias :: output_var = ys[2];
      var bool: fixed :: output_var = yes;
      constraint set_in(x, odd) :: domain;
      constraint int_lin_eq(signs, [alias, x], n);  constraint int_eq(ys[1], signs[1]);
      solve :: restart_geometric(1.5, 100) satisfy; % The end.)"),
            (Rows{{3, 19, 1}}));
}

TEST(FlatZincSyntax, NumberedNamesDifferByTheirSpelling) {
  EXPECT_EQ(
      solutions("var 1..1: X_INTRODUCED_1_ :: output_var; var 2..2: X_INTRODUCED_01_ :: output_var;"
                "var 3..3: X_INTRODUCED_ :: output_var; var 4..4: X_INTRODUCED_99999999999_ :: output_var;"
                "solve satisfy;"),
      (Rows{{1, 2, 3, 4}}));
}

TEST(FlatZincSyntax, SetsMayHaveNoEnd) {
  const auto members = [](const std::string& set) {
    return solutions("var -2..3: x :: output_var; constraint set_in_reif(x, " + set +
                     ", true); solve satisfy;");
  };
  EXPECT_EQ(members("2..infinity"), (Rows{{2}, {3}}));
  EXPECT_EQ(members("-infinity..-1"), (Rows{{-2}, {-1}}));
  EXPECT_EQ(members("-infinity..-2 union {} union {0, 1} union 3..+infinity"), (Rows{{-2}, {0}, {1}, {3}}));
  EXPECT_EQ(solutions("var 1..2 union {5}: x :: output_var; solve satisfy;"), (Rows{{1}, {2}, {5}}));
}

TEST(FlatZincSyntax, AnEmptyArrayMayHaveAnyType) {
  for (const std::string type : {"set of int", "set of 1..3", "float", "0.0..1.0"}) {
    const Program program = parse(
        {"test.fzn", "array [1..0] of var " + type + ": a :: output_array([1..0]) = []; solve satisfy;"});
    ASSERT_EQ(program.outputs.size(), 1) << type;
    EXPECT_EQ(program.outputs[0].items.size, 0) << type;
  }
}

TEST(FlatZincSyntax, AValueOutsideItsDomainLeavesNoSolution) {
  for (const std::string item :
       {"var 1..0: x;", "var {}: x;", "var 1..5: x = 7;", "var 1..2: x; var 3..4: y = x;",
        "array [1..1] of var 1..5: x = [9000000000];"}) {
    EXPECT_EQ(solutions(item + "solve satisfy;").size(), 0) << item;
  }
}

TEST(FlatZincErrors, NameTheCauseAndTheLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"var 0.0..1.0: f;", "'f' is a float variable, and btlang solves only integers and Booleans"},
      {"var float: f;", "'f' is a float variable, and btlang solves only integers and Booleans"},
      {"var set of 1..3: s;",
       "'s' is a set variable; compile the model with --solver btlang, which decomposes it"},
      {"constraint gecode_x(x);",
       "unknown predicate 'gecode_x'; was the model compiled with --solver btlang?"},
      {"constraint int_le(x, w);", "'w' is not declared"},
      {"constraint int_le(x);", "int_le takes 2 arguments, not 1"},
      {"constraint int_le(x, [1]);", "argument 2 of int_le must be an integer"},
      {"constraint bool_clause([x], []);", "argument 1 of bool_clause must be an array of Booleans"},
      {"constraint int_lin_le([x], [x], 1);", "argument 1 of int_lin_le must be an array of constants"},
      {"constraint int_lin_eq([1], [x, x], 1);", "int_lin_eq: its arrays must be equally long"},
      {"constraint btlang_table_int([x, x], [1]);",
       "btlang_table_int: each row needs a value for each variable"},
      {"constraint btlang_connected([true], [0, 1]);", "btlang_connected: each edge needs two nodes"},
      {"constraint int_le(x, 99999999999999999999);", "99999999999999999999 does not fit in 64 bits"},
      {"constraint set_in(x, 1 union 3..4);", "'union' needs a set on each side"},
      {"constraint set_in(x, 1..2 union x);", "expected a set"},
      {"constraint set_in(x, 1..-infinity);", "this range does not fit in 64 bits"},
      {"constraint int_le(x 1);", "expected a value, ',' or ')'"},
      {"var 1..3: x;", "'x' is declared twice"},
      {"array [1..3] of int: a = [1];", "'a' is declared with 3 items, and given 1"},
      {"array [1..1] of var int: a :: output_array([1..2]) = [x];",
       "the output annotation of 'a' does not fit its shape"},
      {"include \"globals.mzn\";", "expected a declaration, a constraint or the solve item"},
      {"int: n = " + std::string(5000, '[') + ";", "brackets are nested more than 1000 deep"},
  };
  for (const auto& [item, message] : cases) {
    EXPECT_EQ(error_in("var 1..3: x;\n\n" + item + "\nsolve satisfy;\n"), "3: " + message);
  }
  EXPECT_EQ(error_in("solve satisfy;\nsolve satisfy;"), "2: nothing may follow the solve item");
}

TEST(FlatZincErrors, AFileCutOffAnywhereSaysSo) {
  const std::string text =
      "array [1..2] of int: signs = [1,-1];\nvar 1..3: left :: output_var;\nvar {1,3}: right;\n"
      "constraint int_lin_le(signs,[left,right],-1) :: mzn_path(\"here\");\n"
      "solve :: int_search([left],first_fail,indomain_min,complete) minimize left;";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_NE(error_in(text.substr(0, size)).find("the file is cut off"), std::string::npos) << size;
  }
  EXPECT_EQ(error_in(text.substr(0, text.find("nt_lin"))).substr(0, 2), "4:");
}

TEST(FlatZincDefinitions, BecomeTermsWhereverTheyStand) {
  const std::string text = R"(
      var 0..9: total :: output_var; var 0..1: i :: var_is_introduced; var bool: b :: var_is_introduced;
      var 1..3: x :: output_var;
      constraint int_lin_eq([1,-5,-1], [total,i,x], 2) :: defines_var(total);
      constraint bool2int(b, i) :: defines_var(i);
      constraint int_le_reif(2, x, b) :: defines_var(b);
      solve satisfy;)";
  EXPECT_EQ(read(text).model.variables.size(), 1);
  EXPECT_EQ(solutions(text), (Rows{{3, 1}, {9, 2}}));
}

TEST(FlatZincDefinitions, MayFormACycle) {
  EXPECT_EQ(
      solutions("var -3..3: x :: output_var; var -3..3: y :: output_var;"
                "constraint int_times(x,x,y) :: defines_var(y); constraint int_abs(y,x) :: defines_var(x);"
                "solve satisfy;"),
      (Rows{{0, 0}, {1, 1}}));
}

TEST(FlatZincDefinitions, MayFormALongChain) {
  constexpr int kLength = 200'000;
  std::string text;
  for (int at = 0; at <= kLength; ++at) text += fmt::format("var bool: b{};", at);
  for (int at = 0; at < kLength; ++at) text += fmt::format("constraint bool_not(b{},b{});", at + 1, at);
  EXPECT_EQ(read(text + "solve satisfy;").model.variables.size(), 1);
}

TEST(FlatZincDefinitions, ASumKeepsADomainThatItsUsersNeed) {
  const Translation translation = read(
      "var 0..9: x; var 0..9: y; var 0..9: gap; var 0..9: z;"
      "constraint int_lin_eq([1,-1,1],[gap,x,y],0) :: defines_var(gap); constraint "
      "int_lin_le([1,1],[gap,z],5);"
      "solve satisfy;");
  EXPECT_EQ(translation.model.variables.size(), 4);
}

TEST(FlatZincListing, IntroducedVariablesNeverRepeatOrHideASolution) {
  EXPECT_EQ(solutions("var 1..2: x :: output_var; var 1..9: h :: var_is_introduced; constraint int_le(x,h);"
                      "solve satisfy;"),
            (Rows{{1}, {2}}));
  EXPECT_EQ(solutions("var -2..2: h :: var_is_introduced; var 0..9: x :: output_var;"
                      "constraint int_times(h,h,x) :: defines_var(x); solve satisfy;"),
            (Rows{{0}, {1}, {4}}));
}

TEST(FlatZincSearch, FollowsKnownAnnotationsInOrderAndIgnoresOthers) {
  const Model model = read(R"(var 1..3: x; var 1..3: y; var bool: b;
      solve :: seq_search([int_search([y,2,x], first_fail, indomain_reverse_split, complete),
                           my_search([int_search([x], smallest, indomain_min, complete)]),
                           seq_search([bool_search([b], my_choice, indomain_max, complete)])]) maximize x;)")
                          .model;
  ASSERT_EQ(model.search_order.size(), 2);
  EXPECT_EQ(model.search_order[0].terms, (std::vector{model.variables[1].term, model.variables[0].term}));
  EXPECT_EQ(model.search_order[0].pick, SearchPhase::Pick::FewestValues);
  EXPECT_EQ(model.search_order[0].first, SearchPhase::Try::UpperHalf);
  EXPECT_EQ(model.search_order[1].pick, SearchPhase::Pick::InOrder);
  EXPECT_EQ(model.search_order[1].first, SearchPhase::Try::Max);
  EXPECT_TRUE(model.maximize);
}

TEST(FlatZincBounds, AreInferredWhereConstraintsImplyThem) {
  const std::vector<std::pair<std::string, Interval>> cases = {
      {"constraint int_lin_eq([2,-1],[x,y],1); constraint int_eq(y,k);", {2, 3}},
      {"constraint int_lt(k,x); constraint int_plus(x,y,9); constraint int_le(0,y);", {3, 9}},
      {"constraint int_times(x,y,k);", {-5, 5}},
      {"constraint int_times(k,k,x);", {4, 25}},
      {"constraint int_abs(x,k);", {-5, 5}},
      {"constraint int_max(x,y,k);", {-kInfinity, 5}},
      {"constraint array_int_minimum(k,[x,y]);", {2, kInfinity}},
      {"constraint int_mod(y,k,x);", {-5, 5}},
      {"constraint array_var_int_element(y,[k,9],x);", {2, 9}},
      {"constraint array_int_element(x,[4,4,4],k);", {1, 3}},
      {"constraint int_times(x,y,0);", {-kInfinity, kInfinity}},
      {"var bool: b; constraint int_le_reif(x,k,b);", {-kInfinity, kInfinity}},
      {"constraint int_lin_le([-1,4611686018427387904],[x,k],0);", {-kInfinity, kInfinity}},
  };
  for (const auto& [items, bounds] : cases) EXPECT_EQ(inferred(items), bounds) << items;
}

TEST(FlatZincBounds, ReachALongSumThroughAChain) {
  constexpr int kLength = 100'000;
  std::string text = "var int: total;";
  std::string coefficients = "-1";
  std::string items = "total";
  std::string links;
  for (int at = 0; at < kLength; ++at) {
    text += fmt::format("var int: x{};", at);
    coefficients += ",1";
    items += fmt::format(",x{}", at);
    links +=
        fmt::format("constraint int_eq(x{},{});", at, at + 1 < kLength ? fmt::format("x{}", at + 1) : "2");
  }
  text += fmt::format("constraint int_lin_eq([{}],[{}],0); {} solve satisfy;", coefficients, items, links);
  Program program = parse({"test.fzn", text});
  infer_bounds(program);
  EXPECT_EQ(program.bounds(Scalar::of_variable(0)), (Interval{2 * Int{kLength}, 2 * Int{kLength}}));
}

TEST(FlatZincBounds, NarrowingIsReported) {
  EXPECT_TRUE(read("var int: x; solve maximize x;", false).narrowed);
  EXPECT_FALSE(read("var int: unused; var 1..3: x; solve maximize x;", false).narrowed);
  EXPECT_TRUE(read("var int: x; constraint int_le(0,x); solve satisfy;").narrowed);
  EXPECT_FALSE(read("var int: x; var 1..3: y; constraint int_times(y,y,x); solve maximize x;").narrowed);
  EXPECT_FALSE(read("var int: x; var int: y; constraint int_lt(x,0); constraint int_lt(0,x); solve satisfy;")
                   .narrowed);
}

}  // namespace
}  // namespace btlang::flatzinc
