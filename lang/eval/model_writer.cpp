#include "lang/eval/model_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/error.hpp"
#include "lang/limits.hpp"

namespace btlang {

const VarArray& ModelWriter::add_array(VarArray array, std::span<const Domain> domains, bool helper) {
  array.first = static_cast<std::uint32_t>(model_.variables.size());
  if (model_.variables.empty()) model_.variables.reserve(array.size);
  for (std::size_t cell = 0; cell < array.size; ++cell) {
    poll_stop_at(cell);
    model_.add_variable(domains[domains.size() == 1 ? 0 : cell], helper);
  }
  return (helper ? helpers_ : arrays_).emplace_back(std::move(array));
}

Site ModelWriter::site_of(const Span& span) {
  if (span.source != counted_.source || span.begin < counted_.begin) {
    counted_ = {span.source};
    counted_line_ = counted_column_ = 1;
  }
  const std::string_view passed = Span{span.source, counted_.begin, span.begin}.text();
  const auto line_ends = static_cast<std::uint32_t>(std::ranges::count(passed, '\n'));
  counted_ = span;
  counted_line_ += line_ends;
  if (line_ends > 0) counted_column_ = 1;
  counted_column_ += static_cast<std::uint32_t>(character_count(passed.substr(passed.rfind('\n') + 1)));
  return {span.source->name, counted_line_, counted_column_, std::string(span.text())};
}

OriginId ModelWriter::add_origin(const Node& statement, std::string_view label,
                                 std::string_view loop_values) {
  const auto [site, is_new] = sites_.try_emplace(&statement);
  if (is_new) site->second = model_.origins.add_site(site_of(statement.span));
  return model_.origins.add(site->second, label, loop_values);
}

void ModelWriter::add_constraint(Term condition, OriginId origin) {
  if (model_.constraints.size() == kMaxConstraints) {
    throw Error(fmt::format("too many constraints: the limit is {}", kMaxConstraints));
  }
  model_.constraints.push_back({condition, origin});
}

const VarArray& ModelWriter::array_of(std::size_t variable) const {
  const auto& arrays = model_.variables[variable].helper ? helpers_ : arrays_;
  return *(std::ranges::upper_bound(arrays, variable, {}, &VarArray::first) - 1);
}

std::string ModelWriter::variable_name(std::size_t variable) const {
  std::string name;
  append_variable_name(name, variable);
  return name;
}

void ModelWriter::append_variable_name(std::string& text, std::size_t variable) const {
  const VarArray& array = array_of(variable);
  array.append_cell_name(text, variable - array.first);
}

}  // namespace btlang
