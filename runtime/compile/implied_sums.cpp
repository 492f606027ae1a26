#include "runtime/compile/implied_sums.hpp"

#include <algorithm>
#include <array>

#include <optional>
#include <set>

#include "runtime/compile/linear_encoding.hpp"
#include "runtime/store/packed/masks.hpp"

namespace btlang {
namespace {

constexpr std::size_t kWords = 4;
constexpr std::size_t kMostVariables = kWords * kMaskBits;
constexpr std::size_t kMostSources = 256;
constexpr Wide kLargestTotal = 1 << 30;
constexpr std::size_t kMostGroupsAdded = 4;
constexpr std::size_t kLongestKept = 6;

// The variables in `plus`, less those in `minus`, come to the total.
struct UnitSum {
  std::array<Mask, kWords> plus{};
  std::array<Mask, kWords> minus{};
  Int total = 0;

  auto operator<=>(const UnitSum&) const = default;
  UnitSum operator-() const { return {minus, plus, -total}; }

  [[nodiscard]] std::size_t length() const {
    std::size_t length = 0;
    for (std::size_t word = 0; word < kWords; ++word) length += count_bits(plus[word] | minus[word]);
    return length;
  }

  // False if the variable is out of reach, or is there already.
  bool add(Var var) {
    const std::size_t word = var.index() / kMaskBits;
    if (var.index() >= kMostVariables || ((plus[word] | minus[word]) & bit_at(var.index())) != 0)
      return false;
    (var.negated() ? minus : plus)[word] |= bit_at(var.index());
    return true;
  }
};

// Nothing unless some variable cancels and none doubles.
std::optional<UnitSum> cancelling_sum(const UnitSum& first, const UnitSum& second) {
  UnitSum sum{.total = first.total + second.total};
  Mask cancelled = 0;
  Mask doubled = 0;
  for (std::size_t word = 0; word < kWords; ++word) {
    const Mask plus = first.plus[word] | second.plus[word];
    const Mask minus = first.minus[word] | second.minus[word];
    cancelled |= plus & minus;
    doubled |= (first.plus[word] & second.plus[word]) | (first.minus[word] & second.minus[word]);
    sum.plus[word] = plus & ~minus;
    sum.minus[word] = minus & ~plus;
  }
  return cancelled != 0 && doubled == 0 ? std::optional(sum) : std::nullopt;
}

std::optional<UnitSum> unit_sum_of(const AllDifferent& group) {
  UnitSum sum;
  Wide total = 0;
  for (const Int value : group.needed_values) total += value;
  for (const View item : group.items) {
    if (!sum.add(item.var)) return std::nullopt;
    total -= item.offset;
  }
  if (group.needed_values.empty() || magnitude(total) > kLargestTotal) return std::nullopt;
  sum.total = static_cast<Int>(total);
  return sum;
}

// With its first variable added.
std::optional<UnitSum> unit_sum_of(const Linear& linear) {
  UnitSum sum;
  const auto add = [&](WeightedVar term) { return term.weight == 1 && sum.add(term.var); };
  if (linear.relation != Linear::Relation::Equal || linear.condition != kTrueLit ||
      !linear.sum.lits.empty() || magnitude(linear.bound) > kLargestTotal ||
      !std::ranges::all_of(linear.sum.vars, add)) {
    return std::nullopt;
  }
  sum.total = static_cast<Int>(linear.bound);
  return sum.plus < sum.minus ? -sum : sum;
}

class SumFinder {
 public:
  explicit SumFinder(const Problem& problem) {
    for (const Primitive& primitive : problem.primitives) {
      const auto* group = std::get_if<AllDifferent>(&primitive);
      const auto* linear = std::get_if<Linear>(&primitive);
      if (const auto sum = group != nullptr ? unit_sum_of(*group) : std::nullopt) groups_.push_back(*sum);
      if (const auto sum = linear != nullptr ? unit_sum_of(*linear) : std::nullopt) stated_.push_back(*sum);
    }
  }

  // From each group, grows a region by whichever further group leaves the shortest equation.
  [[nodiscard]] std::set<UnitSum> find() const {
    std::set<UnitSum> found;
    if (stated_.empty() || stated_.size() + groups_.size() > kMostSources) return found;
    for (const UnitSum& first : groups_) {
      std::optional<UnitSum> region = shortened(first);
      for (std::size_t added = 0; region && added <= kMostGroupsAdded; ++added) {
        keep_if_short(*region, found);
        region = grown(*region, found);
      }
    }
    for (const UnitSum& known : groups_) found.erase(known);
    for (const UnitSum& known : stated_) found.erase(known);
    return found;
  }

 private:
  static void keep_if_short(const UnitSum& sum, std::set<UnitSum>& found) {
    if (sum.length() != 0 && sum.length() <= kLongestKept) found.insert(sum.plus < sum.minus ? -sum : sum);
  }

  [[nodiscard]] UnitSum shortened(UnitSum sum) const {
    for (const UnitSum& stated : stated_) {
      const std::optional<UnitSum> rest = cancelling_sum(sum, -stated);
      if (rest && rest->length() < sum.length()) sum = *rest;
    }
    return sum;
  }

  [[nodiscard]] std::optional<UnitSum> grown(const UnitSum& region, std::set<UnitSum>& found) const {
    std::optional<UnitSum> best;
    for (const UnitSum& group : groups_) {
      const std::optional<UnitSum> larger = cancelling_sum(region, group);
      if (!larger) continue;
      const UnitSum sum = shortened(*larger);
      keep_if_short(sum, found);
      if (!best || sum.length() < best->length()) best = sum;
    }
    return best;
  }

  std::vector<UnitSum> groups_;
  std::vector<UnitSum> stated_;
};

}  // namespace

void add_implied_sums(ProblemBuilder& builder) {
  for (const UnitSum& sum : SumFinder(builder.problem()).find()) {
    LinearForm form = LinearForm().add(Wide{-sum.total});
    for (std::size_t word = 0; word < kWords; ++word) {
      for_each_bit(sum.plus[word],
                   [&](unsigned place) { form.add(1, View{Var::at(word * kMaskBits + place)}); });
      for_each_bit(sum.minus[word],
                   [&](unsigned place) { form.add(-1, View{Var::at(word * kMaskBits + place)}); });
    }
    add_linear(builder, form, Linear::Relation::Equal);
  }
}

}  // namespace btlang
