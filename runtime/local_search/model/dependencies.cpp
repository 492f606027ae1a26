#include "runtime/local_search/model/dependencies.hpp"

#include <algorithm>

namespace btlang::local {

// Tarjan's strongly connected components, with a stack of its own.
std::vector<bool> on_cycles(const LocalModel& model, std::span<const std::vector<Term>> inputs) {
  struct Visit {
    Term term;
    std::uint32_t order;
    std::uint32_t next_input;
  };
  std::vector<bool> cyclic(inputs.size());
  std::vector<std::uint32_t> lowest(model.terms.size());  // 0 before a visit, kNone once in a component.
  std::vector<Term> open;
  std::vector<Visit> path;
  std::uint32_t visits = 0;
  const auto enter = [&](Term term) {
    path.push_back({term, lowest[term.id] = ++visits, 0});
    open.push_back(term);
  };
  for (VariableId root = 0; root < inputs.size(); ++root) {
    if (!inputs[root].empty() && lowest[model.variable_terms[root].id] == 0)
      enter(model.variable_terms[root]);
    while (!path.empty()) {
      poll_stop();
      Visit& visit = path.back();
      const auto variable = model.as_variable(visit.term);
      const auto parts =
          variable ? std::span<const Term>(inputs[*variable]) : model.terms.operands(visit.term);
      if (visit.next_input < parts.size()) {
        const Term part = parts[visit.next_input];
        if (lowest[part.id] == 0) {
          enter(part);
          continue;
        }
        if (part == visit.term) cyclic[*variable] = true;
        lowest[visit.term.id] = std::min(lowest[visit.term.id], lowest[part.id]);
        ++visit.next_input;
        continue;
      }
      const bool is_alone = open.back() == visit.term;
      while (lowest[visit.term.id] == visit.order) {
        if (const auto member = model.as_variable(open.back()); member && !is_alone) cyclic[*member] = true;
        lowest[open.back().id] = kNone;
        open.pop_back();
      }
      path.pop_back();
    }
  }
  return cyclic;
}

std::vector<std::uint32_t> count_uses(const LocalModel& model) {
  std::vector<std::uint32_t> uses(model.terms.size());
  for (const Term root : model.roots()) ++uses[root.id];
  for (auto id = static_cast<std::uint32_t>(uses.size()); id-- > 0;) {
    poll_stop();
    if (uses[id] == 0) continue;
    for (const Term operand : model.terms.operands(Term{id})) ++uses[operand.id];
  }
  return uses;
}

}  // namespace btlang::local
