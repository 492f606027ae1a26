#pragma once

#include "runtime/store/store.hpp"

namespace btlang {

class MaximumPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit MaximumPropagator(const Maximum& maximum) : items_(maximum.items), result_(maximum.result) {}

  void subscribe(Triggers& triggers) const {
    triggers.on_bounds(result_);
    for (const View item : items_) triggers.on_bounds(item);
  }

  template <Store S>
  bool propagate(S& store) const {
    Int highest = -kMaxMagnitude;
    for (std::uint32_t at = 0; at < items_.size(); ++at) {
      if (!store.set_min(result_, store.min(items_[at]), hint(Rule::ResultRises, at)) ||
          !store.set_max(items_[at], store.max(result_), hint(Rule::ItemFalls, at))) {
        return false;
      }
      highest = std::max(highest, store.max(items_[at]));
    }
    if (!store.set_max(result_, highest, hint(Rule::ResultFalls, 0))) return false;
    const Int least = store.min(result_);
    const auto reaches = [&](View item) { return store.max(item) >= least; };
    const auto only = std::ranges::find_if(items_, reaches);
    if (only == items_.end() || std::any_of(only + 1, items_.end(), reaches)) return true;
    return store.set_min(*only, least,
                         hint(Rule::OnlyItemRises, static_cast<std::uint32_t>(only - items_.begin())));
  }

  template <class Why>
  void explain(Why& why, std::uint32_t code, Int needed) const {
    const View item = items_[code / kRules];
    switch (static_cast<Rule>(code % kRules)) {
      case Rule::ResultRises: return why.at_least(item, needed + result_.offset);
      case Rule::ItemFalls: return why.at_least(-result_, needed - item.offset);
      case Rule::ResultFalls:
        for (const View each : items_) why.at_least(-each, needed - result_.offset);
        return;
      case Rule::OnlyItemRises: return explain_only_item(why, code / kRules, needed + item.offset);
    }
  }

 private:
  enum class Rule : std::uint8_t { ResultRises, ItemFalls, ResultFalls, OnlyItemRises };
  static constexpr std::uint32_t kRules = 4;

  static LazyReason hint(Rule rule, std::uint32_t item) {
    return {item * kRules + static_cast<std::uint32_t>(rule)};
  }

  template <class Why>
  void explain_only_item(Why& why, std::size_t only, Int least) const {
    for (std::size_t at = 0; at < items_.size(); ++at) {
      if (at != only) least = std::max(least, why.max(items_[at]) + 1);
    }
    why.at_least(result_, least);
    for (std::size_t at = 0; at < items_.size(); ++at) {
      if (at != only) why.at_most(items_[at], least - 1);
    }
  }

  std::span<const View> items_;
  View result_;
};

}  // namespace btlang
