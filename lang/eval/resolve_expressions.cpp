// The names and calls of Resolver.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "lang/error.hpp"
#include "lang/eval/builtin.hpp"
#include "lang/eval/library.hpp"
#include "lang/eval/resolver.hpp"
#include "lang/limits.hpp"
#include "lang/syntax/partial_tree.hpp"
#include "lang/value/distinct_values.hpp"
#include "lang/value/exact.hpp"

namespace btlang {
namespace {

// Names that other languages have, and what to write here.
constexpr auto kForeignNames = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"True", "true"},
     {"False", "false"},
     {"None", "none"},
     {"null", "none"},
     {"forall", "all(... for i in xs)"},
     {"exists", "any(... for i in xs)"},
     {"length", "len"},
     {"list", "values"},
     {"set", "distinct(xs)`, or on variables `count_distinct(xs)"},
     {"float", "number(text)"},
     {"trim", "strip"},
     {"flatten", "flat"},
     {"product", "prod`, or for all pairs `[(a, b) for a in xs for b in ys]"},
     {"permutations", "alldifferent(p)` on variables; constants have only `combinations(xs, k)"},
     {"chr", "\"ABCDEFGHIJKLMNOPQRSTUVWXYZ\"[i]"},
     {"ord", "index(\"ABCDEFGHIJKLMNOPQRSTUVWXYZ\", letter)"},
     {"pow", "x ** y"},
     {"transpose", "columns"}});

constexpr auto kForeignParameters = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"key", "put the key first in pairs, as in `sorted((age[p], p) for p in people)`"},
     {"reverse", "write `reversed(sorted(xs))`"},
     {"default", "add the default to the list, as in `max(xs + [0])`"}});

template <class Table>
const typename Table::value_type* entry_for(const Table& table, std::string_view word) {
  const auto* const found = std::ranges::find(table, word, &Table::value_type::first);
  return found == table.end() ? nullptr : found;
}

std::string signature(const Callable& function) {
  std::vector<std::string> parts;
  for (const auto& [name, optional] : function.parameters) parts.push_back(optional ? name + " = ..." : name);
  return fmt::format("it is `{}({})`", function.name, fmt::join(parts, ", "));
}

bool is_declared_below(const Node& name) {
  const std::string_view below = std::string_view(name.span.source->text).substr(name.span.end);
  return std::ranges::any_of(std::array{"let", "var", "param", "def", "state"}, [&](const char* word) {
    return std::ranges::any_of(std::string_view(" [(,"), [&](char next) {
      return below.find(fmt::format("\n{} {}{}", word, name.name(), next)) != std::string_view::npos;
    });
  });
}

// `min(a, b)` becomes `min([a, b])`.
void pack_arguments(Node& call, Builtin::Style style) {
  const std::size_t fewest = style == Builtin::Style::AlwaysPacked ? 1 : 2;
  const bool packs = style == Builtin::Style::AlwaysPacked || style == Builtin::Style::Packed;
  if (!packs || call.children.size() <= fewest ||
      std::ranges::any_of(call.children, [](const Node& argument) { return argument.is(Syntax::Keyword); })) {
    return;
  }
  std::vector<Node> arguments(std::make_move_iterator(call.children.begin() + 1),
                              std::make_move_iterator(call.children.end()));
  call.children.resize(1);
  call.children.push_back(make_node(Syntax::List, call.span, std::move(arguments)));
}

std::size_t parameter_named(const Callable& function, const Node& name) {
  const auto found = std::ranges::find(function.parameters, name.name(), &Callable::Parameter::name);
  if (found == function.parameters.end()) {
    const auto* const known = entry_for(kForeignParameters, name.name());
    throw Error(
        name.span, fmt::format("`{}` has no parameter `{}`", function.name, name.name()),
        known != nullptr ? std::string(known->second) : signature(function) + "; to compare, write `==`");
  }
  return static_cast<std::size_t>(found - function.parameters.begin());
}

