#include "lang/eval/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "lang/data/data.hpp"
#include "lang/limits.hpp"
#include "lang/syntax/parser.hpp"
#include "lang/syntax/partial_tree.hpp"

namespace btlang {
namespace {

constexpr auto kGoals =
    std::to_array<std::pair<std::string_view, StatedGoal>>({{"one", StatedGoal::One},
                                                            {"all", StatedGoal::All},
                                                            {"count", StatedGoal::Count},
                                                            {"unique", StatedGoal::Unique},
                                                            {"minimize", StatedGoal::Optimise},
                                                            {"maximize", StatedGoal::Optimise}});

// The same for every way of naming a file.
std::string file_identity(const std::string& path) {
  std::error_code failure;
  const auto canonical = std::filesystem::canonical(path, failure);
  return failure ? path : canonical.string();
}

void append(std::vector<const Node*>& to, const std::vector<const Node*>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

const Node* find_use(const Node& node, AnswerName name) {
  if (node.is(Syntax::Name) && node.global && node.slot == static_cast<std::uint32_t>(name)) return &node;
  for (const Node& child : node.children) {
    if (const Node* use = find_use(child, name)) return use;
  }
  return nullptr;
}

[[noreturn]] void throw_second(const Node& second, const Node& first, std::string_view what,
                               std::string hint = {}) {
  throw Error(second.span, fmt::format("there is already {}, at {}", what, to_text(first.span.place())),
              std::move(hint));
}

StatedGoal goal_named(const Node& statement) {
  const std::string_view word = statement[0].name();
  const auto* const found = std::ranges::find_if(kGoals, [&](auto goal) { return goal.first == word; });
  if (found == kGoals.end()) {
    std::vector<std::string> words;
    for (const auto& goal : kGoals) words.emplace_back(goal.first);
    const std::string near = did_you_mean(word, words);
    throw Error(
        statement[0].span, fmt::format("unknown goal `{}`", word),
        near.empty() ? "a goal is `one`, `all`, `count`, `unique`, `minimize ...` or `maximize ...`" : near);
  }
  if (statement[1].present() != (found->second == StatedGoal::Optimise)) {
    throw Error(statement.span, fmt::format("`goal {}` {} an objective", word,
                                            statement[1].present() ? "does not take" : "needs"));
  }
  return found->second;
}

}  // namespace

std::string path_beside(const Source& spec, std::string_view path) {
  const auto whole = std::filesystem::path(spec.name).parent_path() / path;
  return whole == "-" ? "./-" : whole.string();  // A spec never names standard input.
}

Program::Program(Source source, BuiltinGroups builtins) : library_(std::move(builtins)) {
  parts_ = load(std::move(source), 0);
  std::erase_if(statements_, [&](const Node* statement) {
    return statement->is(Syntax::Given) && std::ranges::find(parts_.givens, statement) == parts_.givens.end();
  });
  for (const Node* given : parts_.givens) {
    const auto same_array = [&](const Node* other) { return (*other)[0].slot == (*given)[0].slot; };
    const Node* first = *std::ranges::find_if(parts_.givens, same_array);
    if (first != given) throw_second(*given, *first, fmt::format("a `given {}`", (*given)[0].name()));
  }
  check_state_spec();
  check_answer_names();
  check_goal();
  find_shown_names();
}

Program::Replaceable Program::load(Source source, std::size_t depth) {
  Node& tree = trees_.emplace_back(parse_file(sources_.emplace_back(std::move(source))));
  Replaceable own;
  Replaceable imported;
  for (Node& statement : tree.children) {
    if (statement.is(Syntax::Import)) {
      import(statement, depth, imported);
      continue;
    }
    resolver_.resolve_top(statement);
    if (statement.is(Syntax::Given)) own.givens.push_back(&statement);
    (statement.is(Syntax::Goal)   ? own.goals
     : statement.is(Syntax::Show) ? own.shows
                                  : statements_)
        .push_back(&statement);
  }
  if (own.goals.empty()) own.goals = imported.goals;
  if (own.shows.empty()) own.shows = imported.shows;
  std::erase_if(imported.givens, [&](const Node* given) {
    return std::ranges::any_of(own.givens,
                               [&](const Node* mine) { return (*mine)[0].slot == (*given)[0].slot; });
  });
  append(own.givens, imported.givens);
  return own;
}

void Program::import(const Node& statement, std::size_t depth, Replaceable& imported) {
  const std::string path = path_beside(*statement.span.source, statement[0].value.as_string());
  loaded_.insert(file_identity(statement.span.source->name));
  if (!loaded_.insert(file_identity(path)).second) return;
  if (depth == kMaxImportDepth) {
    throw Error(statement.span,
                fmt::format("imports are nested too deeply: the limit is {}", kMaxImportDepth));
  }
  try {
    const Replaceable parts = load({path, read_text_file(path)}, depth + 1);
    append(imported.givens, parts.givens);
    append(imported.goals, parts.goals);
    append(imported.shows, parts.shows);
  } catch (Error& error) {
    Diagnostic& diagnostic = error.diagnostic();
    if (diagnostic.place) {
      diagnostic.notes.push_back("imported at " + to_text(statement.span.place()));
    } else {
      diagnostic.place = statement[0].span.place();
    }
    throw;
  }
}

void Program::check_state_spec() const {
  const Node* state = resolver_.first(Syntax::State);
  if (state == nullptr) {
    for (const Syntax kind : {Syntax::Move, Syntax::Target}) {
      if (const Node* stray = resolver_.first(kind)) {
        throw Error(stray->span, "`move` and `target` belong to a spec with `state`",
                    "declare one, as in `state x in 0..9 = 0`");
      }
    }
    return;
  }
  for (const Syntax kind : {Syntax::Var, Syntax::Aux, Syntax::Prefer}) {
    const Node* stray = resolver_.first(kind);
    if (stray == nullptr) continue;
    const bool state_is_later =
        stray->span.source == state->span.source && stray->span.begin < state->span.begin;
    throw Error((state_is_later ? state : stray)->span, "a spec with `state` has no `var`, `aux` or `prefer`",
                "a spec either fills in variables, or looks for a sequence of moves");
  }
  const Node* target = resolver_.first(Syntax::Target);
  if (target == nullptr)
    throw Error(state->span, "a spec with `state` needs a `target`", "add `target CONDITION`");
  for (const Node* statement : statements_) {
    if (statement->is(Syntax::Target) && statement != target) {
      throw_second(*statement, *target, "a `target`", "join the two with `and` or `or`");
    }
  }
}

void Program::check_answer_names() const {
  std::vector<const Node*> users = parts_.goals;
  append(users, parts_.shows);
  for (std::size_t slot = 0; slot < kAnswerNames.size(); ++slot) {
    const auto name = static_cast<AnswerName>(slot);
    const std::string word(kAnswerNames[slot]);
    const std::string_view cause = name == AnswerName::Penalty ? "`prefer`" : "`state`";
    const bool exists = name == AnswerName::Penalty ? has_wishes() : has_state();
    if (const auto* own = resolver_.top_level_name(word); own != nullptr && exists) {
      throw Error(own->span, fmt::format("a spec with {} has its own `{}`", cause, word),
                  "choose another name");
    }
    for (const Node* user : users) {
      if (const Node* use = exists ? nullptr : find_use(*user, name)) {
        throw Error(use->span, fmt::format("unknown name `{}`", word),
                    fmt::format("only a spec with {} has it", cause));
      }
    }
  }
}

void Program::check_goal() {
  if (parts_.goals.size() > 1) throw_second(*parts_.goals[1], *parts_.goals[0], "a `goal`");
  if (parts_.goals.empty()) {
    goal_ = has_wishes() ? StatedGoal::Optimise : StatedGoal::One;
    return;
  }
  const Node& statement = *parts_.goals[0];
  const Node& objective = statement[1];
  goal_ = goal_named(statement);
  if (has_wishes() &&
      (statement[0].name() != "minimize" || find_use(objective, AnswerName::Penalty) == nullptr)) {
    throw Error(statement.span, "with `prefer`, the goal must minimize something that depends on `penalty`",
                "write `goal minimize penalty`, or rank objectives: `goal minimize (penalty, ...)`");
  }
  if (has_state() && objective.present() &&
      !(objective.is(Syntax::Name) && (objective.name() == "steps" || objective.name() == "cost"))) {
    throw Error(objective.span, "the objective of a state spec is `steps` or `cost`");
  }
}

void Program::find_shown_names() {
  shown_.resize(global_count());
  std::set<const Callable*> called;
  for (std::vector<const Node*> open = parts_.shows; !open.empty();) {
    const Node& node = *open.back();
    open.pop_back();
    if (node.is(Syntax::Name) && node.global) shown_[node.slot] = true;
    if (node.function != nullptr && !node.function->in_library && called.insert(node.function).second) {
      open.push_back(node.function->definition);
    }
    for (const Node& child : node.children) open.push_back(&child);
  }
}

const Callable& Program::add_expression(Source source) {
  Node expression = parse_expression(sources_.emplace_back(std::move(source)));
  const Span span = expression.span;
  const Node body =
      make_node(Syntax::Block, span, {make_node(Syntax::Return, span, {std::move(expression)})});
  const Node name{.kind = Syntax::Name, .span = span, .value = Value::string("")};
  Callable& function = expressions_.emplace_back();
  Resolver(library_).resolve_def(
      trees_.emplace_back(make_node(Syntax::Def, span, {name, make_node(Syntax::Group, span), body})),
      function);
  return function;
}

}  // namespace btlang
