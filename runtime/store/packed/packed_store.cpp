#include "runtime/store/packed/packed_store.hpp"

#include <algorithm>
#include <array>

namespace btlang {
namespace {

using Event = Agenda::Event;

constexpr std::size_t kMostWordsCopied = 1024;
constexpr Work kMostWorkAtStart = 10 * kMillisecondOfWork;
constexpr Work kWorkPerRun = 6;
constexpr std::array<Work, kCostCount> kWorkPerTrigger{1, 2, 12, 30};

}  // namespace

PackedStore::PackedStore(const Problem& problem, bool always_trail,
                         std::span<const AllDifferent* const> left_out)
    : Domains(problem), neighbours_(problem), degrees_(problem.variables.size()) {
  build_or_discard(*this, [&] {
    post_problem(*this, left_out);
    for (const std::uint32_t variable : scopes_) ++degrees_[variable];
    sort_slots();
    agenda_ =
        Agenda(problem.variables.size(), slots_.size(), std::move(subscriptions_), !neighbours_.empty());
  });
  first_active_ = block_.append(masks_for(slots_.size()), 0);
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].run != nullptr) block_.edit(first_active_ + slot / kMaskBits) |= bit_at(slot);
  }
  if (always_trail || block_.size() > kMostWordsCopied) block_.keep_trail();
  wake_all();
  start_ = propagate(kMostWorkAtStart);
}

void PackedStore::add(std::shared_ptr<void> state, Run run, Cost cost, std::size_t size,
                      const Triggers& triggers) {
  poll_stop();
  reserve_polling(subscriptions_, subscriptions_.size() + triggers.size());
  reserve_polling(scopes_, scopes_.size() + triggers.size());
  const auto slot = static_cast<std::uint32_t>(slots_.size());
  const std::size_t first = subscriptions_.size();
  for (const Var var : triggers.min_rises) {
    subscriptions_.push_back({var.index(), slot, var.negated() ? Event::MaxFalls : Event::MinRises});
  }
  for (const Var var : triggers.becomes_fixed) subscriptions_.push_back({var.index(), slot, Event::Fixed});
  for (const Var var : triggers.loses_value) subscriptions_.push_back({var.index(), slot, Event::Any});
  for (const Lit lit : triggers.becomes_true) subscribe_to(lit);

  const std::size_t scope = scopes_.size();
  for (const Agenda::Subscription& each : std::span(subscriptions_).subspan(first)) {
    if (scopes_.size() == scope || scopes_.back() != each.variable) scopes_.push_back(each.variable);
  }
  const Work work = size != 0
                        ? 2 * size
                        : kWorkPerTrigger[static_cast<std::size_t>(cost)] * (subscriptions_.size() - first);
  push_polling(slots_,
               {run, state.get(), static_cast<std::uint32_t>(std::min<Work>(kWorkPerRun + work, UINT32_MAX)),
                static_cast<std::uint32_t>(scope), static_cast<std::uint32_t>(scopes_.size() - scope), cost});
  push_polling(propagators_, std::move(state));
}

std::size_t PackedStore::add_bits(std::size_t count) {
  const std::size_t first = block_.append(masks_for(count), ~Mask{0});
  if (count % kMaskBits != 0) block_.edit(first + count / kMaskBits) = bit_at(count) - 1;
  return first;
}

void PackedStore::subscribe_to(Lit lit) {
  if (lit.atom() == 0) return;
  keep_tests(lit);
  const Atom& atom = problem().atoms[lit.atom()];
  Agenda::Subscription subscription{atom.var.index(), static_cast<std::uint32_t>(slots_.size()), Event::Any};
  if (is_narrow(subscription.variable) && size(subscription.variable) > 2) {
    subscription.event = Event::LosesAll;
    subscription.values = test_of(lit).falsifiers;
  } else if (atom.kind == Atom::Kind::AtLeast) {
    subscription.event = lit.negated() ? Event::MaxFalls : Event::MinRises;
  } else if (!lit.negated()) {
    subscription.event = Event::Fixed;
  }
  subscriptions_.push_back(subscription);
}

// By cost, each of which starts a word of the agenda.
void PackedStore::sort_slots() {
  std::vector<Slot> sorted;
  sorted.reserve(slots_.size() + kCostCount * kMaskBits);
  std::vector<std::uint32_t> moved_to(slots_.size());
  for (const Cost cost : {Cost::Tiny, Cost::Linear, Cost::Heavy, Cost::Last}) {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      poll_stop();
      if (slots_[slot].cost != cost) continue;
      moved_to[slot] = static_cast<std::uint32_t>(sorted.size());
      sorted.push_back(slots_[slot]);
    }
    sorted.resize(masks_for(sorted.size()) * kMaskBits);
  }
  for (Agenda::Subscription& each : subscriptions_) each.slot = moved_to[each.slot];
  slots_ = std::move(sorted);
}

void PackedStore::wake_all() {
  for (std::uint32_t word = 0; word < masks_for(slots_.size()); ++word) agenda_.wake(word, ~Mask{0});
  for (std::uint32_t variable = 0; !neighbours_.empty() && variable < degrees_.size(); ++variable)
    agenda_.list_if_fixed(variable, !is_open(variable));
}

bool PackedStore::restart(std::span<const Clue> clues, std::span<const Range> cube) {
  pop_to(0);
  push();
  if (start_ == State::Paused) wake_all();
  return start_ != State::Failed &&
         std::ranges::all_of(clues,
                             [&](Clue clue) { return keep({clue.variable, clue.value, clue.value}); }) &&
         std::ranges::all_of(cube, [&](Range range) { return keep(range); });
}

void PackedStore::restart_from(const PackedStore& other, std::uint32_t depth) {
  pop_to(0);
  push();
  block_.copy_from(other.block_, depth);
}

PackedStore::State PackedStore::propagate(Work until) {
  do {
    if (const auto variable = agenda_.take_fixed()) {
      if (!exclude_from_neighbours(*variable)) return State::Failed;
    } else if (const auto word = agenda_.take_word()) {
      if (!run_word(*word)) return State::Failed;
    } else {
      return State::Stable;
    }
  } while (work() < until);
  return State::Paused;
}

bool PackedStore::exclude_from_neighbours(std::uint32_t variable) {
  const std::uint32_t count = neighbours_.count(variable);
  if (count == 0) return true;
  running_ = kNoSlot;
  excluding_ = variable;
  work_ += kWorkPerRun + 2 * Work{count};
  return neighbours_.exclude_value_of(variable, *this);
}

[[gnu::always_inline]] inline bool PackedStore::run_word(std::uint32_t word) {
  Mask& pending = agenda_.pending(word);
  pending &= block_[first_active_ + word];
  for (Mask batch = pending; batch != 0; batch &= batch - 1) {
    running_ = word * kMaskBits + lowest_bit(batch);
    pending &= ~bit_at(running_);
    const Slot& slot = slots_[running_];
    work_ += slot.work;
    if (!slot.run(slot.state, *this)) {
      pending = 0;
      return false;
    }
    if (slot.cost >= Cost::Heavy) {
      agenda_.wake(word, pending);
      break;
    }
  }
  return true;
}

}  // namespace btlang
