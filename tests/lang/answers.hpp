// A spec's answers, from the runtime and by trying every assignment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"
#include "tests/runtime/random_model.hpp"

namespace btlang::testing {

struct Solved {
  Answer answer;
  std::string objective;  // As the spec writes it.
  std::string shown;      // Each line of each solution, with its end.
};

Solved solve(const Spec& spec, Goal goal);

// By brute force. Nothing if there is too much to try.
std::optional<Solutions> all_solutions(const Model& model);

// Keeps those with the best objectives.
Solutions best_of(Solutions solutions, bool maximize);

std::size_t native_global_count(const Model& model);

// The files under this folder of the project with this extension, in order.
std::vector<std::string> project_files(const std::string& folder, const std::string& extension);

// The file's name without folder or extension, as GoogleTest allows it.
std::string test_name_of(const std::string& path);

}  // namespace btlang::testing
