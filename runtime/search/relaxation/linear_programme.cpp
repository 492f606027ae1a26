#include "runtime/search/relaxation/linear_programme.hpp"

#include <algorithm>
#include <utility>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/model/clique_cover.hpp"
#include "runtime/search/relaxation/route_loads.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostEntries = 1'500'000;
// Of a row's terms added up. Doubles then hold every number exactly, with room for multipliers.
constexpr Wide kLargestMagnitude = Wide{1} << 44U;
constexpr std::uint32_t kNone = UINT32_MAX;

class Relaxer {
 public:
  explicit Relaxer(TrailStore& store)
      : store_(&store),
        problem_(&store.problem()),
        atom_columns_(problem_->atoms.size(), kNone),
        variable_columns_(problem_->variables.size(), kNone),
        defined_by_(problem_->variables.size()),
        by_value_(problem_->variables.size()) {}

  std::optional<LinearProgramme> run(const Objective& objective) {
    for (const Primitive& primitive : problem_->primitives) {
      const auto* lookup = std::get_if<Lookup>(&primitive);
      if (lookup == nullptr || !store_->keeps_values(lookup->index.var)) continue;
      const Lookup*& definition = defined_by_[lookup->result.var.index()];
      if (definition == nullptr) definition = lookup;
    }
    add(objective.sum);
    constant_ += objective.offset;
    std::optional<LinearProgramme::Row> row = take_row(0, false);
    if (!row) return std::nullopt;
    programme_.objective = std::move(*row);
    for (const Primitive& primitive : problem_->primitives) {
      if (entries_ > kMostEntries) return std::nullopt;
      std::visit([&](const auto& constraint) { relax(constraint, objective); }, primitive);
    }
    for (const Linear& linear : problem_->implied_rows) relax(linear, objective);
    relax_clauses();
    link_atoms();
    if (programme_.rows.empty()) return std::nullopt;
    return std::move(programme_);
  }

 private:
  std::uint32_t column_for(std::uint32_t& known, LinearProgramme::Column column) {
    if (known == kNone) {
      known = static_cast<std::uint32_t>(programme_.columns.size());
      programme_.columns.push_back(column);
    }
    return known;
  }

  std::uint32_t column_of(Lit lit) {
    if (store_->atom(lit).kind == Atom::Kind::Equal) by_value_[store_->atom(lit).var.index()] = true;
    return column_for(atom_columns_[lit.atom()], {Lit::of_atom(lit.atom()), {}, {0, 1}});
  }

  void add(Wide weight, Lit lit) {
    if (store_->is_true(lit) || (lit.negated() && store_->is_open(lit))) constant_ += weight;
    if (store_->is_open(lit)) terms_.emplace_back(column_of(lit), lit.negated() ? -weight : weight);
  }

  template <class ValueOf>
  void add_by_value(Wide weight, View view, const ValueOf& value_of) {
    store_->for_each_value(view, [&](Int value) {
      add(weight * value_of(value), problem_->value_lit(view, value));
      return true;
    });
  }

  void add(Int weight, View view) {
    if (view.var.negated()) return add(-weight, -view);
    constant_ += Wide{weight} * view.offset;
    const Interval bounds = store_->range(view.var);
    if (bounds.min == bounds.max) {
      constant_ += Wide{weight} * bounds.min;
    } else if (const Lookup* lookup = defined_by_[view.var.index()]) {
      constant_ -= Wide{weight} * lookup->result.offset;
      add_by_value(weight, lookup->index, [&](Int key) { return lookup->values[key]; });
    } else {
      terms_.emplace_back(column_for(variable_columns_[view.var.index()], {std::nullopt, view.var, bounds}),
                          weight);
    }
  }

  void add(const LinearSum& sum, Int sign = 1) {
    for (const auto [weight, var] : sum.vars) add(sign * weight, View{var});
    for (const auto [weight, lit] : sum.lits) add(sign * weight, lit);
  }

