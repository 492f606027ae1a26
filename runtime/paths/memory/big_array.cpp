#include "runtime/paths/memory/big_array.hpp"

#include <sys/mman.h>

#include <cstring>

namespace btlang::paths {
namespace {

constexpr std::size_t kPage = std::size_t{4} << 10U;
constexpr std::size_t kHugePage = std::size_t{2} << 20U;

// Doubles while small, then takes small steps, since all of it is charged.
std::size_t next_size(std::size_t bytes, std::size_t least_bytes) {
  const std::size_t wanted = std::max(least_bytes, bytes < kHugePage ? 2 * bytes : bytes + bytes / 16);
  const std::size_t unit = wanted > kHugePage / 4 ? kHugePage : kPage;
  return (wanted + unit - 1) / unit * unit;
}

void* fresh_pages(std::size_t bytes) {
  return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void* grown_pages(void* start, std::size_t old_bytes, std::size_t bytes) {
  void* grown = MAP_FAILED;
#ifdef __linux__
  grown = start == nullptr ? fresh_pages(bytes) : mremap(start, old_bytes, bytes, MREMAP_MAYMOVE);
  // Without huge pages, page faults take as long as the search.
  if (grown != MAP_FAILED && bytes >= kHugePage) madvise(grown, bytes, MADV_HUGEPAGE);
#else
  grown = fresh_pages(bytes);
  if (grown != MAP_FAILED && start != nullptr) {
    std::memcpy(grown, start, old_bytes);
    munmap(start, old_bytes);
  }
#endif
  return grown;
}

}  // namespace

Pages::~Pages() {
  if (start_ != nullptr) munmap(start_, bytes_);
  budget_->bytes_left += bytes_;
}

void Pages::grow_to(std::size_t least_bytes) {
  const std::size_t bytes = next_size(bytes_, least_bytes);
  if (bytes - bytes_ > budget_->bytes_left) throw std::bad_alloc();
  void* const grown = grown_pages(start_, bytes_, bytes);
  if (grown == MAP_FAILED) throw std::bad_alloc();
  budget_->bytes_left -= bytes - bytes_;
  start_ = grown;
  bytes_ = bytes;
}

}  // namespace btlang::paths
