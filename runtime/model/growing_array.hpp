#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>
#include <type_traits>
#include <utility>

namespace btlang {

// As realloc, but throws std::bad_alloc, and asks for huge pages for a large block.
void* grown_block(void* block, std::size_t bytes);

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
    Item* next = room_for(items.size());
    for (const Item& item : items) *next++ = item;
    size_ += items.size();
  }
  void push_back(Item item) {
    *room_for(1) = item;
    ++size_;
  }

  // Where to write up to so many more items, which end_at then adds.
  Item* room_for(std::size_t count) {
    if (size_ + count > capacity_) grow(size_ + count);
    return items_ + size_;
  }
  void end_at(const Item* end) { size_ = static_cast<std::size_t>(end - items_); }

 private:
  void grow(std::size_t needed) {
    constexpr std::size_t kLeastCapacity = 64;
    const std::size_t capacity = std::max({needed, capacity_ + (capacity_ / 2), kLeastCapacity});
    items_ = static_cast<Item*>(grown_block(items_, capacity * sizeof(Item)));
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
