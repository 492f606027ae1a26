#include <gmock/gmock.h>

#include "lang/data/puzzle_reader.hpp"
#include "lang/data/puzzle_text.hpp"

namespace btlang {
namespace {

using Strings = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

PuzzleFormat square(std::size_t side, const Domain& domain, std::vector<Spelling> spellings = {}) {
  const std::vector<Variable> variables(side * side, {domain});

  return {variables, 7, side, std::move(spellings)};
}

const PuzzleFormat kNine = square(9, {1, 9});

// The reader does not solve, so any pattern of clues serves.
std::string pattern(std::size_t seed) {
  std::string cells;
  for (std::size_t at = 0; at < 81; ++at)
    cells += (at * at + seed) % 3 == 0 ? "123456789"[(at + seed) % 9] : '.';
  return cells;
}
const std::string kA = pattern(0);
const std::string kB = pattern(2);
const std::string kC = pattern(5);
const std::string kFull = std::string(40, '5') + std::string(41, '7');

std::string written(const PuzzleFormat& format, std::span<const Clue> clues) {
  std::string text;
  format.write_puzzle(clues, text);
  return text;
}

// Each puzzle as one line, or as "line N: message".
Strings read_all(std::string_view text, const PuzzleFormat& format = kNine) {
  PuzzleReader reader(format);
  PuzzleBatch batch;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    reader.read_line(line, batch);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  reader.finish(batch);
  Strings found;
  for (const auto& entry : batch.entries()) {
    found.push_back(entry.error ? "line " + std::to_string(entry.line) + ": " + entry.error->message
                                : written(format, batch.clues(entry)));
  }
  return found;
}

// Each $ in the layout is a cell, and the letter after it says how a blank is written: as a dot (c), as 0
// (z), as None (n) or not at all (e).
std::string laid_out(std::string_view layout, std::string_view puzzle) {
  std::string text;
  std::size_t next = 0;
  for (std::size_t at = 0; at < layout.size(); ++at) {
    if (layout[at] != '$') {
      text += layout[at];
      continue;
    }
    const char cell = puzzle.at(next++);
    const char style = layout[++at];
    text += cell != '.' || style == 'c' ? std::string(1, cell)
            : style == 'z'              ? "0"
            : style == 'n'              ? "None"
                                        : "";
  }
  EXPECT_EQ(next, puzzle.size());
  return text;
}

std::string times(std::size_t count, const std::string& text, const std::string& between = "") {
  std::string all = text;
  for (; count > 1; --count) all += between + text;
  return all;
}

const std::string kRow = times(9, "$c") + "\n";
const std::string kBand = times(3, times(3, "$c $c $c", " | ") + "\n");

TEST(PuzzleFile, EveryLayoutGivesTheSamePuzzles) {
  const std::string line = times(81, "$c");
  for (const std::string& layout : {
           line + "\n",
           line + "\r\n",
           line + "\r",
           "  " + line + "  # hard\n\n",
           "0b12fa 7 " + times(81, "$z") + " 7.2\n",
           "\"" + line + "\",\"" + kFull + "\"\n",
           "da39a3ee5e6b4b0d3255bfef95601890afd80709 " + line + "\n",
           "id-17:" + line + "/easy\n",
           "{\"puzzle\": \"" + line + "\"}\n",
           times(81, "$z", ",") + "\n",
           times(81, "$e", ",") + "\n",
           "17\t" + times(81, "$c", " ") + "\t3\n",
           times(9, times(9, "$c"), " ") + "\n",
           "[" + times(9, "[" + times(9, "$z", ", ") + "]", ", ") + "]\n",
           times(9, kRow),
           times(9, kRow) + "\n",
           times(9, kRow + "\n"),
           "Grid 01\n" + times(9, kRow),
           "12\n" + times(9, kRow),
           "2024-03-17\n\n" + times(9, kRow) + "\n",
           times(3, times(3, kRow) + "\n"),
           times(3, kBand, "------+-------+------\n") + "\n",
           "*-----*\n" + times(3, kBand, ":--+--:\n") + "'-----'\n",
           "┌───┐\n" + times(9, "│" + times(9, "$c", "│") + "│\n", "├─┼─┤\n") + "└───┘\n",
           "grid = [\n" + times(9, "  [" + times(9, "$n", ", ") + "],  # row\n") + "]\n",
           "grid = np.array([" + times(9, "[" + times(9, "$z", ",") + "]", ",\n") + "])\n",
           times(9, times(9, "$e", ";") + "\n") + "\n",
           times(9, times(9, "$z", ",") + "\n") + ",,,,,,,,\n",
       }) {
    const std::string text = laid_out(layout, kA) + laid_out(layout, kB) + laid_out(layout, kC);
    EXPECT_THAT(read_all(text), ElementsAre(kA, kB, kC)) << text;
    EXPECT_THAT(read_all("\xEF\xBB\xBF# my set\n3\n" + text), ElementsAre(kA, kB, kC)) << text;
    EXPECT_EQ(written(kNine, read_given_file(kNine, laid_out(layout, kB))), kB) << text;
  }
}

TEST(PuzzleFile, ADamagedLineKeepsItsPlace) {
  const std::string typo = kB.substr(0, 40) + "l" + kB.substr(41);
  std::string dashes = kB;
  std::ranges::replace(dashes, '.', '-');
  for (const std::string& damaged : {
           kB.substr(1),
           kB + "1",
           kB.substr(0, 30),
           kB.substr(0, 9),
           kB.substr(0, 3),
           typo,
           dashes,
           kB.substr(0, 40) + " " + kB.substr(41),
           kB.substr(0, 40) + "ab" + kB.substr(42),
           kB.substr(1) + "," + kFull,
           typo + "," + kFull,
           kB.substr(0, 30) + "," + kFull,
           "name " + kB.substr(0, 30) + " easy",
       }) {
    EXPECT_THAT(read_all(kA + "\n" + damaged + "\n" + kC), ElementsAre(kA, StartsWith("line 2: "), kC))
        << damaged;
    EXPECT_THAT(read_all(kA + "\n" + damaged), ElementsAre(kA, StartsWith("line 2: "))) << damaged;
  }
  EXPECT_THAT(read_all(typo), ElementsAre(HasSubstr("'l' is not a value")));
  EXPECT_THAT(read_all(kB.substr(1) + ",easy"), ElementsAre(HasSubstr("80 cells instead of 81")));
}

// Every way to lose, repeat, shorten or mistype one row of the middle grid.
TEST(PuzzleFile, ADamagedGridKeepsItsPlace) {
  for (const std::string& layout :
       {times(9, kRow) + "\n", "Grid 7\n" + times(9, kRow), times(3, times(3, kRow) + "\n"),
        times(3, kBand, "---+---\n") + "\n", times(3, kBand, "---+---\n") + "=======\n"}) {
    const std::string middle = laid_out(layout, kB);
    for (std::size_t start = 0, end = 0; start < middle.size(); start = end + 1) {
      end = middle.find('\n', start);
      const std::string row = middle.substr(start, end - start);
      if (row.find('.') == std::string::npos) continue;
      for (const std::string& damaged : {std::string(), row + "\n" + row + "\n", row.substr(1) + "\n",
                                         row + "4\n", "x" + row.substr(1) + "\n"}) {
        const std::string text = laid_out(layout, kA) + middle.substr(0, start) + damaged +
                                 middle.substr(end + 1) + laid_out(layout, kC);
        EXPECT_THAT(read_all(text), ElementsAre(kA, StartsWith("line "), kC)) << text;
      }
    }
  }
}

TEST(PuzzleFile, ALostRowAmongUnbrokenGridsSolvesNoShiftedPuzzle) {
  const std::string text = laid_out(times(26, kRow), kA + kB.substr(9) + kC);
  EXPECT_THAT(read_all(text),
              testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("not whole puzzles"))));
}

