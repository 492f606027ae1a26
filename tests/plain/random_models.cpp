#include "tests/plain/random_models.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "runtime/model/solution_checker.hpp"

namespace btlang {
namespace {

class RandomMaker : ModelMaker {
 public:
  RandomMaker(Model& model, std::uint64_t seed) : ModelMaker(model), random_(seed) {}

  void make(Family family) {
    if (family == Family::Graph) return add_graph();
    switch (family) {
      case Family::Pairwise: add_variables(between(3, 5), between(3, 5), false); break;
      case Family::Groups: add_variables(between(5, 8), 3, false); break;
      case Family::Logic:
      case Family::Cover: terms_ = variables(between(8, 12), {0, 1}); break;
      case Family::Colouring: terms_ = variables(between(4, 6), {1, between(2, 4)}); break;
      case Family::Sums: add_variables(between(4, 5), 5, false); break;
      case Family::Ranges:
        add_variables(3, between(14, 24), false);
        add_variables(1, 2, between(0, 1) == 0);
        break;
      case Family::Graph:
      case Family::Broad: add_broad_variables(); break;
      case Family::Arithmetic:
        add_variables(3, between(3, 5), false);
        add_variables(1, between(0, 1) == 0 ? 4 : 70, false);
        break;
      case Family::Mixed: add_variables(between(3, 5), 3, false); add_variables(between(0, 2), 3, true);
    }
    for (Int count = between(2, family == Family::Colouring ? 8 : 5); count > 0; --count)
      add_constraint(family);
  }

 private:
  Int between(Int min, Int max) {
    return min + static_cast<Int>(random_() % static_cast<std::uint64_t>(max - min + 1));
  }

  std::vector<Term> some(Int min, Int max) {
    std::vector<Term> chosen = terms_;
    std::ranges::shuffle(chosen, random_);
    chosen.resize(static_cast<std::size_t>(std::min<Int>(between(min, max), std::ssize(chosen))));
    return chosen;
  }

  void add_variables(Int count, Int size, bool helper) {
    const Int least = between(-2, 1);
    for (Int at = 0; at < count; ++at) {
      const Int hole = between(least, least + 5 * size);
      const Domain domain = Domain(least, least + size - 1).intersection(Domain(hole, hole).complement());
      terms_.push_back(variables(1, domain, helper)[0]);
    }
  }

  // Few values, far enough apart to need several masks or to leave only bounds.
  void add_broad_variables() {
    const Int step = std::array<Int, 3>{31, 64, 3000}[between(0, 2)];
    for (Int at = between(3, 4); at > 0; --at) {
      std::vector<Int> values;
      for (Int count = 0; count < 7; ++count) values.push_back(between(-2, 2) * step + between(-1, 1));
      terms_.push_back(variables(1, Domain::of_values(values), at == 1 && between(0, 2) == 0)[0]);
    }
  }

  void add_graph() {
    const Op op = std::array{Op::Circuit, Op::Connected, Op::SingleLoop}[between(0, 2)];
    const Int nodes = op == Op::Connected ? 10 : 6;
    std::vector<Int> ends;
    if (op == Op::Circuit) {
      for (Int node = 0; node < nodes; ++node) {
        const std::array next{(node + 1) % nodes, between(0, 5), between(0, 5), between(0, 5), between(0, 5)};
        terms_.push_back(variables(1, Domain::of_values(next))[0]);
      }
    } else {
      for (Int edge = 0; edge < 11; ++edge)
        ends.insert(ends.end(), {edge % nodes, (edge + between(1, 3)) % nodes});
      terms_ = variables(op == Op::Connected ? nodes : 11, {0, 1});
    }
    require(build.global(op, terms_, ends));
    if (between(0, 1) == 0) require(build.either(comparison(), comparison()));
  }

  void add_constraint(Family family) {
    const Int kind = between(0, 5);
    switch (family) {
      case Family::Pairwise:
        return kind < 2 ? add_different(1) : kind == 2 ? add_inverse() : require(comparison());
      case Family::Groups: return require_different(some(2, 3));
      case Family::Cover:
        return kind == 0 ? require(build.negation(build.all_of(some(2, 2)))) : require_sum(some(2, 5), 1);
      case Family::Colouring: return require_different(some(2, kind == 0 ? 4 : 2));
      case Family::Sums: return kind < 2 ? add_distinct_sum() : kind < 4 ? add_short_sum() : add_inequality();
      case Family::Broad:
        return kind < 2    ? add_different(1)
               : kind == 2 ? add_short_sum()
                           : require(build.either(comparison(), comparison()));
      case Family::Ranges:
        return kind == 0   ? require(equation(4))
               : kind == 1 ? require(build.either(comparison(), comparison()))
                           : add_inequality();
      case Family::Graph:
      case Family::Logic: return add_logic(kind);
      case Family::Mixed: return add_any(between(0, 7));
      case Family::Arithmetic: return add_arithmetic(kind);
    }
  }

