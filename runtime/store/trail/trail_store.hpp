#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/model/work.hpp"
#include "runtime/store/store.hpp"
#include "runtime/store/trail/clause_arena.hpp"
#include "runtime/store/trail/explanation.hpp"

namespace btlang {

enum class Reasons : std::uint8_t { Drop, Keep };

// The store of lazy clause generation (Ohrimenko, Stuckey and Codish): it undoes its changes from a trail,
// can explain each one, and propagates clauses by two watched literals.
//
// Bounds are native, and get an atom only when a clause needs one. Variables with value atoms keep each
// value. Bounds, bound atoms and value atoms agree after every change.
class TrailStore : public ViewAccess<TrailStore> {
 public:
  // With the Problem's variables and atoms, but no constraint: see post_problem. It polls the StopScope.
  TrailStore(const Problem& problem, Reasons reasons);

  // The Store concept.
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] Int lower(Var var) const { return lower_[var.code]; }
  [[nodiscard]] bool keeps_values(Var var) const { return variables_[var.index()].value_count != 0; }
  [[nodiscard]] bool has(Var var, Int value) const {
    return keeps_values(var) ? !is_false(value_lit(var, value)) : in_root_domain(var, value);
  }
  [[nodiscard]] Mask values(Var var, Int base) const;
  [[nodiscard]] bool is_true(Lit lit) const { return truth_[lit.code] != 0; }

  template <class Why>
  bool raise(Var var, Int bound, const Why& why) {
    return raise_for(var, bound, reason_of(why));
  }
  template <class Why>
  bool erase(Var var, Int value, const Why& why) {
    if (keeps_values(var)) return set_for(~value_lit(var, value), reason_of(why));
    return (value != lower(var) && value != -lower(-var)) || erase_bound(var, value, reason_of(why));
  }
  template <class Why>
  bool set(Lit lit, const Why& why) {
    return is_true(lit) || set_for(lit, reason_of(why));
  }
  template <class Why>
  bool fail(const Why& why) {
    return set_for(kFalseLit, reason_of(why));
  }

  // Names the facts now, for changes still to be made on this level.
  template <class Why>
  Reason keep_reason(const Why& why) {
    return reason_of(why);
  }

  // Posting, at the root.
  template <Propagator P>
  void add(P propagator) {
    triggers_ = {};
    propagator.subscribe(triggers_);
    if constexpr (requires { propagator.size(); })
      slots_.push_back({.work = static_cast<std::uint32_t>(2 * propagator.size())});
    install(std::make_unique<Installed<P>>(std::move(propagator)), P::kCost);
  }
  // The store keeps `slack` = bound - least value of the sum, and runs the propagator only when the
  // condition becomes true, or when the slack is negative or, under the condition, below `reach`.
  template <Propagator P>
  void add_with_slack(P propagator, const LinearSum& sum, Int bound, Lit condition, Int reach) {
    triggers_ = {};
    triggers_.on_true(condition);
    track_slack(sum, bound, condition, reach);
    install(std::make_unique<Installed<P>>(std::move(propagator)), P::kCost);
  }
  // The propagator last added, for one that runs only when it is woken.
  [[nodiscard]] std::uint32_t last_added() const {
    return static_cast<std::uint32_t>(propagators_.size() - 1);
  }
  void wake(std::uint32_t propagator);
  [[nodiscard]] Int slack() const { return slots_[running_].slack; }
  void add_clause(std::span<const Lit> lits);
  Var add_variable(Int min, Int max);

