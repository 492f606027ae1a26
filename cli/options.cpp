#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/manual.hpp"
#include "cli/option_values.hpp"
#include "runtime/parameters.hpp"

namespace btlang::cli {
namespace {

constexpr std::uint64_t kMostThreads = 1024;

// None of some options can be combined with any of the others.
struct Exclusion {
  std::vector<std::string> some;
  std::vector<std::string> others;
};

std::vector<Exclusion> exclusions() {
  const std::vector<std::string> goals{"--one", "--all", "--count", "--unique", "--generate"};
  const std::vector<std::string> jobs{"--each", "--generate", "--check", "--merge"};
  return {
      {goals, goals},
      {jobs, jobs},
      {{"--shard"}, {"--each", "--generate", "--merge", "--explain", "--trace", "--plain", "--html"}},
      {{"--json"}, {"--csv"}},
      {{"--limit"}, {"--one", "--count", "--unique", "--each", "--generate"}},
      {{"--each"}, {"--all"}},
      {{"--csv"}, {"--each", "--generate", "--check"}},
      {{"--explain", "--trace", "--plain", "--html"}, jobs},
      {{"--only", "--without", "--tune"}, {"--generate", "--merge", "--trace", "--plain"}},
      {{"--merge"},
       {"-D", "--data", "--one", "--all", "--count", "--unique", "--limit", "--seed", "--stats",
        "--time-limit"}},
  };
}

bool names_subsolver(std::string_view name) {
  return std::ranges::any_of(subsolver_names(),
                             [&](std::string_view each) { return name == each || name == family_of(each); });
}

std::string one_of(const std::vector<std::string_view>& names) {
  return fmt::format("one of {}", fmt::join(names, ", "));
}

class CommandLine {
 public:
  CommandLine() {
    options_.parameters = std::make_shared<Parameters>();
    app_.set_help_flag();
    app_.allow_extras();
    define_inputs();
    define_goals();
    define_output();
    define_limits();
    define_expert_options();
    define_texts();
  }

  Options parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      throw Error(error.what(), "btlang --help lists the options");
    }
    take_files();
    if (options_.reply) return options_;
    check_exclusions();
    if (options_.files.empty()) {
      throw Error(options_.merge ? "--merge needs the shards' files" : "no spec was named",
                  "try btlang SPEC.bt, or btlang --help");
    }
    if (options_.files.size() > 1 && !options_.merge) {
      throw Error(
          fmt::format("only one spec can be run, but {} follows {}", options_.files[1], options_.files[0]),
          "data goes after -D, --data or --each");
    }
    return options_;
  }

 private:
  using Text = const std::string&;

  void define_inputs() {
    group_ = "Input";
    repeatable("-D", "NAME=VALUE", "Set a param or a given; @FILE loads a file, @- standard input",
               [this](Text text) { options_.settings.push_back(parse_setting(text)); });
    repeatable("--data", "FILE.json", "Set params and givens from a JSON object",
               [this](Text path) { options_.data_files.push_back(path); });
    value("--each", "FILE", "Solve each puzzle in FILE (- for standard input) as the spec's given",
          [this](Text path) { options_.each = path; });
  }

  void define_goals() {
    group_ = "Goal";
    flag("--one", "Find any solution, ignoring an objective", [this] { options_.goal = Goal::One; });
    flag("--all", "List every solution, or every optimal one", [this] { options_.goal = Goal::All; });
    flag("--count", "Count the solutions, or the optimal ones", [this] { options_.goal = Goal::Count; });
    flag("--unique", "Tell whether there is exactly one solution; show two if not",
         [this] { options_.goal = Goal::Unique; });
    value("-n,--limit", "N", "List at most N solutions",
          [this](Text text) { options_.limit = parse_whole_number(text, 1); });
    value("--generate", "N", "Make N puzzles, each with one solution and no clue to spare",
          [this](Text text) { options_.generate = parse_whole_number(text, 1); });
    flag("--check", "Build the model, report its size, and stop", [this] { options_.check = true; });
    value("--shard", "I/N", "Solve part I of N, counting from 1",
          [this](Text text) { options_.shard = parse_shard(text); });
    flag("--merge", "Join the --json outputs of all the shards into the whole answer",
         [this] { options_.merge = true; });
  }

  void define_output() {
    group_ = "Output";
    flag("--json", "Print JSON Lines: a line for each solution, then a closing line",
         [this] { options_.format = FormatKind::Json; });
    flag("--csv", "Print tables for a spreadsheet", [this] { options_.format = FormatKind::Csv; });
    flag("--explain", "With no solution, find a minimal set of constraints in conflict",
         [this] { options_.explain = true; });
    flag("--trace", "Print each choice, failure and backtrack", [this] { options_.trace = true; });
    value("--html", "FILE", "Write a page with the solution and the search to step through",
          [this](Text path) {
            if (path.empty() || path.starts_with('-')) throw Error("the name of a file");
            options_.html = path;
          });
    flag("--stats", "Print statistics, and what each subsolver did, to standard error",
         [this] { options_.stats = true; });
  }

