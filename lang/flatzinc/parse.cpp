// The FlatZinc grammar. It never goes back over a rule that has acted, so it builds no tree.
#include <fmt/format.h>

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>

#include "lang/flatzinc/flatzinc.hpp"
#include "lang/flatzinc/item_reader.hpp"

namespace btlang::flatzinc {
namespace {

using namespace tao::pegtl;

template <auto Method>
struct Invoke {
  template <class Input>
  static void apply(const Input& matched, ItemReader& reader) {
    if constexpr (std::is_invocable_v<decltype(Method), ItemReader&, std::string_view>) {
      (reader.*Method)(matched.string_view());
    } else {
      (reader.stack.*Method)(matched.string_view());
    }
  }
};

// Passes what the rules match to a method of the reader, or of its stack.
template <auto Method, class... Rules>
using Then = if_apply<seq<Rules...>, Invoke<Method>>;

struct Gap : star<sor<space, seq<one<'%'>, until<eolf>>>> {};
template <char... Letters>
struct Symbol : seq<string<Letters...>, Gap> {};
template <class Word>
using Keyword = seq<Word, not_at<identifier_other>>;
#define BTLANG_KEYWORD(word) Keyword<TAO_PEGTL_STRING(word)>

struct Sign : opt<one<'-', '+'>> {};
struct Digits : sor<seq<string<'0', 'x'>, plus<xdigit>>, seq<string<'0', 'o'>, plus<odigit>>, plus<digit>> {};
struct Fraction : seq<one<'.'>, plus<digit>> {};
struct Exponent : seq<one<'e', 'E'>, Sign, plus<digit>> {};
struct Integer
    : seq<Then<&ExpressionStack::push_integer, Sign, Digits, not_at<sor<Fraction, Exponent>>>, Gap> {};
struct Float : seq<Then<&ExpressionStack::push_float, Sign, plus<digit>, opt<Fraction>, opt<Exponent>>, Gap> {
};
// FlatZinc's own grammar has neither `infinity` nor `union`, but MiniZinc writes a set without an end so.
struct Infinity : seq<Then<&ExpressionStack::push_infinity, Sign, BTLANG_KEYWORD("infinity")>, Gap> {};
struct Bound : sor<Integer, Float, Infinity> {};
struct NumberOrRange : seq<Bound, opt<Then<&ExpressionStack::make_range, Symbol<'.', '.'>, must<Bound>>>> {};
struct Text : seq<Then<&ExpressionStack::push_other, one<'"'>, until<one<'"'>, opt<one<'\\'>>, any>>, Gap> {};

struct Expression;
template <char Closing>
struct ListEnd : Symbol<Closing> {};
template <auto Open, char Opening, auto Close, char Closing>
using List = seq<Then<Open, Symbol<Opening>>, opt<list_tail<Expression, Symbol<','>>>,
                 Then<Close, must<ListEnd<Closing>>>>;

struct Array : List<&ExpressionStack::open_list, '[', &ExpressionStack::close_array, ']'> {};
struct Set : List<&ExpressionStack::open_list, '{', &ExpressionStack::close_set, '}'> {};
struct Literal : sor<NumberOrRange, Set> {};
struct Union : seq<BTLANG_KEYWORD("union"), Gap> {};
struct Literals : seq<Literal, opt<Then<&ExpressionStack::open_list, Union>,
                                   Then<&ExpressionStack::close_union, list<must<Literal>, Union>>>> {};
struct CallArguments : List<&ItemReader::open_call, '(', &ItemReader::close_call, ')'> {};
struct Word : seq<Then<&ExpressionStack::push_word, identifier>, Gap> {};
struct Index : Then<&ExpressionStack::index_array, Symbol<'['>, must<Integer, Symbol<']'>>> {};
struct Named : seq<Word, sor<CallArguments, Index, Then<&ExpressionStack::look_up>>> {};
struct Expression : sor<Named, Literals, Array, Text> {};

struct Annotation : Then<&ItemReader::end_annotation, sor<seq<Word, opt<CallArguments>>, Text>> {};
struct Annotations : star<Then<&ItemReader::begin_annotation, Symbol<':', ':'>>, must<Annotation>> {};
struct End : Symbol<';'> {};

struct Of : seq<BTLANG_KEYWORD("of"), Gap> {};
struct ArrayOf : seq<BTLANG_KEYWORD("array"), Gap, must<Symbol<'['>>,
                     Then<&ItemReader::set_array_length, must<Integer, Symbol<'.', '.'>, Integer>>,
                     must<Symbol<']'>, Of>> {};
struct Var : seq<Then<&ItemReader::set_variable, BTLANG_KEYWORD("var")>, Gap> {};
struct SetOf : seq<Then<&ItemReader::set_set_type, BTLANG_KEYWORD("set")>, Gap, must<Of>> {};
struct TypeName : sor<BTLANG_KEYWORD("bool"), BTLANG_KEYWORD("int"), BTLANG_KEYWORD("float")> {};
struct BasicType
    : sor<seq<Then<&ItemReader::set_basic_type, TypeName>, Gap>, Then<&ItemReader::set_domain, Literals>> {};
struct Type : sor<seq<ArrayOf, opt<Var>, opt<SetOf>, must<BasicType>>, seq<Var, opt<SetOf>, must<BasicType>>,
                  seq<SetOf, must<BasicType>>, BasicType> {};
struct Name : seq<Then<&ItemReader::set_name, identifier>, Gap> {};
struct Declaration : seq<Type, must<Symbol<':'>, Name>, Annotations,
                         opt<Symbol<'='>, Then<&ItemReader::set_value, must<Expression>>>,
                         Then<&ItemReader::end_declaration, must<End>>> {};

struct PredicateName : seq<Then<&ItemReader::begin_constraint, identifier>, Gap> {};
struct Arguments : List<&ExpressionStack::open_list, '(', &ItemReader::close_arguments, ')'> {};
struct ConstraintItem : seq<BTLANG_KEYWORD("constraint"), Gap, must<PredicateName, Arguments>, Annotations,
                            Then<&ItemReader::end_constraint, must<End>>> {};

// The reader knows its predicates' arguments already.
struct PredicateItem : seq<BTLANG_KEYWORD("predicate"), star<not_one<';'>>, must<End>> {};

struct Goal : sor<seq<BTLANG_KEYWORD("satisfy"), Gap>,
                  Then<&ItemReader::set_objective,
                       sor<BTLANG_KEYWORD("minimize"), BTLANG_KEYWORD("maximize")>, Gap, must<Expression>>> {
};
struct Solve : seq<BTLANG_KEYWORD("solve"), Gap, Annotations, must<Goal, End>> {};
struct File : seq<Gap, star<sor<ConstraintItem, Declaration, PredicateItem>>, must<Solve, eof>> {};

#undef BTLANG_KEYWORD

// Only the rules that stand under `must` have one.
template <class Rule>
struct Expected;
template <char... Letters>
struct Expected<Symbol<Letters...>> {
  static std::string text() { return {'\'', Letters..., '\''}; }
};
template <char Closing>
struct Expected<ListEnd<Closing>> {
  static std::string text() { return fmt::format("a value, ',' or '{}'", Closing); }
};
#define BTLANG_EXPECTED(Rule, what)              \
  template <>                                    \
  struct Expected<Rule> {                        \
    static std::string text() { return (what); } \
  }
BTLANG_EXPECTED(Integer, "an integer");
BTLANG_EXPECTED(Bound, "a number");
BTLANG_EXPECTED(Literal, "a set");
BTLANG_EXPECTED(Expression, "a value");
BTLANG_EXPECTED(Annotation, "an annotation");
BTLANG_EXPECTED(End, "';'");
BTLANG_EXPECTED(Of, "'of'");
BTLANG_EXPECTED(BasicType, "a type");
BTLANG_EXPECTED(Name, "a name");
BTLANG_EXPECTED(PredicateName, "the name of a predicate");
BTLANG_EXPECTED(Arguments, "'('");
BTLANG_EXPECTED(Goal, "'satisfy', 'minimize' or 'maximize'");
BTLANG_EXPECTED(Solve, "a declaration, a constraint or the solve item");
#undef BTLANG_EXPECTED

template <class Rule>
struct Reporting : normal<Rule> {
  template <class Input>
  [[noreturn]] static void raise(const Input& input, ItemReader& reader) {
    if constexpr (std::is_same_v<Rule, eof>) {
      throw reader.stack.error(input.current(), "nothing may follow the solve item");
    } else {
      reader.stack.fail(input.current(), "expected " + Expected<Rule>::text());
    }
  }
};

}  // namespace

Program parse(const Source& source, const StopFlag* stop) {
  const std::string_view text = source.text;
  Program program{source.name};
  ItemReader reader(text, program, stop);
  memory_input<tracking_mode::lazy, eol::lf_crlf, const char*> input(text.data(), text.size(), "");
  tao::pegtl::parse<File, nothing, Reporting>(input, reader);
  return program;
}

}  // namespace btlang::flatzinc
