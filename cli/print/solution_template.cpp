#include "cli/print/solution_template.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "cli/print/display_width.hpp"

namespace btlang::cli {
namespace {

constexpr Wide kMostSpellings = 4096;
constexpr std::size_t kLongestDigits = 20;
// Short pieces are copied as one block of this size, which is quicker than copying exactly.
constexpr std::size_t kBlock = 16;

char* copy(const char* from, std::size_t size, char* to) {
  size <= kBlock ? std::memcpy(to, from, kBlock) : std::memcpy(to, from, size);
  return to + size;
}

}  // namespace

std::optional<SolutionTemplate> SolutionTemplate::make(std::span<const VarArray> arrays,
                                                       const Format& format) {
  SolutionTemplate made;
  std::vector<Value> names;
  std::vector<Value> blanks;
  std::vector<std::size_t> widths;
  for (const VarArray& array : arrays) {
    const std::size_t width = made.add_holes(array, format);
    if (width == 0) return std::nullopt;
    widths.resize(made.holes_.size(), width);
    const Symbol hole{.term = {static_cast<std::uint32_t>(width)}, .coding = array.coding};
    names.push_back(Value::string(array.name));
    blanks.push_back(array.nest([&](std::size_t /*cell*/) { return Value::symbol(hole); }));
  }
  const std::size_t start = made.texts_.size();
  format.solution(Value::map(Value::list(std::move(names)), Value::list(std::move(blanks))), made.texts_);
  if (made.texts_.size() > UINT32_MAX || !made.cut_at_holes(start, widths)) return std::nullopt;
  made.longest_ += made.texts_.size() - start + kBlock;
  made.texts_.append(kBlock, ' ');
  return made;
}

std::size_t SolutionTemplate::add_holes(const VarArray& array, const Format& format) {
  const bool aligned = format.aligns(array.axes.size());
  Hole hole{.first_spelling = static_cast<std::uint32_t>(spellings_.size()), .least = array.domain.min()};
  std::size_t width = 1;
  std::size_t longest = kLongestDigits;
  if (Wide{array.domain.max()} - array.domain.min() >= kMostSpellings) {
    if (aligned || array.coding != Coding{}) return 0;
    hole.first_spelling = kDigits;
  }
  for (Int code = hole.least; hole.first_spelling != kDigits && code <= array.domain.max(); ++code) {
    const std::size_t start = texts_.size();
    if (array.domain.contains(code)) format.cell(array.coding.decode(code), array.axes.size(), texts_);
    const std::string_view spelling = std::string_view(texts_).substr(start);
    spellings_.push_back({static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(spelling.size())});
    longest = std::max(longest, spelling.size());
    if (aligned && code == hole.least) width = display_width(spelling);
    if (aligned && array.domain.contains(code) && display_width(spelling) != width) return 0;
  }
  for (std::uint32_t cell = 0; cell < array.size; ++cell) {
    hole.variable = array.first + cell;
    holes_.push_back(hole);
  }
  longest_ += longest * array.size;
  return width;
}

// False if a key that is not UTF-8 looks like a hole.
bool SolutionTemplate::cut_at_holes(std::size_t start, std::span<const std::size_t> widths) {
  const auto slice_to = [&](std::size_t end) {
    return Slice{static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
  };
  for (std::size_t hole = 0; hole < holes_.size(); ++hole) {
    const std::size_t found = texts_.find(kHole, start);
    if (found == std::string::npos) return false;
    holes_[hole].before = slice_to(found);
    start = found + widths[hole];
  }
  ending_ = slice_to(texts_.size());
  return start <= texts_.size() && texts_.find(kHole, start) == std::string::npos;
}

void SolutionTemplate::write(std::span<const Int> values, std::string& out) const {
  const std::size_t start = out.size();
  out.resize(start + longest_);
  char* next = out.data() + start;
  const char* const texts = texts_.data();
  for (const Hole& hole : holes_) {
    next = copy(texts + hole.before.start, hole.before.size, next);
    const Int value = values[hole.variable];
    if (hole.first_spelling == kDigits) {
      next = std::to_chars(next, next + kLongestDigits, value).ptr;
    } else {
      const Slice spelling = spellings_[hole.first_spelling + static_cast<std::size_t>(value - hole.least)];
      next = copy(texts + spelling.start, spelling.size, next);
    }
  }
  next = copy(texts + ending_.start, ending_.size, next);
  out.resize(static_cast<std::size_t>(next - out.data()));
}

}  // namespace btlang::cli
