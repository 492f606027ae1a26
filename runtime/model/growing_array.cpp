#include "runtime/model/growing_array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace btlang {

void* grown_block(void* block, std::size_t bytes) {
  void* const larger = std::realloc(block, bytes);
  if (larger == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kLeastForHugePages = std::size_t{4} << 20U;
  if (bytes >= kLeastForHugePages) {
    // From the start of its page: a mapping that is advised in part can no longer grow in place.
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t before = reinterpret_cast<std::uintptr_t>(larger) % page;
    madvise(static_cast<char*>(larger) - before, before + bytes + alignof(std::max_align_t), MADV_HUGEPAGE);
  }
#endif
  return larger;
}

}  // namespace btlang
