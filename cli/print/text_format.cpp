#include <fmt/format.h>

#include <algorithm>

#include "cli/print/citation_text.hpp"
#include "cli/print/display_width.hpp"
#include "cli/print/format.hpp"
#include "lang/value/printing.hpp"

namespace btlang::cli {
namespace {

constexpr std::size_t kMostDifferencesShown = 20;

void append_text(const Value& value, std::string& out) {
  if (value.is(Kind::String)) {
    out += value.as_string();
  } else if (value.is(Kind::Symbol)) {
    append_hole(value, out);
  } else {
    out += to_text(value);
  }
}

void append_literal(const Value& value, std::string& out) {
  if (value.is(Kind::Symbol)) return append_hole(value, out);
  if (value.is_constant()) {
    out += to_literal(value);
    return;
  }
  const bool is_map = value.is(Kind::Map);
  out += is_map ? '{' : '[';
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (at > 0) out += ", ";
    if (is_map) out += to_literal(value.keys().at(at)) + ": ";
    append_literal(value.at(at), out);
  }
  out += is_map ? '}' : ']';
}

// Cells in columns: text to the left, and numbers to the right.
class Columns {
 public:
  void add(const Value& value, bool to_the_left) {
    const std::size_t start = texts_.size();
    append_text(value, texts_);
    const std::size_t width = display_width(std::string_view(texts_).substr(start));
    if (widths_.size() == column_) widths_.push_back(0);
    widths_[column_] = std::max(widths_[column_], width);
    cells_.push_back({texts_.size(), width, column_++, to_the_left});
  }
  void end_row() { column_ = 0; }

  void write(std::string_view indent, std::string& out) const {
    std::size_t start = 0;
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const Cell& cell = cells_[at];
      const bool ends_row = at + 1 == cells_.size() || cells_[at + 1].column == 0;
      const std::size_t padding = widths_[cell.column] - cell.width;
      if (cell.column == 0) out += indent;
      if (padding > 0 && !cell.to_the_left) out.append(padding, ' ');
      out.append(texts_, start, cell.end - start);
      if (padding > 0 && cell.to_the_left && !ends_row) out.append(padding, ' ');
      out += ends_row ? '\n' : ' ';
      start = cell.end;
    }
  }

 private:
  struct Cell {
    std::size_t end;  // In texts_.
    std::size_t width;
    std::size_t column;
    bool to_the_left;
  };

  std::string texts_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> widths_;
  std::size_t column_ = 0;
};

bool is_text(const Value& value) {
  return value.is(Kind::String) ||
         (value.is(Kind::Symbol) && value.as_symbol().coding.type == Coding::Type::String);
}

// The keys of a map head its rows or columns.
void append_grid(const Value& grid, std::string_view indent, std::string& out) {
  Columns columns;
  if (const Value first = grid.at(0); first.is(Kind::Map)) {
    if (grid.is(Kind::Map)) columns.add(Value::string(""), true);
    for (std::size_t at = 0; at < first.size(); ++at) {
      columns.add(Value::string(key_text(first.keys().at(at))), is_text(first.at(at)));
    }
    columns.end_row();
  }
  for (std::size_t row = 0; row < grid.size(); ++row) {
    if (grid.is(Kind::Map)) columns.add(Value::string(key_text(grid.keys().at(row)) + ":"), true);
    for (const Value cell : grid.at(row)) columns.add(cell, is_text(cell));
    columns.end_row();
  }
  columns.write(indent, out);
}

bool holds_grids(Value value) {
  while (value.is_collection() && value.size() > 0 && !is_grid(value)) value = value.at(0);
  return is_grid(value);
}

// An array with three or more axes is written grid by grid.
void append_array(const std::string& name, const std::string& keys, const Value& value, std::string& out) {
  const std::string full_name = keys.empty() ? name : name + "[" + keys + "]";
  if (is_grid(value)) {
    out += full_name + " =\n";
    append_grid(value, "  ", out);
  } else if (holds_grids(value)) {
    for (std::size_t at = 0; at < value.size(); ++at) {
      append_array(name, keys + (keys.empty() ? "" : ", ") + to_literal(value.keys().at(at)), value.at(at),
                   out);
    }
  } else {
    out += full_name + " = ";
    value.is_collection() ? append_literal(value, out) : append_text(value, out);
    out += '\n';
  }
}

class TextFormat final : public Format {
 public:
  explicit TextFormat(bool colour) : colour_(colour) {}

  void solution(const Value& arrays, std::string& out) const override {
    for (std::size_t at = 0; at < arrays.size(); ++at)
      append_array(to_text(arrays.keys().at(at)), "", arrays.at(at), out);
  }

  void cell(const Value& value, std::size_t axes, std::string& out) const override {
    axes == 1 ? append_literal(value, out) : append_text(value, out);
  }

  [[nodiscard]] bool aligns(std::size_t axes) const override { return axes > 1; }

  void shown(std::span<const Value> values, std::string& out) const override {
    for (const Value& value : values) {
      if (is_grid(value)) {
        append_grid(value, "", out);
      } else {
        append_text(value, out);
        out += '\n';
      }
    }
  }

  void report(const Report& report, std::string& out) const override {
    if (states_objective(report)) {
      out += fmt::format("objective = {} ({})\n", to_text(report.objective),
                         coloured(objective_standing(report), report));
    }
    if (report.broken && !report.broken->empty()) {
      out += "broken wishes:\n";
      append_citations(*report.broken, out);
    }
    if (const std::string words = verdict(report); !words.empty()) {
      out += (report.goal == Goal::Count ? words : coloured(words, report)) + "\n";
    }
    if (report.is_state_spec && report.goal != Goal::Count && report.answer.status == Status::Unsatisfiable) {
      out += reachable_states(report.answer.statistics.states);
    }
    if (report.conflict) {
      out += conflict_heading(*report.conflict) + ":\n";
      append_conflict(report.conflict->members, out);
    }
    if (!report.differences.empty()) list_differences(report.differences, out);
  }

 private:
  [[nodiscard]] std::string coloured(const std::string& words, const Report& report) const {
    const Status status = report.answer.status;
    const bool failed = status == Status::Unsatisfiable || status == Status::Multiple;
    const int code = status == Status::Stopped ? 33 : failed ? 31 : 32;  // Yellow, red and green.
    return colour_ ? fmt::format("\x1b[1;{}m{}\x1b[0m", code, words) : words;
  }

  static std::string reachable_states(std::uint64_t states) {
    if (states == 0) return "the start is outside the domains or breaks a constraint\n";
    return counted(states, "state") + " can be reached, and none meets the target\n";
  }

  static void list_differences(std::span<const Difference> differences, std::string& out) {
    out += "the two solutions differ in:\n";
    for (const Difference& each : differences.first(std::min(differences.size(), kMostDifferencesShown))) {
      out += fmt::format("  {}: {} or {}\n", each.name, to_text(each.first), to_text(each.second));
    }
    if (differences.size() > kMostDifferencesShown)
      out += fmt::format("  and {} more\n", differences.size() - kMostDifferencesShown);
  }

  bool colour_;
};

}  // namespace

const Format& text_format(bool colour) {
  static const TextFormat kPlain(false);
  static const TextFormat kColoured(true);
  return colour ? kColoured : kPlain;
}

}  // namespace btlang::cli
