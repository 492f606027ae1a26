#pragma once

#include <bit>
#include <span>
#include <vector>

#include "runtime/model/model.hpp"

namespace btlang::paths {

using Word = std::uint64_t;
inline constexpr unsigned kWordBits = 64;

// Where a variable stands in a packed state. It holds the value less `min`.
struct Field {
  std::uint32_t word = 0;
  std::uint32_t shift = 0;
  Word mask = 0;
  Word min = 0;

  [[nodiscard]] Word bits() const { return mask << shift; }
  [[nodiscard]] Word encode(Word value) const { return ((value - min) & mask) << shift; }
  [[nodiscard]] Word decode(Word packed) const { return ((packed >> shift) & mask) + min; }
};

// Packs a state into as few words as whole fields allow.
class StateLayout {
 public:
  explicit StateLayout(const Model& model) {
    for (const Variable& variable : model.variables) {
      const Interval bounds = model.terms.bounds(variable.term);
      const auto width =
          static_cast<unsigned>(std::bit_width(static_cast<Word>(Wide{bounds.max} - bounds.min)));
      if (bits_ % kWordBits + width > kWordBits) bits_ += kWordBits - bits_ % kWordBits;
      const std::size_t position = width == 0 ? 0 : bits_;
      fields_.push_back({.word = static_cast<std::uint32_t>(position / kWordBits),
                         .shift = static_cast<std::uint32_t>(position % kWordBits),
                         .mask = width == 0 ? 0 : ~Word{0} >> (kWordBits - width),
                         .min = static_cast<Word>(bounds.min)});
      bits_ += width;
    }
  }

  [[nodiscard]] std::size_t bits() const { return bits_; }
  [[nodiscard]] std::size_t words() const {
    return std::max<std::size_t>(1, (bits_ + kWordBits - 1) / kWordBits);
  }
  [[nodiscard]] std::span<const Field> fields() const { return fields_; }

  [[nodiscard]] std::vector<Word> pack(std::span<const Int> values) const {
    std::vector<Word> state(words());
    for (std::size_t at = 0; at < fields_.size(); ++at) {
      state[fields_[at].word] |= fields_[at].encode(static_cast<Word>(values[at]));
    }
    return state;
  }

 private:
  std::vector<Field> fields_;
  std::size_t bits_ = 0;
};

}  // namespace btlang::paths
