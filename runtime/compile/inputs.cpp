#include "runtime/compile/inputs.hpp"

namespace btlang {
namespace {

class InputVisitor {
 public:
  InputVisitor(const std::function<void(Var)>& on_var, const std::function<void(Lit)>& on_lit)
      : on_var_(&on_var), on_lit_(&on_lit) {}

  void operator()(const AtMostOne& group) const { show(group.lits); }
  void operator()(const Linear& linear) const {
    show_all(linear.sum.vars, linear.sum.lits, linear.condition);
  }
  void operator()(const AllDifferent& different) const { show(different.items); }
  void operator()(const Inverse& inverse) const { show_all(inverse.forward, inverse.backward); }
  void operator()(const Table& table) const { show(table.items); }
  void operator()(const Lookup& lookup) const { show_all(lookup.index, lookup.result); }
  void operator()(const Element& element) const { show_all(element.index, element.items, element.result); }
  void operator()(const Maximum& maximum) const { show_all(maximum.items, maximum.result); }
  void operator()(const Product& product) const { show_all(product.left, product.right, product.result); }
  void operator()(const Function& function) const { show_all(function.operands, function.result); }
  void operator()(const Circuit& circuit) const { show(circuit.next); }
  void operator()(const Cumulative& cumulative) const { show_all(cumulative.tasks, cumulative.capacity); }
  void operator()(const Disjunctive& disjunctive) const { show(disjunctive.tasks); }
  void operator()(const Connected& connected) const { show(connected.on); }
  void operator()(const SingleLoop& loop) const { show(loop.used); }

 private:
  void show(Var var) const { (*on_var_)(var); }
  void show(View view) const { show(view.var); }
  void show(WeightedVar term) const { show(term.var); }
  void show(WeightedLit term) const { show(term.lit); }
  void show(const Task& task) const { show_all(task.start, task.length, task.demand); }
  void show(Lit lit) const {
    if (lit.atom() != 0) (*on_lit_)(lit);
  }
  template <class Item>
  void show(const std::vector<Item>& items) const {
    for (const Item& item : items) show(item);
  }
  template <class... Parts>
  void show_all(const Parts&... parts) const {
    (show(parts), ...);
  }

  const std::function<void(Var)>* on_var_;
  const std::function<void(Lit)>* on_lit_;
};

}  // namespace

void for_each_input(const Primitive& primitive, const std::function<void(Var)>& on_var,
                    const std::function<void(Lit)>& on_lit) {
  std::visit(InputVisitor(on_var, on_lit), primitive);
}

}  // namespace btlang