  void define_limits() {
    group_ = "Search";
    value("-j,--threads", "N", "Use up to N threads (default: all cores, once a run is long)",
          [this](Text text) { options_.threads = parse_whole_number(text, 1, kMostThreads); });
    value("-t,--time-limit", "SECONDS", "Stop after this long, and print the best so far",
          [this](Text text) { options_.time_limit = parse_seconds(text); });
    value("--memory-limit", "SIZE", "Stop at this much memory, such as 4G (default: most of what is free)",
          [this](Text text) { options_.memory_limit = parse_size(text); });
    value("--seed", "N", "Seed the random choices; with -j 1, a seed repeats its output",
          [this](Text text) { options_.seed = parse_whole_number(text, 0); });
    flag("--plain", "Use textbook backtracking, which only checks the constraints",
         [this] { options_.plain = true; });
  }

  void define_expert_options() {
    group_ = "Expert";
    repeatable("--only", "NAME", "Run only this subsolver, as --stats names it", [this](Text name) {
      if (!names_subsolver(name)) throw Error(one_of(subsolver_names()));
      options_.parameters->only.push_back(name);
    });
    repeatable("--without", "NAME", "Switch off this subsolver or rewrite", [this](Text name) {
      if (names_subsolver(name)) return options_.parameters->without.push_back(name);
      std::vector<std::string_view> names = rewrite_names();
      if (std::ranges::count(names, name) != 0) return options_.parameters->set(name, "0");
      std::ranges::copy(subsolver_names(), std::back_inserter(names));
      throw Error(one_of(names));
    });
    repeatable("--tune", "NAME=VALUE", "Set one of the runtime's parameters", [this](std::string_view text) {
      const std::size_t equals = text.find('=');
      if (equals == std::string_view::npos ||
          std::ranges::count(parameter_names(), text.substr(0, equals)) == 0)
        throw Error("NAME=VALUE, where NAME is " + one_of(parameter_names()));
      try {
        options_.parameters->set(text.substr(0, equals), text.substr(equals + 1));
      } catch (const std::invalid_argument& expected) {
        throw Error(expected.what());
      }
    });
  }

  void define_texts() {
    group_ = "About";
    flag("-h,--help", "Print this help", [this] { options_.reply = help_text(help()); });
    flag("--version", "Print the version", [this] { options_.reply = "btlang " BTLANG_VERSION "\n"; });
    flag("--manual", "Print the manual page's source", [this] { options_.reply = manual_page(help()); });
    value("--completion", "SHELL", "Print the completion script for bash, zsh or fish", [this](Text shell) {
      if (shell != "bash" && shell != "zsh" && shell != "fish") throw Error("bash, zsh or fish");
      options_.reply = (shell == "bash"  ? bash_completion
                        : shell == "zsh" ? zsh_completion
                                         : fish_completion)(help());
    });
  }

  void flag(Text names, Text description, std::function<void()> set) {
    app_.add_flag_callback(names, std::move(set), description)->group(group_)->disable_flag_override();
  }

  // `set` throws an Error that says what it expected.
  void value(Text names, Text value_name, Text description, std::function<void(Text)> set,
             bool repeats = false) {
    auto set_all = [name = names.substr(names.find(',') + 1), set = std::move(set),
                    repeats](const CLI::results_t& texts) {
      if (texts.size() > 1 && !repeats) throw Error(name + " can be given only once");
      for (Text text : texts) {
        try {
          set(text);
        } catch (const Error& expected) {
          throw Error(fmt::format("{} takes {}, not \"{}\"", name, expected.what(), text));
        }
      }
      return true;
    };
    app_.add_option(names, CLI::callback_t(std::move(set_all)), description)
        ->type_name(value_name)
        ->group(group_)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  void repeatable(Text names, Text value_name, Text description, std::function<void(Text)> set) {
    value(names, value_name, description, std::move(set), /*repeats=*/true);
  }

  [[nodiscard]] std::vector<OptionHelp> help() const {
    std::vector<OptionHelp> entries;
    for (const CLI::Option* option : app_.get_options()) {
      OptionHelp entry{option->get_group(),
                       {},
                       option->get_expected_max() > 0 ? option->get_type_name() : "",
                       option->get_description()};
      for (Text name : option->get_snames()) entry.names.push_back("-" + name);
      for (Text name : option->get_lnames()) entry.names.push_back("--" + name);
      entries.push_back(std::move(entry));
    }
    return entries;
  }

  // What is left over is a file, or an option that does not exist.
  void take_files() {
    bool only_files = false;
    for (Text word : app_.remaining()) {
      if (word == "--" && !only_files) {
        only_files = true;
      } else if (only_files || word == "-" || !word.starts_with('-')) {
        options_.files.push_back(word);
      } else {
        std::vector<std::string> names;
        for (const OptionHelp& entry : help()) names.push_back(entry.names.back());
        const std::string hint = did_you_mean(word.substr(0, word.find('=')), names);
        throw Error("there is no option " + word, hint.empty() ? "btlang --help lists the options" : hint);
      }
    }
  }

  void check_exclusions() const {
    if (app_.parse_order().size() < 2) return;
    for (const auto& [some, others] : exclusions()) {
      for (Text one : some) {
        if (app_.count(one) == 0) continue;
        for (Text other : others) {
          if (one != other && app_.count(other) > 0)
            throw Error(fmt::format("{} cannot be combined with {}", one, other));
        }
      }
    }
  }

  CLI::App app_;
  std::string group_;
  Options options_;
};

}  // namespace

Options parse_options(int argc, const char* const* argv) { return CommandLine().parse(argc, argv); }

}  // namespace btlang::cli
