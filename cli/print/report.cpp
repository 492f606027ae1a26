#include "cli/print/report.hpp"

#include <fmt/format.h>

#include "lang/value/printing.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::cli {
namespace {

std::string stopped_verdict(const Report& report) {
  const mpz_class& count = report.answer.count;
  if (report.goal == Goal::Count) return "at least " + count.get_str();
  if (!report.objective.is(Kind::None) && report.goal == Goal::One) return "";
  if (count == 0) return report.objective.is(Kind::None) ? "stopped: no solution found so far" : "";
  return "stopped: at least " + counted(count, "solution");
}

}  // namespace

std::string_view status_name(Status status) {
  switch (status) {
    case Status::Solved: return "solved";
    case Status::Optimal: return "optimal";
    case Status::Unique: return "unique";
    case Status::Multiple: return "multiple";
    case Status::Unsatisfiable: return "unsatisfiable";
    case Status::Stopped: break;
  }
  return "stopped";
}

std::string verdict(const Report& report) {
  const Answer& answer = report.answer;
  if (answer.status == Status::Stopped) return stopped_verdict(report);
  if (report.goal == Goal::Count) return answer.count.get_str();
  if (answer.status == Status::Unsatisfiable) return "no solution";
  return report.goal == Goal::Unique ? std::string(status_name(answer.status)) : "";
}

std::string objective_standing(const Report& report) {
  if (report.answer.status != Status::Stopped) return "optimal";
  return report.bound.is(Kind::None) ? "best so far" : "best so far; the bound is " + to_text(report.bound);
}

std::string conflict_heading(const ConflictReport& conflict) {
  const std::string_view claim = conflict.members.size() == 1 ? "this cannot hold" : "these cannot all hold";
  if (conflict.minimal) return std::string(claim);
  return fmt::format("{} ({})", claim,
                     conflict.stopped ? "the smallest set so far; the search for it was stopped"
                                      : "--explain may find fewer");
}

double share_of_work(const SubsolverReport& subsolver, std::span<const SubsolverReport> all) {
  double total = 0;
  for (const SubsolverReport& each : all) total += static_cast<double>(each.work);
  return static_cast<double>(subsolver.work) / total;
}

std::string subsolver_table(std::span<const SubsolverReport> subsolvers) {
  std::string table =
      fmt::format("{:16}{:>7}{:>13}{:>8}{:>8}", "subsolver", "work", "solutions", "bounds", "proofs");
  for (const SubsolverReport& each : subsolvers) {
    table += fmt::format("\n{:16}{:6.1f}%{:13.7g}{:8}{:8}", each.name, 100 * share_of_work(each, subsolvers),
                         each.solutions, each.bounds, each.proofs);
  }
  return table;
}

std::string title_of(const Citation& citation) {
  if (!citation.label.empty()) return citation.label;
  std::string line;
  for (const char byte : citation.text) {
    const bool is_space = byte == ' ' || byte == '\n' || byte == '\t';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : byte;
  }
  return line;
}

std::string counted(const mpz_class& count, std::string_view noun) {
  return fmt::format("{} {}{}", count.get_str(), noun, count == 1 ? "" : "s");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return counted(mpz_class(gmp_word(count)), noun);
}

}  // namespace btlang::cli
