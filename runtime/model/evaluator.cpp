#include "runtime/model/evaluator.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/model/meaning.hpp"
#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

// A number for each term, 0 at first: a flat array unless few of many terms will be touched.
class TermNumbers {
 public:
  TermNumbers(const Terms& terms, std::size_t expected) {
    constexpr std::size_t kSlotsWorthOneHashEntry = 256;
    if (terms.size() <= kSlotsWorthOneHashEntry * (expected + 8)) grow_polling(dense_, terms.size());
  }

  std::uint32_t& operator[](Term term) { return dense_.empty() ? sparse_[term.id] : dense_[term.id]; }

 private:
  std::vector<std::uint32_t> dense_;
  std::unordered_map<std::uint32_t, std::uint32_t> sparse_;
};

}  // namespace

std::vector<Term> reachable_terms(const Terms& terms, std::span<const Term> roots, const StopFlag* stop) {
  const StopScope scope(stop);
  TermNumbers seen(terms, roots.size());
  std::vector<Term> reached;
  std::vector<std::pair<Term, std::uint32_t>> path;  // Each with its next operand.
  for (const Term root : roots) {
    if (seen[root]++ == 0) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [term, next] = path.back();
      const auto operands = terms.operands(term);
      if (next == operands.size()) {
        poll_stop();
        push_polling(reached, term);
        path.pop_back();
      } else {
        ++path.back().second;
        if (seen[operands[next]]++ == 0) path.emplace_back(operands[next], 0);
      }
    }
  }
  return reached;
}

Evaluator::Evaluator(const Terms& terms, std::span<const Term> roots, const StopFlag* stop) : terms_(&terms) {
  const StopScope scope(stop);
  const std::vector<Term> reached = reachable_terms(terms, roots, stop);
  TermNumbers slot_of(terms, reached.size());
  slots_.reserve(reached.size());
  steps_.reserve(reached.size());
  const auto give_slot = [&](Term term) {
    poll_stop();
    slot_of[term] = static_cast<std::uint32_t>(slots_.size());
    slots_.push_back(terms.bounds(term).min);
  };
  for (const Term term : reached) {
    if (terms.op(term) != Op::Variable) continue;
    variables_.push_back(static_cast<std::uint32_t>(terms.variable_index(term)));
    give_slot(term);
  }
  for (const Term term : reached) {
    if (terms.op(term) == Op::Constant) give_slot(term);
  }
  for (const Term term : reached) {
    if (terms.op(term) == Op::Constant || terms.op(term) == Op::Variable) continue;
    const auto operands = terms.operands(term);
    for (const Term operand : operands) push_polling(operand_slots_, slot_of[operand]);
    steps_.push_back({term, static_cast<std::uint32_t>(operands.size())});
    gathered_.resize(std::max(gathered_.size(), operands.size()));
    give_slot(term);
  }
  root_slots_.reserve(roots.size());
  for (const Term root : roots) root_slots_.push_back(slot_of[root]);
}

void Evaluator::run(std::span<const Int> values) {
  Int* const slots = slots_.data();
  Int* const gathered = gathered_.data();
  Int* result = slots;
  for (const std::uint32_t variable : variables_) *result++ = values[variable];
  result = slots + (slots_.size() - steps_.size());
  const std::uint32_t* operand = operand_slots_.data();
  for (const auto [term, count] : steps_) {
    for (std::uint32_t at = 0; at < count; ++at) gathered[at] = slots[*operand++];
    *result++ = meaning(*terms_, terms_->op(term), {gathered, count}, terms_->numbers(term));
  }
}

}  // namespace btlang
