#include "lang/eval/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace btlang {
namespace {

std::vector<std::string> settable_names(const Program& program) {
  std::vector<std::string> names;
  for (const Node* statement : program.statements()) {
    if (statement->is(Syntax::Given)) names.emplace_back((*statement)[0].name());
    if (!statement->is(Syntax::Param)) continue;
    for (const Node& declaration : statement->children) names.emplace_back(declaration[0].name());
  }
  return names;
}

std::string names_hint(std::string_view wanted, const std::vector<std::string>& names) {
  if (names.empty()) return "only a `param` or a `given` can be set, and this spec has neither";
  const std::string near = did_you_mean(wanted, names);
  return near.empty() ? fmt::format("the spec has `{}`", fmt::join(names, "`, `")) : near;
}

}  // namespace

Overrides match_inputs(const Program& program, const Inputs& inputs, std::vector<Diagnostic>& warnings) {
  const std::vector<std::string> names = settable_names(program);
  const auto is_known = [&](const std::string& name) {
    return std::ranges::find(names, name) != names.end();
  };
  Overrides overrides;
  std::vector<std::pair<std::string, const DataSet*>> unmatched;
  for (const DataSet& data : inputs.data) {
    if (!data.values.is(Kind::Map)) {
      throw Error(
          Place{.file = data.file},
          fmt::format("data must be an object of names and values, but this is {}", describe(data.values)),
          "to set one param to a file's contents, write `-D NAME=@FILE`");
    }
    for (std::size_t at = 0; at < data.values.size(); ++at) {
      const std::string name = to_text(data.values.keys().at(at));
      if (is_known(name)) {
        overrides[name] = {.from = data.file, .value = data.values.at(at)};
      } else {
        unmatched.emplace_back(name, &data);
      }
    }
  }
  for (const auto& [name, text] : inputs.settings) {
    if (!is_known(name))
      throw Error(fmt::format("-D {0}: there is no param or given `{0}`", name), names_hint(name, names));
    overrides[name] = {.from = "-D " + name, .text = &text};
  }
  std::vector<std::string> at_default = names;
  std::erase_if(at_default, [&](const std::string& name) { return overrides.contains(name); });
  for (const auto& [name, data] : unmatched) {
    const Place place{.file = data->file};
    const std::string message = fmt::format("the key `{}` matches no param or given", name);
    if (nearest_word(name, at_default)) throw Error(place, message, did_you_mean(name, at_default));
    warnings.push_back({.message = message, .place = place, .warning = true});
  }
  return overrides;
}

}  // namespace btlang
