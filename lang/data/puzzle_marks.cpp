#include "lang/data/puzzle_marks.hpp"

#include <algorithm>
#include <utility>

#include "lang/data/characters.hpp"

namespace btlang {
namespace {

using Kind = Mark::Kind;

std::uint8_t wide_separator(std::string_view character) {
  if (character >= "─" && character <= "╿") return Gap::kBar;    // Box drawing.
  if (character >= "‘" && character <= "‟") return Gap::kQuote;  // Curly quotes.
  return character == "\u00A0" || character == kByteOrderMark ? Gap::kSpace : 0;
}

// The kind of separator that a character is, or 0.
std::uint8_t separator(std::string_view character) {
  switch (character[0]) {
    case ' ':
    case '\r': return Gap::kSpace;
    case '\t': return Gap::kTab;
    case ',': return Gap::kComma;
    case ';': return Gap::kSemicolon;
    case '"':
    case '\'': return Gap::kQuote;
    case '|':
    case '!': return Gap::kBar;
    case '[':
    case ']':
    case '(':
    case ')':
    case '{':
    case '}': return Gap::kBracket;
    default: return is_ascii(character[0]) ? 0 : wide_separator(character);
  }
}

bool is_letter(char byte) { return is_ascii_letter(byte) || !is_ascii(byte); }

bool ends_field(std::string_view rest) {
  return rest.empty() || separator(first_character(rest)) != 0 || rest[0] == ':' || rest[0] == '=';
}

std::string_view first_field(std::string_view text) {
  std::size_t size = first_character(text).size();
  if (ends_field(text)) return text.substr(0, size);
  while (!ends_field(text.substr(size))) size += first_character(text.substr(size)).size();
  return text.substr(0, size);
}

bool is_blank(std::string_view text) {
  const bool repeats_one_blank = PuzzleFormat::kBlanks.find(text[0]) != std::string_view::npos &&
                                 text.find_first_not_of(text[0]) == std::string_view::npos;
  return repeats_one_blank || text == "none" || text == "None" || text == "null";
}

// The text of the mark, or of the separator, that `rest` starts with.
std::string_view next_piece(const PuzzleFormat& format, std::string_view rest) {
  if (format.runs_together()) {
    constexpr std::size_t kBlankWordSize = 4;
    const std::string_view word = rest.substr(0, kBlankWordSize);
    const bool is_blank_word = is_ascii_letter(word[0]) && is_blank(word) && !format.is_cell_byte(word[0]) &&
                               ends_field(rest.substr(word.size()));
    return is_blank_word ? word : first_character(rest);
  }
  const std::string_view piece = first_field(rest);
  // A value may hold separators.
  for (std::size_t size = std::min(rest.size(), format.longest_spelling()); size > piece.size(); --size) {
    if (ends_field(rest.substr(size)) && format.value_of(rest.substr(0, size))) return rest.substr(0, size);
  }
  return piece;
}

Kind kind_of_other(std::string_view text) {
  if (is_blank(text)) return Kind::Blank;
  const bool has_content =
      std::ranges::any_of(text, [](char byte) { return is_letter(byte) || is_ascii_digit(byte); });
  return has_content ? Kind::Stray : Kind::Punctuation;
}

// One wrong letter is a slip of the finger and a repeated one stands for blanks; several make a word.
bool is_word(std::span<const Mark> field) {
  std::string letters;
  std::size_t size = 0;
  for (const Mark& mark : field) {
    size += mark.text.size();
    if (mark.kind == Kind::Stray) std::ranges::copy_if(mark.text, std::back_inserter(letters), is_letter);
  }
  return 4 * letters.size() > size && letters.find_first_not_of(letters[0]) != std::string::npos;
}

void find_words(std::span<Mark> marks) {
  while (!marks.empty()) {
    std::size_t size = 1;
    while (size < marks.size() && marks[size].gap == 0 && marks[size].kind != Kind::Punctuation &&
           marks[size - 1].kind != Kind::Punctuation) {
      ++size;
    }
    if (is_word(marks.first(size))) {
      for (Mark& mark : marks.first(size)) mark.kind = Kind::Word;
    }
    marks = marks.subspan(size);
  }
}

}  // namespace

std::vector<Mark> marks_of(const PuzzleFormat& format, std::string_view line) {
  std::vector<Mark> marks;
  marks.reserve(std::min(line.size(), 2 * format.size()));
  std::uint8_t gap = 0;
  while (!line.empty()) {
    // Where cells run together, a table knows each cell of one byte, and no other such byte is a value.
    const bool is_one_byte = format.runs_together() && is_ascii(line[0]) && !is_ascii_letter(line[0]);
    const std::string_view piece = is_one_byte ? line.substr(0, 1) : next_piece(format, line);
    line.remove_prefix(piece.size());
    const std::optional<Int> value = is_one_byte ? format.value_of_byte(piece[0]) : format.value_of(piece);
    if (value || (is_one_byte && format.is_cell_byte(piece[0]))) {
      marks.push_back({piece, value.value_or(0), value ? Kind::Value : Kind::Blank, std::exchange(gap, 0)});
    } else if (const std::uint8_t kind = separator(piece); kind != 0) {
      gap |= kind;
    } else {
      marks.push_back({piece, 0, kind_of_other(piece), std::exchange(gap, 0)});
    }
  }
  if (!std::ranges::all_of(marks, &Mark::is_cell)) find_words(marks);
  return marks;
}

bool is_rule(std::span<const Mark> marks) {
  const auto draws = [](const Mark& mark) { return mark.text.find_first_of("-=") != std::string_view::npos; };
  // A number outside the domain makes a wrong row, not a rule.
  const auto counts = [](const Mark& mark) {
    return mark.kind == Kind::Value || (mark.kind == Kind::Stray && is_ascii_digit(mark.text.back()));
  };
  return std::ranges::any_of(marks, draws) && std::ranges::none_of(marks, counts);
}

std::string rule_note(const PuzzleFormat& format, std::span<const Mark> rule) {
  if (rule.size() != format.row_length() || !is_rule(rule)) return "";
  return "; a line of dashes is skipped as a rule, so write the blanks of an empty row as dots";
}

bool is_comment(const PuzzleFormat& format, std::string_view line) {
  line = without_outer_spaces(line);
  return (line.starts_with('#') || line.starts_with('%') || line.starts_with("//")) &&
         !format.value_of(next_piece(format, line));
}

std::uint32_t column_of(std::string_view part, std::string_view line) {
  return static_cast<std::uint32_t>(character_count({line.data(), part.data()}) + 1);
}

std::string stray_message(const PuzzleFormat& format, const Mark& mark) {
  constexpr std::size_t kLongestShown = 40;
  std::size_t size = std::min(mark.text.size(), kLongestShown);
  while (size < mark.text.size() && !starts_character(mark.text[size])) ++size;
  std::string shown(mark.text.substr(0, size));
  std::ranges::replace_if(shown, [](char byte) { return is_ascii(byte) && byte < ' '; }, '?');
  std::string message = "'" + shown + "' is not a value of the domain, nor a blank (. 0 _ * ?)";
  if (!format.runs_together() && mark.text.size() >= format.row_length()) {
    message += "; these values can be longer than one character, so put spaces between the cells";
  }
  return message;
}

std::string misplaced_message(const PuzzleFormat& format, Int value) {
  return "'" + format.spell(value) + "' is not in the domain of its cell";
}

}  // namespace btlang