  // Searching.
  [[nodiscard]] Level level() const { return static_cast<Level>(levels_.size()); }
  [[nodiscard]] bool is_open(Lit lit) const { return !is_true(lit) && !is_false(lit); }
  [[nodiscard]] bool holds(Fact fact) const {
    return fact.is_bound() ? lower(fact.var()) >= fact.bound() : is_true(fact.lit());
  }
  // Opens a level. The fact must not be false.
  void decide(Fact fact);
  // Makes a fact true on this level for no reason. False if it cannot be.
  bool impose(Fact fact) { return apply(fact, reason_of(kTrueLit)); }
  // False on a conflict. It also returns, short of a fixpoint, once the stop flag is raised.
  bool propagate();
  void backtrack(Level level);
  // From now on, a propagation that goes on for too long is cut short, as when bounds creep round a cycle.
  // A full assignment is then only a solution if it also survives `wake_postponed`.
  void postpone_creep() { postpones_creep_ = true; }
  // False if nothing was ever postponed.
  bool wake_postponed();
  [[nodiscard]] bool impossible() const { return impossible_; }
  void stop_on(const StopFlag* stop) { stop_ = stop; }
  [[nodiscard]] Work work() const { return work_; }
  void spend(Work work) { work_ += work; }
  // These four also serve a variable that is only a literal, whose bounds the store leaves alone.
  [[nodiscard]] Interval range(Var var) const {
    const VariableState& variable = variables_[var.index()];
    if (!variable.only_literal) return {lower(var), -lower(-var)};
    const Lit on = Lit::of_atom(variable.first_atom);
    const Interval plain{variable.first_value + Int{is_true(on)}, variable.first_value + Int{!is_false(on)}};
    return var.negated() ? Interval{-plain.max, -plain.min} : plain;
  }
  [[nodiscard]] bool can_take(Var var, Int value) const {
    return range(var).contains(value) && has(var, value);
  }
  [[nodiscard]] Fact at_least(Var var, Int bound) const;
  [[nodiscard]] std::array<Fact, 2> bounds_at(Var var, Int value) const {
    return {at_least(var, value), at_least(-var, -value)};
  }
  // The value that a variable last had while fixed, and the way that an atom last went.
  [[nodiscard]] Int last_value(Var var) const { return variables_[var.index()].last_value; }
  [[nodiscard]] Lit last_side(Lit lit) const { return {(lit.code & ~1U) | last_side_[lit.atom()]}; }
  [[nodiscard]] std::size_t variable_count() const { return variables_.size(); }
  [[nodiscard]] std::size_t bytes() const;

  // Atoms.
  [[nodiscard]] const Atom& atom(Lit lit) const { return atoms_[lit.atom()]; }
  [[nodiscard]] Lit value_lit(Var var, Int value) const {
    const VariableState& variable = variables_[var.index()];
    return Lit::of_atom(variable.first_atom + static_cast<std::size_t>(value - variable.first_value));
  }
  // Makes the atom if there is none.
  Lit lit_of(Fact fact);
  // As a bound wherever the literal is one.
  [[nodiscard]] Fact fact_of(Lit lit) const {
    if (links_[lit.atom()] != Link::Bound) return Fact(lit);
    return lit.negated() ? Fact(-atom(lit).var, 1 - atom(lit).value) : Fact(atom(lit).var, atom(lit).value);
  }

  // Learning.
  [[nodiscard]] Position trail_size() const { return trail_size_; }
  [[nodiscard]] const Event& event(Position position) const { return trail_[position]; }
  [[nodiscard]] Position position_of(Lit lit) const { return positions_[lit.atom()]; }
  // The event that made this true fact true.
  [[nodiscard]] Position position_of(Fact fact) const {
    if (!fact.is_bound()) return position_of(fact.lit());
    const std::vector<Rise>& rises = rises_[fact.var().code];
    const auto after = first_of_the_last(rises, [&](Rise rise) { return rise.old_bound >= fact.bound(); });
    return after == rises.begin() ? 0 : (after - 1)->position;
  }
  [[nodiscard]] Int lower_before(Var var, Position position) const {
    const std::vector<Rise>& rises = rises_[var.code];
    const auto since = first_of_the_last(rises, [&](Rise rise) { return rise.position >= position; });
    return since == rises.end() ? lower(var) : since->old_bound;
  }
  [[nodiscard]] Int root_lower(Var var) const { return root_lower_[var.code]; }
  // True facts that cannot all hold, after a conflict.
  [[nodiscard]] std::span<const Fact> conflict() const { return conflict_; }
  // Appends the facts that imply an event, and for a rise only as far as `needed`.
  void explain(Position position, Int needed, std::vector<Fact>& facts) const;
  // Adds a clause whose first literal is open and whose others are false, the second most lately.
  void learn(std::span<const Lit> lits, std::uint32_t glue, float activity);
  // Clauses learned between these two calls are forgotten by the second, which is made at the root.
  void begin_scratch() { scratch_start_ = static_cast<ClauseRef>(clauses_.words()); }
  void end_scratch();
  // At the root: adds a clause that follows from the others, so that it may be forgotten.
  void import_clause(std::span<const Lit> lits, std::uint32_t glue, float activity);
  ClauseArena& clauses() { return clauses_; }
  // At the root: drops the satisfied clauses, the learned ones that `keep` refuses, and unused atoms.
  void collect_garbage(const std::function<bool(Clause)>& keep);

