#pragma once

#include <deque>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lang/eval/library.hpp"
#include "lang/eval/resolver.hpp"
#include "lang/lang.hpp"

namespace btlang {

// A spec and the files that it imports: parsed, resolved, and checked as far as can be done without running
// it.
class Program {
 public:
  // Throws Error.
  Program(Source source, BuiltinGroups builtins);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // The top-level statements in order, without `import`, `goal`, `show` and the givens that were replaced.
  [[nodiscard]] std::span<const Node* const> statements() const { return statements_; }
  [[nodiscard]] const Node* goal_statement() const {
    return parts_.goals.empty() ? nullptr : parts_.goals[0];
  }
  [[nodiscard]] std::span<const Node* const> shows() const { return parts_.shows; }
  [[nodiscard]] StatedGoal goal() const { return goal_; }
  [[nodiscard]] bool has_state() const { return resolver_.first(Syntax::State) != nullptr; }
  [[nodiscard]] bool has_wishes() const { return resolver_.first(Syntax::Prefer) != nullptr; }
  // Whether a `show`, or a function that one calls, uses this top-level name.
  [[nodiscard]] bool is_shown(std::uint32_t slot) const { return shown_[slot]; }
  [[nodiscard]] std::span<const Diagnostic> warnings() const { return resolver_.warnings(); }

  [[nodiscard]] std::uint32_t global_count() const { return resolver_.global_count(); }
  [[nodiscard]] std::uint32_t frame_size() const { return resolver_.frame_size(); }
  // Each file's, and each expression's from outside.
  [[nodiscard]] const std::deque<Node>& trees() const { return trees_; }
  Library& library() { return library_; }

  // An expression from outside the spec, which sees only the library, as a function without parameters.
  const Callable& add_expression(Source source);

 private:
  // The statements that a file's own replace.
  struct Replaceable {
    std::vector<const Node*> givens;
    std::vector<const Node*> goals;
    std::vector<const Node*> shows;
  };

  Replaceable load(Source source, std::size_t depth);
  void import(const Node& statement, std::size_t depth, Replaceable& imported);
  void find_shown_names();
  void check_goal();
  void check_state_spec() const;
  void check_answer_names() const;

  std::deque<Source> sources_;
  std::deque<Node> trees_;
  std::deque<Callable> expressions_;
  std::set<std::string> loaded_;
  Library library_;
  Resolver resolver_{library_};
  std::vector<const Node*> statements_;
  Replaceable parts_;
  std::vector<bool> shown_;
  StatedGoal goal_ = StatedGoal::One;
};

// A path that a spec names, which starts from the folder of that spec.
std::string path_beside(const Source& spec, std::string_view path);

}  // namespace btlang
