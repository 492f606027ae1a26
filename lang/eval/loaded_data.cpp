#include "lang/eval/loaded_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdlib>
#include <cwctype>
#include <set>

#include "lang/data/characters.hpp"
#include "lang/data/data.hpp"
#include "lang/value/nesting.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

constexpr std::size_t kLastFileBit = 63;

bool is_word_byte(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte) || !is_ascii(byte); }

// Also takes a no-break space or a full-width letter for the plain one that it looks like.
wchar_t plain_lower_case(wchar_t character) {
  if (character == L'\u00A0') return L' ';
  if (character >= L'！' && character <= L'～') character -= L'！' - L'!';
  return static_cast<wchar_t>(std::towlower(character));
}

std::string lower_case(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return ascii_lower_case(text);
  // This is not the user's locale, so that a spec means the same everywhere.
  static auto* const kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::wstring wide(text.size() + 1, L'\0');
  std::string lower(2 * text.size(), '\0');
  auto* const before = uselocale(kUtf8);
  std::size_t size = std::mbstowcs(wide.data(), std::string(text).c_str(), text.size());
  std::ranges::transform(wide, wide.begin(), plain_lower_case);
  if (size <= text.size()) size = std::wcstombs(lower.data(), wide.c_str(), lower.size());
  uselocale(before);
  return size <= lower.size() ? lower.substr(0, size) : ascii_lower_case(text);
}

// What a word has in common with its near misses. Text without a letter is no word, and has none.
std::string folded(std::string_view text) {
  if (std::ranges::none_of(text, [](char byte) { return is_ascii_letter(byte) || !is_ascii(byte); }))
    return std::string(text);
  text = without_padding(text);
  if (text.starts_with('.')) text.remove_prefix(1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return lower_case(without_padding(text));
}

// A quick test that most unequal strings fail.
bool may_be_near(std::string_view left, std::string_view right) {
  const auto differ = [](char first, char second) {
    const auto is_plain = [](char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); };
    return is_plain(first) && is_plain(second) && (first | ' ') != (second | ' ');
  };
  return !left.empty() && !right.empty() && !differ(left.front(), right.front()) &&
         !differ(left.back(), right.back());
}

bool is_whole_word(std::string_view text, std::size_t start, std::size_t size) {
  return (start == 0 || !is_word_byte(text[start - 1])) &&
         (start + size == text.size() || !is_word_byte(text[start + size]));
}

// Values do not know their places, so the file is searched. The last match is taken, since the first may be a
// title, and a whole cell is better than a word in one.
Place place_of_cell(const std::string& file, std::string_view cell) {
  Place place{file};
  try {
    const std::string text = "\n" + (file == file_label("-") ? "" : read_text_file(file)) + "\n";
    const auto ends_cell = [&](std::size_t at) {
      return std::string_view(",;|\t\"\n").find(text[at]) != std::string::npos;
    };
    std::pair<int, std::size_t> best{0, 0};
    for (std::size_t at = text.find(cell, 1); at != std::string::npos; at = text.find(cell, at + 1)) {
      const bool is_cell =
          ends_cell(text.find_last_not_of(' ', at - 1)) &&
          ends_cell(text.find_first_not_of(' ', std::min(at + cell.size(), text.size() - 1)));
      best = std::max(best, {is_cell ? 2 : is_whole_word(text, at, cell.size()) ? 1 : 0, at});
    }
    if (best.second > 0)
      place = place_in(file, std::string_view(text).substr(1), best.second - 1, best.second - 1);
  } catch (const Error&) {
    return place;  // A program may have passed data that is in no file.
  }
  return place;
}

}  // namespace

Value LoadedData::add_file(std::string file, Value contents) {
  const bool is_known = std::ranges::find(files_, file, &File::name) != files_.end();
  if (contents.is_collection() && !(is_known && files_.size() > kLastFileBit))
    files_.push_back({std::move(file), contents});
  return contents;
}

void LoadedData::add_domain(const Alphabet& alphabet) {
  if (domains_.insert(&alphabet).second) unindexed_domains_.push_back(alphabet.strings);
}

void LoadedData::add_parts(const Value& whole, const Value& parts) {
  if (files_.empty()) return;
  const Spelling source = spelling_of(whole);
  if (source.files != 0 || source.is_named) index_strings(parts, source);
}

void LoadedData::update_index() {
  for (; indexed_trees_ < trees_->size(); ++indexed_trees_) index_literals((*trees_)[indexed_trees_]);
  for (const Value& strings : std::exchange(unindexed_domains_, {}))
    index_strings(strings, {.is_named = true});
  for (; indexed_files_ < files_.size(); ++indexed_files_) {
    index_strings(files_[indexed_files_].contents,
                  {.files = std::uint64_t{1} << std::min(indexed_files_, kLastFileBit)});
  }
}

void LoadedData::index_literals(const Node& node) {
  if (node.is(Syntax::Literal)) index_strings(node.value, {.is_named = true});
  for (const Node& child : node.children) index_literals(child);
}

