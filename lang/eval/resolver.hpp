#pragma once

#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/error.hpp"
#include "lang/eval/callable.hpp"

namespace btlang {

class Library;

// What `goal` and `show` see of the answer. They have the first top-level slots, in this order.
enum class AnswerName : std::uint8_t { Penalty, Steps, Cost, Moves, Path };
inline constexpr std::array<std::string_view, 5> kAnswerNames{"penalty", "steps", "cost", "moves", "path"};

// Gives each Name its slot and each Call its function, and checks that statements stand where they may.
// Throws Error.
class Resolver {
 public:
  struct Binding {
    Span span;
    Syntax declared_by = Syntax::Let;
    std::uint32_t slot = 0;
    const Callable* function = nullptr;
  };

  explicit Resolver(Library& library) : library_(&library) {}

  // A top-level statement other than `import`. The node must stay where it is.
  void resolve_top(Node& statement);
  void resolve_def(Node& def, Callable& function);
  void resolve_expression(Node& node);

  [[nodiscard]] const Binding* top_level_name(const std::string& name) const;
  [[nodiscard]] std::uint32_t global_count() const { return global_count_; }
  [[nodiscard]] std::uint32_t frame_size() const { return frame_size_; }
  [[nodiscard]] std::span<const Diagnostic> warnings() const { return warnings_; }
  // The first statement of a kind, however deep it stands, or null.
  [[nodiscard]] const Node* first(Syntax kind) const;

 private:
  using Scope = std::unordered_map<std::string, Binding>;

  // statements
  void resolve_statement(Node& statement);
  void check_place(const Node& statement) const;
  void resolve_block(Node& block);
  void resolve_declarations(Node& statement);
  void resolve_with_clauses(Node& node);
  void resolve_loop(Node& loop);
  void resolve_move(Node& move);
  void resolve_declared_as(Node& name, Syntax kind, std::string_view rule);
  void declare(Node& targets, Syntax declared_by, const Callable* function = nullptr);

  // expressions
  void resolve_name(Node& name);
  void resolve_call(Node& call);
  void check_for_missing_prefix(const Node& literal);
  const Callable* find_function(const Node& name);
  [[nodiscard]] std::pair<const Binding*, bool> find(const std::string& name) const;
  [[noreturn]] void throw_unknown(const Node& name, std::string_view what) const;

  Library* library_;
  std::vector<Scope> scopes_{1};  // The first is the top level.
  std::deque<Callable> functions_;
  std::unordered_map<Syntax, const Node*> first_;
  std::uint32_t global_count_ = kAnswerNames.size();
  std::uint32_t frame_size_ = 0;
  const Callable* def_ = nullptr;  // The one whose body this is.
  bool in_move_ = false;
  bool sees_answer_ = false;
  std::vector<Diagnostic> warnings_;
  const char* last_warned_ = nullptr;
};

}  // namespace btlang
