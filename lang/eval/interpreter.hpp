#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "lang/eval/algebra.hpp"
#include "lang/eval/call_stack.hpp"
#include "lang/eval/definitions.hpp"
#include "lang/eval/model_writer.hpp"
#include "lang/eval/overrides.hpp"
#include "lang/eval/selector.hpp"
#include "lang/eval/solution_view.hpp"
#include "lang/eval/state_statements.hpp"
#include "lang/eval/watch.hpp"
#include "lang/lang.hpp"

namespace btlang {

// Runs a Program's statements and works out its expressions, which fills a Model.
// An Error thrown without a place gets that of the node last passed to `mark`, or last worked out.
class Interpreter {
 public:
  Interpreter(Program& program, const Inputs& inputs);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // These two throw Error, with its place and trace, or BuildStopped.
  void build();
  std::vector<Value> show(std::span<const Int> values, std::span<const std::uint32_t> moves);

  // What the build made.
  [[nodiscard]] const ModelWriter& writer() const { return writer_; }
  [[nodiscard]] const StateStatements& states() const { return states_; }
  [[nodiscard]] std::span<const Diagnostic> warnings() const { return warnings_; }
  [[nodiscard]] std::span<const Int> objective_denominators() const { return objective_denominators_; }
  [[nodiscard]] bool has_ranked_objective() const { return has_ranked_objective_; }

  // For built-ins and the state statements.
  Value evaluate(const Node& expression) {
    if (expression.is(Syntax::Name) && !expression.global) return stack_.local(expression.slot);
    return expression.is(Syntax::Literal) ? expression.value : evaluate_other(expression);
  }
  // Checks that the expression is a condition.
  Value evaluate_condition(const Node& expression);
  // What the keys of an Index node select from another collection than its own.
  Value select(Value collection, const Node& index);
  Value call_library(std::string_view name, std::span<const Value> arguments);
  // Runs a statement or a Block.
  void execute(const Node& statement);
  void mark(const Node& node) { site_ = &node; }
  // The node being worked out, or the call by which the spec's own code entered the library.
  [[nodiscard]] const Node& user_site() const { return *stack_.outside_library(site_); }
  // The condition under which the statement being run applies: true, but inside an `if` on variables.
  [[nodiscard]] const Value& guard() const { return stack_.top().guard; }
  // The statement's place, with the values of the loops around it.
  OriginId origin(const Node& statement, std::string_view label);
  // The term with each global constraint inside it replaced by its definition. Every term that goes into
  // the Model must pass through here.
  Term settled(Term term) { return definitions_.expanded(term); }
  // Long work calls this often, so that it can be stopped.
  void poll() {
    if (watch_.is_due()) look_up();
  }

  Algebra& algebra() { return *algebra_; }
  Selector& selector() { return *selector_; }
  Model& model() { return writer_.model(); }
  // Each `var` or `state` so far. Adding one moves the others.
  [[nodiscard]] std::span<const VarArray> arrays() const { return writer_.arrays(); }

 private:
  // Called for each pass of some clauses, with the condition that their filters put on it. False ends them.
  using Pass = std::function<bool(const Value& filter)>;
  enum class Filters : std::uint8_t { Constant, Variable };

  // interpreter.cpp
  void guarded(const std::function<void()>& work);
  void start_algebra(Terms& terms);
  void bind_answer_names(std::span<const Int> values, std::span<const std::uint32_t> moves);
  void look_up();
  void release_after_build();
  void note_running(const Node& statement) const {
    if (inputs_->running != nullptr && !stack_.in_call())
      inputs_->running->store(&statement.span, std::memory_order_relaxed);
  }

  // slips.cpp
  void report_foreign_string(const Value& string, const Alphabet& alphabet, Algebra::Meeting meeting);
  [[nodiscard]] const Node* literal_in_calls(const Value& string) const;
  void warn_of_near_miss(const Value& string, const Alphabet& alphabet);
  void warn(std::string message, std::string hint);
  void report_partial_key(const Symbol& key, const Value& keys);

