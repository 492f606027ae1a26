#include "runtime/search/packed/brancher.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace btlang {
namespace {

using Pick = SearchPhase::Pick;

// So that a choice costs no more in a huge model.
constexpr Brancher::Cursor kMostScanned = 2048;
constexpr std::size_t kMostPlacesCounted = 4;

}  // namespace

Brancher::Brancher(PackedStore& store)
    : store_(&store), values_(store.problem()), blame_(store.problem().variables.size(), 1) {
  const Problem& problem = store.problem();
  has_helpers_ = std::ranges::count(problem.variables, Role::Helper, &ProblemVariable::role) != 0;
  std::vector<bool> grouped(problem.variables.size());
  for (const Primitive& primitive : problem.primitives) {
    if (const auto* different = std::get_if<AllDifferent>(&primitive)) add_permutation(*different);
    if (const auto* group = std::get_if<AtMostOne>(&primitive)) add_group(*group, grouped);
  }
  for (const Phase& phase : problem.phases) {
    candidates_.insert(candidates_.end(), phase.items.begin(), phase.items.end());
    phase_ends_.push_back(static_cast<Cursor>(candidates_.size()));
  }
  const auto add_candidates = [&](Role role, std::optional<bool> in_group = std::nullopt) {
    const auto start = static_cast<Cursor>(candidates_.size());
    for (std::uint32_t variable = 0; variable < problem.variables.size(); ++variable) {
      if (problem.variables[variable].role == role && in_group != !grouped[variable] &&
          store.is_open(variable)) {
        candidates_.push_back({Var::at(variable)});
      }
    }
    return start;
  };
  decisions_start_ = add_candidates(Role::Decision, false);
  grouped_start_ = add_candidates(Role::Decision, true);
  helpers_start_ = add_candidates(Role::Helper);
  defined_start_ = add_candidates(Role::Defined);
}

// Without helper variables, the decision variables determine all the others.
bool Brancher::may_come_first(Var var) const {
  return !has_helpers_ || store_->problem().variables[var.index()].role == Role::Decision;
}

void Brancher::add_permutation(const AllDifferent& different) {
  if (different.needed_values.empty()) return;
  if (!std::ranges::all_of(different.items, [&](View item) { return may_come_first(item.var); })) return;
  Permutation permutation = align_items(*store_, different.items);
  if (!permutation.empty()) permutations_.push_back(std::move(permutation));
}

void Brancher::add_group(const AtMostOne& group, std::vector<bool>& grouped) {
  if (!group.exactly) return;
  std::vector<Way> ways;
  for (const Lit lit : group.lits) {
    const Atom& atom = store_->problem().atoms[lit.atom()];
    const bool equal = atom.kind == Atom::Kind::Equal;
    if (lit.atom() == 0 || !may_come_first(atom.var) ||
        (equal && (lit.negated() || !store_->keeps_values(atom.var))))
      return;
    const std::uint32_t variable = atom.var.index();
    ways.push_back({lit, lit.negated() ? Range{variable, -kMaxMagnitude, atom.value - 1}
                                       : Range{variable, atom.value, equal ? atom.value : kMaxMagnitude}});
  }
  for (const Way& way : ways) grouped[way.range.variable] = store_->size(way.range.variable) <= 2;
  groups_.push_back(std::move(ways));
}

void Brancher::begin(const Request& request, bool counting) {
  values_.begin(request);
  follows_phases_ = !counting;
  may_repeat_ = request.goal == Goal::One;
  std::ranges::fill(blame_, 1);
}

void Brancher::learn_from_failure() {
  static const float step = getenv("STEP") ? atof(getenv("STEP")) : 1;
  for (const std::uint32_t variable : store_->culprits()) blame_[variable] += step;
}

std::optional<Brancher::Choice> Brancher::choose(Cursor& cursor) {
  if (follows_phases_ && cursor < decisions_start_) {
    if (const auto choice = follow_phases(cursor)) return choice;
  }
  Question question = ask_about_decisions(cursor);
  if (question.permutation != nullptr || question.group != nullptr) {
    std::uint64_t skipped = values_.choose_among(question.ways);
    Choice choice{{}, 1 / static_cast<double>(question.ways)};
    for_each_way(question, [&](Range way) {
      choice.first = way;
      return skipped-- != 0;
    });
    return choice;
  }
  const bool decided = question.ways == 0;
  if (question.ways == 0) question = best_variable(cursor, defined_start_);
  if (question.ways == 0) question = best_variable(cursor, static_cast<Cursor>(candidates_.size()));
  if (question.ways == 0) return std::nullopt;
  return choice_of(values_.choose(*store_, question.variable), decided);
}

Brancher::Choice Brancher::choice_of(Range first, bool only_needs_one) const {
  const std::uint32_t variable = first.variable;
  const auto width = [](Int min, Int max) {
    return static_cast<double>(static_cast<std::uint64_t>(max) - static_cast<std::uint64_t>(min)) + 1;
  };
  const double share =
      first.min == first.max
          ? 1 / static_cast<double>(store_->size(variable))
          : width(first.min, first.max) / width(store_->least(variable), store_->greatest(variable));
  return {first, share, only_needs_one};
}

