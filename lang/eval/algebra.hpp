#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lang/eval/alphabets.hpp"
#include "lang/eval/identity_cache.hpp"
#include "lang/eval/loaded_data.hpp"
#include "lang/syntax/ast.hpp"
#include "lang/value/value.hpp"
#include "runtime/model/term_builder.hpp"

namespace btlang {

// A number as a term over a denominator.
struct Scaled {
  Term term;
  Int denominator = 1;
};

// Single values, all in one coding.
struct Column {
  std::vector<Term> terms;
  Coding coding;
};

// Constants in one coding, as a table of the Model.
struct ConstantColumn {
  TableId table;
  Coding coding;
};

// The language's operators, on constants and symbols alike. A result is a constant if its operands are.
// Errors are thrown without a place.
class Algebra {
 public:
  // Told of a constant string that meets a variable whose declared domain lacks it: directly, or as one of
  // a map's keys or of the values that another symbol may take.
  enum class Meeting : std::uint8_t { Direct, Indirect };
  using ForeignString = std::function<void(const Value& string, const Alphabet& alphabet, Meeting meeting)>;

  Algebra(Terms& terms, Alphabets& alphabets, LoadedData& data, ForeignString on_foreign_string);

  TermBuilder& builder() { return builder_; }
  [[nodiscard]] const Terms& terms() const { return builder_.terms(); }
  Alphabets& alphabets() { return *alphabets_; }
  LoadedData& data() { return *data_; }

  // Values to terms (operands.cpp). Each checks the value's kind, and adds its traits to `traits`.
  Term condition(const Value& value, Traits& traits);
  // For a place where being false may help, which a call that declares `aux` cannot take.
  Term two_way_condition(const Value& value, Traits& traits);
  Scaled number(const Value& value, Traits& traits);
  // Undefined where the number is not whole.
  Term integer(const Value& value, Traits& traits);
  // Undefined where the coding has no code for the value.
  Term encode(const Value& value, const Coding& coding, Traits& traits);
  // Nothing if there is no code. Unlike Coding::encode, a constant of another kind is an error.
  std::optional<Int> constant_code(const Value& constant, const Coding& coding);
  // Reports those of some strings that a variable over the alphabet cannot be.
  void check_spelling(const Value& strings, const Alphabet& alphabet);
  Column column(std::span<const Value> values, Traits& traits);
  ConstantColumn constant_column(std::span<const Value> constants);
  // Takes only the traits, of everything inside the value.
  void absorb(const Value& value, Traits& traits);
  void merge(const Traits& other, Traits& traits);
  void require(Term condition, Traits& traits);

  // Terms to values (operands.cpp). A condition is false where `traits` say that it is undefined.
  Value make(Term term, const Coding& coding, const Traits& traits);
  Value make_condition(Term term, const Traits& traits);
  Value make_number(Scaled number, const Traits& traits);
  // The value with these traits added to everything inside it.
  Value with_traits(const Value& value, const Traits& traits);
  // The value, defined everywhere. What it loses is added to `traits`.
  Value without_traits(const Value& value, Traits& traits);

  // arithmetic.cpp
  Value apply(Operator op, const Value& left, const Value& right);
  Value negative(const Value& value);
  Value absolute(const Value& value);
  Value sum(std::span<const Value> values, Int offset = 0);
  Value difference(std::span<const Value> added, std::span<const Value> subtracted);
  Value extreme(std::span<const Value> values, bool largest);

  // logic.cpp
  Value negation(const Value& value);
  Value connect(Operator op, const Value& left, const Value& right);
  Value all_of(std::span<const Value> values);
  Value any_of(std::span<const Value> values);
  // The part at a position that depends on variables. Lists and maps are picked item by item.
  Value pick(Term position, std::span<const Value> parts, const Traits& traits);
  Value choose(const Value& condition, const Value& then, const Value& otherwise);
  // A native global constraint. `first_global` is the first such term, or later than all terms.
  Value global(Op op, std::span<const Term> operands, std::span<const Int> numbers, const Traits& traits);
  [[nodiscard]] Term first_global() const { return first_global_; }

  // comparison.cpp and membership.cpp
  Value compare(Operator op, const Value& left, const Value& right);
  // Of two constants, which must have an order.
  bool precedes(const Value& left, const Value& right);
  Term equal(const Value& left, const Value& right, Traits& traits);
  Term member(const Value& item, const Value& collection, Traits& traits);
  // Whether the item is an integer from `first` to `last`.
  Term between(const Value& item, const Value& first, const Value& last, Traits& traits);

 private:
  struct Order {
    Term less;
    Term at_most;
  };

  struct ListOrder {
    std::vector<Order> open;  // Of the items that variables decide.
    Order rest;               // What holds if all those are equal.
  };

  // The rows of a table, grouped by what they hold in some of its columns.
  struct RowGroups {
    Value keys;
    std::vector<Value> rows;
  };

  // These build a sum in addends_, over one denominator.
  void start_sum();
  void add_to_sum(Int sign, const Value& value, Traits& traits);
  void subtract(const Value& left, const Value& right, Traits& traits);
  Value finish_sum(const Traits& traits);

  Value scale(const Value& value, Number factor);
  Value multiply(const Value& left, const Value& right);
  Value divide(Operator op, const Value& left, const Value& right);
  Value power(const Value& base, const Value& exponent);
  Term rescale(Scaled number, Int denominator);
  Term recode(const Symbol& symbol, const Alphabet& alphabet);
  Coding common_coding(std::span<const Value> values);
  Coding common_alphabet(std::span<const Value> values);
  std::vector<Term> conditions(std::span<const Value> values, Traits& traits);
  Value pick_single(Term position, std::span<const Value> parts, Traits traits);
  Term equal_strings(const Value& left, const Value& right, Traits& traits);
  Term equal_collections(const Value& left, const Value& right, Traits& traits);
  Term less(const Value& left, const Value& right, bool strict, Traits& traits);
  Order order(const Value& left, const Value& right, Traits& traits);
  ListOrder order_of_items(const Value& left, const Value& right, Traits& traits);
  Term chain(std::span<const Order> items, Term if_all_equal);
  Term is_multiple(Term term, Int factor);
  Term in_range(const Value& item, IntRange range, Traits& traits);
  Term in_text(const Value& item, const Value& text, Traits& traits);
  std::vector<Int> table_cells(std::span<const Value> items, const Value& rows, Traits& traits);
  Value rows_that_agree(std::span<const Value> items, const Value& rows, Traits& traits);
  Term in_table(const Value& tuple, const Value& rows, Traits& traits);

  TermBuilder builder_;
  Alphabets* alphabets_;
  LoadedData* data_;
  ForeignString on_foreign_string_;
  Term first_global_{UINT32_MAX};
  IdentityCache<std::vector<Coding>, TableId> tables_;
  IdentityCache<std::vector<std::size_t>, RowGroups> row_groups_;
  IdentityCache<Coding, Domain> sets_;
  std::map<std::pair<const Alphabet*, const Alphabet*>, std::optional<TableId>> recodings_;
  std::vector<Addend> addends_;
  Wide offset_ = 0;
  Int denominator_ = 1;
};

}  // namespace btlang
