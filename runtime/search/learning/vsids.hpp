#pragma once

#include <optional>
#include <vector>

#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

// The VSIDS order (Moskewicz and others, 2001): atoms by how much they took part in recent conflicts.
class Vsids {
 public:
  void bump(std::uint32_t atom);
  void decay(double factor);

  // The most active atom that is open.
  std::optional<Lit> best(const TrailStore& store);
  // After the store has gone back to this level.
  void backtrack(Level level);

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  struct SetAside {
    std::uint32_t atom;
    Level level;
  };

  void insert(std::uint32_t atom);
  void rise(std::uint32_t place, std::uint32_t atom);
  void remove_top();

  std::vector<double> activity_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> heap_;
  std::vector<SetAside> set_aside_;  // Those found decided, until the level of that finding is undone.
  double increment_ = 1;
};

}  // namespace btlang
