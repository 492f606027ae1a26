#include "lang/data/puzzle_format.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <unordered_map>

#include "lang/data/characters.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMaskBits = 64;

// A bit for each byte of the text, which has at most kMaskBits, that is not this one.
std::uint64_t bytes_other_than(char byte, std::string_view text) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr std::uint64_t kLowBits = 0x7F * kEachByte;
  constexpr std::uint64_t kGatherHighBits = 0x0002040810204081;
  std::uint64_t mask = 0;
  std::size_t at = 0;
  for (; std::endian::native == std::endian::little && at + 8 <= text.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, 8);
    word ^= static_cast<unsigned char>(byte) * kEachByte;
    const std::uint64_t nonzero = (((word & kLowBits) + kLowBits) | word) & ~kLowBits;
    mask |= (nonzero * kGatherHighBits >> 56U) << at;
  }
  for (; at < text.size(); ++at) mask |= std::uint64_t{text[at] != byte} << at;
  return mask;
}

}  // namespace

PuzzleFormat::PuzzleFormat(std::span<const Variable> cells, std::uint32_t first, std::size_t row_length,
                           std::vector<Spelling> spellings)
    : first_(first),
      size_(cells.size()),
      row_length_(std::max<std::size_t>(row_length, 1)),
      spellings_(std::move(spellings)) {
  if (!cells.empty()) values_ = cells[0].domain;
  if (std::ranges::any_of(cells, [&](const Variable& cell) { return cell.domain != values_; })) {
    std::vector<Interval> intervals;
    for (const Variable& cell : cells) {
      cell_domains_.push_back(cell.domain);
      std::ranges::copy(cell.domain.intervals(), std::back_inserter(intervals));
    }
    values_ = Domain::of_intervals(std::move(intervals));
  }
  index_spellings();
  index_bytes();
}

void PuzzleFormat::index_spellings() {
  std::erase_if(spellings_, [&](const Spelling& each) { return !values_.contains(each.value); });
  std::ranges::stable_sort(spellings_, {}, &Spelling::value);
  runs_together_ = !spellings_.empty() || (values_.min() >= 0 && values_.max() <= 9);
  for (const auto& [text, value] : spellings_) {
    runs_together_ = runs_together_ && character_count(text) == 1;
    longest_spelling_ = std::max(longest_spelling_, text.size());
    by_text_.emplace(text, value);
    const auto [entry, is_new] = by_lower_case_.emplace(ascii_lower_case(text), value);
    if (!is_new) entry->second.reset();
  }
}

void PuzzleFormat::index_bytes() {
  kinds_.fill(kNoCell);
  if (!runs_together_) return;
  for (const char blank : kBlanks) kinds_[static_cast<unsigned char>(blank)] = kBlank;
  for (unsigned byte = 0; byte < 0x80; ++byte) {
    if (const auto value = value_of(std::string(1, static_cast<char>(byte)))) {
      kinds_[byte] = kValue;
      byte_values_[byte] = *value;
    }
  }
  constexpr Int kWidestByteTable = 4096;
  if (Wide{values_.max()} - values_.min() > kWidestByteTable) return;
  if (std::ranges::any_of(spellings_, [](const Spelling& each) { return each.text.size() != 1; })) return;
  for (Int value = values_.min(); value <= values_.max(); ++value) {
    value_bytes_ += values_.contains(value) ? spell(value)[0] : '?';
  }
}

std::optional<Int> PuzzleFormat::value_of(std::string_view text) const {
  if (spellings_.empty()) {
    Int value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc{} && end == text.end() && values_.contains(value)) return value;
    return std::nullopt;
  }
  if (const auto exact = by_text_.find(text); exact != by_text_.end()) return exact->second;
  const auto similar = by_lower_case_.find(ascii_lower_case(text));
  return similar == by_lower_case_.end() ? std::nullopt : similar->second;
}

std::string PuzzleFormat::spell(Int value) const {
  const auto found = std::ranges::lower_bound(spellings_, value, {}, &Spelling::value);
  return found != spellings_.end() && found->value == value ? found->text : std::to_string(value);
}

std::optional<std::size_t> PuzzleFormat::read_bytes(std::string_view text, Clue* clues) const {
  if (text.size() != size() || !cell_domains_.empty()) return std::nullopt;
  // Most cells are blank, so these are found a word at a time and only the others are looked at.
  const char blank = kinds_['0'] == kBlank && text.find('.') == std::string_view::npos ? '0' : '.';
  const bool skips = kinds_[static_cast<unsigned char>(blank)] == kBlank;
  std::size_t count = 0;
  unsigned seen = 0;
  for (std::size_t start = 0; start < text.size(); start += kMaskBits) {
    const std::string_view part = text.substr(start, kMaskBits);
    std::uint64_t others =
        skips ? bytes_other_than(blank, part) : ~std::uint64_t{0} >> (kMaskBits - part.size());
    for (; others != 0; others &= others - 1) {
      const std::size_t cell = start + static_cast<std::size_t>(std::countr_zero(others));
      const auto byte = static_cast<unsigned char>(text[cell]);
      clues[count] = {variable(cell), byte_values_[byte]};
      count += kinds_[byte] & kValue;
      seen |= kinds_[byte];
    }
  }
  return (seen & kNoCell) == 0 ? std::optional(count) : std::nullopt;
}

void PuzzleFormat::write_solution(std::span<const Int> values, std::string& out) const {
  if (!value_bytes_.empty()) {
    out.resize(out.size() + size());
    char* next = out.data() + out.size() - size();
    const char* bytes = value_bytes_.data();
    const Int least = values_.min();

#pragma GCC unroll 8
    for (const Int value : values.subspan(first_, size_)) *next++ = bytes[value - least];
    return;
  }
  for (std::size_t at = 0; at < size(); ++at) {
    if (at > 0 && !runs_together_) out += ' ';
    out += spell(values[variable(at)]);
  }
}

void PuzzleFormat::write_puzzle(std::span<const Clue> clues, std::string& out) const {
  std::unordered_map<std::uint32_t, Int> given;
  for (const Clue clue : clues) given.emplace(clue.variable, clue.value);
  const auto* blank = std::ranges::find_if(kBlanks, [&](char each) { return !value_of({&each, 1}); });
  for (std::size_t at = 0; at < size(); ++at) {
    if (at > 0 && !runs_together_) out += ' ';
    if (const auto clue = given.find(variable(at)); clue != given.end()) {
      out += spell(clue->second);
    } else {
      out += blank != kBlanks.end() ? std::string(1, *blank) : " none ";
    }
  }
}

}  // namespace btlang
