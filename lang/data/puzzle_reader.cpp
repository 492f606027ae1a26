#include "lang/data/puzzle_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/data/characters.hpp"

namespace btlang {
namespace {

using Kind = PuzzleLine::Kind;

constexpr std::size_t kRuleGap = 1;
constexpr std::size_t kEmptyLineGap = 4;
constexpr std::size_t kTextGap = 16;

// A lost row among grids with nothing between them shows only in the total, so this many cells are held back.
constexpr std::size_t kMostCellsHeld = 1'000'000;

PuzzleError damage_of(const PuzzleLine& line, std::uint64_t number) {
  return {line.damage, number, line.column};
}

bool is_spacer(const PuzzleLine& line) {
  return line.has_empty_fields &&
         std::ranges::none_of(line.cells, [](const auto& cell) { return cell.has_value(); });
}

}  // namespace

void PuzzleReader::read_line(std::string_view text, PuzzleBatch& batch) {
  if (line_number_ == 0 && text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  while (text.ends_with('\r')) text.remove_suffix(1);
  while (true) {
    const std::size_t end = text.find('\r');
    ++line_number_;
    if (!read_plain_puzzle(text.substr(0, end), batch)) read_any_line(text.substr(0, end), batch);
    if (end == std::string_view::npos) return;
    text.remove_prefix(end + 1);
  }
}

// The quick way, for a one-line puzzle that stands where the last one did.
bool PuzzleReader::read_plain_puzzle(std::string_view text, PuzzleBatch& batch) {
  const std::size_t size = format_->size();
  if (text.size() < usual_offset_ + size || !group_.empty() || !grid_.empty()) return false;
  const auto sets_off = [&](char byte) {
    return (byte == ' ' || byte == '\t' || byte == ',' || byte == ';' || byte == ':' || byte == '"') &&
           !format_->is_cell_byte(byte);
  };
  if (usual_offset_ > 0 && (!sets_off(text[usual_offset_ - 1]) || is_comment(*format_, text))) return false;
  if (text.size() > usual_offset_ + size && !sets_off(text[usual_offset_ + size])) return false;
  const auto clue_count = format_->read_bytes(text.substr(usual_offset_, size), batch.room_for(size));
  if (!clue_count || usual_offset_ >= cells_that_make_a_puzzle(size, *clue_count < size)) return false;
  batch.add(line_number_, *clue_count);
  seen_puzzle_ = true;
  return true;
}

void PuzzleReader::read_any_line(std::string_view text, PuzzleBatch& batch) {
  Row row{classify_line(*format_, text), line_number_};
  const Kind kind = row.line.kind;
  const bool is_first = !seen_puzzle_ && group_.empty() && grid_.empty();
  seen_text_ = seen_text_ || kind != Kind::Empty;
  if (kind == Kind::Empty || kind == Kind::Rule || kind == Kind::Text || (is_first && row.line.is_number)) {
    end_group(batch);
    if (kind == Kind::Rule && rule_note_.empty()) rule_note_ = row.line.damage;
    gap_ += kind == Kind::Empty ? kEmptyLineGap : kind == Kind::Rule ? kRuleGap : kTextGap;
  } else if (kind == Kind::Row || kind == Kind::DamagedRow) {
    add_row(std::move(row), batch);
  } else {
    end_rows(batch);
    if (kind == Kind::Puzzle) usual_offset_ = row.line.offset;
    add_puzzle({&row, 1}, batch);
    seen_puzzle_ = true;
  }
}

void PuzzleReader::add_row(Row row, PuzzleBatch& batch) {
  if (group_.empty()) gap_before_group_ = gap_;
  gap_ = 0;
  group_.push_back(std::move(row));
  if (group_.size() * format_->row_length() >= kMostCellsHeld && group_.size() % format_->row_count() == 0) {
    end_group(batch);
  }
}

void PuzzleReader::end_group(PuzzleBatch& batch) {
  const std::size_t height = format_->row_count();
  // A spreadsheet's empty row is a row of blanks only where other rows write their blanks that way.
  const auto shows_empty_blanks = [](const Row& row) {
    return row.line.has_empty_fields && !is_spacer(row.line);
  };
  if (grid_.size() + group_.size() != height || std::ranges::none_of(group_, shows_empty_blanks)) {
    std::erase_if(group_, [](const Row& row) { return is_spacer(row.line); });
  }
  if (group_.empty()) return;
  if (!grid_.empty()) {
    const std::size_t lacking = height - grid_.size();
    const bool overshoots = group_.size() >= height || group_.size() >= 2 * lacking;
    const bool after_wider_gap = widest_gap_in_grid_ > 0 && gap_before_group_ > widest_gap_in_grid_;
    if (grid_.size() == 1 && grid_[0].line.kind == Kind::DamagedRow &&
        (overshoots || gap_before_group_ > 0)) {
      grid_.clear();  // A title, such as a number or a date.
    } else if (overshoots || after_wider_gap) {
      end_grid(batch);
    } else {
      widest_gap_in_grid_ = std::max(widest_gap_in_grid_, gap_before_group_);
    }
  }
  std::ranges::move(group_, std::back_inserter(grid_));
  group_.clear();
  if (grid_.size() >= height) end_grid(batch);
}

// No more rows follow: a one-line puzzle does, or the end of the file.
void PuzzleReader::end_rows(PuzzleBatch& batch) {
  end_group(batch);
  const bool is_leading_count = !seen_puzzle_ && grid_.size() == 1 && grid_[0].line.kind == Kind::Row &&
                                grid_[0].line.cells[0].has_value() && grid_[0].number < line_number_;
  if (is_leading_count) grid_.clear();
  if (std::ranges::all_of(grid_, [](const Row& row) { return row.line.kind == Kind::DamagedRow; }) &&
      2 * grid_.size() < format_->row_count() + 1) {
    // These are what is left of one-line puzzles.
    for (const Row& row : grid_) {
      if (!row.line.has_words) batch.add(damage_of(row.line, row.number));
      seen_puzzle_ = seen_puzzle_ || !row.line.has_words;
    }
    grid_.clear();
  }
  end_grid(batch);
}

void PuzzleReader::end_grid(PuzzleBatch& batch) {
  if (grid_.empty()) return;
  const std::size_t height = format_->row_count();
  if (grid_.size() % height != 0) drop_titles();
  if (grid_.size() % height != 0) {
    report_row_count(batch);
  } else {
    for (std::size_t at = 0; at < grid_.size(); at += height)
      add_puzzle(std::span(grid_).subspan(at, height), batch);
  }
  grid_.clear();
  widest_gap_in_grid_ = 0;
  rule_note_.clear();
  seen_puzzle_ = true;
}

// A line that is no row is a title, if it stands before a grid and whole grids are left without it.
void PuzzleReader::drop_titles() {
  std::vector<Row> rows;
  bool after_title = false;
  for (const Row& row : grid_) {
    after_title =
        !after_title && row.line.kind == Kind::DamagedRow && rows.size() % format_->row_count() == 0;
    if (!after_title) rows.push_back(row);
  }
  if (!after_title && !rows.empty() && rows.size() % format_->row_count() == 0) grid_ = std::move(rows);
}

// One error for each puzzle that these rows were meant to be, so that later ones keep their places.
void PuzzleReader::report_row_count(PuzzleBatch& batch) const {
  const std::size_t height = format_->row_count();
  const std::size_t puzzles = std::max<std::size_t>(1, (grid_.size() + height / 2) / height);
  if (puzzles == 1) {
    const auto bad = std::ranges::find(grid_, Kind::DamagedRow, [](const Row& row) { return row.line.kind; });
    batch.add(bad != grid_.end() ? damage_of(bad->line, bad->number)
                                 : PuzzleError{fmt::format("this puzzle has {} row{} instead of {}{}",
                                                           grid_.size(), grid_.size() == 1 ? "" : "s", height,
                                                           grid_.size() < height ? rule_note_ : ""),
                                               grid_[0].number});
    return;
  }
  for (std::size_t puzzle = 0; puzzle < puzzles; ++puzzle) {
    batch.add(
        {fmt::format("lines {} to {} hold {} rows, which are not whole puzzles of {}; put an empty line "
                     "between the puzzles to find the damaged one",
                     grid_.front().number, grid_.back().number, grid_.size(), height),
         grid_[puzzle * height].number});
  }
}

void PuzzleReader::add_puzzle(std::span<const Row> rows, PuzzleBatch& batch) const {
  Clue* const clues = batch.room_for(format_->size());
  std::size_t clue_count = 0;
  std::size_t at = 0;
  // Where empty fields are blanks, a row that has one more delimiter than most, or one fewer, is shifted.
  const auto closed_rows =
      std::ranges::count_if(rows, [](const Row& row) { return row.line.has_closing_delimiter; });
  const bool is_closed = 2 * closed_rows > std::ssize(rows);
  for (const Row& row : rows) {
    if (!row.line.damage.empty()) return batch.add(damage_of(row.line, row.number));
    if (row.line.has_empty_fields && row.line.has_closing_delimiter != is_closed) {
      const std::size_t length = format_->row_length();
      return batch.add(
          {fmt::format("this row has {} cells instead of {}", is_closed ? length - 1 : length + 1, length),
           row.number});
    }
    for (const std::optional<Int> cell : row.line.cells) {
      if (cell && !format_->allows(at, *cell))
        return batch.add({misplaced_message(*format_, *cell), row.number});
      if (cell) clues[clue_count++] = {format_->variable(at), *cell};
      ++at;
    }
  }
  batch.add(rows[0].number, clue_count);
}

void PuzzleReader::finish(PuzzleBatch& batch) {
  end_rows(batch);
  if (seen_text_ && !seen_puzzle_) {
    batch.add({fmt::format("found no puzzle: expected {} cells on a line, or {} lines of {}{}",
                           format_->size(), format_->row_count(), format_->row_length(),
                           format_->runs_together() ? "" : ", with spaces or commas between the cells"),
               1});
  }
}

}  // namespace btlang