TEST(PuzzleFile, AWholeNumberMayEndInPointZero) {
  // Three such clues have as many characters as the row has cells.
  EXPECT_THAT(read_all(times(9, "5.0,,3.0,,,,,,7.0\n")), ElementsAre(times(9, "5.3.....7")));
  EXPECT_THAT(read_all(times(2, "12.0;0.0\n"), square(2, {1, 12})), ElementsAre("12 . 12 ."));
}

TEST(PuzzleFile, AWrongRowOfASpreadsheetCountsItsEmptyCells) {
  EXPECT_THAT(read_all(times(9, "5,,3,,,,,,,7\n")), ElementsAre(HasSubstr("10 cells instead of 9")));
}

TEST(PuzzleFile, EachRowMayEndInItsDelimiter) {
  for (const char* cell : {"$e,", "$z,", "$e;"})
    EXPECT_THAT(read_all(laid_out(times(9, times(9, cell) + "\n"), kB)), ElementsAre(kB)) << cell;
  const std::string plain = "5,,3,,,,,7,\n";
  const std::string closed = "5,,3,,,,,,7,\n";
  EXPECT_THAT(read_all(times(8, plain) + closed), ElementsAre(HasSubstr("10 cells instead of 9")));
  EXPECT_THAT(read_all(times(8, closed) + plain), ElementsAre(HasSubstr("8 cells instead of 9")));
}

