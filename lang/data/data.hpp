// Users' files as values. Each function throws Error, with the place in the file where there is one.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lang/data/puzzle_format.hpp"
#include "lang/value/value.hpp"
#include "lang/var_array.hpp"

namespace btlang {

// Checked to be UTF-8, without a byte order mark, and with "\n" for each line end. "-" is standard input.
std::string read_text_file(const std::string& path);

// What messages call the file at this path.
std::string file_label(const std::string& path);

// By its extension: JSON, a table, or else text. A table keeps its `text_columns` as they are written.
Value load_file(const std::string& path, std::span<const std::string> text_columns = {});

Value parse_json(std::string_view text, const std::string& file);

// CSV or TSV, as a list of maps keyed by the header.
Value parse_table(std::string_view text, const std::string& file,
                  std::span<const std::string> text_columns = {});

PuzzleFormat puzzle_format(const Model& model, const VarArray& array);

}  // namespace btlang
