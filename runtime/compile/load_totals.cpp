// The load-sum rule of bin packing (Shaw), for bins that are written as plain sums.
// Where each item puts its weight into exactly one of some sums, as into bins, the sums have a known total.
// Gives each a variable and states that, so that room which one of them wastes is missed by the others.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "runtime/compile/linear_encoding.hpp"
#include "runtime/compile/strengthening.hpp"

namespace btlang {
namespace {

constexpr std::size_t kFewestBins = 3;
constexpr std::size_t kFewestItems = 3;
constexpr Wide kLargestTotal = Wide{1} << 40U;
constexpr std::size_t kMostBinsWithAPlace = 16;
constexpr std::uint32_t kNone = UINT32_MAX;

// Sets of literals of which exactly one holds. Each set is an item, and its literals are the item's places.
class Items {
 public:
  explicit Items(ProblemBuilder& builder) : item_of_(2 * builder.problem().atoms.size(), kNone) {
    const Problem& problem = builder.problem();
    const auto add = [&](std::vector<Lit> lits) {
      poll_stop();
      std::erase_if(lits, [&](Lit lit) { return builder.simplified(lit) == kFalseLit; });
      if (std::ranges::any_of(lits, [&](Lit lit) { return item_of(lit) != kNone; })) return;
      for (const Lit lit : lits) item_of_[lit.code] = static_cast<std::uint32_t>(places_.size());
      places_.push_back(std::move(lits));
    };
    for (const ProblemVariable& variable : problem.variables) {
      if (variable.value_count == 0) continue;
      std::vector<Lit> lits(variable.value_count);
      for (std::size_t at = 0; at < lits.size(); ++at) lits[at] = Lit::of_atom(variable.first_atom + at);
      add(std::move(lits));
    }
    for (const Primitive& primitive : problem.primitives) {
      if (const auto* group = std::get_if<AtMostOne>(&primitive); group != nullptr && group->exactly)
        add(group->lits);
    }
  }

  [[nodiscard]] std::uint32_t item_of(Lit lit) const { return item_of_[lit.code]; }
  [[nodiscard]] const std::vector<Lit>& places(std::uint32_t item) const { return places_[item]; }

 private:
  std::vector<std::uint32_t> item_of_;
  std::vector<std::vector<Lit>> places_;
};

using Contents = std::vector<std::pair<Lit, Int>>;  // Places and their weights, in order.

// A constraint that holds the load of a bin, or its negative.
struct Use {
  std::size_t primitive;
  Int sign;
};

struct Bin {
  Contents contents;
  std::vector<Use> uses;
  bool tried = false;
};

using BinsByPlace = std::vector<std::pair<Lit, Bin*>>;  // In order.

bool has_an_item_twice(const Contents& contents, const Items& items) {
  std::unordered_set<std::uint32_t> seen;
  return !std::ranges::all_of(
      contents, [&](const auto& entry) { return seen.insert(items.item_of(entry.first)).second; });
}

std::vector<Bin> bins_in(const Problem& problem, const Items& items) {
  std::map<Contents, std::vector<Use>> found;
  for (std::size_t at = 0; at < problem.primitives.size(); ++at, poll_stop()) {
    const auto* linear = std::get_if<Linear>(&problem.primitives[at]);
    if (linear == nullptr || linear->condition != kTrueLit || linear->relation == Linear::Relation::NotEqual)
      continue;
    Contents added;
    Contents taken;
    for (const auto [weight, lit] : linear->sum.lits) {
      if (items.item_of(lit) != kNone) added.emplace_back(lit, weight);
      if (items.item_of(~lit) != kNone) taken.emplace_back(~lit, weight);
    }
    if (added.empty() == taken.empty() || added.size() + taken.size() < kFewestItems) continue;
    const Int sign = taken.empty() ? 1 : -1;
    Contents& contents = taken.empty() ? added : taken;
    if (has_an_item_twice(contents, items)) continue;
    std::ranges::sort(contents);
    found[std::move(contents)].push_back({at, sign});
  }
  std::vector<Bin> bins;
  bins.reserve(found.size());
  for (; !found.empty(); poll_stop()) {
    auto entry = found.extract(found.begin());
    bins.push_back({std::move(entry.key()), std::move(entry.mapped())});
  }
  return bins;
}

// Bins that between them have each place of their items once, and agree on the items' weights.
class Packing {
 public:
  // Takes each bin that it tries out of later packings, so that all of them together take linear time.
  bool grow(Bin& first, const Items& items, const BinsByPlace& bins_with) {
    if (!try_add(first, items)) return false;
    while (!waiting_.empty()) {
      const std::uint32_t item = waiting_.back();
      waiting_.pop_back();
      for (const Lit place : items.places(item)) {
        if (covered_.contains(place.code)) continue;
        const auto found = std::ranges::equal_range(bins_with, place, {}, &BinsByPlace::value_type::first);
        if (found.size() > kMostBinsWithAPlace ||
            std::ranges::none_of(found, [&](const auto& entry) { return try_add(*entry.second, items); }))
          return false;
      }
    }
    return bins_.size() >= kFewestBins && total_ <= kLargestTotal;
  }

  [[nodiscard]] const std::vector<const Bin*>& bins() const { return bins_; }
  [[nodiscard]] Wide total() const { return total_; }

