// Each built-in, in each of its forms, against a plain predicate on every assignment.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>

#include "tests/flatzinc/reading.hpp"

namespace btlang::flatzinc {
namespace {

// x, y and z are integers; p, q and r are Booleans.
struct Values {
  Int x, y, z, p, q, r;
};

struct Case {
  std::string name;
  std::string arguments;
  bool (*holds)(Values);
};

constexpr Int kLimit = 3;

bool is_power(Int base, Int exponent, Int result) {
  Int power = 1;
  for (Int step = 0; step < magnitude(exponent); ++step) power *= base;
  return exponent >= 0 ? result == power : power != 0 && result == 1 / power;
}

bool is_item(Int index, std::array<Int, 3> items, Int result) {
  return index >= 1 && index <= 3 && items.at(index - 1) == result;
}

const std::vector<Case> kCases = {
    {"int_eq", "x,y", [](Values v) { return v.x == v.y; }},
    {"int_ne", "x,y", [](Values v) { return v.x != v.y; }},
    {"int_le", "x,y", [](Values v) { return v.x <= v.y; }},
    {"int_lt", "x,1", [](Values v) { return v.x < 1; }},
    {"int_lin_eq", "[2,-3,-1],[x,y,z],1", [](Values v) { return 2 * v.x - 3 * v.y - v.z == 1; }},
    {"int_lin_eq", "[1,1,1],[z,x,z],1", [](Values v) { return 2 * v.z + v.x == 1; }},
    {"int_lin_ne", "[2,1],[x,y],1", [](Values v) { return 2 * v.x + v.y != 1; }},
    {"int_lin_le", "[2,-1,4],[x,y,1],1", [](Values v) { return 2 * v.x - v.y + 4 <= 1; }},
    {"int_plus", "x,y,z", [](Values v) { return v.x + v.y == v.z; }},
    {"int_abs", "x,z", [](Values v) { return magnitude(v.x) == v.z; }},
    {"int_times", "x,y,z", [](Values v) { return v.x * v.y == v.z; }},
    {"int_times", "x,z,z", [](Values v) { return v.x * v.z == v.z; }},
    {"int_div", "x,y,z", [](Values v) { return v.y != 0 && v.x / v.y == v.z; }},
    {"int_div", "x,-2,z", [](Values v) { return v.x / -2 == v.z; }},
    {"int_div", "x,0,z", [](Values) { return false; }},
    {"int_mod", "x,y,z", [](Values v) { return v.y != 0 && v.x % v.y == v.z; }},
    {"int_mod", "x,2,z", [](Values v) { return v.x % 2 == v.z; }},
    {"int_pow", "x,y,z", [](Values v) { return is_power(v.x, v.y, v.z); }},
    {"int_pow_fixed", "x,-3,z", [](Values v) { return is_power(v.x, -3, v.z); }},
    {"int_pow_fixed", "x,101,z", [](Values v) { return magnitude(v.x) <= 1 && v.x == v.z; }},
    {"int_min", "x,y,z", [](Values v) { return std::min(v.x, v.y) == v.z; }},
    {"int_max", "x,y,z", [](Values v) { return std::max(v.x, v.y) == v.z; }},
    {"array_int_minimum", "z,[x,y,1]", [](Values v) { return std::min({v.x, v.y, Int{1}}) == v.z; }},
    {"array_int_maximum", "z,[x,y,1]", [](Values v) { return std::max({v.x, v.y, Int{1}}) == v.z; }},
    {"array_int_maximum", "z,[]", [](Values) { return false; }},
    {"array_int_element", "x,[2,9,-1],z", [](Values v) { return is_item(v.x, {2, 9, -1}, v.z); }},
    {"array_int_element", "x,[],z", [](Values) { return false; }},
    {"array_var_int_element", "x,[y,2,x],z", [](Values v) { return is_item(v.x, {v.y, 2, v.x}, v.z); }},
    {"set_in", "x,{-2,0,1}", [](Values v) { return v.x == -2 || v.x == 0 || v.x == 1; }},
    {"set_in", "x,1..0", [](Values) { return false; }},
    {"bool2int", "p,z", [](Values v) { return v.p == v.z; }},
    {"bool_eq", "p,r", [](Values v) { return v.p == v.r; }},
    {"bool_not", "p,r", [](Values v) { return v.p != v.r; }},
    {"bool_xor", "p,q", [](Values v) { return v.p != v.q; }},
    {"bool_le", "p,q", [](Values v) { return v.p <= v.q; }},
    {"bool_lt", "p,q", [](Values v) { return v.p < v.q; }},
    {"bool_and", "p,q", [](Values v) { return v.p + v.q == 2; }},
    {"bool_or", "p,q", [](Values v) { return v.p + v.q > 0; }},
    {"bool_clause", "[p,false],[q,r]", [](Values v) { return v.p == 1 || v.q + v.r < 2; }},
    {"bool_clause", "[],[]", [](Values) { return false; }},
    {"bool_lin_eq", "[2,-1],[p,q],z", [](Values v) { return 2 * v.p - v.q == v.z; }},
    {"bool_lin_le", "[2,-1],[p,q],1", [](Values v) { return 2 * v.p - v.q <= 1; }},
    {"array_bool_and", "[p,q,r]", [](Values v) { return v.p + v.q + v.r == 3; }},
    {"array_bool_or", "[p,q,r]", [](Values v) { return v.p + v.q + v.r > 0; }},
    {"array_bool_xor", "[p,q,r,true]", [](Values v) { return (v.p + v.q + v.r) % 2 == 0; }},
    {"array_bool_xor", "[p,p]", [](Values) { return false; }},
    {"array_bool_element", "x,[true,false,true],r", [](Values v) { return is_item(v.x, {1, 0, 1}, v.r); }},
    {"array_var_bool_element", "x,[p,q,true],r", [](Values v) { return is_item(v.x, {v.p, v.q, 1}, v.r); }},
    {"fzn_if_then_else_var_int", "[p,q,true],[x,2,y],z",
     [](Values v) {
       return v.z == (v.p == 1 ? v.x : v.q == 1 ? 2 : v.y);
     }},
};

std::string with_variables(const std::string& constraint) {
  return fmt::format(
      "var -{0}..{0}: x; var -{0}..{0}: y; var -{0}..{0}: z; var bool: p; var bool: q; var bool: r; var "
      "bool: t;"
      "array [1..7] of var int: all :: output_array([1..7]) = [x,y,z,p,q,r,t];"
      "constraint {1}; solve satisfy;",
      kLimit, constraint);
}

// `allows` judges whether the case holds beside the value of t.
Rows assignments(const Case& each, bool (*allows)(bool holds, bool t)) {
  Rows rows;
  for (Int x = -kLimit; x <= kLimit; ++x) {
    for (Int y = -kLimit; y <= kLimit; ++y) {
      for (Int z = -kLimit; z <= kLimit; ++z) {
        for (Int bits = 0; bits < 16; ++bits) {
          const Values v{x, y, z, bits / 8, bits / 4 % 2, bits / 2 % 2};
          if (allows(each.holds(v), bits % 2 == 1)) rows.push_back({x, y, z, v.p, v.q, v.r, bits % 2});
        }
      }
    }
  }
  return rows;
}

void expect_solutions(const std::string& constraint, const Rows& expected) {
  EXPECT_TRUE(solutions(with_variables(constraint)) == expected) << constraint;
}

TEST(FlatZincBuiltins, HoldOutright) {
  for (const Case& each : kCases) {
    const Rows expected = assignments(each, [](bool holds, bool) { return holds; });
    for (const char* annotation : {"", ":: defines_var(z)", ":: defines_var(x)"}) {
      expect_solutions(fmt::format("{}({}) {}", each.name, each.arguments, annotation), expected);
    }
  }
}

TEST(FlatZincBuiltins, AreReified) {
  for (const Case& each : kCases) {
    expect_solutions(fmt::format("{}_reif({},t)", each.name, each.arguments),
                     assignments(each, [](bool holds, bool t) { return holds == t; }));
    expect_solutions(fmt::format("{}_reif({},false)", each.name, each.arguments),
                     assignments(each, [](bool holds, bool) { return !holds; }));
  }
}

TEST(FlatZincBuiltins, AreHalfReified) {
  for (const Case& each : kCases) {
    expect_solutions(fmt::format("{}_imp({},t) :: defines_var(t)", each.name, each.arguments),
                     assignments(each, [](bool holds, bool t) { return holds || !t; }));
  }
}

TEST(FlatZincBuiltins, JunctionsAreReifiedUnderTheirPlainName) {
  for (const Case& each : kCases) {
    if (!each.name.ends_with("_and") && !each.name.ends_with("_or") && each.name != "bool_xor") continue;
    expect_solutions(fmt::format("{}({},t)", each.name, each.arguments),
                     assignments(each, [](bool holds, bool t) { return holds == t; }));
  }
}

TEST(FlatZincBuiltins, ProductsAndPowersMayExceed64BitsOutsideTheSolutions) {
  EXPECT_EQ(solutions("var {-3,0,2,9000000000000}: x :: output_var; var {0,5,9000000000000}: y :: output_var;"
                      "var {-15,0,10}: z :: output_var; constraint int_times(x,y,z); constraint int_ne(x,0);"
                      "solve satisfy;"),
            (Rows{{-3, 0, 0}, {-3, 5, -15}, {2, 0, 0}, {2, 5, 10}, {9000000000000, 0, 0}}));
  EXPECT_EQ(solutions("var -9..9: x :: output_var; var {-1,2,3,6,40,99}: y :: output_var;"
                      "var {-1,64}: z :: output_var; constraint int_pow(x,y,z); solve satisfy;"),
            (Rows{{-8, 2, 64},
                  {-2, 6, 64},
                  {-1, -1, -1},
                  {-1, 3, -1},
                  {-1, 99, -1},
                  {2, 6, 64},
                  {4, 3, 64},
                  {8, 2, 64}}));
}

TEST(FlatZincBuiltins, ACircuitOfOneNodeFails) {
  EXPECT_EQ(solutions("constraint btlang_circuit([1],1); solve satisfy;").size(), 0);
  EXPECT_EQ(solutions("constraint btlang_subcircuit([1],1); solve satisfy;").size(), 1);
}

}  // namespace
}  // namespace btlang::flatzinc
