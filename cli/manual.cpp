#include "cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

namespace btlang::cli {
namespace {

constexpr std::string_view kSummary =
    "solve, count and optimise the constraint problem that a .bt file describes";
constexpr std::array kUsages{"SPEC.bt [options]", "--merge FILE... [--json | --csv]"};
constexpr std::array<std::pair<int, std::string_view>, 4> kExitCodes{{
    {0, "The goal was met"},
    {1, "No solution, or more than one under --unique"},
    {2, "An error in the spec, the data or the command line"},
    {3, "Stopped first, by a limit or Ctrl-C"},
}};
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kExamples{{
    {"btlang queens.bt -D n=10 --count", "Count the solutions"},
    {"btlang sudoku.bt --each puzzles.txt", "Solve a file of puzzles"},
    {"btlang roster.bt -t 10 --csv", "Give the best roster found in 10 s as a table"},
}};

std::string synopsis(const OptionHelp& option) {
  return fmt::format("{}{}{}", fmt::join(option.names, ", "), option.value.empty() ? "" : " ", option.value);
}

bool takes_file(const OptionHelp& option) { return option.value.starts_with("FILE"); }

std::string escaped(std::string_view text, std::string_view special, std::string_view before) {
  std::string result;
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) result += before;
    result += byte;
  }
  return result;
}

std::string roff(std::string_view text) { return escaped(text, "-", "\\"); }

}  // namespace

std::string help_text(std::span<const OptionHelp> options) {
  std::string text =
      fmt::format("btlang: {}\n\nUsage: btlang {}\n", kSummary, fmt::join(kUsages, "\n       btlang "));
  std::string group;
  for (const OptionHelp& option : options) {
    if (std::exchange(group, option.group) != option.group) text += fmt::format("\n{}:\n", group);
    text += fmt::format("  {:<26}{}\n", synopsis(option), option.description);
  }
  text += "\nExamples:\n";
  for (const auto& [command, meaning] : kExamples) text += fmt::format("  {:<38}{}\n", command, meaning);
  text += "\nExit codes:\n";
  for (const auto& [code, meaning] : kExitCodes) text += fmt::format("  {}  {}\n", code, meaning);
  return text;
}

std::string manual_page(std::span<const OptionHelp> options) {
  std::string text = fmt::format(".TH BTLANG 1 \"\" \"btlang {}\"\n.SH NAME\nbtlang \\- {}\n.SH SYNOPSIS\n",
                                 BTLANG_VERSION, kSummary);
  for (const std::string_view usage : kUsages) text += fmt::format(".B btlang\n{}\n.br\n", roff(usage));
  text +=
      ".SH DESCRIPTION\nA spec states variables, their domains, constraints and a goal, and btlang searches "
      "for\n"
      "the answer. Standard output carries the answer and nothing else. Errors, warnings, progress and\n"
      "statistics go to standard error.\n.SH OPTIONS\n";
  std::string group;
  for (const OptionHelp& option : options) {
    if (std::exchange(group, option.group) != option.group) text += fmt::format(".SS {}\n", group);
    text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(synopsis(option)), roff(option.description));
  }
  text += ".SH EXIT STATUS\n";
  for (const auto& [code, meaning] : kExitCodes)
    text += fmt::format(".TP\n.B {}\n{}.\n", code, roff(meaning));
  text += ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n.SH EXAMPLES\n";
  for (const auto& [command, meaning] : kExamples)
    text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(command), meaning);
  return text +
         ".SH SEE ALSO\nThe language reference and the examples are installed under\n.IR share/doc/btlang "
         ".\n";
}

std::string bash_completion(std::span<const OptionHelp> options) {
  std::vector<std::string> all;
  std::vector<std::string> with_other_values;
  for (const OptionHelp& option : options) {
    all.insert(all.end(), option.names.begin(), option.names.end());
    if (option.value.empty() || takes_file(option)) continue;
    with_other_values.insert(with_other_values.end(), option.names.begin(), option.names.end());
  }
  return fmt::format(R"bash(_btlang() {{
  COMPREPLY=()
  case $3 in
    {}) compopt +o default; return ;;
  esac
  if [[ $2 == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '{}' -- "$2")
  fi
}}
complete -o default -F _btlang btlang
)bash",
                     fmt::join(with_other_values, "|"), fmt::join(all, " "));
}

std::string zsh_completion(std::span<const OptionHelp> options) {
  std::string text = "#compdef btlang\n_arguments \\\n";
  for (const OptionHelp& option : options) {
    const std::string value =
        option.value.empty() ? "" : fmt::format(":{}:{}", option.value, takes_file(option) ? "_files" : "");
    for (const std::string& name : option.names) {
      text += fmt::format("  '*{}[{}]{}' \\\n", name,
                          escaped(escaped(option.description, "[]:", "\\"), "'", "'\\'"), value);
    }
  }
  return text + "  '*:file:_files'\n";
}

std::string fish_completion(std::span<const OptionHelp> options) {
  std::string text;
  for (const OptionHelp& option : options) {
    text += "complete -c btlang";
    for (const std::string& name : option.names)
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.value.empty()) text += takes_file(option) ? " -r" : " -x";
    text += fmt::format(" -d '{}'\n", escaped(option.description, "'", "\\"));
  }
  return text;
}

}  // namespace btlang::cli
