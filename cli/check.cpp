#include <fmt/format.h>

#include "cli/fingerprint.hpp"
#include "cli/jobs.hpp"

namespace btlang::cli {

ExitCode check(Session& session) {
  const Model& model = session.spec().model();
  struct Size {
    std::string_view noun;
    std::string_view plural;
    std::size_t count;
    bool always = false;
  };
  const bool is_json = session.options().format == FormatKind::Json;
  std::string text = is_json ? R"({"status": "checked")" : "";
  for (const Size& size :
       {Size{"variable", "variables", model.variables.size(), true},
        Size{"constraint", "constraints", model.constraints.size(), true},
        Size{"wish", "wishes", model.wishes.size()}, Size{"clue", "clues", model.stated_clues().size()},
        Size{"move", "moves", model.state_space ? model.state_space->moves.size() : 0},
        Size{"term", "terms", model.terms.size(), true}}) {
    if (is_json) {
      text += fmt::format(R"(, "{}": {})", size.plural, size.count);
    } else if (size.always || size.count > 0) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", size.count,
                          size.count == 1 ? size.noun : size.plural);
    }
  }
  if (session.options().shard) {
    const std::string print = fingerprint(session.spec(), session.request());
    text += is_json ? fmt::format(R"(, "fingerprint": "{}")", print) : "\nfingerprint " + print;
  }
  session.console().out() += text + (is_json ? "}\n" : "\n");
  session.say_statistics({});
  return ExitCode::GoalMet;
}

}  // namespace btlang::cli
