// Adding clauses to a TrailStore, and forgetting them.
#include <algorithm>
#include <utility>

#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

// Returns the reason for which the clause implies its first literal.
Reason TrailStore::attach(std::span<const Lit> lits, std::uint32_t glue, float activity) {
  if (lits.size() == 1) return reason_of(kTrueLit);
  const bool inline_pair = lits.size() == 2 && !scratch_start_;
  const ClauseRef ref = inline_pair ? Watch::kBinary : clauses_.add(lits, glue, activity);
  watches_[lits[0].code].push_back({lits[1], ref});
  watches_[lits[1].code].push_back({lits[0], ref});
  return inline_pair ? reason_of(~lits[1]) : Reason(Reason::Kind::Clause, ref);
}

void TrailStore::learn(std::span<const Lit> lits, std::uint32_t glue, float activity) {
  set_for(lits[0], attach(lits, glue, activity));
}

void TrailStore::end_scratch() {
  const ClauseRef start = std::exchange(scratch_start_, std::nullopt).value_or(0);
  open_lits_.clear();
  clauses_.for_each(
      [&](Clause clause) { open_lits_.insert(open_lits_.end(), {clause.lits()[0], clause.lits()[1]}); },
      start);
  std::ranges::sort(open_lits_);
  open_lits_.erase(std::unique(open_lits_.begin(), open_lits_.end()), open_lits_.end());
  for (const Lit watched : open_lits_) {
    std::erase_if(watches_[watched.code],
                  [&](Watch watch) { return watch.clause >= start && watch.clause != Watch::kBinary; });
  }
  clauses_.truncate(start);
}

void TrailStore::import_clause(std::span<const Lit> lits, std::uint32_t glue, float activity) {
  open_lits_.clear();
  for (const Lit lit : lits) {
    if (is_true(lit)) return;
    if (!is_false(lit)) open_lits_.push_back(lit);
  }
  std::ranges::sort(open_lits_);
  open_lits_.erase(std::unique(open_lits_.begin(), open_lits_.end()), open_lits_.end());
  if (std::ranges::adjacent_find(open_lits_, {}, &Lit::atom) != open_lits_.end()) return;
  if (open_lits_.size() < 2) {
    impose(Fact(open_lits_.empty() ? kFalseLit : open_lits_[0]));
  } else {
    attach(open_lits_, glue, activity);
  }
}

void TrailStore::add_clause(std::span<const Lit> lits) { import_clause(lits, 0, 0); }

void TrailStore::collect_garbage(const std::function<bool(Clause)>& keep) {
  for (std::uint32_t code = 0; code < watches_.size(); ++code) {
    if (!is_open(Lit{code})) watches_[code].clear();
    std::erase_if(watches_[code],
                  [&](Watch watch) { return watch.clause != Watch::kBinary || is_true(watch.blocker); });
    if (watches_[code].capacity() > 4 * watches_[code].size() + 64) watches_[code].shrink_to_fit();
  }
  ClauseArena old = std::exchange(clauses_, {});
  old.for_each([&](Clause clause) {
    if (clause.glue() != 0 && !keep(clause)) return;
    const std::span<Lit> lits = clause.lits();
    if (std::ranges::any_of(lits, [&](Lit lit) { return is_true(lit); })) return;
    // After propagation, a clause that is not satisfied has two open literals.
    const auto falsified = std::ranges::remove_if(lits, [&](Lit lit) { return is_false(lit); });
    attach(lits.first(lits.size() - falsified.size()), clause.glue(), clause.activity());
  });
  work_ += 4 * old.words() + 4 * watches_.size();
  free_unused_atoms();
}

// Bound atoms made for clauses since forgotten would slow each rise that passes them.
void TrailStore::free_unused_atoms() {
  std::vector<bool> used(atoms_.size());
  clauses_.for_each([&](Clause clause) {
    for (const Lit lit : clause.lits()) used[lit.atom()] = true;
  });
  for (auto index = static_cast<std::uint32_t>(problem_->atoms.size()); index < atoms_.size(); ++index) {
    const Lit lit = Lit::of_atom(index);
    if (links_[index] != Link::Bound || used[index] || on_true_[lit.code] != 0 ||
        on_true_[(~lit).code] != 0 || !watches_[lit.code].empty() || !watches_[(~lit).code].empty()) {
      continue;
    }
    const Var var = atom(lit).var;
    const Lit weaker = weaker_than(lit, var);
    const Lit stronger = stronger_[lit.code];
    chain(var, weaker, stronger);
    if (first_open_[var.code] == lit) first_open_[var.code] = stronger;
    if (first_open_[(-var).code] == ~lit) first_open_[(-var).code] = ~weaker;
    links_[index] = Link::None;
    // A free atom looks decided, so that no search picks it.
    truth_[lit.code] = 1;
    free_atoms_.push_back(index);
  }
}

}  // namespace btlang
