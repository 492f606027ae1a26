#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lang/flatzinc/builtins.hpp"
#include "lang/flatzinc/expression_stack.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang::flatzinc {

// Puts declarations, constraints and the solve item into a Program as the grammar meets their parts.
class ItemReader {
 public:
  ItemReader(std::string_view text, Program& program, const StopFlag* stop)
      : stack(text, program), program_(&program), stop_(stop) {}

  void set_array_length(std::string_view at);
  void set_variable(std::string_view /*keyword*/) { item_.variable = true; }
  void set_basic_type(std::string_view keyword);
  void set_domain(std::string_view at);
  void set_set_type(std::string_view /*keyword*/) { item_.type = Type::Set; }
  void set_name(std::string_view name) { item_.name = name; }
  void set_value(std::string_view /*at*/) { item_.value = stack.pop(); }
  void end_declaration(std::string_view at);

  void begin_constraint(std::string_view name);
  void close_arguments(std::string_view at);
  void end_constraint(std::string_view at);

  void set_objective(std::string_view goal);

  void begin_annotation(std::string_view /*colons*/) { stack.allow_unknown_words(true); }
  void open_call(std::string_view bracket);
  void close_call(std::string_view at);
  void end_annotation(std::string_view at);

  ExpressionStack stack;

 private:
  enum class Type : std::uint8_t { Integer, Boolean, Float, Set };

  // What is known so far of the item being read.
  struct Item {
    std::string_view name;
    Type type = Type::Integer;
    bool variable = false;
    std::optional<Int> length;
    Domain domain{-kInfinity, kInfinity};
    std::optional<Value> value;
    bool introduced = false;
    std::optional<std::vector<Interval>> output_axes;
    Statement statement;
  };

  struct OpenCall {
    std::string_view name;
    std::size_t searches_before;
  };

  [[noreturn]] void fail(const std::string& message) { stack.fail(item_.name.data(), message); }
  Value new_variables();
  void check_value(const Value& value);
  void add_output(const Value& value);
  void add_search(std::span<const Value> arguments);
  void next_item();

  Program* program_;
  const StopFlag* stop_;
  Item item_;
  std::vector<OpenCall> calls_;
};

}  // namespace btlang::flatzinc