std::vector<Range> Brancher::divide(std::uint64_t most) {
  Cursor cursor = 0;
  const Question question = ask_about_decisions(cursor);
  std::vector<Range> ways;
  const auto add = [&](Range way) {
    ways.push_back(way);
    return true;
  };
  const std::uint32_t variable = question.variable;
  if (question.ways == 0) return ways;
  if (question.permutation != nullptr || question.group != nullptr) {
    for_each_way(question, add);
  } else if (question.ways <= most) {
    store_->for_each_value({Var::at(variable)}, [&](Int value) { return add({variable, value, value}); });
  } else {
    const Wide least = store_->least(variable);
    const auto edge = [&](Wide part) {
      return static_cast<Int>(least + (store_->greatest(variable) - least + 1) * part / most);
    };
    for (std::uint64_t part = 0; part < most; ++part) add({variable, edge(part), edge(part + 1) - 1});
  }
  return ways;
}

std::optional<Brancher::Choice> Brancher::follow_phases(Cursor& cursor) {
  const auto usable = [&](View item) {
    return !store_->fixed(item) && (may_repeat_ || may_come_first(item.var));
  };
  while (cursor < decisions_start_ && !usable(candidates_[cursor])) ++cursor;
  if (cursor == decisions_start_) return std::nullopt;
  const auto end = std::ranges::upper_bound(phase_ends_, cursor);
  const Phase& phase = store_->problem().phases[static_cast<std::size_t>(end - phase_ends_.begin())];
  View best = candidates_[cursor];
  if (phase.pick != Pick::InOrder) {
    double highest = priority(best, phase.pick);
    for (const View item : std::span(candidates_).subspan(cursor, *end - cursor)) {
      if (!usable(item) || priority(item, phase.pick) <= highest) continue;
      best = item;
      highest = priority(item, phase.pick);
    }
    store_->spend(3 * Work{*end - cursor});
  }
  return choice_of(values_.follow(*store_, best.var, phase.first), false);
}

double Brancher::priority(View item, Pick pick) const {
  const std::uint32_t variable = item.var.index();
  const auto size = static_cast<double>(store_->size(variable));
  const auto degree = static_cast<double>(store_->degree(variable));
  switch (pick) {
    case Pick::FewestValues: return -size;
    case Pick::MostValues: return size;
    case Pick::SmallestValue: return -static_cast<double>(store_->min(item));
    case Pick::LargestValue: return static_cast<double>(store_->max(item));
    case Pick::MostConstraints: return degree;
    case Pick::FewestValuesThenMostConstraints: return degree / (degree + 1) - size;
    case Pick::FewestValuesPerFailure: return (degree + blame_[variable]) / size;
    default: {
      Int next = store_->min(item) + 1;
      while (store_->keeps_values(item.var) &&
             !store_->contains(item.var.negated() ? -item : item, item.var.negated() ? -next : next))
        ++next;
      return static_cast<double>(next - store_->min(item));
    }
  }
}

Brancher::Question Brancher::ask_about_decisions(Cursor& cursor) {
  cursor = std::max(cursor, decisions_start_);
  Question best = best_variable(cursor, grouped_start_);
  for (auto each = permutations_.begin(); each != permutations_.end() && best.ways > 2; ++each)
    consider(*each, best);
  for (auto each = groups_.begin(); each != groups_.end() && best.ways != 2; ++each) consider(*each, best);
  return best.ways != 0 ? best : best_variable(cursor, helpers_start_);
}

// The one with the fewest values for its blame.
Brancher::Question Brancher::best_variable(Cursor& cursor, Cursor end) {
  while (cursor < end && !store_->is_open(candidates_[cursor].var.index())) ++cursor;
  if (cursor >= end) return {};
  end = std::min(end, cursor + kMostScanned);
  std::uint32_t best = candidates_[cursor].var.index();
  float highest = 0;
  for (Cursor at = cursor; at < end; ++at) {
    const std::uint32_t variable = candidates_[at].var.index();
    if (!store_->is_open(variable)) continue;
    const float score = blame_[variable] / static_cast<float>(store_->size(variable));
    best = score > highest ? variable : best;
    highest = std::max(highest, score);
  }
  store_->spend(2 * Work{end - cursor});
  return {store_->size(best), best};
}

void Brancher::consider(const Permutation& permutation, Question& best) {
  std::array<Mask, kMostPlacesCounted + 1> more_than{};
  for (const auto [variable, shift] : permutation) {
    const Mask values = store_->bits(variable) << shift;
#pragma GCC unroll 4
    for (std::size_t count = kMostPlacesCounted; count > 0; --count)
      more_than[count] |= more_than[count - 1] & values;
    more_than[0] |= values;
  }
  store_->spend(permutation.size());
  for (std::size_t count = 2; count <= kMostPlacesCounted && count < best.ways; ++count) {
    const Mask values = more_than[count - 1] & ~more_than[count];
    if (values != 0) best = {count, 0, &permutation, lowest_bit(values)};
  }
}

void Brancher::consider(const std::vector<Way>& group, Question& best) {
  std::uint64_t open = 0;
  auto way = group.begin();
  for (; way != group.end() && (best.ways == 0 || open < best.ways); ++way)
    open += store_->is_false(way->lit) ? 0 : 1;
  store_->spend(static_cast<Work>(way - group.begin()));
  if (open > 1 && (best.ways == 0 || open < best.ways)) best = {open, 0, nullptr, 0, &group};
}

template <class Visit>
void Brancher::for_each_way(const Question& question, const Visit& visit) const {
  if (question.group != nullptr) {
    for (const Way& way : *question.group) {
      if (!store_->is_false(way.lit) && !visit(way.range)) return;
    }
    return;
  }
  for (const auto [variable, shift] : *question.permutation) {
    if (((store_->bits(variable) << shift) & bit_at(question.place)) == 0) continue;
    const Int value = store_->base(variable) + (question.place - shift);
    if (!visit(Range{variable, value, value})) return;
  }
}

}  // namespace btlang
