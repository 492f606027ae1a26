#include "runtime/search/compiled_forms.hpp"

#include <algorithm>

namespace btlang {
namespace {

constexpr std::uint64_t kMostValuesEncoded = 4096;
constexpr std::uint64_t kValuesPerEntry = 8;

// Encodings take room for each item that an index may choose, and for each value of a variable, which the
// number of terms does not show.
std::uint64_t count_entries(const Model& model) {
  const Terms& terms = model.terms;
  const auto width = [&](Term term) {
    return static_cast<std::uint64_t>(saturate(Wide{terms.bounds(term).max} - terms.bounds(term).min));
  };
  std::uint64_t entries = terms.size();
  for (Term term; term.id < terms.size(); ++term.id) {
    const Op op = terms.op(term);
    if (op == Op::Element) entries += terms.operands(term).size();
    if (op == Op::Lookup)
      entries +=
          std::min<std::uint64_t>(width(terms.operands(term)[0]), terms.table(terms.numbers(term)).size());
    if (op == Op::Variable && width(term) < kMostValuesEncoded) entries += width(term) / kValuesPerEntry;
  }
  return entries;
}

}  // namespace

const Problem& CompiledForms::get(Form form, const StopFlag* stop) {
  std::optional<Problem>& problem = problems_[static_cast<std::size_t>(form)];
  if (problem) return *problem;
  std::unique_lock lock(presolve_mutex_);
  const Presolved& presolved = presolved_ ? *presolved_ : presolved_.emplace(*model_, *parameters_, stop);
  lock.unlock();
  return problem.emplace(compile(presolved, form, stop));
}

std::vector<RewriteReport> CompiledForms::rewrites() const {
  std::vector<RewriteReport> reports;
  if (!presolved_) return reports;
  for (const auto [name, count] : presolved_->applied()) reports.push_back({name, count});
  return reports;
}

// Most small problems end in plain search before anything else could be ready, so that starts at once.
SetupCost CompiledForms::cost(Form form) {
  constexpr Work kSmall = 2 * kMillisecondOfWork;
  constexpr SetupCost kPlainEntry{50, 30};
  constexpr SetupCost kLearningEntry{300, 200};
  if (!entries_) entries_ = count_entries(*model_);
  if (form == Form::Learning)
    return {kSmall + kLearningEntry.work * *entries_, kLearningEntry.bytes * *entries_};
  return {std::max(kPlainEntry.work * *entries_, kSmall) - kSmall, kPlainEntry.bytes * *entries_};
}

}  // namespace btlang
