#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/model/growing_array.hpp"

namespace btlang {

// All that search must restore, as one flat array of words. A small block is saved by copying it. A large
// one instead keeps a trail of the cells, of three words each, that change.
class Block {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t kCellWords = 3;

  struct SavedCell {
    std::uint32_t cell;
    std::uint32_t saved_at;
    std::array<Word, kCellWords> words;
  };

  void reserve(std::size_t words) { words_.reserve(words); }
  // These two come in this order, before the first push. `append` returns the place of the first new word.
  std::size_t append(std::size_t count, Word value);
  void keep_trail();

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  const Word& operator[](std::size_t word) const { return words_[word]; }

  Word* edit_cell(std::size_t cell) {
    if (trailing_ && saved_at_[cell] != depth_) save(cell);
    return &words_[cell * kCellWords];
  }

  Word& edit(std::size_t word) {
    if (trailing_) edit_cell(word / kCellWords);
    return words_[word];
  }

  [[nodiscard]] std::uint32_t depth() const { return depth_; }

  void push() {
    if (trailing_) {
      marks_.push_back(trail_.size());
    } else {
      if (copies_.size() < (depth_ + 1) * size()) copies_.resize(2 * (depth_ + 1) * size());
      std::copy_n(words_.data(), size(), &copies_[depth_ * size()]);
    }
    ++depth_;
  }

  // Returns to the state that was left by the push from this depth.
  void pop_to(std::uint32_t depth) {
    if (depth == depth_) return;
    if (trailing_) {
      undo_to(depth);
    } else {
      std::copy_n(&copies_[depth * size()], size(), words_.data());
    }
    depth_ = depth;
  }

  // Takes on the state to which `other.pop_to(depth)` would return. The two have the same layout.
  void copy_from(const Block& other, std::uint32_t depth);

  // With a trail: the cells that changed since the push from this depth, or since the last.
  [[nodiscard]] std::span<const SavedCell> changes_since(std::uint32_t depth) const {
    return std::span(trail_.data(), trail_.size()).subspan(marks_[depth]);
  }
  [[nodiscard]] std::span<const SavedCell> changes() const { return changes_since(depth_ - 1); }

 private:
  void save(std::size_t cell);
  void undo_to(std::uint32_t depth);

  std::vector<Word> words_;
  std::uint32_t depth_ = 0;
  bool trailing_ = false;

  std::vector<Word> copies_;

  GrowingArray<SavedCell> trail_;
  std::vector<std::size_t> marks_;
  std::vector<std::uint32_t> saved_at_;  // For each cell, the depth at which it last went on the trail.
};

}  // namespace btlang
