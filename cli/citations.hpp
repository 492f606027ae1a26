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

// Such as `grid[0, 1] = 5`.
inline std::string assignment_text(const Spec& spec, std::uint32_t variable, Int code) {
  return spec.variable_name(variable) + " = " + to_literal(spec.variable_coding(variable).decode(code));
}

}  // namespace btlang::cli
