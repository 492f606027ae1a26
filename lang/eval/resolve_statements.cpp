// The statements of Resolver.
#include <fmt/format.h>

#include <utility>

#include "lang/error.hpp"
#include "lang/eval/resolver.hpp"
#include "lang/limits.hpp"
#include "lang/syntax/partial_tree.hpp"

namespace btlang {
namespace {

Span first_word(const Node& statement) {
  const std::size_t length = statement.span.text().find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  Span word = statement.span;
  if (length != std::string_view::npos) word.end = word.begin + length;
  return word;
}

[[noreturn]] void throw_misplaced(const Node& statement, std::string_view rule, std::string hint = {}) {
  throw Error(first_word(statement), fmt::format("`{}` {}", first_word(statement).text(), rule),
              std::move(hint));
}

std::string top_level_hint(Syntax kind) {
  if (kind == Syntax::Var) return "declare an array at the top level, or use `aux` for a helper variable";
  return kind == Syntax::Show ? "`show` takes clauses: `show x[i] for i in keys(x) if ...`" : "";
}

}  // namespace

const Node* Resolver::first(Syntax kind) const {
  const auto found = first_.find(kind);
  return found == first_.end() ? nullptr : found->second;
}

void Resolver::resolve_top(Node& statement) {
  sees_answer_ = statement.is(Syntax::Goal) || statement.is(Syntax::Show);
  resolve_statement(statement);
  sees_answer_ = false;
}

void Resolver::check_place(const Node& statement) const {
  const Syntax kind = statement.kind;
  if (kind == Syntax::Assign && !in_move_) {
    throw Error(statement[1].span, "values never change, and only a `move` assigns to its state",
                "name a value with `let x = ...`, or state a rule with `constraint x == ...`");
  }
  if (kind == Syntax::Let || kind == Syntax::For || kind == Syntax::If || kind == Syntax::Assign) return;
  if (in_move_) {
    throw_misplaced(
        statement, "cannot stand in a move, which holds assignments, `let`, `for` and `if`",
        kind == Syntax::Constraint ? "a move's condition is its guard: `move \"label\" if ... {`" : "");
  }
  if (kind == Syntax::Constraint || kind == Syntax::Aux || kind == Syntax::Assert) return;
  if (kind == Syntax::Return) {
    throw_misplaced(statement, "stands only at the end of a `def`",
                    def_ != nullptr ? "to choose a value, write `a if condition else b`" : "");
  }
  if (kind == Syntax::Prefer || kind == Syntax::Move) {
    if (def_ != nullptr) throw_misplaced(statement, "cannot stand in a `def`");
  } else if (scopes_.size() > 1) {
    throw_misplaced(statement, "stands at the top level only", top_level_hint(kind));
  }
}

void Resolver::resolve_statement(Node& statement) {
  check_place(statement);
  first_.try_emplace(statement.kind, &statement);
  switch (statement.kind) {
    case Syntax::Param:
    case Syntax::Var:
    case Syntax::Aux:
    case Syntax::State: return resolve_declarations(statement);
    case Syntax::Let: resolve_expression(statement[1]); return declare(statement[0], Syntax::Let);
    case Syntax::Given:
      resolve_declared_as(statement[0], Syntax::Var, "`given` fixes cells of a `var`");
      return resolve_expression(statement[1]);
    case Syntax::For:
      scopes_.emplace_back();
      resolve_loop(statement[0]);
      resolve_block(statement[1]);
      return scopes_.pop_back();
    case Syntax::If:
      for (Node& part : statement.children)
        part.is(Syntax::Block) ? resolve_block(part) : resolve_expression(part);
      return;
    case Syntax::Def: {
      Callable& function = functions_.emplace_back();
      declare(statement[0], Syntax::Def, &function);
      return resolve_def(statement, function);
    }
    case Syntax::Goal: return resolve_expression(statement[1]);
    case Syntax::Target: return resolve_expression(statement[0]);
    case Syntax::Move: return resolve_move(statement);
    case Syntax::Assign:
      resolve_expression(statement[0]);
      resolve_declared_as(statement[0].is(Syntax::Index) ? statement[0][0] : statement[0], Syntax::State,
                          "a move assigns to a `state`");
      return resolve_expression(statement[2]);
    default: return resolve_with_clauses(statement);
  }
}

void Resolver::resolve_declared_as(Node& name, Syntax kind, std::string_view rule) {
  resolve_expression(name);
  const Binding* binding = name.is(Syntax::Name) ? find(std::string(name.name())).first : nullptr;
  if (binding == nullptr || binding->declared_by != kind) {
    throw Error(name.span, fmt::format("{}, and `{}` is not one", rule, name.span.text()));
  }
}

void Resolver::resolve_block(Node& block) {
  scopes_.emplace_back();
  for (Node& statement : block.children) resolve_statement(statement);
  scopes_.pop_back();
}

void Resolver::resolve_declarations(Node& statement) {
  for (Node& declaration : statement.children) {
    for (Node& axis : declaration[1].children) resolve_expression(axis.is(Syntax::Loop) ? axis[1] : axis);
    resolve_expression(declaration[3]);
    // Only the domain sees the names of the axes.
    scopes_.emplace_back();
    for (Node& axis : declaration[1].children) {
      if (axis.is(Syntax::Loop)) declare(axis[0], Syntax::Loop);
    }
    resolve_expression(declaration[2]);
    scopes_.pop_back();
  }
  for (Node& declaration : statement.children) declare(declaration[0], statement.kind);
}

// The last child is the Clauses, whose names the others see.
void Resolver::resolve_with_clauses(Node& node) {
  const std::size_t depth = scopes_.size();
  // Each clause runs inside the one before it.
  if (node.children.back().children.size() > kMaxNesting) throw_too_deep(node.span);
  for (Node& clause : node.children.back().children) {
    if (clause.is(Syntax::Loop)) {
      scopes_.emplace_back();
      resolve_loop(clause);
    } else {
      resolve_expression(clause[0]);
    }
  }
  for (Node& part : std::span(node.children).first(node.children.size() - 1)) resolve_expression(part);
  scopes_.resize(depth);
}

void Resolver::resolve_loop(Node& loop) {
  resolve_expression(loop[1]);
  declare(loop[0], Syntax::Loop);
}

void Resolver::resolve_move(Node& move) {
  for (Node& part : std::span(move.children).first(3)) resolve_expression(part);
  in_move_ = true;
  resolve_block(move[3]);
  in_move_ = false;
}

void Resolver::resolve_def(Node& def, Callable& function) {
  function.name = def[0].name();
  function.definition = &def;
  for (const Node& parameter : def[1].children) {
    function.parameters.push_back({std::string(parameter[0].name()), parameter[1].present()});
  }
  const std::uint32_t outer_frame_size = std::exchange(frame_size_, function.parameters.size());
  def_ = &function;
  scopes_.emplace_back();
  for (std::uint32_t slot = 0; Node & parameter : def[1].children) {
    resolve_expression(parameter[1]);
    const std::uint32_t next_free = std::exchange(frame_size_, slot++);
    declare(parameter[0], Syntax::Keyword);
    frame_size_ = next_free;
  }
  for (Node& statement : def[2].children) {
    const bool is_result = statement.is(Syntax::Return) && &statement == &def[2].children.back();
    is_result ? resolve_expression(statement[0]) : resolve_statement(statement);
  }
  scopes_.pop_back();
  def_ = nullptr;
  function.frame_size = std::exchange(frame_size_, outer_frame_size);
}

void Resolver::declare(Node& targets, Syntax declared_by, const Callable* function) {
  if (targets.is(Syntax::List)) {
    for (Node& target : targets.children) declare(target, declared_by);
    return;
  }
  targets.global = scopes_.size() == 1;
  targets.slot = targets.global ? global_count_++ : frame_size_++;
  const Binding binding{targets.span, declared_by, targets.slot, function};
  const auto [entry, is_new] = scopes_.back().try_emplace(std::string(targets.name()), binding);
  if (targets.name() == "_") {
    entry->second = binding;
  } else if (!is_new) {
    throw Error(
        targets.span,
        fmt::format("`{}` is already declared, at {}", targets.name(), to_text(entry->second.span.place())),
        "values never change: give this one another name");
  }
}

}  // namespace btlang
