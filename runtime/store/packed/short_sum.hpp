#pragma once

#include <array>

#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// Two or three variables that keep their values, any of them negated, add up to a total. It reasons on bounds
// until only two are open, and then gives each the other's values by a shift. Nothing in it can overflow.
template <bool kNarrow>
class ShortSum {
 public:
  static constexpr Cost kCost = Cost::Tiny;

  ShortSum(const LinearSum& sum, Int total) : count_(sum.vars.size()), total_(total) {
    for (std::size_t at = 0; at < count_; ++at) vars_[at] = sum.vars[at].var;
  }

  void subscribe(Triggers& triggers) const {
    triggers.loses_value.assign(vars_.begin(), vars_.begin() + count_);
  }
  [[nodiscard]] static std::size_t size() { return kNarrow ? 3 : 8; }

  [[gnu::flatten]] bool propagate(PackedStore& store) const {
    const auto [a, b, c] = vars_;
    if (count_ == 2) return mirror(store, a, b, total_);
    const Int a_width = -store.lower(-a) - store.lower(a);
    const Int b_width = -store.lower(-b) - store.lower(b);
    const Int c_width = -store.lower(-c) - store.lower(c);
    if (std::min({a_width, b_width, c_width}) == 0) {
      const std::size_t fixed = (a_width != 0 ? 1 : 0) << (b_width != 0 ? 1 : 0);
      return mirror(store, vars_[fixed == 0 ? 1 : 0], vars_[fixed == 2 ? 1 : 2],
                    total_ - store.lower(vars_[fixed]));
    }

    const Int to_add = total_ - store.lower(a) - store.lower(b) - store.lower(c);
    const Int to_spare = a_width + b_width + c_width - to_add;
    if (std::max({a_width, b_width, c_width}) <= std::min(to_add, to_spare)) return true;
    return std::ranges::all_of(vars_, [&](Var var) {
      const View view{var};
      const Int least = store.max(view) - to_spare;
      return store.set_max(view, store.min(view) + to_add, LazyReason{}) &&
             store.set_min(view, least, LazyReason{});
    });
  }

 private:
  static bool mirror(PackedStore& store, Var first, Var second, Int total) {
    if (!keep_partners(store, first, second, total) || !keep_partners(store, second, first, total))
      return false;
    store.retire_if(!store.is_open(first.index()));
    return store.rest();
  }

  // Keeps the values of `target` that make the total with one of `source`.
  static bool keep_partners(PackedStore& store, Var target, Var source, Int total) {
    const std::uint32_t variable = target.index();
    const Int offset = target.negated() ? -total : total;
    const auto source_from = [&](Int base) {
      if constexpr (!kNarrow) return store.mask({Var::at(source.index())}, base);
      const Int distance = base - store.base(source.index());
      return magnitude(distance) < kMaskBits ? rebased(store.bits(source.index()), distance) : 0;
    };
    const auto partners = [&](Int base) {
      return target.negated() != source.negated()
                 ? source_from(base - offset)
                 : reverse_bits(source_from(offset - base - (kMaskBits - 1)));
    };
    if constexpr (kNarrow) return store.keep_bits(variable, partners(store.base(variable)));
    for (Int base = store.least(variable); base <= store.greatest(variable); base += kMaskBits) {
      if (!store.remove_all({Var::at(variable)}, base, ~partners(base), LazyReason{})) return false;
    }
    return true;
  }

  std::array<Var, 3> vars_;
  std::size_t count_;
  Int total_;
};

}  // namespace btlang
