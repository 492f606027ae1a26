#pragma once

#include <array>
#include <span>

#include "runtime/paths/lanes/state_layout.hpp"

namespace btlang::paths {

// A set of small numbers.
template <std::size_t kWords>
struct StateSet {
  std::array<Word, kWords> words{};

  [[nodiscard]] bool contains(std::size_t item) const {
    return (words[item / kWordBits] >> item % kWordBits & 1U) != 0;
  }
  void add(std::size_t item) { words[item / kWordBits] |= Word{1} << item % kWordBits; }
  void remove(std::size_t item) { words[item / kWordBits] &= ~(Word{1} << item % kWordBits); }

  // The members that can be reached from those in `seeds`, through members only.
  [[nodiscard]] StateSet flooded(StateSet seeds, std::span<const StateSet> neighbours) const {
    StateSet reached;
    for (bool grew = true; grew;) {
      grew = false;
      StateSet next;
      for (std::size_t word = 0; word < kWords; ++word) {
        Word fresh = seeds.words[word] & words[word] & ~reached.words[word];
        reached.words[word] |= fresh;
        grew = grew || fresh != 0;
        for (; fresh != 0; fresh &= fresh - 1) {
          const StateSet& more =
              neighbours[word * kWordBits + static_cast<std::size_t>(std::countr_zero(fresh))];
          for (std::size_t other = 0; other < kWords; ++other) next.words[other] |= more.words[other];
        }
      }
      seeds = next;
    }
    return reached;
  }
};

}  // namespace btlang::paths
