#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace btlang {

// The cells of delimited text, without their outer spaces, and without the rows that are empty.
class Sheet {
 public:
  struct Row {
    std::uint32_t line = 0;  // Where it starts.
    std::uint32_t first_cell = 0;
    std::uint32_t width = 0;
    std::uint32_t filled = 0;
    std::uint32_t extent = 0;  // The cells up to the last filled one.
    bool after_empty_row = false;
  };

  // A delimiter that makes each line one cell.
  static constexpr char kNoDelimiter = '\0';

  // Reads up to a misplaced quote, if there is one.
  Sheet(std::string_view text, char delimiter);

  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  // Empty beyond the row's end.
  [[nodiscard]] std::string_view cell(const Row& row, std::size_t column) const {
    if (column >= row.width) return {};
    const std::size_t index = row.first_cell + column;
    return std::string_view(texts_).substr(starts_[index], starts_[index + 1] - starts_[index]);
  }
  // The line of a row with a quote that is not closed, or is closed before the cell's end.
  [[nodiscard]] std::optional<std::uint32_t> bad_quote_line() const { return bad_quote_line_; }

 private:
  void add_cell(std::string_view text);
  void end_row();

  char delimiter_;
  std::string texts_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<Row> rows_;
  Row row_;
  std::optional<std::uint32_t> bad_quote_line_;
};

}  // namespace btlang
