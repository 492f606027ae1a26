#pragma once

#include <cstdint>

namespace btlang {

// In rising order: a CPU that has one has those before it.
enum class InstructionSet : std::uint8_t { Portable, Avx2, Avx512 };

InstructionSet best_instruction_set();

}  // namespace btlang
