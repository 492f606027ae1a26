#include <cstdlib>

#include "lang/data/puzzle_text.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace btlang {
namespace {

PuzzleFormat grid(std::size_t height, std::size_t width, const Domain& domain,
                  std::vector<Spelling> spellings = {}) {
  return {std::vector<Variable>(height * width, {domain}), 0, width, std::move(spellings)};
}

// What was read must read the same once it is written out again.
void check_round_trip(const PuzzleFormat& format, std::span<const Clue> clues) {
  std::string first;
  std::string second;
  format.write_puzzle(clues, first);
  format.write_puzzle(read_given_text(format, first), second);
  if (first != second) std::abort();
}

}  // namespace

void try_text(std::string_view text) {
  static const std::array kFormats{grid(9, 9, {1, 9}),
                                   grid(4, 4, {1, 4}),
                                   grid(1, 1, {0, 1}),
                                   grid(3, 2, {-5, 16}),
                                   grid(2, 3, {0, 3}, {{"#", 0}, {"-", 1}, {"■", 2}, {"n", 3}}),
                                   grid(2, 2, {0, 2}, {{"a b", 0}, {"1/3", 1}, {"é", 2}})};
  for (const PuzzleFormat& format : kFormats) {
    for (const auto read : {read_given_text, read_given_file}) {
      std::vector<Clue> clues;
      try {
        clues = read(format, text);
      } catch (const PuzzleError&) {
        continue;
      }
      check_round_trip(format, clues);
    }
  }
}

}  // namespace btlang
