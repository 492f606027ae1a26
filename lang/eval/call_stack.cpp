#include "lang/eval/call_stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/error.hpp"
#include "lang/limits.hpp"

namespace btlang {
namespace {

using namespace std::string_view_literals;

// Of a deep recursion, a trace shows this many frames at each end.
constexpr std::size_t kTracedFrames = 3;

std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

void CallStack::reset(std::size_t frame_size) {
  locals_.resize(frame_size);
  frames_.assign(1, Frame{});
  loops_.clear();
  base_ = 0;
  stack_start_ = stack_position();
}

void CallStack::enter(const Callable& function, const Node& call) {
  if (frames_.size() > kMaxCallDepth || stack_position() + kMaxStackBytes < stack_start_) {
    throw Error(fmt::format("calls are nested too deeply: {} are under way", frames_.size() - 1),
                "does this recursion ever end? An `if` on variables works out both of its branches");
  }
  base_ = locals_.size() - function.parameters.size();
  locals_.resize(base_ + function.frame_size);
  frames_.push_back({.function = &function, .call = &call, .base = base_, .first_loop = loops_.size()});
}

void CallStack::leave() {
  locals_.resize(base_);
  frames_.pop_back();
  base_ = top().base;
}

const Node* CallStack::outside_library(const Node* site) const {
  for (std::size_t frame = frames_.size(); frame-- > 1 && frames_[frame].function->in_library;) {
    site = frames_[frame].call;
  }
  return site;
}

void CallStack::append_bindings(std::string& text, const Node& targets, std::size_t base,
                                const SymbolNamer& namer) const {
  for (const Node& target : targets.children) append_bindings(text, target, base, namer);
  if (!targets.is(Syntax::Name) || targets.name() == "_") return;
  // Byte by byte, which for so few is quicker than a call.
  for (const std::string_view piece : {text.empty() ? ""sv : ", "sv, targets.name(), " = "sv}) {
    for (const char byte : piece) text += byte;
  }
  append_brief(text, locals_[base + targets.slot], namer);
}

void CallStack::append_loop_values(std::string& text, std::size_t frame, const SymbolNamer& namer) const {
  const std::size_t end = frame + 1 < frames_.size() ? frames_[frame + 1].first_loop : loops_.size();
  for (std::size_t loop = frames_[frame].first_loop; loop < end; ++loop) {
    append_bindings(text, *loops_[loop].targets, frames_[frame].base, namer);
  }
}

std::string CallStack::describe_call(const Frame& frame, const SymbolNamer& namer) const {
  std::string arguments;
  for (const Node& parameter : (*frame.function->definition)[1].children) {
    append_bindings(arguments, parameter[0], frame.base, namer);
  }
  return fmt::format("in the call {}({}) at {}", frame.function->name, arguments,
                     to_text(frame.call->span.place()));
}

std::vector<std::string> CallStack::trace(const SymbolNamer& namer) const {
  const auto is_own = [](const Frame& frame) {
    return frame.function == nullptr || !frame.function->in_library;
  };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(frames_, is_own));
  std::vector<std::string> notes;
  for (std::size_t frame = count; frame-- > 0;) {
    if (frame >= kTracedFrames && frame + kTracedFrames < count) {
      if (frame == kTracedFrames)
        notes.push_back(fmt::format("in {} more calls", count - (2 * kTracedFrames)));
      continue;
    }
    std::string values;
    append_loop_values(values, frame, namer);
    if (!values.empty()) notes.push_back("where " + values);
    if (frame > 0 && !frames_[frame].function->name.empty())
      notes.push_back(describe_call(frames_[frame], namer));
  }
  return notes;
}

}  // namespace btlang
