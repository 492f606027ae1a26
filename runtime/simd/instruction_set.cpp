#include "runtime/simd/instruction_set.hpp"

namespace btlang {

// The features are those that Highway's AVX2 and AVX3_DL targets let the compiler use in our loops.
InstructionSet best_instruction_set() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
    return InstructionSet::Portable;
  }
  const bool wide = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
                    __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg") &&
                    __builtin_cpu_supports("avx512vpopcntdq");
  return wide ? InstructionSet::Avx512 : InstructionSet::Avx2;
#else
  return InstructionSet::Portable;
#endif
}

}  // namespace btlang