 private:
  enum class Link : std::uint8_t { None, Value, Bound };

  struct VariableState {
    Int first_value = 0;
    Int last_value = 0;
    std::uint32_t first_atom = 0;
    std::uint32_t value_count = 0;
    std::uint32_t on_fixed = 0;  // These two index hooks_.
    std::uint32_t on_change = 0;
    bool only_literal = false;
    bool has_holes = false;  // Among the bounds of a variable that keeps no values.
  };

  struct Watch {
    static constexpr ClauseRef kBinary = UINT32_MAX;
    Lit blocker;
    ClauseRef clause;
  };

  struct SlackTerm {
    Int weight;
    std::uint32_t propagator;
  };

  struct Hooks {
    std::vector<std::uint32_t> propagators;
    std::vector<SlackTerm> sums;
  };

  struct Slot {
    Int slack = 0;
    Int reach = 0;
    Lit condition = kTrueLit;
    std::uint32_t work = 0;
    Cost cost = Cost::Tiny;
    bool queued = false;
  };

  struct Queue {
    std::vector<std::uint32_t> waiting;
    std::size_t head = 0;
  };

  struct LevelStart {
    Position position;
    std::size_t stored_facts;
  };

  struct AnyPropagator {
    AnyPropagator() = default;
    AnyPropagator(const AnyPropagator&) = delete;
    AnyPropagator& operator=(const AnyPropagator&) = delete;
    virtual ~AnyPropagator() = default;
    virtual bool propagate(TrailStore& store) = 0;
    virtual void explain(Explanation& why, std::uint32_t hint, Int needed) const = 0;
  };

  template <class P>
  struct Installed final : AnyPropagator {
    explicit Installed(P wrapped) : propagator(std::move(wrapped)) {}
    bool propagate(TrailStore& store) override { return propagator.propagate(store); }
    void explain(Explanation& why, std::uint32_t hint, Int needed) const override {
      if constexpr (requires { propagator.explain(why, hint, needed); })
        propagator.explain(why, hint, needed);
    }
    P propagator;
  };

  // Where the rises that pass a test begin, given that they are the latest ones and mostly few.
  template <class Test>
  static std::vector<Rise>::const_iterator first_of_the_last(const std::vector<Rise>& rises,
                                                             const Test& passes) {
    constexpr int kFew = 6;
    auto first = rises.end();
    for (int step = 0; step < kFew; ++step, --first) {
      if (first == rises.begin() || !passes(first[-1])) return first;
    }
    return std::partition_point(rises.begin(), first, [&](Rise rise) { return !passes(rise); });
  }

  static Reason reason_of(Lit lit) { return Reason(Reason::Kind::Literal, lit.code); }
  static Reason reason_of(Reason kept) { return kept; }
  [[nodiscard]] Reason reason_of(LazyReason lazy) const {
    return Reason(Reason::Kind::Lazy, lazy.hint, running_);
  }
  template <class Name>
    requires(!std::same_as<Name, LazyReason>)
  Reason reason_of(const Name& name_facts) {
    if (reasons_ == Reasons::Drop || levels_.empty()) return reason_of(kTrueLit);
    const auto start = static_cast<std::uint32_t>(stored_.size());
    Explanation why(*this, trail_size(), stored_);
    name_facts(why);
    work_ += 2 * (stored_.size() - start);
    return Reason(Reason::Kind::Stored, start, static_cast<std::uint32_t>(stored_.size()) - start);
  }

  // trail_changes.cpp
  bool raise_for(Var var, Int bound, Reason reason);
  bool set_for(Lit lit, Reason reason);
  bool apply(Fact fact, Reason reason);
  bool erase_bound(Var var, Int value, Reason reason);
  bool note_conflict(Reason reason, Int needed, Fact against);
  Position record(Reason reason, std::uint32_t code);
  void mark_true(Lit lit, Position position);
  void mark_open(Lit lit);
  void move_bound(Var var, Int bound, Reason reason);
  void drop_value(Lit lacks, Reason reason);
  void drop_values(Var var, Int first, Int last, std::uint32_t kept_atom, Reason reason);
  void settle_bound(Var var);
  void fire(std::uint32_t hooks, Int step);
  void run_hooks(std::uint32_t hooks, Int step);
  void unfire(std::uint32_t hooks, Int step);
  void enqueue(std::uint32_t propagator);
  void undo_rise(Var var);
  bool propagate_clauses();
  bool visit_watches(Lit falsified);
  void postpone_queued();
  void clear_queues();

