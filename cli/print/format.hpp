#pragma once

#include <span>
#include <string>

#include "cli/print/report.hpp"
#include "lang/value/value.hpp"

namespace btlang::cli {

enum class FormatKind : std::uint8_t { Text, Json, Csv };

// One way to write answers. Each function appends to `out`, in whole lines unless it says otherwise.
class Format {
 public:
  Format() = default;
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  // `arrays` maps each name to its value. A Symbol among them is written as kHole, as many times as its
  // term's number says; solution_template.hpp fills those in.
  virtual void solution(const Value& arrays, std::string& out) const = 0;
  // What solution() writes for one cell of an array with this many axes.
  virtual void cell(const Value& value, std::size_t axes, std::string& out) const = 0;
  // Whether the cells of such an array are padded to line up.
  [[nodiscard]] virtual bool aligns(std::size_t /*axes*/) const { return false; }

  // What a spec's `show` statements give.
  virtual void shown(std::span<const Value> values, std::string& out) const = 0;
  virtual void report(const Report& report, std::string& out) const = 0;
};

// No UTF-8 text holds this byte.
inline constexpr char kHole = '\xFF';

inline void append_hole(const Value& symbol, std::string& out) {
  out.append(symbol.as_symbol().term.id, kHole);
}

const Format& text_format(bool colour);
const Format& json_format();
const Format& csv_format();

inline const Format& format_of(FormatKind kind, bool colour) {
  return kind == FormatKind::Json  ? json_format()
         : kind == FormatKind::Csv ? csv_format()
                                   : text_format(colour);
}

// Whether the value is rows of single values that can stand under one header.
bool is_grid(const Value& value);

}  // namespace btlang::cli
