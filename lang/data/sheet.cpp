#include "lang/data/sheet.hpp"

#include <csv.h>

#include <exception>
#include <new>

#include "lang/data/characters.hpp"
#include "lang/stopping.hpp"

namespace btlang {
namespace {

// libcsv, fed a line at a time so that each row's line is known.
class Parser {
 public:
  explicit Parser(char delimiter) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  // Adds the cells that this text completes to cells(), and tells whether it completes their row.
  bool feed(std::string_view text, bool inside_quotes) {
    // A quote inside a plain cell is text, as in 5" disk. Across lines it would hide the rows between.
    csv_set_opts(&parser_, CSV_REPALL_NL | (inside_quotes ? CSV_STRICT : 0));
    row_ended_ = false;
    const auto on_cell = [](void* bytes, std::size_t size, void* self) noexcept {
      static_cast<Parser*>(self)->add(std::string_view(static_cast<const char*>(bytes), size));
    };
    const auto on_row = [](int /*end*/, void* self) noexcept {
      static_cast<Parser*>(self)->row_ended_ = true;
    };
    csv_set_blk_size(&parser_, std::max<std::size_t>(csv_get_buffer_size(&parser_), text.size()) + 1);
    failed_ = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) != text.size();
    if (out_of_memory_ || csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    return row_ended_;
  }

  [[nodiscard]] bool failed() const { return failed_; }
  std::vector<std::string>& cells() { return cells_; }

 private:
  // Exceptions must not pass through libcsv.
  void add(std::string_view cell) noexcept {
    try {
      cells_.emplace_back(cell);
    } catch (const std::bad_alloc&) {
      out_of_memory_ = true;
    }
  }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool row_ended_ = false;
  bool failed_ = false;
  bool out_of_memory_ = false;
};

}  // namespace

Sheet::Sheet(std::string_view text, char delimiter) : delimiter_(delimiter) {
  Parser parser(delimiter);
  bool inside_quotes = false;
  for (std::uint32_t line = 1; !text.empty() && !parser.failed(); ++line) {
    poll_stop_at(line);
    const std::string_view piece = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(piece.size());
    if (!inside_quotes) row_.line = line;
    inside_quotes = !(piece.ends_with('\n') ? parser.feed(piece, inside_quotes)
                                            : parser.feed(std::string(piece) + '\n', inside_quotes));
    if (inside_quotes) continue;
    for (const std::string& cell : parser.cells()) add_cell(without_padding(cell));
    parser.cells().clear();
    end_row();
  }
  if (inside_quotes) bad_quote_line_ = row_.line;
}

void Sheet::add_cell(std::string_view text) {
  texts_ += text;
  starts_.push_back(static_cast<std::uint32_t>(texts_.size()));
  ++row_.width;
  if (text.empty()) return;
  ++row_.filled;
  row_.extent = row_.width;
}

void Sheet::end_row() {
  if (row_.filled > 0) rows_.push_back(row_);
  row_ = {.first_cell = static_cast<std::uint32_t>(starts_.size() - 1), .after_empty_row = row_.filled == 0};
}

}  // namespace btlang
