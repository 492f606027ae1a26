// The part of Translator for tables and global constraints.
#include <map>

#include "runtime/compile/distinct_encoding.hpp"
#include "runtime/compile/regular_encoding.hpp"
#include "runtime/compile/table_encoding.hpp"
#include "runtime/compile/thresholds.hpp"
#include "runtime/compile/translator.hpp"

namespace btlang {
namespace {

std::vector<Edge> edges_of(std::span<const Int> ends) {
  std::vector<Edge> edges;
  for (std::size_t at = 0; at < ends.size(); at += 2) {
    edges.push_back({static_cast<std::uint32_t>(ends[at]), static_cast<std::uint32_t>(ends[at + 1])});
  }
  return edges;
}

// Whether it is "row * width + column", with few values.
bool codes_a_pair(const Terms& terms, Term term) {
  return terms.op(term) == Op::Sum && terms.operands(term).size() == 2 &&
         magnitude(terms.numbers(term)[0]) != magnitude(terms.numbers(term)[1]) &&
         Wide{terms.bounds(term).max} - terms.bounds(term).min < threshold::kValuesWhenDistinct;
}

}  // namespace

std::vector<Lit> Translator::lits_of(std::span<const Term> terms) {
  std::vector<Lit> lits;
  lits.reserve(terms.size());
  for (const Term term : terms) lits.push_back(lit_of(term));
  return lits;
}

void Translator::state_table(Term term, bool truth, Lit condition) {
  const ConstantTable& table = terms_->table(terms_->numbers(term));
  const std::vector<Int> widened(table.bytes().begin(), table.bytes().end());
  const std::span<const Int> rows = widened.empty() ? table.values() : widened;
  const std::vector<View> items = views_of(terms_->operands(term));
  truth ? add_table(*builder_, items, rows, condition)
        : add_forbidden_rows(*builder_, items, rows, condition);
}

void Translator::state_global(Term term, bool truth, Lit condition) {
  if (truth && condition == kTrueLit && try_native(term)) return;
  std::vector<View> operands = views_of(terms_->operands(term));
  if (truth && terms_->op(term) == Op::AllDifferent) {
    return add_all_different(*builder_, operands, terms_->numbers(term), condition);
  }
  const Lit holds = builder_->at_least(add_function(*builder_, term, std::move(operands)), 1);
  builder_->add_clause({~condition, truth ? holds : ~holds});
}

bool Translator::try_native(Term term) {
  ProblemBuilder& builder = *builder_;
  const Op op = terms_->op(term);
  const auto numbers = terms_->numbers(term);
  if (op == Op::Connected) {
    builder.add(Connected{lits_of(terms_->operands(term)), edges_of(numbers)});
    return true;
  }
  if (op == Op::SingleLoop) {
    add_single_loop(term);
    return true;
  }
  if (op == Op::AllDifferent) link_pairs(terms_->operands(term));
  const std::vector<View> items = views_of(terms_->operands(term));
  switch (op) {
    case Op::AllDifferent:
      if (numbers.empty()) add_all_different(builder, items);
      return numbers.empty();
    case Op::Inverse: return try_add_inverse(builder, items);
    case Op::Regular:
      add_regular(builder, items, terms_->table(numbers), numbers[1], numbers.subspan(2));
      return true;
    case Op::Circuit:
    case Op::Subcircuit: add_circuit(builder, items, op == Op::Subcircuit); return true;
    default: break;
  }
  const bool shared = op == Op::Cumulative;
  const std::size_t count = items.size() / (shared ? 3 : 2);
  std::vector<Task> tasks;
  tasks.reserve(count);
  for (std::size_t at = 0; at < count; ++at) {
    tasks.push_back({items[at], items[count + at], shared ? items[2 * count + at] : builder.constant(1)});
  }
  return schedules_.try_add(std::move(tasks), shared ? items.back() : builder.constant(1));
}

// Lets values pass between the items that stand for pairs and their halves, for all of them or none.
void Translator::link_pairs(std::span<const Term> items) {
  std::vector<Term> pairs;
  std::uint64_t rows = 0;
  for (const Term item : items) {
    if (!codes_a_pair(*terms_, item)) continue;
    pairs.push_back(item);
    const std::vector<View> halves = views_of(terms_->operands(item));
    rows += builder_->size(halves[0]) * builder_->size(halves[1]);
  }
  if (!builder_->afford_spare_rows(rows)) return;
  for (const Term pair : pairs) view_by_pairs(pair);
}

void Translator::add_single_loop(Term term) {
  SingleLoop loop{lits_of(terms_->operands(term)), edges_of(terms_->numbers(term))};
  std::map<std::uint32_t, LinearForm> degrees;
  for (std::size_t edge = 0; edge < loop.edges.size(); ++edge) {
    degrees[loop.edges[edge].from].add(1, loop.used[edge]);
    degrees[loop.edges[edge].to].add(1, loop.used[edge]);
  }
  for (auto& [node, degree] : degrees)
    add_linear(*builder_, degree.add(-2, builder_->add_literal()), Linear::Relation::Equal);
  builder_->add_clause(loop.used);
  builder_->add(std::move(loop));
}

}  // namespace btlang