  // The greatest value of what has been added.
  [[nodiscard]] Wide highest() const {
    Wide total = constant_;
    for (const auto& [column, weight] : terms_) {
      const Interval bounds = programme_.columns[column].bounds;
      total += saturate(Wide{saturate(weight)} * (weight > 0 ? bounds.max : bounds.min));
    }
    return total;
  }

  std::optional<LinearProgramme::Row> take_row(Wide bound, bool equal) {
    std::ranges::sort(terms_);
    bound -= std::exchange(constant_, 0);
    LinearProgramme::Row row{{}, saturate(bound), equal};
    Wide size = magnitude(bound);
    for (std::size_t at = 0; at < terms_.size();) {
      const std::uint32_t column = terms_[at].first;
      Wide weight = 0;
      for (; at < terms_.size() && terms_[at].first == column; ++at) weight += terms_[at].second;
      const Interval bounds = programme_.columns[column].bounds;
      size += saturate(Wide{magnitude(saturate(weight))} * std::max(bounds.max, -bounds.min));
      if (weight != 0) row.entries.push_back({column, saturate(weight)});
    }
    terms_.clear();
    return size <= kLargestMagnitude ? std::optional(std::move(row)) : std::nullopt;
  }

  void end_row(Wide bound, bool equal = false) {
    poll_stop();
    const bool never_binds = !equal && highest() <= bound;
    std::optional<LinearProgramme::Row> row = take_row(bound, equal);
    if (!row || never_binds || row->entries.empty()) return;
    entries_ += row->entries.size();
    programme_.rows.push_back(std::move(*row));
  }

  void relax(const Linear& linear, const Objective& objective) {
    if (linear.relation == Linear::Relation::NotEqual || store_->is_false(linear.condition)) return;
    const auto is_total = [&](WeightedVar term) { return term.var == -objective.value.var; };
    if (objective.sum.size() > 1 && linear.relation == Linear::Relation::AtMost &&
        std::ranges::any_of(linear.sum.vars, is_total))
      return;
    const bool equal = linear.relation == Linear::Relation::Equal;
    if (store_->is_true(linear.condition)) {
      add(linear.sum);
      return end_row(linear.bound, equal);
    }
    // An order of tasks that may or may not hold says next to nothing as a row.
    if (!equal && is_difference(linear.sum) && linear.bound < 0) return;
    for (const Int sign : {1, -1}) {
      if (sign < 0 && !equal) return;
      add(linear.sum, sign);
      const Wide allowance = std::max<Wide>(highest() - sign * linear.bound, 0);
      add(-allowance, ~linear.condition);
      end_row(sign * linear.bound);
    }
  }

  void relax(const AtMostOne& group, const Objective& /*objective*/) {
    for (const Lit lit : group.lits) add(1, lit);
    end_row(1, group.exactly);
  }

  void relax(const AllDifferent& different, const Objective& /*objective*/) {
    std::vector<std::pair<Int, Lit>> places;
    for (const View item : different.items) {
      if (!store_->keeps_values(item.var)) return;
      store_->for_each_value(item, [&](Int value) {
        places.emplace_back(value, problem_->value_lit(item, value));
        return true;
      });
    }
    std::ranges::sort(places);
    for (std::size_t at = 0; at < places.size(); ++at) {
      add(1, places[at].second);
      if (at + 1 == places.size() || places[at + 1].first != places[at].first)
        end_row(1, !different.needed_values.empty());
    }
  }

  void relax(const Inverse& inverse, const Objective& objective) {
    for (const auto* side : {&inverse.forward, &inverse.backward}) relax(AllDifferent{*side, {0}}, objective);
  }

  void relax(const Maximum& maximum, const Objective& /*objective*/) {
    for (const View item : maximum.items) {
      add(1, item);
      add(-1, maximum.result);
      end_row(0);
    }
  }

  // The result is at least the least value of the item chosen, and at most its greatest.
  void relax(const Element& element, const Objective& /*objective*/) {
    if (!store_->keeps_values(element.index.var)) return;
    for (const Int sign : {1, -1}) {
      add_by_value(1, element.index,
                   [&](Int key) { return store_->min(sign > 0 ? element.items[key] : -element.items[key]); });
      add(-sign, element.result);
      end_row(0);
    }
  }

