#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/model.hpp"

namespace btlang {

// How one value of a variable is written.
struct Spelling {
  std::string text;
  Int value = 0;
};

// How the cells of a given are written as text.
class PuzzleFormat {
 public:
  // `cells` are the Model's variables from `first` on, row by row. With no spellings, values are whole
  // numbers.
  PuzzleFormat(std::span<const Variable> cells, std::uint32_t first, std::size_t row_length,
               std::vector<Spelling> spellings);

  [[nodiscard]] std::uint32_t variable(std::size_t cell) const {
    return static_cast<std::uint32_t>(first_ + cell);
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t row_length() const { return row_length_; }
  [[nodiscard]] std::size_t row_count() const { return size() / row_length_; }
  // Whether each value is one character, so that cells need no separator.
  [[nodiscard]] bool runs_together() const { return runs_together_; }
  // In bytes. It is 0 where the values are whole numbers.
  [[nodiscard]] std::size_t longest_spelling() const { return longest_spelling_; }

  // Also reads a spelling in another letter case, where that can mean only one value.
  [[nodiscard]] std::optional<Int> value_of(std::string_view text) const;
  [[nodiscard]] bool allows(std::size_t cell, Int value) const {
    return cell_domains_.empty() || cell_domains_[cell].contains(value);
  }
  [[nodiscard]] std::string spell(Int value) const;

  // Reads a puzzle of one byte a cell into `clues`, which has room for a clue in every cell. Gives the number
  // of clues, or nothing if the text is anything else.
  [[nodiscard]] std::optional<std::size_t> read_bytes(std::string_view text, Clue* clues) const;
  [[nodiscard]] bool is_cell_byte(char byte) const {
    return kinds_[static_cast<unsigned char>(byte)] != kNoCell;
  }

  // Only where cells run together.
  [[nodiscard]] std::optional<Int> value_of_byte(char byte) const {
    const auto index = static_cast<unsigned char>(byte);
    return kinds_[index] == kValue ? std::optional(byte_values_[index]) : std::nullopt;
  }

  // Both add one line without its end. `values` has a value for each variable of the Model.
  void write_solution(std::span<const Int> values, std::string& out) const;
  void write_puzzle(std::span<const Clue> clues, std::string& out) const;

  static constexpr std::string_view kBlanks = ".0_*?";

 private:
  static constexpr std::uint8_t kBlank = 0;
  static constexpr std::uint8_t kValue = 1;
  static constexpr std::uint8_t kNoCell = 2;

  void index_spellings();
  void index_bytes();

  std::uint32_t first_;
  std::size_t size_;
  std::size_t row_length_;
  std::vector<Spelling> spellings_;  // By value.
  std::size_t longest_spelling_ = 0;
  Domain values_;
  std::vector<Domain> cell_domains_;  // Empty when all cells have the same.
  std::map<std::string, Int, std::less<>> by_text_;
  std::map<std::string, std::optional<Int>, std::less<>> by_lower_case_;
  bool runs_together_ = false;
  std::array<std::uint8_t, 256> kinds_{};
  std::array<Int, 256> byte_values_{};
  std::string value_bytes_;  // From the least value on; empty unless each value is one byte.
};

}  // namespace btlang
