#include "lang/eval/solution_view.hpp"

#include "lang/value/nesting.hpp"

namespace btlang {

void SolutionView::set_solution(std::span<const Int> values) {
  values_ = values;
  for (auto& entry : entries_) entry.second.current.reset();
}

const Value& SolutionView::concrete(std::uint32_t slot, const Value& value) {
  auto known = entries_.find(slot);
  if (known == entries_.end()) {
    std::vector<Term> roots;
    for_each_symbol(value, [&](const Value& each) {
      roots.insert(roots.end(), {each.as_symbol().term, each.as_symbol().traits.defined});
    });
    known = entries_.emplace(slot, Entry{Evaluator(*terms_, roots)}).first;
  }
  Entry& entry = known->second;
  if (entry.current) return *entry.current;
  entry.evaluator.run(values_);
  std::size_t root = 0;
  return entry.current.emplace(map_symbols(value, [&](const Value& each) {
    const Int code = entry.evaluator[root++];
    const bool defined = entry.evaluator[root++] != 0;
    const Coding coding = each.as_symbol().coding;
    return defined ? coding.decode(code) : Value::symbol({Terms::kFalse, coding, {.defined = Terms::kFalse}});
  }));
}

}  // namespace btlang
