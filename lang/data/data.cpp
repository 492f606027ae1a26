#include "lang/data/data.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <locale>
#include <memory>
#include <numeric>

#include "lang/data/characters.hpp"
#include "lang/error.hpp"
#include "lang/limits.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void cannot_read(const std::string& path, std::string_view reason) {
  throw Error(fmt::format("cannot read {}: {}", file_label(path), reason));
}

std::string read_bytes(const std::string& path) {
  const std::unique_ptr<std::FILE, FileCloser> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
  std::FILE* const file = path == "-" ? stdin : opened.get();
  if (file == nullptr) cannot_read(path, std::strerror(errno));
  struct stat status{};
  fstat(fileno(file), &status);
  const auto check_size = [&](std::size_t size) {
    if (size > kMaxTextBytes) cannot_read(path, fmt::format("the limit is {} bytes", kMaxTextBytes));
    return size;
  };
  std::string bytes;
  bytes.reserve(check_size(static_cast<std::size_t>(status.st_size)));
  std::array<char, std::size_t{1} << 16U> block;
  for (bool is_text = true; is_text && std::feof(file) == 0; check_size(bytes.size())) {
    poll_stop();
    const std::string_view read(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (std::ferror(file) != 0) cannot_read(path, std::strerror(errno));
    bytes += read;
    is_text = read.find('\0') == std::string_view::npos;  // What is no text may have no end.
  }
  return bytes;
}

// The bytes before the first that UTF-8 text cannot hold.
std::size_t valid_size(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  if (is_ascii(std::reduce(text.begin(), text.end(), char{0}, std::bit_or<char>()))) return text.size();
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* const begin = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return static_cast<std::size_t>(utf8.length(state, begin, begin + text.size(), text.size()));
}

void unify_line_ends(std::string& text) {
  std::size_t size = text.find('\r');
  if (size == std::string::npos) return;
  for (std::size_t at = size; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
}

}  // namespace

std::string file_label(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string read_text_file(const std::string& path) {
  std::string text = read_bytes(path);
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error(Place{file_label(path)},
                "this file is a workbook or another archive, which btlang does not read",
                "in the spreadsheet, save each sheet with the type \"CSV UTF-8\"");
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  unify_line_ends(text);
  if (const std::size_t size = valid_size(text); size < text.size()) {
    Place place = place_in(file_label(path), text, size, size);
    place.source_line.clear();
    throw Error(place, "this file is not UTF-8 text",
                "save it again with the encoding UTF-8; in a spreadsheet, choose the type \"CSV UTF-8\"");
  }
  return text;
}

Value load_file(const std::string& path, std::span<const std::string> text_columns) {
  const std::string name = ascii_lower_case(path);
  std::string text = read_text_file(path);
  if (name.ends_with(".csv") || name.ends_with(".tsv")) return parse_table(text, path, text_columns);
  if (!text_columns.empty()) throw Error("`text` names columns, which only a .csv or .tsv file has");
  if (name.ends_with(".json")) return parse_json(text, path);
  return Value::owning_string(std::move(text));
}

PuzzleFormat puzzle_format(const Model& model, const VarArray& array) {
  std::vector<Spelling> spellings;
  if (array.coding.type == Coding::Type::String || array.coding.denominator != 1) {
    check_item_count(array.domain.size());
    for (const Int code : array.domain.values())
      spellings.push_back({to_text(array.coding.decode(code)), code});
  }
  const std::size_t row_length = array.axes.empty() ? 1 : array.axes.back().keys.size();
  return {std::span(model.variables).subspan(array.first, array.size), array.first, row_length,
          std::move(spellings)};
}

}  // namespace btlang
