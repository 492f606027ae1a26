#pragma once

#include <array>

#include "runtime/paths/lanes/lane_program.hpp"
#include "runtime/paths/lanes/successors.hpp"
#include "runtime/simd/instruction_set.hpp"

namespace btlang::paths {

constexpr Word first_lanes(std::size_t count) { return count >= kLanes ? ~Word{0} : (Word{1} << count) - 1; }

// Calls `visit` with the position of each set bit, lowest first.
template <class Visit>
void for_each_bit(Word bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

// Runs a LaneProgram on 1 to kLanes packed states, which stand one after the other.
class LaneMachine {
 public:
  struct alignas(64) Column {
    std::array<Word, kLanes> lanes;
  };

  // What the code for each instruction set works on.
  struct Memory {
    LaneProgram program;
    std::vector<Column> registers;
    std::vector<Word> masks;
    std::vector<Int> operands;
  };

  LaneMachine(LaneProgram program, InstructionSet set);

  // Appends the successors that the program emits. The states count from `first_source`.
  void expand(const Word* states, std::size_t count, std::uint32_t first_source, Successors& successors) {
    run_(memory_, states, count, first_source, &successors);
  }
  // For a program whose result is a condition: a bit for each state.
  Word test(const Word* states, std::size_t count) {
    run_(memory_, states, count, 0, nullptr);
    return memory_.masks[memory_.program.result] & first_lanes(count);
  }
  // For a program whose result is a condition: keeps the successors, of any number, that meet it.
  void filter(Successors& successors) { filter_(memory_, successors); }
  // For a program whose result is a number.
  const Column& measure(const Word* states, std::size_t count) {
    run_(memory_, states, count, 0, nullptr);
    return memory_.registers[memory_.program.result];
  }

 private:
  Memory memory_;
  void (*run_)(Memory&, const Word*, std::size_t, std::uint32_t, Successors*);
  void (*filter_)(Memory&, Successors&);
};

}  // namespace btlang::paths
