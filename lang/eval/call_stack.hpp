#pragma once

#include <span>
#include <string>
#include <vector>

#include "lang/eval/callable.hpp"
#include "lang/value/printing.hpp"

namespace btlang {

// The calls and loops under way, with their local values. An exception leaves it as it is, so that the
// error can say how it came about.
class CallStack {
 public:
  struct Frame {
    const Callable* function = nullptr;  // Null at the top level.
    const Node* call = nullptr;
    std::size_t base = 0;
    std::size_t first_loop = 0;
    Value guard = Value::boolean(true);  // The `if`s on variables around the statement being run.
    std::vector<Value> constraints;      // Those of a def's body so far.
    bool declares_aux = false;
  };

  struct Loop {
    const Node* targets;
    std::size_t passes;
  };

  // Drops every call, and makes a top-level frame. Measures the C++ stack from the caller.
  void reset(std::size_t frame_size);

  Value& local(std::uint32_t slot) { return locals_[base_ + slot]; }
  Frame& top() { return frames_.back(); }
  [[nodiscard]] const Frame& top() const { return frames_.back(); }
  [[nodiscard]] std::span<const Frame> calls() const { return std::span(frames_).subspan(1); }
  [[nodiscard]] bool in_call() const { return frames_.size() > 1; }
  [[nodiscard]] bool in_library() const { return in_call() && top().function->in_library; }

  // A call pushes an argument for each parameter, then enters.
  void push_argument(Value value) { locals_.push_back(std::move(value)); }
  void enter(const Callable& function, const Node& call);
  void leave();

  // While a loop's targets hold their values.
  void enter_loop(const Node& targets, std::size_t passes) { loops_.push_back({&targets, passes}); }
  void leave_loop() { loops_.pop_back(); }
  [[nodiscard]] std::span<const Loop> loops() const { return loops_; }

  // The call by which the spec's own code entered the library, or else `site`.
  [[nodiscard]] const Node* outside_library(const Node* site) const;
  // Appends the loop values of a frame, such as "r = 2, c = 5".
  void append_loop_values(std::string& text, std::size_t frame, const SymbolNamer& namer) const;
  // The loop values and calls of the spec's own code, innermost first.
  [[nodiscard]] std::vector<std::string> trace(const SymbolNamer& namer) const;

 private:
  void append_bindings(std::string& text, const Node& targets, std::size_t base,
                       const SymbolNamer& namer) const;
  [[nodiscard]] std::string describe_call(const Frame& frame, const SymbolNamer& namer) const;

  std::vector<Value> locals_;
  std::vector<Frame> frames_;
  std::vector<Loop> loops_;
  std::size_t base_ = 0;
  std::uintptr_t stack_start_ = 0;
};

}  // namespace btlang
