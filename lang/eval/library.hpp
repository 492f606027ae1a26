#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lang/eval/callable.hpp"
#include "lang/source.hpp"

namespace btlang {

// The built-ins and the defs of stdlib/. A def is parsed when it is first asked for, which keeps start-up
// short. Names that start with `_` are for the library's own use.
class Library {
 public:
  // Null if there is none.
  const Callable* find(std::string_view name);

  // The names that specs may call.
  static std::vector<std::string> public_names();

 private:
  const Callable* load_def(std::string_view name);

  Source source_;
  std::deque<Node> defs_;
  std::map<std::string, Callable, std::less<>> functions_;
};

}  // namespace btlang
