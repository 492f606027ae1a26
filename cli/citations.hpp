// The Model's parts in the spec's own words.
#pragma once

#include <string>

#include "cli/print/report.hpp"
#include "lang/lang.hpp"

namespace btlang::cli {

inline Citation citation_of(const Model& model, OriginId origin) {
  const auto [site, label, where] = model.origins[origin];
  return {site->file, site->line, site->text, std::string(label), std::string(where)};
}

// A number, a list of them, or none.
inline Value objective_of(const Spec& spec, std::span<const Int> codes) {
  if (codes.empty()) return {};
  std::vector<Value> values;
  for (const Int code : codes) values.push_back(Value::number(spec.objective_value(values.size(), code)));
  return spec.has_ranked_objective() ? Value::list(std::move(values)) : values[0];
}

// Such as `grid[0, 1] = 5`.
inline std::string assignment_text(const Spec& spec, std::uint32_t variable, Int code) {
  return spec.variable_name(variable) + " = " + to_literal(spec.variable_coding(variable).decode(code));
}

}  // namespace btlang::cli
