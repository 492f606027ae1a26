#include "cli/flatzinc/solution_printer.hpp"

#include <fmt/format.h>

namespace btlang::flatzinc {

SolutionPrinter::SolutionPrinter(const std::vector<OutputName>& outputs, const Translation& translation,
                                 bool intermediate, cli::Output& out)
    : outputs_(&outputs),
      out_(&out),
      evaluator_(translation.model.terms, translation.shown),
      intermediate_(intermediate) {}

void SolutionPrinter::solution(const Solution& solution) {
  // An optimisation's best may have been printed already, as an improvement.
  if (solution.objectives.empty() || solution.objectives[0] != last_objective_) print(solution);
}

void SolutionPrinter::improvement(const Solution& solution) {
  if (!intermediate_) return;
  print(solution);
  last_objective_ = solution.objectives[0];
  out_->flush();
}

void SolutionPrinter::progress(const Progress& /*progress*/) { out_->flush(); }

void SolutionPrinter::print(const Solution& solution) {
  evaluator_.run(solution.values);
  std::string& text = out_->text();
  std::size_t shown = 0;
  for (const OutputName& output : *outputs_) {
    text.append(output.name).append(" = ");
    if (!output.axes.empty()) {
      text += fmt::format("array{}d(", output.axes.size());
      for (const Interval axis : output.axes) text += fmt::format("{}..{}, ", axis.min, axis.max);
      text += '[';
    }
    for (std::uint32_t item = 0; item < output.items.size; ++item) {
      if (item > 0) text += ", ";
      const Int value = evaluator_[shown++];
      text += !output.boolean ? fmt::format_int(value).c_str() : value != 0 ? "true" : "false";
    }
    text += output.axes.empty() ? ";\n" : "]);\n";
  }
  text += "----------\n";
  out_->flush_when_due();
  ++printed_;
}

}  // namespace btlang::flatzinc