  Term number(Int depth) {
    if (depth == 0) return build.affine(between(0, 3) == 0 ? -2 : 1, some(1, 1)[0], between(-1, 1));
    const std::array items{number(depth - 1), number(between(0, depth - 1)), number(0)};
    switch (between(0, 11)) {
      case 0: return build.abs(build.minus(items[0], items[1]));
      case 1: return build.product(items[0], items[2]);
      case 2: return build.quotient(build.affine(between(0, 1) == 0 ? 1 : 999, items[0]), items[2]);
      case 3: return build.remainder(items[0], build.constant(between(2, 5)));
      case 4: return build.min(items);
      case 5: return build.max(some(4, 4));
      case 6: return build.choice(comparison(), items[0], items[1]);
      case 7: return build.element(items[0], some(2, 4));
      case 8: return build.lookup(items[0], build.constants(ConstantTable(std::vector<Int>{3, -2, 0, 7})));
      case 9:
        return build.odd_number_of(std::array{comparison(), build.less(items[0], items[1]), equation(4)});
      case 10: return build.member(items[0], Domain::of_intervals({{between(-3, 0), 1}, {between(1, 4), 9}}));
      default: return build.plus(build.plus(items[0], items[1]), items[2]);
    }
  }

  void add_arithmetic(Int kind) {
    const std::array items{number(between(0, 2)), number(1), number(0)};
    switch (kind) {
      case 0:
        return require(build.global(Op::AllDifferent, items, std::vector<Int>(between(0, 1), between(0, 1))));
      case 1: return require(build.equal(terms_.back(), build.plus(items[0], items[2])));
      case 2: return require(build.member(build.plus(items[0], items[1]), {between(-9, 0), between(1, 30)}));
      case 3: return require(build.not_equal(items[0], items[1]));
      case 4: {
        const TableId rows = build.constants(ConstantTable(std::vector<Int>{0, 1, 1, 1, 2, 0, -1, 3}));
        return require(build.either(build.table(some(2, 2), rows), build.less(items[0], items[1])));
      }
      default: return require(build.less_equal(items[0], items[1]));
    }
  }

  void add_any(Int kind) {
    const std::vector<Term> three = some(3, 3);
    switch (kind) {
      case 0: return require(build.either(comparison(), comparison()));
      case 1: return require(build.less_equal(build.product(three[0], three[1]), three[2]));
      case 2: return require(build.not_equal(build.max(some(2, 4)), three[0]));
      case 3: return require_sum(std::array{comparison(), comparison(), comparison()}, 1);
      case 4: return add_different(1);
      case 5: return require(build.equal(build.element(three[0], some(2, 4)), three[1]));
      case 6: return require(build.either(comparison(), build.negation(equation(4))));
      default: return add_inequality();
    }
  }

  void add_logic(Int kind) {
    if (kind >= 3)
      return require(
          build.odd_number_of(std::array{equation(8), kind == 3 ? TermBuilder::truth(true) : some(1, 1)[0]}));
    std::vector<Term> literals = some(2, 5);
    for (Term& literal : literals) literal = between(0, 1) == 0 ? literal : build.negation(literal);
    require(build.any_of(literals));
  }

  Term equation(Int most_terms) {
    std::vector<Addend> addends;
    for (const Term term : some(3, most_terms)) addends.push_back({between(-2, 3), term});
    return build.is_zero(addends, between(-3, 0));
  }

  Term comparison() {
    const std::vector<Term> two = some(2, 2);
    const Term shifted = build.affine(1, two[1], between(-1, 1));
    switch (between(0, 4)) {
      case 0: return build.less(two[0], shifted);
      case 1: return build.equal(two[0], shifted);
      case 2: return build.not_equal(build.abs(build.minus(two[0], two[1])), build.constant(between(1, 2)));
      case 3: return build.not_equal(two[0], build.constant(between(-1, 1)));
      default: return build.not_equal(two[0], shifted);
    }
  }

  void add_different(Int most_offset) {
    std::vector<Term> items = some(3, 5);
    const Int spread = between(0, most_offset);
    for (Term& item : items) item = build.affine(1, item, between(-spread, spread));
    require_different(items);
  }

  void add_inverse() {
    const std::vector<Term> items = some(4, 4);
    if (items.size() == 4) require(build.global(Op::Inverse, items));
  }

  void add_distinct_sum() {
    const std::vector<Term> items = some(3, 4);
    require_different(items);
    require_sum(items, between(0, 7));
  }

  void add_short_sum() {
    std::vector<Addend> addends;
    for (const Term term : some(2, 3)) addends.push_back({2 * between(0, 1) - 1, term});
    require(build.is_zero(addends, between(-1, 1)));
  }

  void add_inequality() {
    std::vector<Addend> addends;
    for (const Term term : some(2, 5)) addends.push_back({between(-3, 3), term});
    require(build.at_most_zero(addends, between(-4, 1)));
  }

  std::mt19937_64 random_;
  std::vector<Term> terms_;
};

}  // namespace

Model random_model(Family family, std::uint64_t seed) {
  Model model;
  RandomMaker(model, seed).make(family);
  return model;
}

std::vector<Int> decisions_of(const Model& model, std::span<const Int> values) {
  std::vector<Int> decisions;
  for (std::size_t at = 0; at < values.size(); ++at)
    decisions.push_back(model.variables[at].helper ? 0 : values[at]);
  return decisions;
}

Solutions brute_force(const Model& model, std::span<const Clue> clues) {
  SolutionChecker checker(model);
  Solutions solutions;
  std::vector<Int> values;
  for (const Variable& variable : model.variables) values.push_back(variable.domain.min());
  for (std::size_t at = 0; at < values.size();) {
    if (checker.accepts(values, clues) && !solutions.contains(decisions_of(model, values)))
      solutions.insert(decisions_of(model, values));
    for (at = 0; at < values.size() && values[at] == model.variables[at].domain.max(); ++at)
      values[at] = model.variables[at].domain.min();
    if (at < values.size()) values[at] = model.variables[at].domain.at_least(values[at] + 1);
  }
  return solutions;
}

}  // namespace btlang
