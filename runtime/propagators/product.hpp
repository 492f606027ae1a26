#pragma once

#include "runtime/store/store.hpp"

namespace btlang {

class ProductPropagator {
 public:
  static constexpr Cost kCost = Cost::Linear;

  explicit ProductPropagator(const Product& product)
      : left_(product.left), right_(product.right), result_(product.result) {}

  void subscribe(Triggers& triggers) const {
    for (const View view : {left_, right_, result_}) triggers.on_bounds(view);
  }

  template <Store S>
  bool propagate(S& store) const {
    const auto least = [&](auto& why) {
      why.min_of(left_);
      why.min_of(right_);
    };
    const auto most = [&](auto& why) {
      why.max_of(left_);
      why.max_of(right_);
    };
    return store.set_min(result_, saturate(Wide{store.min(left_)} * store.min(right_)), least) &&
           store.set_max(result_, saturate(Wide{store.max(left_)} * store.max(right_)), most) &&
           divide(store, left_, right_) && divide(store, right_, left_);
  }

 private:
  template <Store S>
  bool divide(S& store, View factor, View other) const {
    const auto large_result = [&](auto& why) {
      why.min_of(result_);
      why.max_of(other);
    };
    const auto small_result = [&](auto& why) {
      why.max_of(result_);
      why.min_of(other);
    };
    return (store.max(other) == 0 ||
            store.set_min(factor, ceil_div(store.min(result_), store.max(other)), large_result)) &&
           (store.min(other) == 0 ||
            store.set_max(factor, store.max(result_) / store.min(other), small_result));
  }

  View left_;
  View right_;
  View result_;
};

}  // namespace btlang
