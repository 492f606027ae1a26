#include "cli/flatzinc/solution_printer.hpp"

#include <fmt/format.h>

namespace btlang::flatzinc {
namespace {

std::string opening_of(const OutputName& output) {
  if (output.axes.empty()) return output.name + " = ";
  std::string text = fmt::format("{} = array{}d(", output.name, output.axes.size());
  for (const Interval axis : output.axes) text += fmt::format("{}..{}, ", axis.min, axis.max);
  return text + '[';
}

}  // namespace

SolutionPrinter::SolutionPrinter(const std::vector<OutputName>& outputs, const Translation& translation,
                                 bool intermediate, cli::Output& out)
    : outputs_(&outputs),
      out_(&out),
      evaluator_(translation.model.terms, translation.shown),
      intermediate_(intermediate) {
  for (const OutputName& output : outputs) openings_.push_back(opening_of(output));
}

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
  fmt::memory_buffer text;
  const auto add = [&](std::string_view piece) {
    for (const char byte : piece) text.push_back(byte);
  };
  std::size_t shown = 0;
  for (std::size_t at = 0; at < outputs_->size(); ++at) {
    const OutputName& output = (*outputs_)[at];
    add(openings_[at]);
    for (std::uint32_t item = 0; item < output.items.size; ++item) {
      if (item > 0) add(", ");
      const Int value = evaluator_[shown++];
      const fmt::format_int digits(value);
      output.boolean ? add(value != 0 ? "true" : "false") : add({digits.data(), digits.size()});
    }
    add(output.axes.empty() ? ";\n" : "]);\n");
  }
  add("----------\n");
  out_->text().append(text.data(), text.size());
  out_->flush_when_due();
  ++printed_;
}

}  // namespace btlang::flatzinc