void LoadedData::index_strings(const Value& value, const Spelling& source) {
  if (value.is(Kind::String)) {
    std::vector<Spelling>& group = group_of(value);
    auto known = std::ranges::find(group, value, &Spelling::text);
    if (known == group.end()) known = group.insert(known, {value});
    known->files |= source.files;
    known->is_named = known->is_named || source.is_named;
  } else if (value.is_collection() && !value.as_range()) {
    if (value.is(Kind::Map) && std::exchange(last_keys_, value.keys().identity()) != value.keys().identity())
      index_strings(value.keys(), source);
    for (const Value item : value) index_strings(item, source);
  }
}

std::vector<LoadedData::Spelling>& LoadedData::group_of(const Value& string) {
  const std::size_t position = folded_words_.add(Value::string(folded(string.as_string())));
  groups_.resize(folded_words_.size());
  return groups_[position];
}

LoadedData::Spelling LoadedData::spelling_of(const Value& string) {
  update_index();
  const std::vector<Spelling>& group = group_of(string);
  const auto known = std::ranges::find(group, string, &Spelling::text);
  return known == group.end() ? Spelling{string} : *known;
}

void LoadedData::check_unequal(const Value& left, const Value& right) {
  if (files_.empty() || !may_be_near(left.as_string(), right.as_string())) return;
  if (folded(left.as_string()) == folded(right.as_string())) check_near_miss(left, right);
}

// The item is a string, or a tuple that may hold some.
void LoadedData::check_strings_among(const Value& item, const Value& list) {
  if (item.is(Kind::String) && list.size() <= kLongestScannedList) {
    for (const Value other : list) {
      if (other.is(Kind::String) && other != item) check_unequal(item, other);
    }
    return;
  }
  const bool is_tuple = item.is(Kind::List) && !item.as_range();
  for (std::size_t at = 0; at < (is_tuple ? item.size() : 1); ++at) {
    const Value string = is_tuple ? item.at(at) : item;
    if (!string.is(Kind::String)) continue;
    update_index();
    for (const Spelling& other : group_of(string)) {
      if (other.text == string) continue;
      std::vector<Value> parts = is_tuple ? items_of(item) : std::vector{item};
      parts[at] = other.text;
      // Both strings have their group by now, so the check adds none.
      if (list.position_of(is_tuple ? Value::list(parts) : other.text)) check_near_miss(string, other.text);
    }
  }
}

void LoadedData::check_inside(const Value& word, const Value& text) {
  if (files_.empty()) return;
  const std::string wanted = ascii_lower_case(word.as_string());
  const std::string searched = ascii_lower_case(text.as_string());
  for (std::size_t at = searched.find(wanted); at != std::string::npos; at = searched.find(wanted, at + 1)) {
    if (!is_whole_word(searched, at, wanted.size())) continue;
    const Value part = Value::string(text.as_string().substr(at, wanted.size()));
    add_parts(text, part);
    check_near_miss(word, part);
  }
}

void LoadedData::check_near_miss(const Value& left, const Value& right) {
  Spelling blamed = spelling_of(left);
  Spelling other = spelling_of(right);
  // The likelier slip is the unnamed one that fewer files hold, or only later ones.
  const auto suspicion = [](const Spelling& each) {
    return std::tuple(each.files != 0 && !each.is_named, -std::popcount(each.files), each.files);
  };
  if (suspicion(blamed) < suspicion(other)) std::swap(blamed, other);
  // Where only the data has the two, and all its files agree, they may well be ids that differ in case.
  if (blamed.files == 0 || blamed.is_named || suspicion(blamed) == suspicion(other)) return;
  const Place place = place_of_cell(files_[std::countr_zero(blamed.files)].name, blamed.text.as_string());
  throw Error(fmt::format("this compares {} with {} at {}, which is nearly the same but not equal",
                          brief(other.text), brief(blamed.text), to_text(place)),
              fmt::format("mend that cell or the spec; if the two are meant to differ, name both, as in `let "
                          "spellings = [{}, {}]`",
                          brief(other.text), brief(blamed.text)));
}

Error LoadedData::spelt_twice_error(const Value& number) const {
  for (const auto& [file, rows] : files_) {
    std::set<std::uint32_t> lines;
    Value column;
    for (const Value row : rows) {
      for (std::size_t at = 0; row.is(Kind::Map) && at < row.size(); ++at) {
        if (!row.at(at).is_spelt_twice() || row.at(at) != number) continue;
        if (lines.empty()) column = row.keys().at(at);
        if (column == row.keys().at(at)) lines.insert(row.at(at).line_of_other_spelling());
      }
    }
    if (lines.empty()) continue;
    return Error(fmt::format("the cells of the column {} at {}:{} differ as text, but would be one key, {}",
                             brief(column), file, fmt::join(lines, " and line "), brief(number)),
                 fmt::format("if they are ids, write `load({}, text = [{}])`; if not, write them alike",
                             to_literal(Value::string(file)), brief(column)));
  }
  return Error(fmt::format("cells of a table differ as text, but would be one key, {}", brief(number)),
               "if they are ids, write `load(path, text = [column])`; if not, write them alike");
}

}  // namespace btlang
