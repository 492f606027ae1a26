#include "lang/eval/solution_view.hpp"

#include "lang/error.hpp"
#include "lang/value/nesting.hpp"

namespace btlang {
namespace {

// Other values of its helpers might make it true.
[[noreturn]] void throw_undecided() {
  throw Error("this comes from a call that declares `aux`, and the solution does not say whether it can hold",
              "such a call is decided only where a constraint needs it; write the condition without `aux`");
}

}  // namespace

void SolutionView::set_solution(std::span<const Int> values) {
  values_ = values;
  ++solution_number_;
}

const Value& SolutionView::work_out(std::uint32_t slot, const Value& value) {
  if (slot >= entries_.size()) entries_.resize(slot + 1);
  if (!entries_[slot]) {
    std::vector<Term> roots;
    for_each_symbol(value, [&](const Value& each) {
      roots.insert(roots.end(), {each.as_symbol().term, each.as_symbol().traits.defined});
    });
    entries_[slot] = std::make_unique<Entry>(Entry{Evaluator(*terms_, roots)});
  }
  Entry& entry = *entries_[slot];
  entry.evaluator.run(values_);
  std::size_t root = 0;
  entry.current = map_symbols(value, [&](const Value& each) {
    const Int code = entry.evaluator[root++];
    const bool defined = entry.evaluator[root++] != 0;
    const Coding coding = each.as_symbol().coding;
    if (coding.type == Coding::Type::Bool && each.as_symbol().traits.helped && code == 0) throw_undecided();
    return defined ? coding.decode(code) : Value::symbol({Terms::kFalse, coding, {.defined = Terms::kFalse}});
  });
  entry.solution_number = solution_number_;
  return entry.current;
}

}  // namespace btlang