 private:
  bool try_add(Bin& bin, const Items& items) {
    const auto fits = [&](const std::pair<Lit, Int>& entry) {
      const auto known = weights_.find(items.item_of(entry.first));
      return !covered_.contains(entry.first.code) &&
             (known == weights_.end() || known->second == entry.second);
    };
    poll_stop();
    if (bin.tried || !std::ranges::all_of(bin.contents, fits)) return false;
    bin.tried = true;
    bins_.push_back(&bin);
    for (const auto& [place, weight] : bin.contents) {
      covered_.insert(place.code);
      if (!weights_.try_emplace(items.item_of(place), weight).second) continue;
      waiting_.push_back(items.item_of(place));
      total_ += weight;
    }
    return true;
  }

  std::vector<const Bin*> bins_;
  Wide total_ = 0;
  std::vector<std::uint32_t> waiting_;              // Items whose places may lack bins.
  std::unordered_map<std::uint32_t, Int> weights_;  // By item.
  std::unordered_set<std::uint32_t> covered_;
};

// What is left of the constraint without the bin's contents: "rest + sign * load" stands in its relation to
// 0.
LinearForm rest_of(const Linear& linear, const Bin& bin, Int sign) {
  LinearForm rest = LinearForm().add(-linear.bound);
  for (const auto [weight, var] : linear.sum.vars) rest.add(weight, View{var});
  for (const auto [weight, lit] : linear.sum.lits) rest.add(weight, lit);
  for (const auto& [place, weight] : bin.contents) rest.add(-sign * weight, place);
  return rest;
}

Linear& linear_of(ProblemBuilder& builder, Use use) {
  return std::get<Linear>(builder.problem().primitives[use.primitive]);
}

// Whether some load's bounds follow from those of the others, or may come to.
bool is_tight(ProblemBuilder& builder, const Packing& packing) {
  Wide room = -packing.total();
  Wide shortage = packing.total();
  Wide widest = 0;
  for (const Bin* bin : packing.bins()) {
    Wide least = 0;
    Wide most = packing.total();
    for (const Use use : bin->uses) {
      const Linear& linear = linear_of(builder, use);
      if (linear.sum.size() > bin->contents.size()) return true;
      const Wide limit = use.sign * rest_of(linear, *bin, use.sign).normalised(builder).bound;
      const bool equal = linear.relation == Linear::Relation::Equal;
      if (equal || use.sign > 0) most = std::min(most, limit);
      if (equal || use.sign < 0) least = std::max(least, limit);
    }
    room += most;
    shortage -= least;
    widest = std::max(widest, most - least);
  }
  return widest > 0 ? std::min(room, shortage) < 2 * widest : room != 0;
}

// The variable that a constraint already equates with the load, if there is one.
std::optional<View> stated_load(ProblemBuilder& builder, const Bin& bin) {
  for (const Use use : bin.uses) {
    const Linear& linear = linear_of(builder, use);
    if (linear.relation != Linear::Relation::Equal) continue;
    const Linear rest = rest_of(linear, bin, use.sign).normalised(builder);
    if (!rest.sum.lits.empty() || rest.sum.vars.size() != 1 || rest.sum.vars[0].weight != 1 ||
        magnitude(rest.bound) > kLargestTotal)
      continue;
    const View load = -View{rest.sum.vars[0].var} + static_cast<Int>(rest.bound);
    return use.sign > 0 ? load : -load;
  }
  return std::nullopt;
}

// Puts a variable in the place of the contents, and marks the constraints that this replaces.
View load_of(ProblemBuilder& builder, const Bin& bin, std::vector<std::size_t>& replaced) {
  if (const std::optional<View> load = stated_load(builder, bin)) return *load;
  LinearForm contents;
  for (const auto& [place, weight] : bin.contents) contents.add(weight, place);
  const View load = view_of_form(builder, contents, {0, kMaxMagnitude});
  for (const Use use : bin.uses) {
    const Linear linear = linear_of(builder, use);
    add_linear(builder, rest_of(linear, bin, use.sign).add(use.sign, load), linear.relation);
    replaced.push_back(use.primitive);
  }
  return load;
}

}  // namespace

void add_load_totals(ProblemBuilder& builder) {
  const Items items(builder);
  std::vector<Bin> bins = bins_in(builder.problem(), items);
  BinsByPlace bins_with;
  for (Bin& bin : bins) {
    poll_stop();
    for (const auto& [place, weight] : bin.contents) push_polling(bins_with, {place, &bin});
  }
  std::ranges::sort(bins_with, {}, polling([](const auto& entry) { return entry; }));
  std::vector<std::size_t> replaced;
  for (Bin& first : bins) {
    Packing packing;
    if (!packing.grow(first, items, bins_with) || !is_tight(builder, packing)) continue;
    LinearForm total = LinearForm().add(-packing.total());
    for (const Bin* bin : packing.bins()) total.add(1, load_of(builder, *bin, replaced));
    add_linear(builder, total, Linear::Relation::Equal);
  }
  if (replaced.empty()) return;
  std::ranges::sort(replaced);
  std::vector<Primitive>& primitives = builder.problem().primitives;
  std::erase_if(primitives, [&](const Primitive& primitive) {
    return std::ranges::binary_search(replaced, static_cast<std::size_t>(&primitive - primitives.data()));
  });
}

}  // namespace btlang
