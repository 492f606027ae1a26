#include "runtime/search/dfs/branchings.hpp"

#include <algorithm>
#include <array>

namespace btlang {
namespace {

using Branching = Branchings::Branching;
using Kind = Branching::Kind;
using Tier = DomWdeg::Tier;

// So that a choice costs no more in a huge model.
constexpr std::size_t kMostOthersSeen = 192;
constexpr std::size_t kMostPlacesCounted = 4;

template <class Consider>
void consider_each(std::uint32_t& cursor, std::size_t count, const Branching& best,
                   const Consider& consider) {
  for (std::uint32_t at = cursor; at < count && at < cursor + kMostOthersSeen && best.ways > 2; ++at) {
    if (!consider(at) && at == cursor) ++cursor;
  }
}

}  // namespace

Branchings::Branchings(PackedStore& store, bool only_decisions)
    : store_(&store),
      decisions_first_(only_decisions || std::ranges::count(store.problem().variables, Role::Helper,
                                                            &ProblemVariable::role) != 0),
      variables_(store, add_constraints()) {}

std::vector<Tier> Branchings::add_constraints() {
  const Problem& problem = store_->problem();
  std::vector<Tier> tiers;
  tiers.reserve(problem.variables.size());
  for (const ProblemVariable& variable : problem.variables) {
    tiers.push_back(variable.role == Role::Decision ? Tier::Decision
                    : variable.role == Role::Helper ? Tier::Helper
                                                    : Tier::Defined);
  }
  for (const Primitive& primitive : problem.primitives) {
    if (const auto* different = std::get_if<AllDifferent>(&primitive)) add_permutation(*different);
    if (const auto* group = std::get_if<AtMostOne>(&primitive)) add_group(*group, tiers);
  }
  return tiers;
}

// Without helper variables, the decision variables determine all the others.
bool Branchings::may_come_first(Var var) const {
  return !decisions_first_ || store_->problem().variables[var.index()].role == Role::Decision;
}

void Branchings::add_permutation(const AllDifferent& different) {
  if (different.needed_values.empty()) return;
  if (!std::ranges::all_of(different.items, [&](View item) { return may_come_first(item.var); })) return;
  std::vector<AlignedItem> items = align_items(*store_, different.items);
  if (!items.empty()) permutations_.push_back(std::move(items));
}

void Branchings::add_group(const AtMostOne& group, std::vector<Tier>& tiers) {
  if (!group.exactly) return;
  std::vector<Range> members;
  for (const Lit lit : group.lits) {
    const Atom& atom = store_->problem().atoms[lit.atom()];
    const bool equal = atom.kind == Atom::Kind::Equal;
    const bool is_range = !equal || (!lit.negated() && store_->keeps_values(atom.var));
    if (lit.atom() == 0 || !may_come_first(atom.var) || !is_range) return;
    const std::uint32_t variable = atom.var.index();
    members.push_back(lit.negated() ? Range{variable, -kMaxMagnitude, atom.value - 1}
                                    : Range{variable, atom.value, equal ? atom.value : kMaxMagnitude});
  }
  // A bool's two values would always look narrowest, though one of them settles next to nothing.
  for (const Range member : members) {
    Tier& tier = tiers[member.variable];
    if (tier == Tier::Decision && store_->size(member.variable) <= 2) tier = Tier::Grouped;
  }
  groups_.push_back({std::move(members), store_->possible_members(group)});
}

Branching Branchings::on_decisions(Cursor& cursor) {
  Branching best = best_variable(cursor, Tier::Decision);
  consider_each(cursor.permutation, permutations_.size(), best,
                [&](std::uint32_t at) { return consider_permutation(at, best); });
  consider_each(cursor.group, groups_.size(), best,
                [&](std::uint32_t at) { return consider_group(at, best); });
  return best.kind != Kind::None ? best : best_variable(cursor, Tier::Grouped);
}

Branching Branchings::on_the_rest(Cursor& cursor) { return best_variable(cursor, Tier::Defined); }

Branching Branchings::best_variable(Cursor& cursor, Tier last) {
  const std::optional<std::uint32_t> best = variables_.best(cursor.variable, last);
  return best ? Branching{Kind::Value, *best, 0, store_->size(*best)} : Branching{};
}

bool Branchings::consider_permutation(std::uint32_t index, Branching& best) {
  std::array<Mask, kMostPlacesCounted + 1> more_than{};
  for (const auto [variable, shift] : permutations_[index]) {
    const Mask values = store_->bits(variable) << shift;
#pragma GCC unroll 4
    for (std::size_t count = kMostPlacesCounted; count > 0; --count)
      more_than[count] |= more_than[count - 1] & values;
    more_than[0] |= values;
  }
  store_->spend(permutations_[index].size());
  for (std::size_t count = 2; count <= kMostPlacesCounted && count < best.ways; ++count) {
    const Mask values = more_than[count - 1] & ~more_than[count];
    if (values != 0) best = {Kind::Place, index, lowest_bit(values), count};
  }
  return more_than[1] != 0;
}

std::span<const Mask> Branchings::possible_members(const Group& group) const {
  return {&store_->block()[group.possible], masks_for(group.members.size())};
}

bool Branchings::consider_group(std::uint32_t index, Branching& best) {
  std::uint64_t open = 0;
  for (const Mask members : possible_members(groups_[index])) open += count_bits(members);
  store_->spend(4);
  if (open > 1 && open < best.ways) best = {Kind::Literal, index, 0, open};
  return open > 1;
}

Range Branchings::branch(const Branching& branching, std::uint64_t index) const {
  if (branching.kind == Kind::Literal) {
    const Group& group = groups_[branching.subject];
    const std::span<const Mask> possible = possible_members(group);
    std::size_t word = 0;
    while (index >= count_bits(possible[word])) index -= count_bits(possible[word++]);
    Mask members = possible[word];
    for (; index > 0; --index) members &= members - 1;
    return group.members[word * kMaskBits + lowest_bit(members)];
  }
  const auto is_it = [&](AlignedItem item) {
    return ((store_->bits(item.variable) << item.shift) & bit_at(branching.place)) != 0 && index-- == 0;
  };
  const auto [variable, shift] = *std::ranges::find_if(permutations_[branching.subject], is_it);
  const Int value = store_->base(variable) + (branching.place - shift);
  return {variable, value, value};
}

}  // namespace btlang
