// The help, the manual page and shell completion, all made from the definitions of the options.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace btlang::cli {

struct OptionHelp {
  std::string group;
  std::vector<std::string> names;  // With their dashes.
  std::string value;               // Such as "FILE"; empty for a flag.
  std::string description;
};

std::string help_text(std::span<const OptionHelp> options);
std::string manual_page(std::span<const OptionHelp> options);
std::string bash_completion(std::span<const OptionHelp> options);
std::string zsh_completion(std::span<const OptionHelp> options);
std::string fish_completion(std::span<const OptionHelp> options);

}  // namespace btlang::cli