  // trail_store.cpp
  void add_problem_variables();
  void link_problem_atoms();
  void install(std::unique_ptr<AnyPropagator> propagator, Cost cost);
  void track_slack(const LinearSum& sum, Int bound, Lit condition, Int reach);
  Hooks& hooks_at(std::uint32_t& index);
  void resize_atoms(std::size_t count);
  [[nodiscard]] bool in_root_domain(Var var, Int value) const;
  [[nodiscard]] Int past_holes(Var var, Int bound) const;
  [[nodiscard]] Int before_holes(Var var, Int bound) const;
  void add_facts(Reason reason, Position position, Int needed, std::vector<Fact>& facts) const;

  // trail_clauses.cpp
  Reason attach(std::span<const Lit> lits, std::uint32_t glue, float activity);
  void free_unused_atoms();

  // The bound literals of a signed variable form a chain from weak to strong, with kFalseLit at its end.
  // Those before first_open_ are true. Negation turns it into the chain of the variable's negative.
  [[nodiscard]] Lit weaker_than(Lit lit, Var var) const {
    return ~(lit == kFalseLit ? weakest_[(-var).code] : stronger_[(~lit).code]);
  }
  [[nodiscard]] Int bound_of(Lit lit) const { return lit.negated() ? 1 - atom(lit).value : atom(lit).value; }
  void chain(Var var, Lit weaker, Lit stronger);

  const Problem* problem_;
  Reasons reasons_;
  const StopFlag* stop_ = nullptr;
  bool impossible_ = false;
  Work work_ = 0;

  // By signed variable.
  std::vector<Int> lower_;
  std::vector<Int> root_lower_;
  std::vector<std::vector<Rise>> rises_;
  std::vector<std::uint32_t> on_rise_;
  std::vector<Lit> weakest_;
  std::vector<Lit> first_open_;
  std::vector<VariableState> variables_;

  // By literal.
  std::vector<std::uint8_t> truth_;
  std::vector<std::uint32_t> on_true_;
  std::vector<Lit> stronger_;
  std::vector<std::vector<Watch>> watches_;  // Visited when the literal becomes false.

  // By atom.
  std::vector<Atom> atoms_;
  std::vector<Link> links_;
  std::vector<Position> positions_;
  std::vector<std::uint8_t> last_side_;
  std::vector<Mask> present_;  // A bit for each value atom that is not false.
  std::vector<std::uint32_t> free_atoms_;

  std::vector<Event> trail_{1};  // Only the first trail_size_ are in use.
  Position trail_size_ = 1;
  std::vector<LevelStart> levels_;
  std::vector<Fact> stored_;
  std::vector<Fact> conflict_;

  ClauseArena clauses_;
  std::optional<ClauseRef> scratch_start_;
  std::vector<Lit> unpropagated_;
  std::size_t propagated_ = 0;
  std::vector<Lit> open_lits_;

  std::vector<std::unique_ptr<AnyPropagator>> propagators_;
  std::vector<Slot> slots_;
  std::vector<Hooks> hooks_{1};
  std::array<Queue, kCostCount> queues_;
  bool postpones_creep_ = false;
  std::vector<std::uint32_t> postponed_;
  std::uint32_t running_ = 0;
  Triggers triggers_;
};

static_assert(Store<TrailStore>);

// Posts every constraint of the store's Problem. Throws Stopped.
void post_problem(TrailStore& store, const StopFlag* stop = nullptr);

inline Int Explanation::min(View view) const {
  return store_->lower_before(view.var, position_) + view.offset;
}

inline Int Explanation::root_min(View view) const { return store_->root_lower(view.var) + view.offset; }

inline bool Explanation::is_true(Lit lit) const {
  return store_->is_true(lit) && store_->position_of(lit) < position_;
}

inline bool Explanation::is_true_at_root(Lit lit) const {
  return store_->position_of(lit) == 0 && store_->is_true(lit);
}

}  // namespace btlang
