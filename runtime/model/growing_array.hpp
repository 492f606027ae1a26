#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace btlang {

// An array of plain items that grows with realloc. A large one then grows in place, where std::vector would
// need its old and its new memory at once.
template <class Item>
  requires std::is_trivially_copyable_v<Item>
class GrowingArray {
 public:
  GrowingArray() = default;
  GrowingArray(const GrowingArray& other) { append({other.items_, other.size_}); }
  GrowingArray(GrowingArray&& other) noexcept { swap(other); }
  GrowingArray& operator=(GrowingArray other) noexcept {
    swap(other);
    return *this;
  }
  ~GrowingArray() { std::free(items_); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Item* data() const { return items_; }
  Item& operator[](std::size_t index) { return items_[index]; }
  const Item& operator[](std::size_t index) const { return items_[index]; }

  // The items must not lie in this array.
  void append(std::span<const Item> items) {
    if (size_ + items.size() > capacity_) grow(size_ + items.size());
    for (const Item& item : items) items_[size_++] = item;
  }

 private:
  void grow(std::size_t needed) {
    constexpr std::size_t kLeastCapacity = 64;
    const std::size_t capacity = std::max({needed, capacity_ + (capacity_ / 2), kLeastCapacity});
    void* const larger = std::realloc(items_, capacity * sizeof(Item));
    if (larger == nullptr) throw std::bad_alloc();
    items_ = static_cast<Item*>(larger);
    capacity_ = capacity;
  }

  void swap(GrowingArray& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  Item* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace btlang
