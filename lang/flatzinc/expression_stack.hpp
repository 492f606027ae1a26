#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/flatzinc/names.hpp"

namespace btlang::flatzinc {

// Works out expressions as the grammar meets their parts. Each leaves one Value on the stack.
// Every piece of text passed in lies inside the file's text.
class ExpressionStack {
 public:
  ExpressionStack(std::string_view text, Program& program);

  void push_integer(std::string_view digits);
  void push_infinity(std::string_view word);
  void push_float(std::string_view /*digits*/) { values_.push_back({Value::Kind::Float}); }
  void push_other(std::string_view /*text*/) { values_.push_back({Value::Kind::Other}); }
  void push_word(std::string_view word);
  // These replace the values on top: a word; a word and an index; the two ends of a range.
  void look_up(std::string_view at);
  void index_array(std::string_view at);
  void make_range(std::string_view at);

  // A list is the values since its opening bracket.
  void open_list(std::string_view bracket);
  void close_array(std::string_view at);
  void close_set(std::string_view at);
  // Unites the sets in the list with the one before it.
  void close_union(std::string_view at);
  [[nodiscard]] std::span<const Value> list() const { return std::span(values_).subspan(openings_.back()); }
  void drop_list();
  [[nodiscard]] std::size_t depth() const { return openings_.size(); }

  Value pop();
  Scalar scalar_of(const Value& value, std::string_view at);
  // Stores a scalar. An array or a set is stored already.
  Slice slice_of(const Value& value, std::string_view at);
  Value add_variable(Declared variable, std::string_view at);
  // Takes a set out of the Program again, if it was written just now.
  Domain take_set(const Value& value);
  [[nodiscard]] std::string_view spelling(const Value& word) const {
    return text_.substr(static_cast<std::size_t>(word.number), word.size);
  }
  // The sets in the last array that held any.
  [[nodiscard]] const std::vector<Interval>& last_ranges() const { return last_ranges_; }

  void declare(std::string_view name, const Value& value);
  // In an annotation, a name need not be declared.
  void allow_unknown_words(bool allow) { allows_unknown_words_ = allow; }

  // Quick when the places asked for move forwards.
  std::uint32_t line_of(const char* place);
  Error error(const char* place, std::string message) {
    return program_->error(line_of(place), std::move(message));
  }
  // As `error`, but blames a file that ends too early if that is the cause.
  [[noreturn]] void fail(const char* place, const std::string& message);

 private:
  void push_set(Domain set);

  std::string_view text_;
  Program* program_;
  Names names_;
  std::vector<Value> values_;
  std::vector<std::size_t> openings_;
  std::vector<Interval> last_ranges_;
  bool allows_unknown_words_ = false;
  const char* counted_to_;
  std::uint32_t line_ = 1;
};

}  // namespace btlang::flatzinc
