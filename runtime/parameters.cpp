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

std::vector<Row> rewrite_rows() { return {}; }

std::vector<Row> all_rows() {
  std::vector<Row> rows = rewrite_rows();
  rows.insert(rows.end(), {{"eager", &Parameters::eager},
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
