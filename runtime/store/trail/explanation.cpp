// Turning reasons into facts.
#include "runtime/store/trail/explanation.hpp"

#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

void Explanation::lacks(View view, Int value) {
  if (value < root_min(view) || value > -root_min(-view)) return;
  if (store_->keeps_values(view.var)) {
    // The atom may have followed its bound only just now.
    const Lit lacking = ~store_->value_lit(view.var, value - view.offset);
    if (is_true(lacking)) return holds(lacking);
  }
  if (value < min(view)) at_least(view, value + 1);
  if (value > max(view)) at_most(view, value - 1);
}

void Explanation::value_of(View view) {
  if (!store_->keeps_values(view.var)) return bounds_of(view);
  const Var var = Var::at(view.var.index());
  holds(store_->value_lit(var, store_->lower(var)));
}

void Explanation::domain_of(View view) {
  const Int first = min(view);
  const Int last = max(view);
  if (first == last) return value_of(view);
  bounds_of(view);
  if (!store_->keeps_values(view.var)) return;
  for (Int value = first + 1; value < last; ++value) {
    const Lit lacking = ~store_->value_lit(view.var, value - view.offset);
    if (is_true(lacking)) holds(lacking);
  }
}

void TrailStore::add_facts(Reason reason, Position position, Int needed, std::vector<Fact>& facts) const {
  switch (reason.kind()) {
    case Reason::Kind::Decision: break;
    case Reason::Kind::Literal: facts.emplace_back(Lit{reason.detail()}); break;
    case Reason::Kind::Clause:
      for (const Lit lit : clauses_.lits(reason.detail()).subspan(1)) facts.emplace_back(~lit);
      break;
    case Reason::Kind::Stored: {
      const Fact* first = stored_.data() + reason.detail();
      facts.insert(facts.end(), first, first + reason.owner());
      break;
    }
    case Reason::Kind::Lazy: {
      Explanation why(*this, position, facts);
      propagators_[reason.owner()]->explain(why, reason.detail(), needed);
      break;
    }
    case Reason::Kind::OutOfBounds: {
      const Var var{reason.detail()};
      const Int value = atom(Lit{trail_[position].code}).value;
      facts.emplace_back(var, (var.negated() ? -value : value) + 1);
      break;
    }
    case Reason::Kind::BoundsMet: {
      const Atom& taken = atom(Lit{trail_[position].code});
      facts.emplace_back(taken.var, taken.value);
      facts.emplace_back(-taken.var, -taken.value);
      break;
    }
    case Reason::Kind::SkippedHoles: {
      const Var var{trail_[position].code};
      const Int old_bound = lower_before(var, position);
      facts.emplace_back(var, old_bound);
      for (Int value = old_bound; value < needed; ++value) {
        facts.emplace_back(~value_lit(var, var.negated() ? -value : value));
      }
      break;
    }
  }
}

void TrailStore::explain(Position position, Int needed, std::vector<Fact>& facts) const {
  const Event& event = trail_[position];
  add_facts(event.reason, position, event.is_bound ? before_holes(Var{event.code}, needed) : 0, facts);
}

}  // namespace btlang
