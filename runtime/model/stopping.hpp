// Lets a stop interrupt the set-up of a large problem, however deep in the code it is.
#pragma once

#include <algorithm>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/model/stop_flag.hpp"

namespace btlang {

// While it lasts, `poll_stop` on this thread watches this flag.
class StopScope {
 public:
  explicit StopScope(const StopFlag* flag) : outer_(std::exchange(watched(), flag)) {}
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope() { watched() = outer_; }

  static const StopFlag* flag() { return watched(); }

 private:
  static const StopFlag*& watched() {
    thread_local const StopFlag* flag = nullptr;
    return flag;
  }

  const StopFlag* outer_;
};

// Throws Stopped. It costs about a nanosecond, so each loop over a whole Model or Problem calls it.
inline void poll_stop() { throw_if_raised(StopScope::flag()); }

// A projection that polls, for sorting millions of items.
template <class Key>
auto polling(Key key) {
  return [key](const auto& item) {
    poll_stop();
    return key(item);
  };
}

// Touching fresh memory can take seconds for each gigabyte, so the next three poll as they go. After a stop,
// the vector is only fit to be destroyed.
inline constexpr std::size_t kItemsPerPoll = 1U << 14U;

template <class Item>
void reserve_polling(std::vector<Item>& items, std::size_t size) {
  if (size <= items.capacity()) return;
  const std::size_t capacity = std::max(size, 2 * items.size());
  if (items.size() <= kItemsPerPoll) return items.reserve(capacity);
  std::vector<Item> larger;
  larger.reserve(capacity);
  for (Item& item : items) {
    if (larger.size() % kItemsPerPoll == 0) poll_stop();
    larger.push_back(std::move(item));
  }
  items = std::move(larger);
}

template <class Item>
Item& push_polling(std::vector<Item>& items, std::type_identity_t<Item> item) {
  if (items.size() == items.capacity()) reserve_polling(items, items.size() + 1);
  return items.emplace_back(std::move(item));
}

template <class Item>
void grow_polling(std::vector<Item>& items, std::size_t size, const std::type_identity_t<Item>& value = {}) {
  reserve_polling(items, size);
  for (; items.size() + kItemsPerPoll < size; poll_stop()) items.resize(items.size() + kItemsPerPoll, value);
  items.resize(size, value);
}

// Runs `build`. If that is stopped, another thread frees the unfinished object, whose millions of parts would
// delay the answer. Its destructor must touch nothing but its own memory.
template <class Object, class Build>
void build_or_discard(Object& object, const Build& build) {
  try {
    build();
  } catch (const Stopped&) {
    try {
      std::thread([](std::unique_ptr<Object>) {}, std::make_unique<Object>(std::move(object))).detach();
    } catch (const std::system_error&) {
      // With no thread to be had, it has been freed here.
    }
    throw;
  }
}

}  // namespace btlang
