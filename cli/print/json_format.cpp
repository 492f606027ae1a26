#include "cli/print/json_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/print/format.hpp"
#include "lang/value/exact.hpp"
#include "lang/value/printing.hpp"

namespace btlang::cli {
namespace {

void append_key(std::string_view key, std::string& out) {
  if (!out.ends_with('{')) out += ", ";
  append_json_string(key, out);
  out += ": ";
}

void append_field(std::string_view key, const Value& value, std::string& out) {
  if (value.is(Kind::None)) return;
  append_key(key, out);
  append_json(value, out);
}

Value citations(std::span<const Citation> entries) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? Value() : Value::string(text);
  };
  std::vector<Value> records;
  for (const Citation& entry : entries) {
    records.push_back(record({{"file", Value::string(entry.file)},
                              {"line", Value::integer(entry.line)},
                              {"text", Value::string(entry.text)},
                              {"label", unless_empty(entry.label)},
                              {"where", unless_empty(entry.where)}}));
  }
  return Value::list(std::move(records));
}

Value number(std::uint64_t count) { return Value::integer(static_cast<Int>(count)); }

// A subsolver's solutions are capped at what a reader of JSON holds exactly.
Value subsolvers_of(std::span<const SubsolverReport> subsolvers) {
  constexpr Int kSteps = 10'000;
  constexpr double kMostSolutions = 0x1p53;
  std::vector<Value> records;
  for (const SubsolverReport& each : subsolvers) {
    const auto share = static_cast<Int>(kSteps * share_of_work(each, subsolvers));
    records.push_back(
        record({{"name", Value::string(each.name)},
                {"work", number(each.work)},
                {"share", Value::number(Number::fraction(share, kSteps))},
                {"solutions", number(static_cast<std::uint64_t>(std::min(each.solutions, kMostSolutions)))},
                {"bounds", number(each.bounds)},
                {"proofs", number(each.proofs)}}));
  }
  return records.empty() ? Value() : Value::list(std::move(records));
}

Value statistics_of(const Report& report) {
  const Statistics& statistics = report.answer.statistics;
  std::vector<Value> rewrites;
  for (const auto [name, count] : report.answer.rewrites)
    rewrites.push_back(record({{"name", Value::string(name)}, {"count", number(count)}}));
  constexpr Int kMicroseconds = 1'000'000;
  return record({{"nodes", number(statistics.nodes)},
                 {"failures", number(statistics.failures)},
                 {"restarts", number(statistics.restarts)},
                 {"states", report.is_state_spec ? number(statistics.states) : Value()},
                 {"subsolvers", subsolvers_of(report.answer.subsolvers)},
                 {"rewrites", rewrites.empty() ? Value() : Value::list(std::move(rewrites))},
                 {"seconds", Value::number(Number::fraction(static_cast<Int>(report.seconds * kMicroseconds),
                                                            kMicroseconds))}});
}

class JsonFormat final : public Format {
 public:
  void solution(const Value& arrays, std::string& out) const override {
    out += R"({"solution": )";
    append_json(arrays, out);
    out += "}\n";
  }

  void cell(const Value& value, std::size_t /*axes*/, std::string& out) const override {
    append_json(value, out);
  }

  // JSON always holds the variables themselves.
  void shown(std::span<const Value> /*values*/, std::string& /*out*/) const override {}

  void report(const Report& report, std::string& out) const override {
    out += '{';
    append_field("status", Value::string(status_name(report.answer.status)), out);
    append_field("count", Value::string(report.answer.count.get_str()), out);
    append_field("objective", report.objective, out);
    append_field("bound", report.bound, out);
    if (report.broken) append_field("broken", citations(*report.broken), out);
    if (report.conflict) {
      append_field("conflict", citations(report.conflict->members), out);
      append_field("minimal", Value::boolean(report.conflict->minimal), out);
    }
    append_field("shard", report.shard, out);
    append_field("stats", statistics_of(report), out);
    out += "}\n";
  }
};

}  // namespace

void append_json_string(std::string_view text, std::string& out) {
  if (std::ranges::all_of(
          text, [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; })) {
    out.append(1, '"').append(text) += '"';
  } else {
    out +=
        nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
  }
}

void append_json(const Value& value, std::string& out) {
  switch (value.kind()) {
    case Kind::None: out += "null"; break;
    case Kind::Symbol: append_hole(value, out); break;
    case Kind::String: append_json_string(value.as_string(), out); break;
    case Kind::Bool: out += to_text(value); break;
    case Kind::Number:
      out += exact::has_finite_decimal(value) ? exact::text(value) : '"' + exact::text(value) + '"';
      break;
    case Kind::List:
      out += '[';
      for (std::size_t at = 0; at < value.size(); ++at) {
        if (at > 0) out += ", ";
        append_json(value.at(at), out);
      }
      out += ']';
      break;
    case Kind::Map:
      out += '{';
      for (std::size_t at = 0; at < value.size(); ++at) {
        append_key(key_text(value.keys().at(at)), out);
        append_json(value.at(at), out);
      }
      out += '}';
  }
}

Value record(std::initializer_list<std::pair<std::string_view, Value>> fields) {
  std::vector<Value> keys;
  std::vector<Value> values;
  for (const auto& [key, value] : fields) {
    if (value.is(Kind::None)) continue;
    keys.push_back(Value::string(key));
    values.push_back(value);
  }
  return Value::map(Value::list(std::move(keys)), Value::list(std::move(values)));
}

const Format& json_format() {
  static const JsonFormat kFormat;
  return kFormat;
}

}  // namespace btlang::cli
