#include "runtime/store/packed/scope.hpp"

#include <algorithm>
#include <ranges>

namespace btlang {
namespace {

class ScopeReader {
 public:
  explicit ScopeReader(const Problem& problem) : problem_(&problem) {}

  void read(Var var) { variables_.push_back(var.index()); }
  void read(View view) { read(view.var); }
  void read(WeightedVar term) { read(term.var); }
  void read(WeightedLit term) { read(term.lit); }
  void read(Lit lit) {
    if (lit.atom() != 0) read(problem_->atoms[lit.atom()].var);
  }
  void read(const Task& task) { read(task.start, task.length, task.demand); }

  void read(const AtMostOne& group) { read(group.lits); }
  void read(const Linear& linear) { read(linear.sum.vars, linear.sum.lits, linear.condition); }
  void read(const AllDifferent& different) { read(different.items); }
  void read(const Inverse& inverse) { read(inverse.forward, inverse.backward); }
  void read(const Table& table) { read(table.items); }
  void read(const Lookup& lookup) { read(lookup.index, lookup.result); }
  void read(const Element& element) { read(element.index, element.items, element.result); }
  void read(const Maximum& maximum) { read(maximum.items, maximum.result); }
  void read(const Product& product) { read(product.left, product.right, product.result); }
  void read(const Function& function) { read(function.operands, function.result); }
  void read(const Circuit& circuit) { read(circuit.next); }
  void read(const Cumulative& cumulative) { read(cumulative.tasks, cumulative.capacity); }
  void read(const Disjunctive& disjunctive) { read(disjunctive.tasks); }
  void read(const Connected& connected) { read(connected.on); }
  void read(const SingleLoop& loop) { read(loop.used); }

  void read(const std::ranges::range auto& parts) {
    for (const auto& part : parts) read(part);
  }

  void read(const auto& first, const auto& second, const auto&... rest) {
    read(first);
    read(second, rest...);
  }

  std::vector<std::uint32_t> finish() && {
    std::ranges::sort(variables_);
    variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
    return std::move(variables_);
  }

 private:
  const Problem* problem_;
  std::vector<std::uint32_t> variables_;
};

}  // namespace

std::vector<std::uint32_t> scope_of(const Problem& problem, const Primitive& primitive) {
  ScopeReader reader(problem);
  std::visit([&](const auto& constraint) { reader.read(constraint); }, primitive);
  return std::move(reader).finish();
}

std::vector<std::uint32_t> scope_of(const Problem& problem, std::span<const Lit> clause) {
  ScopeReader reader(problem);
  reader.read(clause);
  return std::move(reader).finish();
}

}  // namespace btlang
