#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lang/data/puzzle_format.hpp"
#include "lang/data/puzzle_line.hpp"
#include "lang/data/puzzle_marks.hpp"

namespace btlang {

// Puzzles in the order of their file, the damaged ones too. Refilling one allocates nothing.
class PuzzleBatch {
 public:
  struct Entry {
    std::uint64_t line = 0;
    std::size_t first_clue = 0;
    std::size_t clue_count = 0;
    std::optional<PuzzleError> error;
  };

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] std::span<const Clue> clues(const Entry& entry) const {
    return std::span(clues_).subspan(entry.first_clue, entry.clue_count);
  }
  void clear() {
    entries_.clear();
    clues_used_ = 0;
  }

  // Where to write the next puzzle's clues before calling add().
  Clue* room_for(std::size_t clue_count) {
    if (clues_.size() < clues_used_ + clue_count) clues_.resize(clues_used_ + clue_count);
    return clues_.data() + clues_used_;
  }
  void add(std::uint64_t line, std::size_t clue_count) {
    entries_.push_back({line, clues_used_, clue_count});
    clues_used_ += clue_count;
  }
  void add(PuzzleError error) { entries_.push_back({.line = error.line, .error = std::move(error)}); }

 private:
  std::vector<Entry> entries_;
  std::vector<Clue> clues_;
  std::size_t clues_used_ = 0;
};

// Finds the puzzles in a file, given its lines one by one. The format must outlive it.
class PuzzleReader {
 public:
  explicit PuzzleReader(const PuzzleFormat& format) : format_(&format) {}

  // Both add the puzzles that are now complete. A line comes without its "\n".
  void read_line(std::string_view text, PuzzleBatch& batch);
  void finish(PuzzleBatch& batch);

 private:
  struct Row {
    PuzzleLine line;
    std::uint64_t number = 0;
  };

  bool read_plain_puzzle(std::string_view text, PuzzleBatch& batch);
  void read_any_line(std::string_view text, PuzzleBatch& batch);
  void add_row(Row row, PuzzleBatch& batch);
  void end_group(PuzzleBatch& batch);
  void end_rows(PuzzleBatch& batch);
  void end_grid(PuzzleBatch& batch);
  void drop_titles();
  void report_row_count(PuzzleBatch& batch) const;
  void add_puzzle(std::span<const Row> rows, PuzzleBatch& batch) const;

  const PuzzleFormat* format_;
  std::uint64_t line_number_ = 0;
  std::size_t usual_offset_ = 0;  // Where on its line the last one-line puzzle began.
  std::string rule_note_;         // Of any rule since the last grid.
  bool seen_text_ = false;
  bool seen_puzzle_ = false;

  // Rows on adjacent lines form a group, and a grid is one or more groups. Gaps are weighed, so that a grid
  // which lacks rows ends at a wider gap than those inside it.
  std::vector<Row> group_;
  std::vector<Row> grid_;
  std::size_t gap_ = 0;
  std::size_t gap_before_group_ = 0;
  std::size_t widest_gap_in_grid_ = 0;
};

}  // namespace btlang
