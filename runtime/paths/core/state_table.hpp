#pragma once

#include <vector>

#include "runtime/model/hash.hpp"
#include "runtime/model/stop_flag.hpp"
#include "runtime/paths/lanes/state_layout.hpp"
#include "runtime/paths/memory/big_array.hpp"

namespace btlang::paths {

using StateId = std::uint32_t;
inline constexpr StateId kNoState = ~StateId{0};

inline Word hash_state(const Word* state, std::size_t words) {
  Word hash = mix_hash(0, state[0]);
  for (std::size_t word = 1; word < words; ++word) hash = mix_hash(hash, state[word]);
  return hash * 0xD6E8FEB86659FD93ULL;
}

inline bool same_state(const Word* first, const Word* second, std::size_t words) {
  Word difference = first[0] ^ second[0];
  for (std::size_t word = 1; word < words; ++word) difference |= first[word] ^ second[word];
  return difference == 0;
}

// Numbers packed states from 0, in the order of their arrival. A state costs its words and 5 to 11 bytes.
class StateTable {
 public:
  // Growing the index throws Stopped once the flag is raised.
  StateTable(MemoryBudget& budget, std::size_t words, const StopFlag* stop)
      : words_(words), stop_(stop), states_(budget), slots_(budget) {}

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] StateId size() const { return size_; }
  [[nodiscard]] const Word* state(StateId id) const { return states_.data() + id * words_; }
  [[nodiscard]] std::size_t index_bytes() const { return slots_.size() * sizeof(Slot); }

  // Both give the ids of some states, until the next call. One adds those that are new, and one says
  // kNoState.
  std::span<const StateId> intern(const Word* states, std::size_t count);
  std::span<const StateId> find(const Word* states, std::size_t count);
  void clear();

  // For a caller who has a better way to tell new states, and will not call intern or find again.
  void drop_index() { slots_.release(); }
  Word* room_for(std::size_t count);
  void take_in(std::size_t count);

 private:
  // An id plus 1 in the low bits, and in the others part of its hash, which spares most comparisons.
  using Slot = std::uint32_t;

  void make_index_for(std::size_t count);
  void prefetch(const Word* states, std::size_t count);
  template <bool kOneWord, bool kAdds>
  void probe(const Word* states);

  std::size_t words_;
  const StopFlag* stop_;
  StateId size_ = 0;
  BigArray<Word> states_;
  BigArray<Slot> slots_;
  unsigned hash_shift_ = 0;
  std::vector<Word> hashes_;
  std::vector<StateId> ids_;
};

}  // namespace btlang::paths
