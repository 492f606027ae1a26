#pragma once

#include "runtime/model/hash.hpp"
#include "runtime/runtime.hpp"

namespace btlang::paths {

// Follows a path's choices until they have picked one of many small subtrees, and says whose that is.
class ShardCursor {
 public:
  // One that is past the split, in a subtree of its own.
  ShardCursor() = default;
  explicit ShardCursor(Shard shard) : shard_(shard), subtrees_(kSubtreesPerShard * shard.count) {}

  [[nodiscard]] ShardCursor after(std::size_t choice, std::size_t choices) const {
    if (is_past_split()) return *this;
    ShardCursor next = *this;
    next.hash_ = mix_hash(hash_, choice);
    next.subtrees_ = (subtrees_ + choices - 1) / choices;
    return next;
  }

  [[nodiscard]] bool is_past_split() const { return subtrees_ <= 1; }
  // Whether a path that ends here is this shard's.
  [[nodiscard]] bool owns_path() const { return shard_.count == 1 || hash_ % shard_.count == shard_.index; }
  [[nodiscard]] bool owns_nothing_below() const { return is_past_split() && !owns_path(); }

 private:
  static constexpr std::size_t kSubtreesPerShard = 256;

  Shard shard_;
  std::uint64_t hash_ = 0;
  std::size_t subtrees_ = 1;
};

}  // namespace btlang::paths
