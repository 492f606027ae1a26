#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "lang/eval/algebra.hpp"
#include "lang/lang.hpp"
#include "lang/syntax/ast.hpp"

namespace btlang {

class Program;
class Selector;
class ModelWriter;
class StateStatements;
class SolutionView;

// Runs a Program's statements and works out its expressions, which fills a Model.
// An Error thrown without a place gets that of the node last passed to `mark`, or last worked out.
class Interpreter {
 public:
  Interpreter(Program& program, const Inputs& inputs);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  Value evaluate(const Node& expression);
  // Checks that the expression is a condition.
  Value evaluate_condition(const Node& expression);
  // What the keys of an Index node select from another collection than its own.
  Value select(const Value& collection, const Node& index);
  // Runs a statement or a Block.
  void execute(const Node& statement);
  void mark(const Node& node) { site_ = &node; }
  // The condition under which the statement being run applies: true, but inside an `if` on variables.
  [[nodiscard]] const Value& guard() const;

  // The term with each global constraint inside it replaced by its definition. Every term that goes into
  // the Model must pass through here.
  Term settled(Term term);

  Algebra& algebra() { return *algebra_; }
  Model& model();
  // Each `var` or `state` so far. Adding one moves the others.
  [[nodiscard]] std::span<const VarArray> arrays() const;

 private:
  const Node* site_ = nullptr;
  std::unique_ptr<Algebra> algebra_;
};

}  // namespace btlang
