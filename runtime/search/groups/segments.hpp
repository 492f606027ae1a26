// The small groups of variables that a Problem keeps different, laid out for GroupWalk.
//
// Each group is cut into up to three segments of up to three cells. Where it can, it is cut along its
// intersections with other groups, so that the two share a segment: a value that one of them needs there
// then leaves the rest of the other.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/compile/problem.hpp"

namespace btlang {

struct Segments {
  static constexpr std::size_t kMostLanes = 128;
  static constexpr std::size_t kMostCells = 3;
  static constexpr std::size_t kMostSides = 2;     // The groups that a segment lies in.
  static constexpr std::size_t kMatesPerSide = 2;  // The other segments of one such group.
  static constexpr std::size_t kMostHomes = 4;     // The segments that a cell lies in.

  static constexpr std::size_t kShuffleLanes = 16;

  // A number for each cell, or for each segment.
  struct alignas(64) Row : std::array<std::uint16_t, kMostLanes> {};

  // Moves some of 8 neighbouring lanes into place.
  struct alignas(32) Shuffle : std::array<std::uint16_t, kShuffleLanes> {};

  // How 16 lanes follow their links, on an instruction set that only shuffles within 16 bytes.
  struct Route {
    std::vector<std::uint32_t> first_lanes;  // Of each 8 that it reads.
    std::vector<Shuffle> shuffles;           // For each of those, one for each of the links that share it.
  };

  // For each cell some segments, or the like. The lane after the last is always empty, and stands for none.
  template <std::size_t kCount>
  struct Links {
    std::array<Row, kCount> to;
    std::array<Route, kMostLanes / kShuffleLanes> routes;
  };

  void plan_shuffles();

  // For each cell: its values from `base`, and the segments that it lies in.
  Row domains{};
  std::array<Links<1>, kMostHomes> homes{};

  // For each segment: its cells, and for each group that it is a side of, the other segments and the values
  // that the group needs.
  Row sizes{};
  Links<kMostCells> cells{};
  Links<kMostSides * kMatesPerSide> mates{};
  std::array<Row, kMostSides> needed{};

  Int base = 0;
  std::size_t cell_count = 0;  // The first of the Problem's variables, the Model's among them.
  std::size_t segment_count = 0;
  std::size_t most_homes = 0;

  bool is_everything = true;
  std::vector<const AllDifferent*> groups;  // If not: those that it stands for.
};

// Nothing unless the groups are all of the Problem, or are permutations that cross at each of the Model's
// variables.
std::optional<Segments> segments_of(const Problem& problem);

}  // namespace btlang