// Leaves a child for each parameter: Absent for one that takes its default.
void order_arguments(Node& call, const Callable& function) {
  std::vector<Node> ordered(function.parameters.size() + 1);
  bool named = false;
  for (std::size_t at = 1; at < call.children.size(); ++at) {
    Node& argument = call[at];
    const bool has_name = argument.is(Syntax::Keyword);
    if (named && !has_name)
      throw Error(argument.span, "an argument without a name cannot follow one with a name");
    named = has_name;
    const std::size_t place = has_name ? parameter_named(function, argument[0]) + 1 : at;
    if (place >= ordered.size()) {
      throw Error(argument.span, fmt::format("too many arguments for `{}`", function.name),
                  signature(function) + "; a list of values is written in [ ]");
    }
    if (ordered[place].present()) throw Error(argument.span, "this argument is given twice");
    ordered[place] = std::move(has_name ? argument[1] : argument);
  }
  for (std::size_t at = 0; at < function.parameters.size(); ++at) {
    const bool leaves_gap =
        function.builtin != nullptr && at + 2 < ordered.size() && ordered[at + 2].present();
    if (ordered[at + 1].present() || (function.parameters[at].optional && !leaves_gap)) continue;
    throw Error(call.span,
                fmt::format("`{}` needs its argument `{}`", function.name, function.parameters[at].name),
                signature(function));
  }
  ordered[0] = std::move(call[0]);
  call.children = std::move(ordered);
}

bool is_constant(const Node& node) {
  return node.is(Syntax::Literal) || (node.is(Syntax::List) && !node.value.is(Kind::None));
}

// What is written out need not be made again in each pass of a loop.
void work_out_constants(Node& node) {
  if (node.is(Syntax::Prefix) && node[0].op == Operator::Subtract && node[1].is(Syntax::Literal) &&
      node[1].value.is(Kind::Number)) {
    node = make_literal(node.span, exact::negative(node[1].value));
  } else if (node.is(Syntax::List) && std::ranges::all_of(node.children, is_constant)) {
    std::vector<Value> items(node.children.size());
    std::ranges::transform(node.children, items.begin(), &Node::value);
    node.value = items.size() == 2 ? Value::pair(items[0], items[1]) : Value::list(std::move(items));
  } else if (node.is(Syntax::Map)) {
    DistinctValues keys;
    for (std::size_t at = 0; at < node.children.size(); at += 2) {
      const Node& key = node[at];
      if (!key.is(Syntax::Literal) || key.value.is(Kind::None) || keys.add(key.value) != at / 2) return;
    }
    node.value = std::move(keys).list();
  }
}

}  // namespace

const Resolver::Binding* Resolver::top_level_name(const std::string& name) const {
  const auto found = scopes_[0].find(name);
  return found == scopes_[0].end() ? nullptr : &found->second;
}

// The innermost binding, if any, and whether it is at the top level.
std::pair<const Resolver::Binding*, bool> Resolver::find(const std::string& name) const {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    if (const auto found = scopes_[depth].find(name); found != scopes_[depth].end())
      return {&found->second, depth == 0};
  }
  return {nullptr, false};
}

void Resolver::resolve_expression(Node& node) {
  poll_stop();
  switch (node.kind) {
    case Syntax::Name: return resolve_name(node);
    case Syntax::Call: return resolve_call(node);
    case Syntax::Comprehension:
    case Syntax::MapComprehension: return resolve_with_clauses(node);
    case Syntax::Literal: return check_for_missing_prefix(node);
    default:
      for (Node& child : node.children) {
        if (!node.is(Syntax::Format) || !child.is(Syntax::Literal)) resolve_expression(child);
      }
      work_out_constants(node);
  }
}

