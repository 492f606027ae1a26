// The part of RandomModel that makes the structures which some search or propagator treats specially.
#include <algorithm>
#include <utility>

#include "tests/runtime/random_model.hpp"

namespace btlang {
namespace {

class FamilyMaker {
 public:
  explicit FamilyMaker(RandomModel& random) : random_(&random), make_(random.make()) {}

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
  Int between(Int min, Int max) { return random_->between(min, max); }
  void require(Term condition) { random_->require(condition); }
  void require_different(std::span<const Term> items) { require(make_.global(Op::AllDifferent, items)); }

  void require_sum(std::span<const Term> items, Int total) {
    std::vector<Addend> addends;
    for (const Term item : items) addends.push_back({1, item});
    require(make_.is_zero(addends, -total));
  }

  std::vector<Term> variables(Int count, const Domain& domain, bool helper = false) {
    std::vector<Term> terms(count);
    for (Term& term : terms) term = random_->model().add_variable(domain, helper);
    return terms;
  }

  std::vector<Term> some(Int min, Int max) {
    std::vector<Term> chosen = terms_;
    for (Int at = 1; at < std::ssize(chosen); ++at) std::swap(chosen[at], chosen[between(0, at)]);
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
    require(make_.global(op, terms_, ends));
    if (between(0, 1) == 0) require(make_.either(comparison(), comparison()));
  }

  void add_constraint(Family family) {
    const Int kind = between(0, 5);
    switch (family) {
      case Family::Pairwise:
        return kind < 2 ? add_different(1) : kind == 2 ? add_inverse() : require(comparison());
      case Family::Groups: return require_different(some(2, 3));
      case Family::Cover:
        return kind == 0 ? require(make_.negation(make_.all_of(some(2, 2)))) : require_sum(some(2, 5), 1);
      case Family::Colouring: return require_different(some(2, kind == 0 ? 4 : 2));
      case Family::Sums: return kind < 2 ? add_distinct_sum() : kind < 4 ? add_short_sum() : add_inequality();
      case Family::Broad:
        return kind < 2    ? add_different(1)
               : kind == 2 ? add_short_sum()
                           : require(make_.either(comparison(), comparison()));
      case Family::Ranges:
        return kind == 0   ? require(equation(4))
               : kind == 1 ? require(make_.either(comparison(), comparison()))
                           : add_inequality();
      case Family::Graph:
      case Family::Logic: return add_logic(kind);
      case Family::Mixed: return add_any(kind);
      case Family::Arithmetic: return add_arithmetic(kind);
    }
  }

  void add_arithmetic(Int kind) {
    const std::array items{random_->number(2), random_->number(1), random_->number(0)};
    switch (kind) {
      case 0:
        return require(make_.global(Op::AllDifferent, items, std::vector<Int>(between(0, 1), between(0, 1))));
      case 1: return require(make_.equal(terms_.back(), make_.plus(items[0], items[2])));
      case 2: return require(make_.member(make_.plus(items[0], items[1]), {between(-9, 0), between(1, 30)}));
      case 3: return require(make_.not_equal(items[0], items[1]));
      case 4: return require(make_.either(random_->condition(2), comparison()));
      default: return require(make_.less_equal(items[0], items[1]));
    }
  }

  void add_any(Int kind) {
    if (kind == 0) return require_sum(std::array{comparison(), comparison(), comparison()}, 1);
    if (kind == 1) return add_different(1);
    require(kind == 2 ? random_->condition(1) : make_.either(comparison(), random_->condition(2)));
  }

  void add_logic(Int kind) {
    if (kind >= 3)
      return require(
          make_.odd_number_of(std::array{equation(8), kind == 3 ? TermBuilder::truth(true) : some(1, 1)[0]}));
    std::vector<Term> literals = some(2, 5);
    for (Term& literal : literals) literal = between(0, 1) == 0 ? literal : make_.negation(literal);
    require(make_.any_of(literals));
  }

  Term equation(Int most_terms) {
    std::vector<Addend> addends;
    for (const Term term : some(3, most_terms)) addends.push_back({between(-2, 3), term});
    return make_.is_zero(addends, between(-3, 0));
  }

  Term comparison() {
    const std::vector<Term> two = some(2, 2);
    const Term shifted = make_.affine(1, two[1], between(-1, 1));
    switch (between(0, 4)) {
      case 0: return make_.less(two[0], shifted);
      case 1: return make_.equal(two[0], shifted);
      case 2: return make_.not_equal(make_.abs(make_.minus(two[0], two[1])), make_.constant(between(1, 2)));
      case 3: return make_.not_equal(two[0], make_.constant(between(-1, 1)));
      default: return make_.not_equal(two[0], shifted);
    }
  }

  void add_different(Int most_offset) {
    std::vector<Term> items = some(3, 5);
    const Int spread = between(0, most_offset);
    for (Term& item : items) item = make_.affine(1, item, between(-spread, spread));
    require_different(items);
  }

  void add_inverse() {
    const std::vector<Term> items = some(4, 4);
    if (items.size() == 4) require(make_.global(Op::Inverse, items));
  }

  void add_distinct_sum() {
    const std::vector<Term> items = some(3, 4);
    require_different(items);
    require_sum(items, between(0, 7));
  }

  void add_short_sum() {
    std::vector<Addend> addends;
    for (const Term term : some(2, 3)) addends.push_back({2 * between(0, 1) - 1, term});
    require(make_.is_zero(addends, between(-1, 1)));
  }

  void add_inequality() {
    std::vector<Addend> addends;
    for (const Term term : some(2, 5)) addends.push_back({between(-3, 3), term});
    require(make_.at_most_zero(addends, between(-4, 1)));
  }

  RandomModel* random_;
  TermBuilder& make_;
  std::vector<Term> terms_;
};

}  // namespace

void RandomModel::add_family(Family family) { FamilyMaker(*this).make(family); }

}  // namespace btlang
