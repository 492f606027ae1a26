#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/store/packed/masks.hpp"

namespace btlang {

// The propagators that must run, as one bit each, so that a change wakes up to 64 of them without a branch.
class Agenda {
 public:
  enum class Event : std::uint8_t { MinRises, MaxFalls, Fixed, Any, LosesAll };

  struct Subscription {
    std::uint32_t variable;
    std::uint32_t slot;
    Event event;
    Mask values = 0;  // For Event::LosesAll, on a variable of one mask.
  };

  Agenda() = default;
  // With `lists_fixed`, it also keeps the variables that become fixed, for `take_fixed`.
  Agenda(std::size_t variable_count, std::size_t slot_count, std::vector<Subscription> subscriptions,
         bool lists_fixed);

  void announce(std::uint32_t variable, bool min_rose, bool max_fell, bool fixed) {
    if (fixed_) list_if_fixed(variable, fixed);
    const Listeners* end = listeners_.data() + starts_[variable + 1].listeners;
    for (const Listeners* each = listeners_.data() + starts_[variable].listeners; each != end; ++each) {
      wake(each->word, each->any | (each->min_rises & all_bits_if(min_rose)) |
                           (each->max_falls & all_bits_if(max_fell)) | (each->fixed & all_bits_if(fixed)));
    }
  }

  void announce_values(std::uint32_t variable, Mask before, Mask after) {
    const Watchers* end = watchers_.data() + starts_[variable + 1].watchers;
    for (const Watchers* each = watchers_.data() + starts_[variable].watchers; each != end; ++each) {
      wake(each->word, each->slots & all_bits_if((before & each->values) != 0) &
                           all_bits_if((after & each->values) == 0));
    }
  }

  void wake(std::uint32_t word, Mask slots) {
    pending_[word] |= slots;
    busy_words_[word / kMaskBits] |= bit_at(word) & all_bits_if(slots != 0);
    if (is_large_) busy_regions_[word / kRegionWords] |= bit_at(word / kMaskBits);
  }

  void list_if_fixed(std::uint32_t variable, bool fixed) {
    fixed_[fixed_count_] = variable;
    fixed_count_ += fixed ? 1 : 0;
  }

  std::optional<std::uint32_t> take_fixed() {
    return fixed_count_ == 0 ? std::nullopt : std::optional(fixed_[--fixed_count_]);
  }

  Mask& pending(std::uint32_t word) { return pending_[word]; }

  // The first word that was woken since it was last taken.
  std::optional<std::uint32_t> take_word() {
    for (std::uint32_t at = is_large_ ? first_busy() : 0; at < busy_words_.size(); ++at) {
      const Mask busy = busy_words_[at];
      if (busy == 0) continue;
      busy_words_[at] = busy & (busy - 1);
      return at * kMaskBits + lowest_bit(busy);
    }
    return std::nullopt;
  }

  void clear() {
    fixed_count_ = 0;
    while (const auto word = take_word()) pending_[*word] = 0;
  }

 private:
  static constexpr std::uint32_t kRegionWords = kMaskBits * kMaskBits;

  struct Listeners {
    std::uint32_t word = 0;
    Mask min_rises = 0;
    Mask max_falls = 0;
    Mask fixed = 0;
    Mask any = 0;
  };

  struct Watchers {
    std::uint32_t word;
    Mask values;
    Mask slots;
  };

  struct Starts {
    std::uint32_t listeners = 0;
    std::uint32_t watchers = 0;
  };

  void add(const Subscription& subscription);
  // Its place in `busy_words_`, or their number if there is none.
  std::uint32_t first_busy();

  std::vector<Starts> starts_;
  std::vector<Listeners> listeners_;
  std::vector<Watchers> watchers_;
  std::vector<Mask> pending_;
  std::vector<Mask> busy_words_;    // A bit for each word of `pending_`.
  std::vector<Mask> busy_regions_;  // In a large agenda: a bit for each of those that may not be 0.
  bool is_large_ = false;
  std::unique_ptr<std::uint32_t[]> fixed_;
  std::uint32_t fixed_count_ = 0;
};

}  // namespace btlang
