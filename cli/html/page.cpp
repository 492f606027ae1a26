#include "cli/html/page.hpp"

#include "cli/html/page_values.hpp"
#include "cli/html/pictures.hpp"
#include "cli/html/recording.hpp"
#include "cli/print/format.hpp"
#include "lang/data/data.hpp"
#include "lang/value/printing.hpp"

namespace btlang::cli {
namespace {

constexpr std::string_view kFrame =
#include "page.inc"
    ;
constexpr std::string_view kDataMark = "/*data*/";

constexpr std::size_t kMostValues = 100'000;
constexpr std::size_t kLongestText = 200'000;

Value shortened(std::string_view text) {
  if (text.size() <= kLongestText) return Value::string(text);
  const std::size_t last_line_end = text.rfind('\n', kLongestText);
  return Value::string(std::string(text.substr(0, last_line_end + 1)) + "... (the rest is left out)");
}

Value sources(const Source& main, const std::set<std::string>& cited) {
  std::vector<Value> files{record({{"name", Value::string(main.name)}, {"text", shortened(main.text)}})};
  for (const std::string& name : cited) {
    if (name == main.name) continue;
    try {
      files.push_back(record({{"name", Value::string(name)}, {"text", shortened(read_text_file(name))}}));
    } catch (const Error&) {
      continue;  // The page still names the line.
    }
  }
  return Value::list(std::move(files));
}

Value array_data(const Model& model, const VarArray& array) {
  const auto keys = [](const Axis& axis) {
    return list_of(axis.keys, [](const Value& key) { return Value::string(key_text(key)); });
  };
  const bool is_shown = array.first + array.size <= kMostValues;
  constexpr std::array kTypes{"bool", "number", "string"};
  return record({{"name", Value::string(array.name)},
                 {"first", whole(array.first)},
                 {"size", whole(array.size)},
                 {"type", Value::string(kTypes.at(static_cast<std::size_t>(array.coding.type)))},
                 {"denominator", whole(array.coding.denominator)},
                 {"axes", is_shown ? list_of(array.axes, keys) : Value()},
                 {"blocks", is_shown ? blocks_of(model, array) : Value()}});
}

Value picture(const Spec& spec, const std::optional<PageSolution>& solution) {
  Value found = maze_picture(spec, solution);
  if (found.is(Kind::None)) found = task_picture(spec);
  return found.is(Kind::None) ? board_picture(spec) : found;
}

Value solution_data(const Spec& spec, const PageSolution& solution) {
  const std::span<const Int> values = solution.values;
  const std::size_t width = spec.model().variables.size();
  std::vector<Value> states;
  for (std::size_t at = 0; at <= solution.moves.size() && at * width < kMostValues; ++at) {
    states.push_back(all_assigned(spec, values.subspan(at * width, std::min(width, kMostValues))));
  }
  const auto label = [&](std::uint32_t move) {
    return Value::string(spec.model().state_space.value().moves[move].label);
  };
  std::string shown;
  text_format(false).shown(try_show(spec, solution), shown);
  return record({{"moves", list_of(std::span(solution.moves).first(states.size() - 1), label)},
                 {"moveCount", whole(solution.moves.size())},
                 {"states", Value::list(std::move(states))},
                 {"shown", shortened(shown)}});
}

// With no `<` in it, nothing in the data can end or change the element that holds it.
std::string as_script_data(const Value& data) {
  std::string json;
  append_json(data, json);
  std::string escaped;
  for (const char byte : json) {
    if (byte == '<') {
      escaped += "\\u003c";
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

}  // namespace

std::vector<Value> try_show(const Spec& spec, const PageSolution& solution) {
  try {
    return spec.show(solution.values, solution.moves);
  } catch (const Error&) {
    return {};
  } catch (const Stopped&) {
    return {};
  }
}

}  // namespace btlang::cli

namespace btlang {

std::string make_page(const Spec& spec, const PageContents& contents) {
  using namespace cli;
  const Recording recording(spec, contents);
  const std::optional<PageSolution>& solution =
      contents.solution ? contents.solution : recording.first_solution();
  const Value data =
      record({{"summary", Value::string(contents.summary)},
              {"sources", sources(*contents.source, recording.files_cited())},
              {"hasMoves", Value::boolean(spec.model().state_space.has_value())},
              {"arrays", list_of(spec.arrays(),
                                 [&](const VarArray& array) { return array_data(spec.model(), array); })},
              {"clues",
               list_of(contents.clues, [&](Clue clue) { return assigned(spec, clue.variable, clue.value); })},
              {"picture", picture(spec, solution)},
              {"solution", solution ? solution_data(spec, *solution) : Value()},
              {"search", recording.data()}});
  return std::string(kFrame).replace(kFrame.find(kDataMark), kDataMark.size(), as_script_data(data));
}

}  // namespace btlang