TEST(PuzzleFile, ASkippedRowOfDashesIsNamed) {
  EXPECT_THAT(read_all(times(4, "1.3......\n") + "---------\n" + times(4, "1.3......\n")),
              ElementsAre(HasSubstr("8 rows instead of 9; a line of dashes is skipped")));
}

TEST(PuzzleFile, TextWithoutPuzzlesIsAnError) {
  EXPECT_THAT(read_all("name,rating\n"), ElementsAre(HasSubstr("found no puzzle")));
  EXPECT_THAT(read_all("\n\n"), ElementsAre());
}

TEST(PuzzleFile, SixteenBySixteen) {
  const PuzzleFormat numbers = square(16, {1, 16});
  const std::string row = "16 . 3 . 10 . . . 1 . . 12 . . . 9";
  const std::string whole = times(16, row, " ");
  EXPECT_THAT(read_all("Grid 1\n" + times(16, "16 .. 03 0 | 10 . . . | 1 . . 12 | . . . 9\n") + "a1," +
                           whole + ",3.5\n",
                       numbers),
              ElementsAre(whole, whole));
  EXPECT_THAT(read_all(times(15, row + "\n") + "17" + row.substr(2), numbers),
              ElementsAre(StartsWith("line 16: '17'")));

  std::vector<Spelling> hex;
  for (Int value = 0; value < 16; ++value) hex.push_back({std::string(1, "0123456789ABCDEF"[value]), value});
  const std::string clues = times(16, "0..F.A..3...C..9");
  EXPECT_THAT(read_all("Grid 01\n" + times(16, "0..f .a.. 3... c..9\n") + clues, square(16, {0, 15}, hex)),
              ElementsAre(clues, clues));
}

TEST(PuzzleFile, ACountThatLooksLikeARowIsSkipped) {
  EXPECT_THAT(read_all("1000\n1...2...3...4...\n", square(4, {1, 4})), ElementsAre("1...2...3...4..."));
}

PuzzleError error_in(const PuzzleFormat& format, std::string_view text) {
  try {
    read_given_text(format, text);
  } catch (const PuzzleError& error) {
    return error;
  }
  return {"no error"};
}

TEST(GivenText, AValueIsNeverABlankASeparatorOrARule) {
  const PuzzleFormat marks = square(2, {0, 3}, {{"-", 0}, {"|", 1}, {".", 2}, {"■", 3}});
  EXPECT_EQ(written(marks, read_given_text(marks, "--\n|.")), "--|.");
  EXPECT_EQ(written(marks, read_given_text(marks, "■ ? _ ■")), "■00■");
  const PuzzleFormat bits = square(2, {0, 1});
  EXPECT_EQ(written(bits, read_given_text(bits, "0. 10")), "0.10");
  const PuzzleFormat signs = square(2, {-3, 3});
  EXPECT_EQ(written(signs, read_given_text(signs, "-1 .\n-----\n0 -3")), "-1 . 0 -3");
  const PuzzleFormat cities = square(2, {0, 1}, {{"New York", 0}, {"New", 1}});
  EXPECT_EQ(written(cities, read_given_text(cities, "New York, New\nnone 'New York'")),
            "New York New . New York");
}

TEST(GivenText, ErrorsNameThePlace) {
  const PuzzleFormat three = square(3, {1, 3});
  const PuzzleError outside = error_in(three, "1 2 3\n. 4 .\n. . .");
  EXPECT_THAT(outside.message, HasSubstr("'4'"));
  EXPECT_EQ(outside.line, 2);
  EXPECT_EQ(outside.column, 3);
  EXPECT_THAT(error_in(three, "123 ...").message, HasSubstr("6 cells instead of 9"));
  EXPECT_EQ(error_in(three, "123\n..\n1...").line, 2);
  EXPECT_THAT(error_in(three, "1ab ... ...").message, HasSubstr("'a'"));
}

TEST(GivenText, EachCellHasItsOwnDomain) {
  const std::vector<Variable> variables{{Domain(1, 2)}, {Domain(3, 4)}};
  const PuzzleFormat format(variables, 0, 2, {});
  EXPECT_THAT(read_all("24\n42", format), ElementsAre("24", HasSubstr("not in the domain of its cell")));
}

TEST(GivenFile, HoldsOnePuzzle) {
  EXPECT_THROW(read_given_file(kNine, kA + "\n" + kB), PuzzleError);
  EXPECT_THROW(read_given_file(kNine, "1\n" + kA.substr(1)), PuzzleError);
  EXPECT_THROW(read_given_file(kNine, ""), PuzzleError);
  EXPECT_EQ(written(kNine, read_given_file(kNine, laid_out(times(3, times(27, "$c") + "\n"), kA))), kA);
}

}  // namespace
}  // namespace btlang
