#include "runtime/store/packed/block.hpp"

#include "runtime/model/stopping.hpp"

namespace btlang {

std::size_t Block::append(std::size_t count, Word value) {
  const std::size_t first = size();
  grow_polling(words_, first + count, value);
  return first;
}

void Block::keep_trail() {
  trailing_ = true;
  words_.resize((size() + kCellWords - 1) / kCellWords * kCellWords);
  saved_at_.assign(size() / kCellWords, 0);
}

void Block::save(std::size_t cell) {
  const Word* words = &words_[cell * kCellWords];
  trail_.push_back({static_cast<std::uint32_t>(cell), saved_at_[cell], {words[0], words[1], words[2]}});
  saved_at_[cell] = depth_;
}

void Block::undo_to(std::uint32_t depth) {
  for (std::size_t at = trail_.size(); at-- > marks_[depth];) {
    const SavedCell& saved = trail_[at];
    std::ranges::copy(saved.words, &words_[saved.cell * kCellWords]);
    saved_at_[saved.cell] = saved.saved_at;
  }
  trail_.end_at(trail_.data() + marks_[depth]);
  marks_.resize(depth);
}

void Block::copy_from(const Block& other, std::uint32_t depth) {
  if (!trailing_) {
    std::copy_n(depth == other.depth_ ? other.words_.data() : &other.copies_[depth * size()], size(),
                words_.data());
    return;
  }
  for (std::size_t word = 0; word < size(); ++word) edit(word) = other[word];
  if (depth == other.depth_) return;
  for (std::size_t at = other.trail_.size(); at-- > other.marks_[depth];) {
    std::ranges::copy(other.trail_[at].words, edit_cell(other.trail_[at].cell));
  }
}

}  // namespace btlang
