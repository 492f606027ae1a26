#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/print/format.hpp"
#include "lang/var_array.hpp"

namespace btlang::cli {

// What a Format writes for some arrays, with holes for their cells, so that writing a solution makes no
// Values. Any thread may use one.
class SolutionTemplate {
 public:
  // Nothing where the layout depends on the values, or a domain is too large to spell out.
  static std::optional<SolutionTemplate> make(std::span<const VarArray> arrays, const Format& format);

  void write(std::span<const Int> values, std::string& out) const;

 private:
  // A part of texts_.
  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct Hole {
    Slice before;
    std::uint32_t variable = 0;
    std::uint32_t first_spelling = 0;  // kDigits for a whole number written as it is.
    Int least = 0;
  };
  static constexpr std::uint32_t kDigits = UINT32_MAX;

  // Gives the width of the array's holes, or 0 if it can have none.
  std::size_t add_holes(const VarArray& array, const Format& format);
  bool cut_at_holes(std::size_t start, std::span<const std::size_t> widths);

  std::string texts_;
  std::vector<Slice> spellings_;
  std::vector<Hole> holes_;
  Slice ending_;
  std::size_t longest_ = 0;
};

}  // namespace btlang::cli
