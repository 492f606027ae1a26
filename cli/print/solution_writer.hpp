#pragma once

#include <exception>
#include <optional>
#include <string>

#include "cli/print/format.hpp"
#include "cli/print/solution_template.hpp"
#include "lang/lang.hpp"

namespace btlang::cli {

// Keeps the solutions of a list apart: an empty line stands between them, unless each is one line.
class Spacer {
 public:
  // The solution is what `out` holds from `start` on.
  void space(std::string& out, std::size_t start, bool always = false);

 private:
  bool started_ = false;
  bool spaced_ = false;
};

// A state spec's moves, one a line.
void write_moves(const Value& moves, const Format& format, std::string& out);

// Writes a spec's solutions, one after the other.
class SolutionWriter {
 public:
  SolutionWriter(const Spec& spec, FormatKind kind)
      : spec_(&spec), kind_(kind), format_(&format_of(kind, false)) {}

  // Where `show` is stopped or fails, it writes the variables, so that a long search's answer is not lost.
  // It then throws the failure's Error.
  void write(const Solution& solution, std::string& out);

  [[nodiscard]] const std::optional<Place>& stopped_show() const { return stopped_show_; }

 private:
  std::optional<std::vector<Value>> show(const Solution& solution, std::exception_ptr& failure);

  const Spec* spec_;
  FormatKind kind_;
  const Format* format_;
  std::uint64_t written_ = 0;
  std::optional<SolutionTemplate> template_;
  Spacer spacer_;
  std::optional<Place> stopped_show_;
};

}  // namespace btlang::cli
