#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "lang/value/value.hpp"

namespace btlang {

// What has been worked out from long collections of constants, so that using one in many constraints costs
// its length only once. A Use is whatever else the result depends on.
template <class Use, class Result>
class IdentityCache {
 public:
  static bool keeps(const Value& collection) {
    constexpr std::size_t kFewestKeptItems = 16;
    return collection.identity() != nullptr && weight_of(collection) >= kFewestKeptItems;
  }

  template <class Make>
  std::shared_ptr<const Result> get(const Value& collection, const Use& use, const Make& make) {
    for (auto [known, end] = entries_.equal_range(collection.identity()); known != end; ++known) {
      if (known->second.use == use) return known->second.result;
    }
    auto result = std::make_shared<const Result>(make());
    if (keeps(collection)) keep({collection, use, result});
    return result;
  }

 private:
  struct Entry {
    Value collection;  // Held, so that no other takes its identity.
    Use use;
    std::shared_ptr<const Result> result;
  };

  // About how many single values it holds.
  static std::size_t weight_of(const Value& value) {
    const std::size_t size = std::min(value.size(), kMaxItems);
    if (!value.is_collection() || size == 0) return std::max<std::size_t>(size, 1);
    return std::min(size * weight_of(value.at(0)), kMaxItems);
  }

  // Those that the spec no longer has cannot be asked for again.
  void keep(Entry entry) {
    items_held_ += weight_of(entry.collection);
    if (items_held_ > 2 * items_after_sweep_) {
      std::erase_if(entries_, [&](const auto& known) {
        const Value& collection = known.second.collection;
        if (!collection.is_last_copy()) return false;
        items_held_ -= weight_of(collection);
        return true;
      });
      items_after_sweep_ = items_held_;
    }
    const void* const identity = entry.collection.identity();
    entries_.emplace(identity, std::move(entry));
  }

  std::unordered_multimap<const void*, Entry> entries_;
  std::size_t items_held_ = 0;
  std::size_t items_after_sweep_ = 0;
};

}  // namespace btlang