// As in `"x is {x}"`.
void Resolver::check_for_missing_prefix(const Node& literal) {
  if (!literal.value.is(Kind::String)) return;
  const std::string_view text = literal.value.as_string();
  const std::size_t last_close = text.rfind('}');
  for (std::size_t open = text.find('{'); last_close != std::string_view::npos && open < last_close;
       open = text.find('{', open + 1)) {
    const std::size_t end = text.find_first_of("{}:[.( +-*/%", open + 1);
    const std::string name(text.substr(open + 1, end - open - 1));
    const bool is_value =
        find(name).first != nullptr || (sees_answer_ && std::ranges::count(kAnswerNames, name) > 0);
    if (!is_value && (text[end] != '(' || std::ranges::count(library_->public_names(), name) == 0)) continue;
    // Names that are declared together have copies of one node.
    if (std::exchange(last_warned_, literal.span.text().data()) == literal.span.text().data()) return;
    warnings_.push_back(
        {.message = fmt::format("this string has no `f` before it, so `{}` stays as it is",
                                text.substr(open, text.find('}', open) + 1 - open)),
         .place = literal.span.place(),
         .hint = R"(write `f"...{x}..."` to put the value in, or `f"...{{x}}..."` to keep the braces)",
         .warning = true});
    return;
  }
}

void Resolver::resolve_name(Node& name) {
  const auto [binding, global] = find(std::string(name.name()));
  const auto* const answer = std::ranges::find(kAnswerNames, name.name());
  if (binding != nullptr && binding->function == nullptr) {
    name.global = global;
    name.slot = binding->slot;
  } else if (binding == nullptr && sees_answer_ && answer != kAnswerNames.end()) {
    name.global = true;
    name.slot = static_cast<std::uint32_t>(answer - kAnswerNames.begin());
  } else if (binding == nullptr && name.name() == "bool") {
    name = make_literal(name.span, Value::pair(Value::boolean(false), Value::boolean(true)));
  } else if (name.name() != "int" && !is_declared_below(name) && find_function(name) != nullptr) {
    throw Error(name.span, fmt::format("`{}` is a function, and can only be called", name.name()),
                signature(*find_function(name)));
  } else {
    throw_unknown(name, "name");
  }
}

// A value is never called, so a value's name does not hide a function.
const Callable* Resolver::find_function(const Node& name) {
  const Binding* own = top_level_name(std::string(name.name()));
  if (own != nullptr && own->function != nullptr) return own->function;
  const bool in_library = def_ != nullptr && def_->in_library;
  return name.name().starts_with('_') && !in_library ? nullptr : library_->find(name.name());
}

void Resolver::resolve_call(Node& call) {
  call.function = find_function(call[0]);
  if (call.function == nullptr) {
    if (find(std::string(call[0].name())).first == nullptr) throw_unknown(call[0], "function");
    throw Error(call[0].span, fmt::format("`{}` is not a function", call[0].name()),
                "an index stands in [ ], and a product has its `*`");
  }
  if (call.function->builtin != nullptr) pack_arguments(call, call.function->builtin->style);
  order_arguments(call, *call.function);
  for (Node& argument : std::span(call.children).subspan(1)) resolve_expression(argument);
}

void Resolver::throw_unknown(const Node& name, std::string_view what) const {
  std::vector<std::string> candidates;
  for (const Scope& scope : scopes_) {
    for (const auto& entry : scope) candidates.push_back(entry.first);
  }
  std::ranges::sort(candidates);
  std::ranges::copy(what == "function" ? library_->public_names() : std::vector<std::string>{"bool"},
                    std::back_inserter(candidates));
  std::string hint = did_you_mean(name.name(), candidates);
  const auto* const foreign = entry_for(kForeignNames, name.name());
  if (is_declared_below(name)) {
    hint = "it is declared further down, and a name must be declared before its use";
  } else if (foreign != nullptr) {
    hint = fmt::format("write `{}`", foreign->second);
  } else if (std::ranges::find(kAnswerNames, name.name()) != kAnswerNames.end() && hint.empty()) {
    hint = fmt::format("the answer's `{}` is seen only by `goal` and `show`", name.name());
  } else if (name.span.source->text.find(fmt::format("\"{}\"", name.name())) != std::string::npos) {
    hint = fmt::format("a string stands in quotes: \"{}\"", name.name());
  } else if (hint.empty() &&
             name.span.source->text.find(fmt::format("let {} ", name.name())) < name.span.begin) {
    hint = "a `let` inside `{ }` is seen only there";
  } else if (name.name() == "int") {
    hint = "a variable needs bounds, as in `var x in 0..100`";
  }
  throw Error(name.span, fmt::format("unknown {} `{}`", what, name.name()), hint);
}

}  // namespace btlang
