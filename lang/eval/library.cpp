#include "lang/eval/library.hpp"

#include <algorithm>
#include <array>

#include "lang/eval/resolver.hpp"
#include "lang/syntax/parser.hpp"

namespace btlang {
namespace {

constexpr std::string_view kText =
#include "stdlib.inc"
    ;
constexpr std::string_view kDefStart = "\ndef ";

constexpr auto kAtomicDefs =
    std::to_array<std::string_view>({"allequal", "bin_packing", "cardinality", "count_distinct", "increasing",
                                     "no_overlap", "no_overlap_2d", "precede", "regular", "reservoir",
                                     "route_clock", "route_length", "route_load", "runs", "vehicles_used"});

Callable function_of(const Builtin& builtin) {
  Callable function{.name = std::string(builtin.name), .builtin = &builtin, .in_library = true};
  for (const std::string_view parameter : builtin.parameters) {
    if (parameter.empty()) break;
    function.parameters.push_back(
        {std::string(parameter.substr(0, parameter.find('?'))), parameter.ends_with('?')});
  }
  return function;
}

}  // namespace

const Callable* Library::find(std::string_view name) {
  if (const auto known = functions_.find(name); known != functions_.end()) return &known->second;
  for (const auto group : builtins_) {
    const auto builtin = std::ranges::find(group, name, &Builtin::name);
    if (builtin != group.end()) return &functions_.emplace(name, function_of(*builtin)).first->second;
  }
  return load_def(name);
}

const Callable* Library::load_def(std::string_view name) {
  const std::size_t start = kText.find(std::string(kDefStart).append(name).append("("));
  if (start == std::string_view::npos) return nullptr;
  if (source_.text.empty()) source_ = {"stdlib", std::string(kText)};
  Callable& function = functions_[std::string(name)];
  function.in_library = true;
  function.is_atomic = std::ranges::find(kAtomicDefs, name) != kAtomicDefs.end();
  Resolver(*this).resolve_def(defs_.emplace_back(parse_statement_at(source_, start + 1)), function);
  return &function;
}

std::vector<std::string> Library::public_names() const {
  std::vector<std::string> names;
  for (const auto group : builtins_) {
    for (const Builtin& builtin : group) names.emplace_back(builtin.name);
  }
  for (std::size_t at = kText.find(kDefStart); at != std::string_view::npos; at = kText.find(kDefStart, at)) {
    at += kDefStart.size();
    names.emplace_back(kText.substr(at, kText.find('(', at) - at));
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('_'); });
  return names;
}

}  // namespace btlang
