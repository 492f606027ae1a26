#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace btlang::paths {

struct MemoryBudget {
  std::size_t bytes_left = 0;

  void take(std::size_t bytes) {
    if (bytes > bytes_left) throw std::bad_alloc();
    bytes_left -= bytes;
  }
};

// Zeroed memory, charged to a budget. It grows without a second copy, and so without a peak.
class Pages {
 public:
  explicit Pages(MemoryBudget& budget) : budget_(&budget) {}
  Pages(Pages&& other) noexcept
      : budget_(other.budget_),
        start_(std::exchange(other.start_, nullptr)),
        bytes_(std::exchange(other.bytes_, 0)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  [[nodiscard]] void* start() const { return start_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void grow_to(std::size_t least_bytes);

 private:
  MemoryBudget* budget_;
  void* start_ = nullptr;
  std::size_t bytes_ = 0;
};

// An array for what grows with a search. Entries never written are 0. Growing throws std::bad_alloc.
template <class T>
  requires std::is_trivially_copyable_v<T>
class BigArray {
 public:
  explicit BigArray(MemoryBudget& budget, std::size_t size = 0) : pages_(budget) { resize(size); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(pages_.start()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(pages_.start()); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  T& operator[](std::size_t at) { return data()[at]; }
  const T& operator[](std::size_t at) const { return data()[at]; }
  T& back() { return data()[size_ - 1]; }

  // Where the next `count` entries may be written, for resize to take in afterwards.
  T* room_for(std::size_t count) {
    reserve(size_ + count);
    return end();
  }
  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }
  void push_back(T entry) {
    *room_for(1) = entry;
    ++size_;
  }
  void append(std::span<const T> entries) {
    std::ranges::copy(entries, room_for(entries.size()));
    size_ += entries.size();
  }
  T pop_back() { return data()[--size_]; }
  void clear() { size_ = 0; }
  // Also gives the memory back.
  void release() {
    const BigArray old = std::move(*this);
    size_ = 0;
  }

 private:
  void reserve(std::size_t size) {
    if (size * sizeof(T) > pages_.bytes()) pages_.grow_to(size * sizeof(T));
  }

  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace btlang::paths
