#pragma once

#include <span>
#include <string>
#include <vector>

#include "lang/data/sheet.hpp"
#include "lang/value/value.hpp"

namespace btlang {

// One column of a table's rows. It holds numbers or bools if all its filled cells do, and otherwise text.
class TableColumn {
 public:
  TableColumn(const Sheet& sheet, std::span<const Sheet::Row> rows, std::size_t index, bool is_text);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::size_t empty_cells() const { return empty_cells_; }
  [[nodiscard]] bool has_numbers() const { return has_numbers_; }

  // A value for each row. Throws Error if the decimal mark is in doubt.
  [[nodiscard]] std::vector<Value> values(std::span<const TableColumn> table, const std::string& file) const;

 private:
  using Row = Sheet::Row;

  [[nodiscard]] bool needs(char mark) const {
    return fits_point_ != fits_comma_ && fits_point_ == (mark == '.');
  }
  [[nodiscard]] char decimal_mark(std::span<const TableColumn> table, const std::string& file) const;
  void mark_numbers_spelt_twice(std::span<Value> numbers) const;
  [[nodiscard]] std::string_view cell(const Row& row) const { return sheet_->cell(row, index_); }
  [[nodiscard]] Place place(const Row& row, const std::string& file) const {
    return {file, row.line, static_cast<std::uint32_t>(index_ + 1)};
  }

  const Sheet* sheet_;
  std::span<const Row> rows_;
  std::size_t index_;
  std::size_t empty_cells_ = 0;
  bool fits_bool_;
  bool fits_point_;
  bool fits_comma_;
  bool has_numbers_ = false;
  bool has_only_digits_ = true;
  std::string_view unit_;
  const Row* ambiguous_ = nullptr;  // The first whose cell, such as 1,250, has another value with each mark.
  const Row* stray_ = nullptr;      // The first whose cell keeps the column from holding numbers.
};

}  // namespace btlang
