#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/syntax/ast.hpp"
#include "lang/var_array.hpp"
#include "runtime/model/model.hpp"

namespace btlang {

// A Model, with the names of its variables and the places of its constraints.
class ModelWriter {
 public:
  Model& model() { return model_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::span<const VarArray> arrays() const { return arrays_; }

  // Makes the array's variables, with a domain for each or one for all. The result lasts until the next call.
  const VarArray& add_array(VarArray array, std::span<const Domain> domains, bool helper);
  OriginId add_origin(const Node& statement, std::string_view label, std::string_view loop_values);
  void add_constraint(Term condition, OriginId origin);

  [[nodiscard]] const VarArray& array_of(std::size_t variable) const;
  [[nodiscard]] std::string variable_name(std::size_t variable) const;
  void append_variable_name(std::string& text, std::size_t variable) const;

 private:
  Site site_of(const Span& span);

  Model model_;
  std::vector<VarArray> arrays_;
  std::vector<VarArray> helpers_;
  std::unordered_map<const Node*, SiteId> sites_;
  // The start of the last site, its line and its column, so that a long file is not counted from its top
  // each time.
  Span counted_;
  std::uint32_t counted_line_ = 1;
  std::uint32_t counted_column_ = 1;
};

}  // namespace btlang
