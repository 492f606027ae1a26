#include "cli/shard_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/line_source.hpp"
#include "lang/data/characters.hpp"
#include "lang/data/data.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::cli {
namespace {

using Faults = std::vector<std::string>;

constexpr std::size_t kMostFaultsShown = 100;

// Some shells put a byte order mark before the output that they redirect.
std::string_view bare(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return without_outer_spaces(line);
}

bool is_solution_line(std::string_view line) {
  return line.starts_with(R"({"solution":)") && line.ends_with("}}");
}

Value optional_field(const Value& object, std::string_view name) {
  return object.is(Kind::Map) ? object.find(Value::string(name)).value_or(Value()) : Value();
}

std::vector<Citation> read_citations(const Value& entries) {
  const auto text = [](const Value& value) { return value.is(Kind::None) ? "" : to_text(value); };
  std::vector<Citation> citations;
  for (const Value entry : entries) {
    citations.push_back({text(field(entry, "file", Kind::String)),
                         static_cast<std::uint32_t>(field(entry, "line", Kind::Number).as_integer()),
                         text(optional_field(entry, "text")), text(optional_field(entry, "label")),
                         text(optional_field(entry, "where"))});
  }
  return citations;
}

Report read_report(const Value& closing) {
  Report report{.objective = optional_field(closing, "objective")};
  const std::string count = to_text(field(closing, "count", Kind::String));
  if (!std::ranges::all_of(count, is_ascii_digit) || report.answer.count.set_str(count, 10) != 0)
    throw Error("its count is damaged");
  if (const Value broken = optional_field(closing, "broken"); broken.is(Kind::List))
    report.broken = read_citations(broken);
  const Value stats = field(closing, "stats", Kind::Map);
  const auto number = [&](std::string_view name) {
    const Value value = optional_field(stats, name);
    return value.is_integer() ? static_cast<std::uint64_t>(value.as_integer()) : 0;
  };
  report.answer.statistics = {number("nodes"), number("failures"), number("restarts"), number("states")};
  const Number seconds = field(stats, "seconds", Kind::Number).as_number();
  report.seconds = static_cast<double>(seconds.numerator()) / static_cast<double>(seconds.denominator());
  return report;
}

// Throws an Error whose message can follow the file's name.
void close_shard(ShardOutput& shard, std::string_view line, std::uint64_t solution_lines) {
  Value closing;
  try {
    closing = parse_json(line, shard.path);
  } catch (const Error&) {
    throw Error(line.starts_with('{') ? "it is cut off or damaged"
                                      : "it is not JSON; run the shard with --json");
  }
  if (!closing.is(Kind::Map)) throw Error("it is not a JSON object; run the shard with --json");
  const bool stopped = optional_field(closing, "status") == Value::string("stopped");
  if (stopped) throw Error("this shard was stopped early");
  if (optional_field(closing, "shard").is(Kind::None))
    throw Error("it is not the output of a run with --shard");
  shard.stamp = read_stamp(field(closing, "shard", Kind::Map));
  shard.report = read_report(closing);
  if (shard.stamp.solutions != solution_lines ||
      (shard.stamp.goal != Goal::Count && shard.report.answer.count != gmp_word(solution_lines))) {
    throw Error(fmt::format("it is cut off or damaged: it lists {} instead of {}",
                            counted(solution_lines, "solution"), shard.stamp.solutions));
  }
}

void read_file(const std::string& path, std::vector<ShardOutput>& shards) {
  LineSource lines(path);
  ShardOutput shard{path};
  std::uint64_t solution_lines = 0;
  bool closed_one = false;
  while (const auto raw = lines.next_line()) {
    const std::string_view line = bare(*raw);
    if (is_solution_line(line)) {
      ++solution_lines;
      if (!lines.is_regular_file()) shard.kept_lines.emplace_back(line);
    } else if (!line.empty()) {
      close_shard(shard, line, std::exchange(solution_lines, 0));
      shards.push_back(std::exchange(shard, {path, lines.position()}));
      closed_one = true;
    }
  }
  if (solution_lines > 0 || !closed_one) throw Error("it is cut off: it has no closing line");
}

// Takes the run that most shards belong to as the one that is meant.
void drop_strangers(std::vector<ShardOutput>& shards, Faults& faults) {
  std::map<std::string, std::size_t> votes;
  for (const ShardOutput& shard : shards) ++votes[shard.stamp.fingerprint];
  const ShardOutput usual = *std::ranges::max_element(
      shards, {}, [&](const ShardOutput& shard) { return votes[shard.stamp.fingerprint]; });
  std::erase_if(shards, [&](const ShardOutput& shard) {
    if (shard.stamp.shard.count != usual.stamp.shard.count) {
      faults.push_back(fmt::format("{}: it is one of {} shards, but {} is one of {}", shard.path,
                                   shard.stamp.shard.count, usual.path, usual.stamp.shard.count));
    } else if (shard.stamp.fingerprint != usual.stamp.fingerprint) {
      faults.push_back(fmt::format("{}: it is from another spec, data, goal, seed or version than {}",
                                   shard.path, usual.path));
    } else {
      return false;
    }
    return true;
  });
}

void check_each_is_there_once(std::span<const ShardOutput> shards, Faults& faults) {
  const std::uint32_t count = shards[0].stamp.shard.count;
  std::uint32_t expected = 0;
  const auto expect = [&](std::uint32_t index) {
    if (index == expected + 1) faults.push_back(fmt::format("shard {}/{} is missing", index, count));
    if (index > expected + 1)
      faults.push_back(fmt::format("shards {}/{} to {}/{} are missing", expected + 1, count, index, count));
  };
  for (std::size_t at = 0; at < shards.size(); ++at) {
    const std::uint32_t index = shards[at].stamp.shard.index;
    if (index < expected) {
      faults.push_back(fmt::format("{}: shard {}/{} is repeated; it is also in {}", shards[at].path,
                                   index + 1, count, shards[at - 1].path));
    }
    expect(index);
    expected = index + 1;
  }
  expect(count);
}

}  // namespace

void ShardOutput::read_solutions(std::uint64_t count,
                                 const std::function<void(std::string_view)>& use) const {
  if (count <= kept_lines.size()) {
    for (const std::string& line : std::span(kept_lines).first(count)) use(line);
    return;
  }
  LineSource lines(path);
  lines.skip_to(position);
  while (count > 0) {
    const auto line = lines.next_line();
    if (!line) throw Error(Place{path}, "this file changed while it was being merged");
    if (!is_solution_line(bare(*line))) continue;
    use(bare(*line));
    --count;
  }
}

std::vector<ShardOutput> read_shards(std::span<const std::string> paths) {
  std::vector<ShardOutput> shards;
  Faults faults;
  for (const std::string& path : paths) {
    try {
      read_file(path, shards);
    } catch (const Error& error) {
      faults.push_back(fmt::format("{}: {}", file_label(path), error.what()));
    }
  }
  if (!shards.empty()) {
    drop_strangers(shards, faults);
    std::ranges::stable_sort(shards, {}, [](const ShardOutput& shard) { return shard.stamp.shard.index; });
    check_each_is_there_once(shards, faults);
  }
  if (faults.empty()) return shards;
  Error error("these shards do not make a whole answer");
  const std::size_t shown = std::min(faults.size(), kMostFaultsShown);
  if (shown < faults.size()) faults[shown - 1] = fmt::format("and {} more", faults.size() - shown + 1);
  faults.resize(shown);
  error.diagnostic().notes = std::move(faults);
  throw Error(error);
}

}  // namespace btlang::cli
