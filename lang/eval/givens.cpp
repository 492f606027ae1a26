#include "lang/eval/givens.hpp"

#include <fmt/format.h>

#include "lang/data/data.hpp"
#include "lang/data/puzzle_text.hpp"
#include "lang/error.hpp"
#include "lang/eval/checks.hpp"
#include "lang/eval/shapes.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

std::size_t offset_of(std::string_view text, const PuzzleError& error) {
  std::size_t offset = 0;
  for (std::uint64_t line = 1; line < error.line; ++line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  for (std::uint32_t column = 1; column < error.column && offset < text.size(); ++column) {
    for (++offset; offset < text.size() && !starts_character(text[offset]);) ++offset;
  }
  return std::min(offset, text.size());
}

// Where a byte of a string stands in its literal, which may be indented and may have escapes.
Span span_in_literal(const Node& literal, std::string_view text, std::size_t offset) {
  const std::string_view raw = literal.span.text();
  std::size_t found = 1;
  for (std::size_t start = 0;;) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    found = raw.find(line, found);
    if (found == std::string_view::npos) return literal.span;
    if (offset <= start + line.size()) {
      const auto at = static_cast<std::uint32_t>(literal.span.begin + found + offset - start);
      return {literal.span.source, at, at};
    }
    found += line.size();
    start += line.size() + 1;
  }
}

std::vector<Clue> clues_in_text(const Model& model, const VarArray& array, std::string_view text,
                                const Node* literal) {
  try {
    return read_given_text(puzzle_format(model, array), text);
  } catch (const PuzzleError& error) {
    if (literal != nullptr)
      throw Error(span_in_literal(*literal, text, offset_of(text, error)), error.message);
    throw Error(fmt::format("{} (line {}, column {} of the text for `{}`)", error.message, error.line,
                            error.column, array.name));
  }
}

bool is_blank(const Value& cell) {
  if (cell.is(Kind::None) || (cell.is(Kind::Number) && cell == Value::integer(0))) return true;
  return cell.is(Kind::String) && cell.as_string().size() == 1 &&
         PuzzleFormat::kBlanks.find(cell.as_string()) != std::string_view::npos;
}

// A table with blanks in it is read as text, so a string may stand for a number.
std::optional<Int> code_of(const Value& cell, const Coding& coding) {
  if (coding.type == Coding::Type::String || !cell.is(Kind::String)) return coding.encode(cell);
  const auto number = exact::parse(cell.as_string());
  return number ? coding.encode(*number) : std::nullopt;
}

bool is_rows_of_text(const VarArray& array, const Value& value) {
  return array.axes.size() > 1 && value.is(Kind::List) && value.size() > 0 &&
         std::ranges::all_of(items_of(value), [](const Value& row) { return row.is(Kind::String); });
}

}  // namespace

std::vector<Clue> clues_in_value(const Model& model, const VarArray& array, const Value& value,
                                 const Node* literal) {
  if (need_constant(value, "a given").is(Kind::String))
    return clues_in_text(model, array, value.as_string(), literal);
  if (is_rows_of_text(array, value)) {
    std::string text;
    for (const Value row : value) text.append(row.as_string()).append("\n");
    return clues_in_text(model, array, text, nullptr);
  }
  std::vector<Clue> clues;
  for (std::uint32_t variable = array.first; const Value& cell : some_cells_of(array, value)) {
    const auto code = code_of(cell, array.coding);
    if (code && model.variables[variable].domain.contains(*code)) {
      clues.push_back({variable, *code});
    } else if (!is_blank(cell) || (code && array.domain.contains(*code))) {
      throw Error(fmt::format("the clue {} is outside the domain of `{}`", brief(cell),
                              array.cell_name(variable - array.first)),
                  array.coding.alphabet != nullptr
                      ? nearest_string_hint(cell, array.coding.alphabet->strings, "the domain is")
                      : "");
    }
    ++variable;
  }
  return clues;
}

std::vector<Clue> clues_in_file(const Model& model, const VarArray& array, const std::string& path) {
  if (path.ends_with(".json")) return clues_in_value(model, array, load_file(path), nullptr);
  const std::string text = read_text_file(path);
  try {
    return read_given_file(puzzle_format(model, array), text);
  } catch (const PuzzleError& error) {
    const std::size_t offset = offset_of(text, error);
    throw Error(place_in(file_label(path), text, offset, offset), error.message);
  }
}

}  // namespace btlang
