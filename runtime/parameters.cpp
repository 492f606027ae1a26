#include "runtime/parameters.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <variant>

namespace btlang {
namespace {

struct Row {
  std::string_view name;
  std::variant<bool Parameters::*, std::uint64_t Parameters::*, double Parameters::*> member;
  double least = 0;
  double most = 1;
};

constexpr double kHuge = 1e12;

std::vector<Row> rewrite_rows() {
  return {{"presolve", &Parameters::presolve},
          {"not-equal-cliques", &Parameters::not_equal_cliques},
          {"permutation-sums", &Parameters::permutation_sums},
          {"implied-gaps", &Parameters::implied_gaps},
          {"load-totals", &Parameters::load_totals},
          {"opposite-orders", &Parameters::opposite_orders},
          {"tied-values", &Parameters::tied_values},
          {"time-order", &Parameters::time_order}};
}

std::vector<Row> compiling_rows() {
  return {{"values-when-compared", &Parameters::values_when_compared, 2, 1e6},
          {"values-when-differing", &Parameters::values_when_differing, 2, 1e6},
          {"values-when-distinct", &Parameters::values_when_distinct, 2, 1e6},
          {"values-when-key", &Parameters::values_when_key, 2, 1e6},
          {"value-atoms-in-all", &Parameters::value_atoms_in_all, 2, 1e8},
          {"values-per-comparison", &Parameters::values_per_comparison, 2, 1e6},
          {"values-in-clauses", &Parameters::values_in_clauses, 2, 1e6},
          {"values-in-map", &Parameters::values_in_map, 2, 1e6},
          {"items-in-pairs", &Parameters::items_in_pairs, 2, 1e6},
          {"holes-in-sum", &Parameters::holes_in_sum, 2, 1e6},
          {"rows-tabulated", &Parameters::rows_tabulated, 2, 1e6},
          {"steps-tabulated-in-all", &Parameters::steps_tabulated_in_all, 0, 1e9},
          {"cells-in-clauses", &Parameters::cells_in_clauses, 0, 1e9},
          {"ordered-pairs", &Parameters::ordered_pairs, 0, 1e9},
          {"tasks-in-edge-finding", &Parameters::tasks_in_edge_finding, 0, 1e9}};
}

std::vector<Row> all_rows() {
  std::vector<Row> rows = rewrite_rows();
  std::ranges::copy(compiling_rows(), std::back_inserter(rows));
  rows.insert(rows.end(), {{"eager", &Parameters::eager},
                           {"floor-share", &Parameters::floor_share, 0.001, 1},
                           {"supplier-share", &Parameters::supplier_share, 0, 0.99},
                           {"long-run", &Parameters::long_run, 1, kHuge},
                           {"finishing-bonus", &Parameters::finishing_bonus, 0, 1e6},
                           {"enumeration-bonus", &Parameters::enumeration_bonus, 0.001, 1e6},
                           {"longest-turn", &Parameters::longest_turn, 1, kHuge},
                           {"work-before-threads", &Parameters::work_before_threads, 0, kHuge},
                           {"most-threads", &Parameters::most_threads, 1, 1024},
                           {"most-values-remembered", &Parameters::most_values_remembered, 0, kHuge},
                           {"always-trail", &Parameters::always_trail},
                           {"restart-unit", &Parameters::restart_unit, 1, 1e6},
                           {"first-reduction", &Parameters::first_reduction, 1, kHuge},
                           {"reduction-growth", &Parameters::reduction_growth, 0, kHuge},
                           {"longest-reduction-gap", &Parameters::longest_reduction_gap, 1, kHuge},
                           {"glue-kept-for-ever", &Parameters::glue_kept_for_ever, 0, kHuge},
                           {"atom-decay", &Parameters::atom_decay, 0.5, 1},
                           {"clause-decay", &Parameters::clause_decay, 0.5, 1},
                           {"always-swept", &Parameters::always_swept, 0, kHuge},
                           {"first-look", &Parameters::first_look, 1, kHuge},
                           {"first-guess", &Parameters::first_guess, 1, kHuge},
                           {"always-kept", &Parameters::always_kept, 0, kHuge},
                           {"largest-tallied", &Parameters::largest_tallied, 0, kHuge}});
  return rows;
}

std::vector<std::string_view> names_of(const std::vector<Row>& rows) {
  std::vector<std::string_view> names(rows.size());
  std::ranges::transform(rows, names.begin(), &Row::name);
  return names;
}

}  // namespace

bool Parameters::allows(std::string_view subsolver) const {
  const auto names_it = [&](std::string_view name) {
    return name == subsolver || name == family_of(subsolver);
  };
  return std::ranges::none_of(without, names_it) && (only.empty() || std::ranges::any_of(only, names_it));
}

void Parameters::set(std::string_view name, std::string_view value) {
  const std::vector<Row> rows = all_rows();
  const auto row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end()) throw std::invalid_argument("the name of a parameter");
  const auto read = [&]<class Number>(Number Parameters::* member) {
    std::istringstream text{std::string(value)};
    Number number{};
    if (!(text >> number) || !text.eof() || static_cast<double>(number) < row->least ||
        static_cast<double>(number) > row->most) {
      std::ostringstream expected;
      expected << "for " << name << (std::is_integral_v<Number> ? " a whole number" : " a number") << " from "
               << row->least << " to " << row->most;
      throw std::invalid_argument(expected.str());
    }
    this->*member = number;
  };
  std::visit(read, row->member);
}

std::vector<std::string_view> parameter_names() { return names_of(all_rows()); }
std::vector<std::string_view> rewrite_names() { return names_of(rewrite_rows()); }

}  // namespace btlang
