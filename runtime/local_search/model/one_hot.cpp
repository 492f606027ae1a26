#include <algorithm>

#include "runtime/local_search/model/reformulate.hpp"

namespace btlang::local {
namespace {

struct Row {
  std::size_t constraint;
  bool exact;
  std::vector<VariableId> cells;

  // The cells of an array's last axis lie closest together, and are the likeliest to be one choice.
  [[nodiscard]] std::size_t stride() const { return (cells.back() - cells.front()) / (cells.size() - 1); }
};

std::optional<Row> as_row(const LocalModel& model, std::size_t index) {
  const Term constraint = model.constraints[index];
  const Op op = model.terms.op(constraint);
  if (op != Op::IsZero && op != Op::AtMost) return std::nullopt;
  const LinearForm form = compared_form(model.terms, constraint);
  if (form.addends.size() < 2 || (op == Op::AtMost && form.offset != -1) || magnitude(form.offset) != 1)
    return std::nullopt;
  Row row{index, op == Op::IsZero};
  for (const auto [coefficient, term] : form.addends) {
    const auto variable = model.as_variable(term);
    if (coefficient != -form.offset || !variable || model.domains[*variable] != Domain(0, 1))
      return std::nullopt;
    row.cells.push_back(*variable);
  }
  std::ranges::sort(row.cells);
  if (!row.exact && row.cells.size() == 2 && row.stride() > 1) return std::nullopt;
  return row;
}

// Gives the cells of each row that shares none with an earlier one the number of their row.
std::vector<Row> take_disjoint(std::vector<Row>& rows, std::vector<std::uint32_t>& row_of) {
  std::vector<Row> taken;
  std::vector<Row> left;
  for (Row& row : rows) {
    const bool is_free =
        std::ranges::all_of(row.cells, [&](VariableId cell) { return row_of[cell] == kNone; });
    for (const VariableId cell : row.cells) row_of[cell] = is_free ? taken.size() : row_of[cell];
    (is_free ? taken : left).push_back(std::move(row));
  }
  rows = std::move(left);
  return taken;
}

// The value that stands for each cell: its column where columns cross the row, so that rows agree on it.
std::vector<Int> labels_of(const Row& row, std::span<const std::uint32_t> column_of, std::size_t columns) {
  std::vector<Int> labels;
  for (const VariableId cell : row.cells) labels.push_back(column_of[cell]);
  const Domain distinct = Domain::of_values(labels);
  if (distinct.size() == labels.size() && !distinct.contains(kNone) && columns <= 2 * labels.size())
    return labels;
  const bool is_dense = row.cells.back() - row.cells.front() < 2 * row.cells.size();
  for (std::size_t at = 0; at < labels.size(); ++at)
    labels[at] = static_cast<Int>(is_dense ? row.cells[at] - row.cells.front() : at);
  return labels;
}

}  // namespace

void merge_one_hot_rows(LocalModel& model) {
  std::vector<Row> candidates;
  for (std::size_t index = 0; index < model.constraints.size(); ++index) {
    if (auto row = as_row(model, index)) candidates.push_back(std::move(*row));
  }
  if (candidates.empty()) return;
  std::ranges::stable_sort(candidates, {},
                           [](const Row& row) { return std::pair(!row.exact, row.stride() > 1); });
  std::vector<std::uint32_t> row_of(model.domains.size(), kNone);
  std::vector<std::uint32_t> column_of(model.domains.size(), kNone);
  const std::vector<Row> rows = take_disjoint(candidates, row_of);
  const std::size_t columns = take_disjoint(candidates, column_of).size();

  TermBuilder builder(model.terms);
  std::vector<Definition> definitions;
  for (const Row& row : rows) {
    std::vector<Int> labels = labels_of(row, column_of, columns);
    // In a row that may be empty, the value before the first label says that it is.
    const Int empty = row.exact ? 0 : -1;
    std::vector<Addend> cells;
    for (const VariableId cell : row.cells)
      cells.push_back({labels[cells.size()] - empty, model.variable_terms[cell]});
    if (!row.exact) labels.push_back(empty);
    const Term choice = model.add_variable(Domain::of_values(labels), builder.sum(cells, empty));
    for (std::size_t at = 0; at < row.cells.size(); ++at)
      definitions.push_back({row.cells[at], builder.equal(choice, builder.constant(labels[at]))});
    model.constraints[row.constraint] = Terms::kTrue;
  }
  std::erase(model.constraints, Terms::kTrue);
  model.substitute(definitions);
}

}  // namespace btlang::local
