#include "runtime/local_search/model/tabulation.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/local_search/model/dependencies.hpp"
#include "runtime/model/hash.hpp"
#include "runtime/model/meaning.hpp"

namespace btlang::local {
namespace {

// Tables and networks are built by recursion.
constexpr std::uint32_t kDeepestTerm = 2000;
constexpr Int kLargestValue = Int{1} << 50U;
constexpr std::size_t kMostEntries = 40'000'000;

}  // namespace

// The usual entry is found by Boyer and Moore's majority vote.
UnaryTable::UnaryTable(Int least, std::vector<Int> entries)
    : first(least), values(std::move(entries)), range{std::ranges::min(values), std::ranges::max(values)} {
  std::size_t lead = 0;
  for (const Int value : values) {
    if (lead == 0) usual = value;
    lead = value == usual ? lead + 1 : lead - 1;
  }
  for (std::uint32_t at = 0; at < values.size(); ++at) {
    if (values[at] != usual) exceptions.push_back(at);
  }
}

Tabulator::Tabulator(const LocalModel& model)
    : model_(&model),
      uses_(count_uses(model)),
      supports_(uses_.size(), {kNone, kNone}),
      shapes_(uses_.size()) {
  std::vector<std::uint16_t> depths(uses_.size());
  for (std::uint32_t id = 0; id < uses_.size(); ++id) {
    if (uses_[id] == 0) continue;
    poll_stop();
    for (const Term operand : model.terms.operands(Term{id}))
      depths[id] = std::max<int>(depths[id], depths[operand.id] + 1);
    const Interval bounds = model.terms.bounds(Term{id});
    if (depths[id] > kDeepestTerm || std::max(-bounds.min, bounds.max) > kLargestValue) throw Unsuited{};
    describe(Term{id});
  }
}

void Tabulator::describe(Term term) {
  const Terms& terms = model_->terms;
  auto& [first, second] = supports_[term.id];
  std::uint64_t& shape = shapes_[term.id];
  if (const auto variable = model_->as_variable(term)) {
    first = *variable;
    shape = mix_hash(mix_hash(1, model_->domains[first].min()), model_->domains[first].max());
    return;
  }
  for (const Term operand : terms.operands(term)) {
    for (const VariableId variable : supports_[operand.id]) {
      if (variable == kNone || variable == first || variable == second) continue;
      if (variable == kMany || second != kNone) {
        first = second = kMany;
        return;
      }
      second = std::max(first, variable);
      first = std::min(first, variable);
    }
  }
  shape = mix_hash(2, static_cast<std::uint64_t>(terms.op(term)));
  for (const Int number : terms.numbers(term)) shape = mix_hash(shape, number);
  for (const Term operand : terms.operands(term))
    shape = mix_hash(shape, shapes_[operand.id] + (supports_[operand.id][0] == first ? 1 : 0));
}

std::vector<VariableId> Tabulator::variables() const {
  std::vector<VariableId> used;
  for (VariableId variable = 0; variable < model_->domains.size(); ++variable) {
    if (uses(model_->variable_terms[variable]) != 0) used.push_back(variable);
  }
  return used;
}

template <class Entries>
std::vector<Int> Tabulator::apply(Term term, std::size_t size, const Entries& entries_of) {
  const Terms& terms = model_->terms;
  poll_stop();
  std::vector<Int> operands;
  std::vector<std::pair<std::size_t, const Int*>> columns;
  for (const Term operand : terms.operands(term)) {
    if (supports_[operand.id][0] != kNone) columns.emplace_back(operands.size(), entries_of(operand).data());
    operands.push_back(terms.bounds(operand).min);
  }
  std::vector<Int> entries(size);
  const Op op = terms.op(term);
  const auto numbers = terms.numbers(term);
  for (std::size_t at = 0; at < size; ++at) {
    for (const auto& [place, column] : columns) operands[place] = column[at];
    entries[at] = meaning(terms, op, operands, numbers);
  }
  return entries;
}

const UnaryTable& Tabulator::unary(Term term) {
  if (const auto known = tables_.find(shape(term)); known != tables_.end()) return known->second;
  const VariableId variable = supports_[term.id][0];
  const Int first = model_->domains[variable].min();
  entries_ += width(variable);
  if (entries_ > kMostEntries) throw Unsuited{};
  std::vector<Int> entries(width(variable));
  if (model_->as_variable(term)) {
    std::iota(entries.begin(), entries.end(), first);
  } else {
    entries = apply(term, entries.size(), [&](Term operand) -> auto& { return unary(operand).values; });
  }
  return tables_.try_emplace(shape(term), first, std::move(entries)).first->second;
}

const std::vector<Int>& Tabulator::spread(Term term, std::array<VariableId, 2> pair,
                                          std::unordered_map<std::uint32_t, std::vector<Int>>& known) {
  if (const auto found = known.find(term.id); found != known.end()) return found->second;
  const std::size_t columns = width(pair[1]);
  std::vector<Int> entries(width(pair[0]) * columns);
  if (const auto variable = sole_variable(term)) {
    const std::vector<Int>& values = unary(term).values;
    for (std::size_t at = 0; at < entries.size(); ++at)
      entries[at] = values[*variable == pair[0] ? at / columns : at % columns];
  } else {
    entries =
        apply(term, entries.size(), [&](Term operand) -> auto& { return spread(operand, pair, known); });
  }
  return known[term.id] = std::move(entries);
}

std::vector<Int> Tabulator::binary(Term term) {
  std::unordered_map<std::uint32_t, std::vector<Int>> known;
  spread(term, supports_[term.id], known);
  return std::move(known[term.id]);
}

}  // namespace btlang::local
