#pragma once

#include <cstdint>

#include "runtime/compile/literal.hpp"

namespace btlang {

// A place on the trail. Position 0 stands for everything that holds at the root.
using Position = std::uint32_t;
using Level = std::uint32_t;

// Why an event happened, in one word.
class Reason {
 public:
  enum class Kind : std::uint8_t {
    Decision,
    Literal,       // detail: a true literal
    Clause,        // detail: the clause, whose first literal was implied
    Stored,        // detail, owner: where its facts start, and how many there are
    Lazy,          // detail, owner: a hint, and the propagator that can explain it
    OutOfBounds,   // A value went because a bound passed it. detail: the variable whose lower bound did
    BoundsMet,     // A value was taken because both bounds reached it.
    SkippedHoles,  // A bound moved over values that were gone.
  };

  constexpr explicit Reason(Kind kind, std::uint32_t detail = 0, std::uint32_t owner = 0)
      : detail_(detail), owner_and_kind_(owner * kKinds + static_cast<std::uint32_t>(kind)) {}

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(owner_and_kind_ % kKinds); }
  [[nodiscard]] std::uint32_t detail() const { return detail_; }
  [[nodiscard]] std::uint32_t owner() const { return owner_and_kind_ / kKinds; }

 private:
  static constexpr std::uint32_t kKinds = 8;

  std::uint32_t detail_;
  std::uint32_t owner_and_kind_;
};

// A literal that became true, or a lower bound that rose. The atoms that a bound decides share its event.
struct Event {
  Reason reason{Reason::Kind::Decision};
  std::uint32_t code = 0;  // Of the Lit or the Var.

  Level level = 0;
  bool is_bound = false;
};

// One step in the history of a lower bound.
struct Rise {
  Int old_bound;
  Position position;
};

}  // namespace btlang
