#include "runtime/vector_machine/tabulate.hpp"

#include "runtime/model/meaning.hpp"

namespace btlang {
namespace {

constexpr Wide kMostEvaluatedEntries = 1U << 12U;
constexpr Wide kMostEntriesFromRows = 1U << 24U;  // These cost only a byte to clear.

std::vector<std::uint8_t> mark_rows(const Terms& terms, Term term, std::span<const Int> strides,
                                    std::size_t size) {
  const auto operands = terms.operands(term);
  const ConstantTable& rows = terms.table(terms.numbers(term));
  std::vector<std::uint8_t> marks(size);
  for (std::size_t row = 0; row < rows.size(); row += operands.size()) {
    Int key = 0;
    std::size_t column = 0;
    for (; column < operands.size() && terms.bounds(operands[column]).contains(rows[row + column]);
         ++column) {
      key += (rows[row + column] - terms.bounds(operands[column]).min) * strides[column];
    }
    if (column == operands.size()) marks[key] = 1;
  }
  return marks;
}

std::vector<Int> evaluate_all(const Terms& terms, Term term, std::span<const Int> strides, std::size_t size) {
  const auto operands = terms.operands(term);
  std::vector<Int> results(size);
  std::vector<Int> values(operands.size());
  for (Int key = 0; key < std::ssize(results); ++key) {
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const Interval bounds = terms.bounds(operands[at]);
      values[at] = bounds.min + key / strides[at] % (bounds.max - bounds.min + 1);
    }
    results[key] = meaning(terms, terms.op(term), values, terms.numbers(term));
  }
  return results;
}

}  // namespace

std::optional<Tabulated> tabulate_operation(const Terms& terms, Term term) {
  const bool has_rows = terms.op(term) == Op::Table;
  std::vector<Int> strides;
  Wide size = 1;
  Wide offset = 0;
  for (const Term operand : terms.operands(term)) {
    const Interval bounds = terms.bounds(operand);
    strides.push_back(static_cast<Int>(size));
    offset -= size * bounds.min;
    size *= Wide{bounds.max} - bounds.min + 1;
    if (size > (has_rows ? kMostEntriesFromRows : kMostEvaluatedEntries)) return std::nullopt;
  }
  const auto entries = static_cast<std::size_t>(size);
  ConstantTable values = has_rows ? ConstantTable(mark_rows(terms, term, strides, entries))
                                  : ConstantTable(evaluate_all(terms, term, strides, entries));
  return Tabulated{std::move(values), std::move(strides), static_cast<Int>(offset)};
}

}  // namespace btlang
