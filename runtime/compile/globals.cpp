// The part of Translator for tables and global constraints.
#include <map>

#include "runtime/compile/distinct_encoding.hpp"
#include "runtime/compile/regular_encoding.hpp"
#include "runtime/compile/table_encoding.hpp"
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

// Posts a global constraint that must hold outright. False leaves it to be checked by its meaning alone.
bool Translator::try_native(Term term) {
  ProblemBuilder& builder = *builder_;
  const Op op = terms_->op(term);
  const auto operands = terms_->operands(term);
  const auto numbers = terms_->numbers(term);
  switch (op) {
    case Op::AllDifferent:
      if (numbers.empty()) add_all_different(builder, views_of(operands));
      return numbers.empty();
    case Op::Inverse: return try_add_inverse(builder, views_of(operands));
    case Op::Circuit:
    case Op::Subcircuit: add_circuit(builder, views_of(operands), op == Op::Subcircuit); return true;
    case Op::Regular:
      add_regular(builder, views_of(operands), terms_->table(numbers), numbers[1], numbers.subspan(2));
      return true;
    case Op::NoOverlap:
    case Op::Cumulative: return try_add_resource(term);
    case Op::Connected: builder.add(Connected{lits_of(operands), edges_of(numbers)}); return true;
    case Op::SingleLoop: add_single_loop(term); return true;
    case Op::Constant:
    case Op::Variable:
    case Op::AtMost:
    case Op::IsZero:
    case Op::Member:
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Choice:
    case Op::Element:
    case Op::Lookup:
    case Op::Table:
    case BTLANG_ARITHMETIC_OPS: break;
  }
  throw std::logic_error("this is no global constraint");
}

// A NoOverlap is a Cumulative in which each demand, and the capacity, is 1.
bool Translator::try_add_resource(Term term) {
  const bool is_shared = terms_->op(term) == Op::Cumulative;
  const std::vector<View> items = views_of(terms_->operands(term));
  const auto list = [&](std::size_t index) { return operation(terms_->op(term)).list<View>(items, index); };
  std::vector<Task> tasks;
  for (std::size_t at = 0; at < list(0).size(); ++at)
    tasks.push_back({list(0)[at], list(1)[at], is_shared ? list(2)[at] : builder_->constant(1)});
  return schedules_.try_add(std::move(tasks), is_shared ? items.back() : builder_->constant(1));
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
