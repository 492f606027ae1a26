#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/local_search/model/tabulation.hpp"
#include "runtime/local_search/random.hpp"

namespace btlang::local {

struct Cost {
  double objective = 0;
  double penalty = 0;
};

struct Change {
  VariableId variable;
  Int from;
  Int to;
};

// The constraints and the objective's addends that are on two variables, as tables. For each value of each
// variable it keeps what that would cost beside the others' present values, as Tabucol (Hertz and de Werra,
// 1987) does, so that pricing a move takes a few steps however many neighbours it has.
class PairCosts {
 public:
  // All the constraints on one pair of variables.
  using RuleId = std::uint32_t;

  // Takes out of `constraints` and `objective` what it can hold.
  PairCosts(Tabulator& tabulator, std::vector<Term>& constraints, LinearForm& objective,
            std::span<const Int> values);

  [[nodiscard]] bool empty() const { return links_.empty(); }
  [[nodiscard]] bool has_objective() const { return links_.size() > 2 * rules_.size(); }
  [[nodiscard]] Int objective() const { return static_cast<Int>(objective_); }
  [[nodiscard]] std::size_t rule_count() const { return rules_.size(); }
  [[nodiscard]] std::span<const RuleId> broken() const { return broken_; }
  [[nodiscard]] std::array<VariableId, 2> variables(RuleId rule) const { return rules_[rule].variables; }
  [[nodiscard]] double weight(RuleId rule) const { return links_[rules_[rule].links[0]].factor; }
  void set_weight(RuleId rule, double weight);
  // Changes every weight at once, which also clears the rounding errors that have built up.
  template <class Function>
  void change_weights(const Function& changed) {
    for (Link& link : links_) link.factor = link.rule == kNone ? link.factor : changed(link.factor);
    recount();
  }

  [[nodiscard]] Cost price(VariableId variable, Int value) const {
    const Place& place = places_[variable];
    if (place.first_link == place.last_link) return {};
    const std::size_t to = place.first_cell + (value - place.first_value);
    const std::size_t from = place.first_cell + place.at;
    return {objectives_[to] - objectives_[from], penalties_[to] - penalties_[from]};
  }
  // The changes must be to different variables.
  Cost price(std::span<const Change> changes);
  void commit(std::span<const Change> changes);

  std::optional<VariableId> some_neighbour(VariableId variable, Random& random) const;
  // Adds the neighbours whose committed values would break a rule beside this value.
  void add_conflicts(VariableId variable, Int value, std::vector<VariableId>& conflicts);

  [[nodiscard]] Work work() const { return work_; }

 private:
  struct Table {
    std::size_t columns;
    std::vector<double> entries;
    // Where few entries differ from 0: the columns of those in each row.
    std::vector<std::uint32_t> row_starts;
    std::vector<std::uint32_t> filled_columns;
    const Table* transposed = nullptr;

    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
      return entries[(row * columns) + column];
    }
  };
  struct Link {
    VariableId other;
    RuleId rule;         // kNone for a part of the objective.
    const Table* table;  // With a row for each value of the variable that has the link.
    double factor;
  };
  struct Place {
    std::uint32_t first_link = 0;
    std::uint32_t last_link = 0;
    std::uint32_t first_cell = 0;
    std::uint32_t at = 0;
    std::uint32_t trial = 0;  // The same as `at`, except while a long move is priced.
    Int first_value = 0;
  };
  struct Rule {
    std::array<VariableId, 2> variables;
    std::array<std::uint32_t, 2> links{};
    std::uint32_t place = kNone;  // In broken_.
  };
  struct Edge {
    VariableId from;
    Link link;
  };

  const Table* table_for(Tabulator& tabulator, std::span<const Term> terms, bool is_rule);
  const Table* intern(std::vector<double> entries, std::size_t columns);
  void take_constraints(Tabulator& tabulator, std::vector<Term>& constraints, std::vector<Edge>& edges);
  void take_addends(Tabulator& tabulator, LinearForm& objective, std::vector<Edge>& edges);
  void lay_out(const Tabulator& tabulator, std::vector<Edge>& edges, std::span<const Int> values);
  void recount();

  [[nodiscard]] std::span<const Link> links(VariableId variable) const {
    return {links_.data() + places_[variable].first_link, links_.data() + places_[variable].last_link};
  }
  void add_row(const Link& link, std::size_t row, double factor);
  void correct(const Link& link, const Place& own, Cost& cost) const;
  void review(RuleId rule, bool is_broken);

  std::deque<Table> tables_;
  std::unordered_map<std::uint64_t, const Table*> by_shape_;
  std::unordered_map<std::uint64_t, const Table*> by_content_;
  std::size_t tabulated_ = 0;

  std::vector<Link> links_;  // Those of each variable are in the order of the other.
  std::vector<Place> places_;
  std::vector<Rule> rules_;
  std::vector<RuleId> broken_;
  std::vector<double> objectives_;
  std::vector<double> penalties_;
  double objective_ = 0;
  Work work_ = 0;
};

}  // namespace btlang::local
