#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/support/output.hpp"
#include "lang/flatzinc/flatzinc.hpp"
#include "runtime/model/evaluator.hpp"
#include "runtime/runtime.hpp"

namespace btlang::flatzinc {

// Prints solutions as the FlatZinc output protocol asks.
class SolutionPrinter : public Listener {
 public:
  // With `intermediate`, an optimisation prints each better solution, and not only its best.
  SolutionPrinter(const std::vector<OutputName>& outputs, const Translation& translation, bool intermediate,
                  cli::Output& out);

  void solution(const Solution& solution) override;
  void improvement(const Solution& solution) override;
  void progress(const Progress& progress) override;

  [[nodiscard]] std::uint64_t printed() const { return printed_; }

 private:
  void print(const Solution& solution);

  const std::vector<OutputName>* outputs_;
  std::vector<std::string> openings_;  // What stands before each output's first value.
  cli::Output* out_;
  Evaluator evaluator_;
  bool intermediate_;
  std::optional<Int> last_objective_;
  std::uint64_t printed_ = 0;
};

}  // namespace btlang::flatzinc
