// Runs cases/*.bt. A line `# case: TITLE` starts a spec, and comments in it say what is expected:
//
//   # set: NAME=VALUE   as -D                     # count: N       solutions; with an objective, best ones
//   # data: FILE        as --data                 # objective: V   the optimum
//   # natives: N        global constraints kept   # shows: LINE    the next line that one solution shows
//
// These stand at the end of the line that they are about, or alone if they are about no line of the spec:
//
//   # error: TEXT       the message has TEXT. Each such line is tried without the others, then none of them.
//   # warning: TEXT
//   # conflict          the line is in the minimal conflict
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "lang/data/data.hpp"
#include "runtime/explain/explain.hpp"
#include "tests/lang/answers.hpp"

namespace btlang::testing {
namespace {

struct Note {
  std::string text;
  std::uint32_t line = 0;
  bool alone = false;
};

struct Case {
  std::string path;
  std::uint32_t first_line = 0;
  std::vector<std::string> lines;

  [[nodiscard]] std::vector<Note> notes(const std::string& word) const {
    std::vector<Note> found;
    for (std::uint32_t at = 0; at < lines.size(); ++at) {
      const std::size_t start = lines[at].find("# " + word);
      if (start == std::string::npos) continue;
      const std::string rest = lines[at].substr(start + 2 + word.size());
      found.push_back({rest.substr(std::min<std::size_t>(rest.size(), 1)), first_line + at, start == 0});
    }
    return found;
  }

  // With the lines where they are in the file, and of those with an error only the one asked for.
  [[nodiscard]] Spec build(std::uint32_t error_line = 0) const {
    std::string text(first_line - 1, '\n');
    for (std::uint32_t at = 0; at < lines.size(); ++at) {
      const bool left_out = lines[at].find("# error:") != std::string::npos && first_line + at != error_line;
      text += (left_out ? "" : lines[at]) + "\n";
    }
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    Inputs inputs;
    for (const Note& note : notes("set:")) {
      std::string value = note.text.substr(note.text.find('=') + 1);
      if (value.starts_with('@')) value.insert(1, folder);
      inputs.settings.push_back({note.text.substr(0, note.text.find('=')), value});
    }
    for (const Note& note : notes("data:")) inputs.data.push_back({note.text, load_file(folder + note.text)});
    return Spec({path, text}, inputs);
  }
};

std::vector<Case> cases_in(const std::string& path) {
  std::vector<Case> cases;
  std::istringstream text(read_text_file(path));
  std::uint32_t number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    if (line.starts_with("# case:")) cases.push_back({path, number});
    if (!cases.empty()) cases.back().lines.push_back(line);
  }
  return cases;
}

void expect_diagnostic(Diagnostic diagnostic, const Note& note) {
  const std::string whole = render(diagnostic);
  if (!note.alone) {
    EXPECT_EQ(diagnostic.place.value_or(Place{}).line, note.line) << whole;
  }
  // The source line holds the note itself.
  if (diagnostic.place) diagnostic.place->source_line.clear();
  EXPECT_NE(render(diagnostic).find(note.text), std::string::npos) << "line " << note.line << ":\n" << whole;
}

void check_error(const Case& test, const Note& note) {
  try {
    solve(test.build(note.line), Goal::One);
    ADD_FAILURE() << "no error on line " << note.line;
  } catch (const Error& error) {
    expect_diagnostic(error.diagnostic(), note);
  }
}

void check_count(const Spec& spec, const std::string& count) {
  EXPECT_EQ(solve(spec, Goal::Count).answer.count.get_str(), count);
  if (const auto tried = all_solutions(spec.model())) {
    EXPECT_EQ(std::to_string(best_of(*tried, spec.model().maximize).size()), count) << "by brute force";
  }
}

void check_conflict(const Spec& spec, const std::vector<Note>& notes) {
  const Model& model = spec.model();
  std::multiset<std::uint32_t> lines;
  for (const OriginId origin : explain(model, model.stated_clues(), {}, Effort::Minimal).constraints) {
    lines.insert(model.origins[origin].site->line);
  }
  std::multiset<std::uint32_t> expected;
  for (const Note& note : notes) expected.insert(note.line);
  EXPECT_EQ(lines, expected);
}

void check_answers(const Case& test) {
  const Spec spec = test.build();
  for (const Note& note : test.notes("count:")) check_count(spec, note.text);
  for (const Note& note : test.notes("objective:")) EXPECT_EQ(solve(spec, Goal::One).objective, note.text);
  for (const Note& note : test.notes("natives:"))
    EXPECT_EQ(std::to_string(native_global_count(spec.model())), note.text);
  std::string shown;
  for (const Note& note : test.notes("shows:")) shown += note.text + "\n";
  if (!shown.empty()) {
    EXPECT_EQ(solve(spec, Goal::One).shown, shown);
  }
  if (const auto conflict = test.notes("conflict"); !conflict.empty()) check_conflict(spec, conflict);
  const auto warnings = test.notes("warning:");
  ASSERT_EQ(spec.warnings().size(), warnings.size())
      << (spec.warnings().empty() ? "" : render(spec.warnings()[0]));
  for (std::size_t at = 0; at < warnings.size(); ++at) expect_diagnostic(spec.warnings()[at], warnings[at]);
}

bool expects_something(const Case& test) {
  const auto has_note = [&](const char* word) { return !test.notes(word).empty(); };
  return std::ranges::any_of(std::array{"count:", "objective:", "shows:", "error:", "warning:", "conflict"},
                             has_note) ||
         std::ranges::any_of(test.lines, [](const std::string& line) { return line.starts_with("assert "); });
}

class Cases : public ::testing::TestWithParam<std::string> {};

TEST_P(Cases, HaveTheirStatedAnswers) {
  const std::vector<Case> cases = cases_in(GetParam());
  ASSERT_FALSE(cases.empty());
  for (const Case& test : cases) {
    SCOPED_TRACE(test.lines[0]);
    EXPECT_TRUE(expects_something(test));
    const auto errors = test.notes("error:");
    for (const Note& note : errors) check_error(test, note);
    // An error that comes from an input, or that is the case's one point, leaves nothing more to try.
    if (errors.size() == 1 && test.notes("count:").empty()) continue;
    try {
      check_answers(test);
    } catch (const Error& error) {
      ADD_FAILURE() << render(error.diagnostic());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Language, Cases, ::testing::ValuesIn(project_files("tests/lang/cases", ".bt")),
                         [](const auto& each) { return test_name_of(each.param); });

}  // namespace
}  // namespace btlang::testing
