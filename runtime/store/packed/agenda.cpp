#include "runtime/store/packed/agenda.hpp"

#include <algorithm>
#include <tuple>

namespace btlang {
namespace {

constexpr std::size_t kMostBusyWordsScanned = 4;

}  // namespace

Agenda::Agenda(std::size_t variable_count, std::size_t slot_count, std::vector<Subscription> subscriptions,
               bool lists_fixed)
    : pending_(masks_for(slot_count)),
      busy_words_(masks_for(pending_.size())),
      busy_regions_(masks_for(busy_words_.size())),
      is_large_(busy_words_.size() > kMostBusyWordsScanned) {
  if (lists_fixed) fixed_ = std::make_unique_for_overwrite<std::uint32_t[]>(variable_count + 1);
  starts_.reserve(variable_count + 1);
  std::ranges::sort(subscriptions, {}, polling([](const Subscription& each) {
                      return std::tuple(each.variable, each.values, each.slot);
                    }));
  auto next = subscriptions.begin();
  for (std::size_t variable = 0; variable <= variable_count; ++variable, poll_stop()) {
    starts_.push_back(
        {static_cast<std::uint32_t>(listeners_.size()), static_cast<std::uint32_t>(watchers_.size())});
    for (; next != subscriptions.end() && next->variable == variable; ++next) add(*next);
  }
}

std::uint32_t Agenda::first_busy() {
  for (std::uint32_t region = 0; region < busy_regions_.size(); ++region) {
    for (Mask& maybe = busy_regions_[region]; maybe != 0; maybe &= maybe - 1) {
      const std::uint32_t at = region * kMaskBits + lowest_bit(maybe);
      if (busy_words_[at] != 0) return at;
    }
  }
  return static_cast<std::uint32_t>(busy_words_.size());
}

void Agenda::add(const Subscription& subscription) {
  const std::uint32_t word = subscription.slot / kMaskBits;
  const Mask slot = bit_at(subscription.slot);
  if (subscription.event == Event::LosesAll) {
    if (watchers_.size() == starts_.back().watchers || watchers_.back().word != word ||
        watchers_.back().values != subscription.values) {
      push_polling(watchers_, {word, subscription.values, 0});
    }
    watchers_.back().slots |= slot;
    return;
  }
  if (listeners_.size() == starts_.back().listeners || listeners_.back().word != word)
    push_polling(listeners_, {word});
  Listeners& listeners = listeners_.back();
  switch (subscription.event) {
    case Event::MinRises: listeners.min_rises |= slot; break;
    case Event::MaxFalls: listeners.max_falls |= slot; break;
    case Event::Fixed: listeners.fixed |= slot; break;
    case Event::Any:
    case Event::LosesAll: listeners.any |= slot;
  }
}

}  // namespace btlang
