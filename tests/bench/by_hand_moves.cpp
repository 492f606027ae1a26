// What a competent programmer would write for one problem of moves alone, on the board of its spec.
// by_hand_moves block_pushing | pegs | knight
#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace {

using Squares = std::uint64_t;
constexpr int kWidth = 8;

Squares squares_with(char mark, std::string_view board) {
  Squares squares = 0;
  for (std::size_t at = 0; at < board.size(); ++at) squares |= Squares{board[at] == mark} << at;
  return squares;
}

long block_pushing() {
  constexpr std::string_view kLevel =
      "########"
      "#   #   "
      "# $   $ "
      "# #.#.# "
      "# $$@ . "
      "#  .#.$ "
      "#   #   "
      "########";
  const Squares walls = squares_with('#', kLevel);
  const Squares goals = squares_with('.', kLevel);
  // The pusher's square goes in the lowest bits, which stand for a wall.
  std::vector level{squares_with('$', kLevel) | kLevel.find('@')};
  std::unordered_set seen{level[0]};
  std::vector<Squares> next;
  for (long steps = 0; !level.empty(); ++steps, level.swap(next), next.clear()) {
    for (const Squares state : level) {
      const Squares boxes = state & ~Squares{63};
      if (boxes == goals) return steps;
      for (const int step : {-kWidth, kWidth, -1, 1}) {
        const auto to = static_cast<int>(state % 64) + step;
        const Squares entered = Squares{1} << to;
        const Squares beyond = std::rotl(entered, step);
        if ((walls & entered) != 0 || ((boxes & entered) != 0 && ((walls | boxes) & beyond) != 0)) continue;
        const Squares moved = ((boxes & entered) != 0 ? boxes ^ entered ^ beyond : boxes) | to;
        if (seen.insert(moved).second) next.push_back(moved);
      }
    }
  }
  return -1;
}

long pegs() {
  constexpr std::string_view kBoard =
      "#ooo####"
      "ooooo###"
      "oo.oo###"
      "ooooo###"
      "ooooo###"
      "#ooo####";
  const Squares holes = squares_with('o', kBoard) | squares_with('.', kBoard);
  std::unordered_map<Squares, long> level{{squares_with('o', kBoard), 1}};
  for (int left = std::popcount(holes) - 1; left > 1; --left) {
    std::unordered_map<Squares, long> next;
    for (const auto [full, ways] : level) {
      for (const int step : {-kWidth, kWidth, -1, 1}) {
        Squares jumpers = full & std::rotr(full, step) & std::rotr(holes & ~full, 2 * step);
        for (; jumpers != 0; jumpers &= jumpers - 1) {
          const Squares from = jumpers & -jumpers;
          next[full ^ from ^ std::rotl(from, step) ^ std::rotl(from, 2 * step)] += ways;
        }
      }
    }
    level.swap(next);
  }
  long count = 0;
  for (const auto [full, ways] : level) count += ways;
  return count;
}

long tours(const std::array<Squares, 64>& jumps, int at, Squares open) {
  long count = open == 0 ? 1 : 0;
  for (Squares next = jumps[at] & open; next != 0; next &= next - 1) {
    count += tours(jumps, std::countr_zero(next), open ^ (next & -next));
  }
  return count;
}

long knight(int height, int width) {
  std::array<Squares, 64> jumps{};
  for (int from = 0; from < height * width; ++from) {
    for (int to = 0; to < height * width; ++to) {
      const int area = (from / width - to / width) * (from % width - to % width);
      jumps[from] |= Squares{area == 2 || area == -2} << to;
    }
  }
  return tours(jumps, 0, (Squares{1} << height * width) - 2);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string problem = argc == 2 ? argv[1] : "";
  if (problem != "block_pushing" && problem != "pegs" && problem != "knight") return 2;
  std::printf("%ld\n", problem == "pegs" ? pegs() : problem == "knight" ? knight(5, 6) : block_pushing());
}
