#include <csv.h>

#include <algorithm>
#include <array>

#include "cli/print/format.hpp"
#include "lang/value/printing.hpp"

namespace btlang::cli {
namespace {

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
bool starts_like_formula(std::string_view text) {
  if (text == "-" || text == "+") return false;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  // Japanese spreadsheets take the full-width signs too.
  constexpr auto kStarts =
      std::to_array<std::string_view>({"=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠"});
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return text.starts_with(start); });
}

void append_string(std::string_view text, std::string& out) {
  const std::string safe = (starts_like_formula(text) ? "'" : "") + std::string(text);
  // Some spreadsheets split at semicolons or tabs, which would let a formula start inside the cell.
  if (safe.find_first_of(",;\t\"\r\n") == std::string::npos && !safe.starts_with(' ') &&
      !safe.ends_with(' ')) {
    out += safe;
    return;
  }
  const std::size_t size = csv_write(nullptr, 0, safe.data(), safe.size());
  out.resize(out.size() + size);
  csv_write(out.data() + out.size() - size, size, safe.data(), safe.size());
}

void append_cell(const Value& value, std::string& out) {
  if (value.is(Kind::Symbol)) {
    append_hole(value, out);
  } else if (value.is_numeric()) {
    out += to_text(value);
  } else if (!value.is(Kind::None)) {
    append_string(key_text(value), out);
  }
}

template <class Cells>
void append_row(const Cells& cells, std::string& out) {
  bool is_first = true;
  for (const Value& cell : cells) {
    if (!std::exchange(is_first, false)) out += ',';
    append_cell(cell, out);
  }
  out += '\n';
}

void append_words(std::initializer_list<std::string_view> words, std::string& out) {
  std::vector<Value> cells;
  for (const std::string_view word : words) cells.push_back(Value::string(word));
  append_row(cells, out);
}

// Without `always_keys`, only the keys of maps head the rows and columns.
void append_grid(const Value& name, const Value& grid, bool always_keys, std::string& out) {
  const bool row_keys = always_keys || grid.is(Kind::Map);
  if (always_keys || grid.at(0).is(Kind::Map)) {
    if (row_keys) {
      append_cell(name, out);
      out += ',';
    }
    append_row(grid.at(0).keys(), out);
  }
  for (std::size_t row = 0; row < grid.size(); ++row) {
    if (row_keys) {
      append_cell(grid.keys().at(row), out);
      out += ',';
    }
    append_row(grid.at(row), out);
  }
}

void append_entries(std::vector<Value>& keys, const Value& value, std::string& out) {
  if (!value.is_collection())
    return append_row(std::array{keys.size() == 1 ? keys[0] : Value::list(keys), value}, out);
  for (std::size_t at = 0; at < value.size(); ++at) {
    keys.push_back(value.keys().at(at));
    append_entries(keys, value.at(at), out);
    keys.pop_back();
  }
}

// Puts an empty row between tables. Single values that follow each other share one.
class Tables {
 public:
  explicit Tables(std::string& out) : out_(&out) {}

  // `name` is none for what a spec shows.
  void add(const Value& name, const Value& value) {
    if (started_ && (after_array_ || value.is_collection())) *out_ += '\n';
    started_ = true;
    after_array_ = value.is_collection();
    if (is_grid(value)) {
      append_grid(name, value, !name.is(Kind::None), *out_);
    } else if (value.is_collection()) {
      append_row(std::array{Value::string("key"), name.is(Kind::None) ? Value::string("value") : name},
                 *out_);
      std::vector<Value> keys;
      append_entries(keys, value, *out_);
    } else if (name.is(Kind::None)) {
      add_lines(value);
    } else {
      append_row(std::array{name, value}, *out_);
    }
  }

 private:
  void add_lines(const Value& value) {
    if (!value.is(Kind::String)) return append_row(std::array{value}, *out_);
    for (std::string_view text = value.as_string();; text.remove_prefix(text.find('\n') + 1)) {
      append_words({text.substr(0, text.find('\n'))}, *out_);
      if (text.find('\n') == std::string_view::npos) return;
    }
  }

  std::string* out_;
  bool started_ = false;
  bool after_array_ = false;
};

void cite(std::string_view heading, std::span<const Citation> citations, std::string& out) {
  out += '\n';
  append_words({heading, "where", "file", "line"}, out);
  for (const Citation& each : citations) {
    append_words({title_of(each), each.where, each.file, std::to_string(each.line)}, out);
  }
}

class CsvFormat final : public Format {
 public:
  void solution(const Value& arrays, std::string& out) const override {
    Tables tables(out);
    for (std::size_t at = 0; at < arrays.size(); ++at) tables.add(arrays.keys().at(at), arrays.at(at));
  }

  void cell(const Value& value, std::size_t /*axes*/, std::string& out) const override {
    append_cell(value, out);
  }

  void shown(std::span<const Value> values, std::string& out) const override {
    Tables tables(out);
    for (const Value& value : values) tables.add({}, value);
  }

  void report(const Report& report, std::string& out) const override {
    const bool after_solutions =
        (report.goal != Goal::Count || states_objective(report)) && report.answer.count > 0;
    if (states_objective(report)) {
      if (after_solutions) out += '\n';
      out += "objective,";
      for (const Value entry :
           report.objective.is(Kind::List) ? report.objective : Value::list({report.objective})) {
        append_cell(entry, out);
        out += ',';
      }
      append_words({objective_standing(report)}, out);
    }
    if (report.broken && !report.broken->empty()) cite("broken wish", *report.broken, out);
    if (const std::string words = verdict(report); !words.empty()) {
      if (after_solutions) out += '\n';
      append_words({words}, out);
    }
    if (report.conflict) cite(conflict_heading(*report.conflict), report.conflict->members, out);
    if (report.differences.empty()) return;
    out += '\n';
    append_words({"differs", "first", "second"}, out);
    for (const Difference& each : report.differences)
      append_row(std::array{Value::string(each.name), each.first, each.second}, out);
  }
};

}  // namespace

const Format& csv_format() {
  static const CsvFormat kFormat;
  return kFormat;
}

}  // namespace btlang::cli
