#pragma once

#include "runtime/local_search/routing/tour.hpp"

namespace btlang::local {

// Random moves on a Tour. Most join a stop to one of its nearest neighbours, as in granular search (Toth and
// Vigo, 2003).
class TourMoves {
 public:
  enum class Shape : std::uint8_t {
    Reverse,        // 2-opt.
    Relocate,       // Or-opt.
    Exchange,       // Of two short segments, as CROSS exchange does.
    ExchangeTails,  // 2-opt*.
    ShiftSegment,   // The 3-opt move that reverses nothing, on segments of any length.
    RelocateTwo,    // Two stops of different routes each go beside a neighbour in the other, as in SWAP*.
    RelocatePair,   // A stop and its mate, such as a pickup and its delivery, go to one route together.
    Drop,
    Add,
    Replace,
  };
  enum class Partner : std::uint8_t { Near, Depot, Adjacent, Any };
  struct Kind {
    Shape shape;
    Partner partner;
  };

  // `mates` has, for each stop, one that a constraint ties it to, or kNone.
  TourMoves(const RoutingProblem& problem, const Tour& tour, std::vector<Stop> mates, Random& random);

  [[nodiscard]] std::span<const Kind> kinds() const { return kinds_; }
  [[nodiscard]] Work work() const { return work_; }
  // Whether some stop has only one successor, as the end of a vehicle's route may.
  [[nodiscard]] bool has_ties() const { return has_ties_; }
  // False if the draw came to nothing.
  bool draw(Kind kind, TourMove& move);
  // A first tour, which goes on to the nearest stop each time.
  [[nodiscard]] std::vector<Stop> nearest_neighbour_tour() const;

 private:
  static constexpr std::size_t kNeighbours = 16;

  [[nodiscard]] double distance(Stop tail, Stop head) const;
  void find_neighbours();
  Stop neighbour(Stop stop, bool after);
  Stop partner_of(Stop stop, bool after, Partner partner);
  std::uint32_t segment_length();
  [[nodiscard]] std::uint32_t tail_end(Stop stop) const;
  [[nodiscard]] bool moves_tie(Segment segment) const;
  bool exchange(Segment first, Segment second, TourMove& move) const;
  bool shift_segment(Stop stop, Stop partner, TourMove& move);
  bool relocate_two(Stop stop, std::uint32_t gap, TourMove& move);
  bool relocate_pair(Stop stop, std::uint32_t gap, TourMove& move);
  bool change_visits(Shape shape, Partner partner, TourMove& move);

  const RoutingProblem* problem_;
  const Tour* tour_;
  Random* random_;
  std::vector<Stop> mates_;
  std::vector<double> scales_;  // What a unit of each dimension counts for in a distance.
  bool has_costs_ = false;
  bool has_ties_ = false;
  std::vector<Stop> depots_;
  std::vector<bool> is_tied_;                    // Whether only one stop may follow it.
  std::array<std::vector<Stop>, 2> neighbours_;  // Those before each stop, and those after.
  std::vector<Kind> kinds_;
  Work work_ = 0;
};

}  // namespace btlang::local