  void relax(const Circuit& circuit, const Objective& /*objective*/) {
    const auto keeps_values = [&](View next) { return store_->keeps_values(next.var); };
    if (!std::ranges::all_of(circuit.next, keeps_values)) return;
    LinearProgramme::Tour& tour = programme_.tours.emplace_back(
        LinearProgramme::Tour{circuit.next.size(), {}, loads_along(circuit, *store_)});
    for (std::uint32_t from = 0; from < circuit.next.size(); ++from) {
      store_->for_each_value(circuit.next[from], [&](Int to) {
        const Lit taken = problem_->value_lit(circuit.next[from], to);
        tour.arcs.push_back({from, static_cast<std::uint32_t>(to),
                             store_->is_true(taken) ? std::nullopt : std::optional(column_of(taken))});
        return true;
      });
    }
  }

  template <class Other>
  void relax(const Other& /*constraint*/, const Objective& /*objective*/) {}

  // Pairs of literals that exclude each other say much more as cliques.
  void relax_clauses() {
    std::vector<Edge> clashes;
    for (std::size_t at = 0; at < problem_->clauses.size() && entries_ < kMostEntries; ++at) {
      const auto clause = problem_->clauses[at];
      if (clause.size() == 2) {
        clashes.push_back({(~clause[0]).code, (~clause[1]).code});
        continue;
      }
      for (const Lit lit : clause) add(-1, lit);
      end_row(-1);
    }
    const auto at_most_one = [&](std::span<const std::uint32_t> codes) {
      for (const std::uint32_t code : codes) add(1, Lit{code});
      end_row(1);
      return true;
    };
    CliqueCover cover(clashes, 2 * problem_->atoms.size());
    cover.search(at_most_one);
    for (const Edge clash : clashes) {
      if (!cover.covers(clash) && entries_ < kMostEntries) at_most_one(std::array{clash.from, clash.to});
    }
  }

  // Ties the atoms that have columns to their variables.
  void link_atoms() {
    for (std::uint32_t index = 1; index < atom_columns_.size(); ++index) {
      const Atom& atom = problem_->atoms[index];
      if (atom_columns_[index] == kNone || atom.kind == Atom::Kind::Equal ||
          problem_->variables[atom.var.index()].only_literal)
        continue;
      const Lit reaches = Lit::of_atom(index);
      if (by_value_[atom.var.index()]) {
        add_by_value(1, View{atom.var}, [&](Int value) { return Int{value >= atom.value}; });
        add(-1, reaches);
        end_row(0, true);
        continue;
      }
      const Interval bounds = store_->range(atom.var);
      add(-1, View{atom.var});
      add(Wide{atom.value} - bounds.min, reaches);
      end_row(-Wide{bounds.min});
      add(1, View{atom.var});
      add(Wide{bounds.max} - atom.value + 1, ~reaches);
      end_row(bounds.max);
    }
    for (std::size_t index = 0; index < by_value_.size(); ++index) {
      if (!by_value_[index]) continue;
      const View view{Var::at(index)};
      add_by_value(1, view, [](Int) { return Int{1}; });
      end_row(1, true);
      if (variable_columns_[index] == kNone && defined_by_[index] == nullptr) continue;
      add_by_value(1, view, [](Int value) { return value; });
      add(-1, view);
      end_row(0, true);
    }
  }

  TrailStore* store_;
  const Problem* problem_;
  LinearProgramme programme_;
  std::vector<std::uint32_t> atom_columns_;
  std::vector<std::uint32_t> variable_columns_;
  std::vector<const Lookup*> defined_by_;  // Such a variable is written out over the values of the index.
  std::vector<bool> by_value_;
  std::size_t entries_ = 0;

  // The row being put together.
  std::vector<std::pair<std::uint32_t, Wide>> terms_;
  Wide constant_ = 0;
};

}  // namespace

std::optional<LinearProgramme> relax(TrailStore& store, const Objective& objective) {
  return Relaxer(store).run(objective);
}

}  // namespace btlang
