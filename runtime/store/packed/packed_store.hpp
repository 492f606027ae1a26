#pragma once

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/model/work.hpp"
#include "runtime/store/packed/neighbours.hpp"

namespace btlang {

// Ranges that all hold: one part of the search space.
using Cube = std::vector<Range>;

// A Problem in the Plain form with its propagators, keeping no reasons.
class PackedStore : public Domains {
 public:
  enum class State : std::uint8_t { Stable, Failed, Paused };

  // Without `always_trail`, a small block is copied. The caller enforces the groups that are `left_out`.
  // It polls the StopScope.
  explicit PackedStore(const Problem& problem, bool always_trail = false,
                       std::span<const AllDifferent* const> left_out = {});

  // Goes back to the start, one push deep, and asserts these. `propagate` comes next, unless it is false.
  bool restart(std::span<const Clue> clues = {}, std::span<const Range> cube = {});

  // After Paused, it goes on where it was.
  State propagate(Work until);

  // From a Stable state.
  void push() { block_.push(); }
  void pop_to(std::uint32_t depth) {
    agenda_.clear();
    block_.pop_to(depth);
  }
  [[nodiscard]] std::uint32_t depth() const { return block_.depth(); }

  // Restarts in the Stable state to which `other.pop_to(depth)` would return.
  void restart_from(const PackedStore& other, std::uint32_t depth);

  // Counts from construction.
  [[nodiscard]] Work work() const { return work_ + kWorkPerChange * changes_; }
  void spend(Work work) { work_ += work; }

  // After `propagate` has failed: the variables of the propagator that did.
  [[nodiscard]] std::span<const std::uint32_t> culprits() const {
    if (running_ == kNoSlot) return {&excluding_, 1};
    return std::span(scopes_).subspan(slots_[running_].scope, slots_[running_].scope_size);
  }

  // How many propagators read a variable.
  [[nodiscard]] std::uint32_t degree(std::uint32_t variable) const {
    return degrees_[variable] + (neighbours_.count(variable) != 0 ? 1 : 0);
  }

  // For the running propagator: whether it has nothing more to do in this subtree.
  bool retire_if(bool done) {
    block_.edit(first_active_ + running_ / kMaskBits) &= ~(bit_at(running_) & all_bits_if(done));
    return true;
  }

  // For the running propagator: its own changes so far give it nothing more to do.
  bool rest() {
    agenda_.pending(running_ / kMaskBits) &= ~bit_at(running_);
    return true;
  }

  // For the running propagator: a word of its own in the block.
  Block::Word& edit(std::size_t word) { return block_.edit(word); }

  // For an AtMostOne that is `exactly`: where in the block each literal that is not false has a bit.
  [[nodiscard]] std::size_t possible_members(const AtMostOne& group) const {
    return possible_members_.at(&group);
  }

  // The rest are for posting. These two return a place in the block; the bits start set.
  std::size_t add_word(Block::Word value) { return block_.append(1, value); }
  std::size_t add_bits(std::size_t count);
  void set_possible_members(const AtMostOne& group, std::size_t place) { possible_members_[&group] = place; }
  template <Propagator P>
  void add(P propagator) {
    Triggers triggers;
    propagator.subscribe(triggers);
    std::size_t size = 0;
    if constexpr (requires { propagator.size(); }) size = propagator.size();
    const Run run = [](void* state, PackedStore& store) { return static_cast<P*>(state)->propagate(store); };
    add(std::make_shared<P>(std::move(propagator)), run, P::kCost, size, triggers);
  }
  void add_clause(std::span<const Lit> clause) { posted_clauses_.add(clause); }
  ClauseList take_clauses() { return std::exchange(posted_clauses_, {}); }

 private:
  using Run = bool (*)(void* state, PackedStore& store);

  struct Slot {
    Run run = nullptr;
    void* state = nullptr;
    std::uint32_t work = 0;
    std::uint32_t scope = 0;
    std::uint32_t scope_size = 0;
    Cost cost = Cost::Tiny;
  };

  static constexpr Work kWorkPerChange = 5;
  static constexpr std::uint32_t kNoSlot = UINT32_MAX;

  void add(std::shared_ptr<void> state, Run run, Cost cost, std::size_t size, const Triggers& triggers);
  void subscribe_to(Lit lit);
  void sort_slots();
  void wake_all();
  bool run_word(std::uint32_t word);
  bool exclude_from_neighbours(std::uint32_t variable);

  Neighbours neighbours_;
  std::vector<Slot> slots_;
  std::vector<std::shared_ptr<void>> propagators_;
  std::vector<std::uint32_t> scopes_;
  std::vector<std::uint32_t> degrees_;
  std::unordered_map<const AtMostOne*, std::size_t> possible_members_;
  ClauseList posted_clauses_;  // These two only while posting.
  std::vector<Agenda::Subscription> subscriptions_;
  std::size_t first_active_ = 0;  // In the block, a bit for each slot.
  std::uint32_t running_ = 0;
  std::uint32_t excluding_ = 0;  // If no slot is running: the variable whose value leaves its neighbours.
  State start_ = State::Stable;  // That of the block before any push.
  Work work_ = 0;
};

// Chooses the propagators.
void post_problem(PackedStore& store, std::span<const AllDifferent* const> left_out);

}  // namespace btlang
