#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lang/eval/builtin.hpp"
#include "lang/eval/callable.hpp"
#include "lang/source.hpp"

namespace btlang {

// The built-ins and the defs of stdlib/. A def is parsed when it is first asked for, which keeps start-up
// short. Names that start with `_` are for the library's own use.
class Library {
 public:
  explicit Library(BuiltinGroups builtins) : builtins_(std::move(builtins)) {}

  // Null if there is none.
  const Callable* find(std::string_view name);

  // The names that specs may call.
  [[nodiscard]] std::vector<std::string> public_names() const;

 private:
  const Callable* load_def(std::string_view name);

  BuiltinGroups builtins_;
  Source source_;
  std::deque<Node> defs_;
  std::map<std::string, Callable, std::less<>> functions_;
};

}  // namespace btlang