  // expressions.cpp
  Value evaluate_other(const Node& expression);
  const Value& global_value(const Node& name);
  Value evaluate_format(const Node& node);
  Value evaluate_list(const Node& node);
  Value evaluate_map(const Node& node);
  Value evaluate_prefix(const Node& node);
  Value evaluate_arithmetic(const Node& node);
  Value evaluate_long_sum(Value first, const Node& node, std::size_t next);
  Value evaluate_comparison(const Node& node);
  Value evaluate_range(const Node& node);
  Value evaluate_logic(const Node& node);
  Value evaluate_conditional(const Node& node);
  Value evaluate_tuple(Value first, std::span<const Node> rest);

  // indexing.cpp
  Value select_rest(const Value& part, std::vector<Subscript> keys, std::span<const Node> rest,
                    const Node& index);
  void evaluate_keys(std::span<const Node> nodes, std::vector<Subscript>& keys);
  Value compare_with_each(const Node& comparison, const Value& item, const Node& other);
  Value evaluate_membership(const Node& node);

  // loops.cpp
  void bind(const Node& targets, Value value);
  bool run_clauses(std::span<const Node> clauses, Filters filters, const Value& filter, const Pass& pass);
  template <class Visit>
  void run_clauses(const Node& clauses, Filters filters, const Visit& pass) {
    run_clauses(clauses.children, filters, Value::boolean(true), std::cref(pass));
  }
  bool run_loop(std::span<const Node> clauses, Filters filters, const Value& filter, const Pass& pass);
  [[nodiscard]] std::optional<Wide> total_passes(const Node& clauses) const;
  void check_rows(const Node& comprehension, const Value& first);
  void check_passes(const Node& comprehension, std::size_t done);
  Value evaluate_comprehension(const Node& node);

  // calls.cpp
  Value evaluate_call(const Node& call);
  Value call_builtin(const Node& call, bool for_loop = false);
  Value call_def(const Callable& function, const Node& call);

  // statements.cpp
  void execute_if(std::span<const Node> branches);
  void execute_constraint(const Node& statement);
  void execute_prefer(const Node& statement);
  void execute_assert(const Node& statement);
  void execute_goal();
  Value guarded_condition(const Node& statement, const Value& filter);
  void require(const Value& condition, const Node& statement, const Node* label = nullptr);
  OriginId labelled_origin(const Node& statement, const Node* label);

  // declarations.cpp
  VarArray shape_of(const Node& declaration, std::size_t most_cells);
  std::vector<Value> domains_of(const Node& declaration, const VarArray& array);
  void declare_variables(const Node& statement, const Node& declaration);
  void declare_param(const Node& declaration);
  Value param_value(const Node& declaration);
  void check_domains(const Node& declaration, const VarArray& array, std::span<const Value> cells);
  void execute_given(const Node& statement);

  Program* program_;
  const Inputs* inputs_;
  Overrides overrides_;
  std::string_view input_in_use_;  // The setting or data file whose value is being checked, if any.

  ModelWriter writer_;
  Alphabets alphabets_;
  LoadedData data_;
  std::optional<Algebra> algebra_;
  std::optional<Selector> selector_;
  Definitions definitions_{*this};
  StateStatements states_{*this};

  std::vector<Value> globals_;
  CallStack stack_;
  const Node* site_ = nullptr;
  SymbolNamer name_symbol_;
  std::string loop_values_;

  std::vector<Value> penalties_;
  std::vector<Int> objective_denominators_;
  bool has_ranked_objective_ = false;
  std::vector<Diagnostic> warnings_;
  std::unordered_set<const Node*> warned_;
  std::unordered_set<Value, ValueHash> foreign_strings_;  // Those that were looked at for a near miss.
  std::size_t words_compared_ = 0;

  // While solutions are shown, the Model is finished, and any terms go elsewhere.
  std::optional<SolutionView> solution_;
  std::optional<Terms> scratch_terms_;

  Watch watch_;
};

}  // namespace btlang
