#pragma once

#include "runtime/paths/lanes/state_layout.hpp"

namespace btlang::paths {

// Like fields side by side in one word, so that a key picks one by a shift.
struct FieldRun {
  Field first;
  Word first_key = 0;
  Word count = 1;

  [[nodiscard]] Word width() const { return static_cast<Word>(std::bit_width(first.mask)); }
};

// The runs that these variables make up, in order. Nothing if going lane by lane would be quicker.
inline std::vector<FieldRun> field_runs(const StateLayout& layout, const auto& variables) {
  constexpr std::size_t kMostRuns = 6;
  std::vector<FieldRun> runs;
  Word key = 0;
  for (const std::uint32_t variable : variables) {
    const Field& field = layout.fields()[variable];
    FieldRun* const run = runs.empty() ? nullptr : &runs.back();
    if (run != nullptr && field.word == run->first.word && field.mask == run->first.mask &&
        field.min == run->first.min && field.shift == run->first.shift + run->count * run->width()) {
      ++run->count;
    } else {
      runs.push_back({field, key});
    }
    if (runs.size() > kMostRuns) return {};
    ++key;
  }
  return runs;
}

}  // namespace btlang::paths
