// Small pieces of the data that the page's script reads.
#pragma once

#include "cli/html/page.hpp"
#include "cli/print/json_format.hpp"

namespace btlang::cli {

inline Value whole(std::integral auto number) { return Value::integer(static_cast<Int>(number)); }

template <class Items, class Convert>
Value list_of(const Items& items, Convert convert) {
  std::vector<Value> values;
  for (const auto& item : items) values.push_back(convert(item));
  return Value::list(std::move(values));
}

// [variable, code, text]. The code is for drawing, and the text is exact.
inline Value assigned(const Spec& spec, std::size_t variable, Int code) {
  return Value::list(
      {whole(variable), whole(code), Value::string(to_text(spec.variable_coding(variable).decode(code)))});
}

// One of those for each variable but the helpers.
inline Value all_assigned(const Spec& spec, std::span<const Int> codes) {
  std::vector<Value> values;
  for (std::size_t variable = 0; variable < codes.size(); ++variable) {
    if (!spec.model().variables[variable].helper) values.push_back(assigned(spec, variable, codes[variable]));
  }
  return Value::list(std::move(values));
}

// What `show` gives. Nothing if it fails on these values, or is stopped.
std::vector<Value> try_show(const Spec& spec, const PageSolution& solution);

}  // namespace btlang::cli
