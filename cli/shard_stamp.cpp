#include "cli/shard_stamp.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/fingerprint.hpp"
#include "cli/print/json_format.hpp"

namespace btlang::cli {
namespace {

constexpr std::array<std::string_view, 4> kGoalNames{"one", "all", "count", "unique"};

[[noreturn]] void damaged(std::string_view name) {
  throw Error(fmt::format("its field \"{}\" is missing or damaged", name));
}

std::uint64_t count_field(const Value& object, std::string_view name, Int least, Int most = INT64_MAX) {
  const Value value = field(object, name, Kind::Number);
  if (!value.is_integer() || value.as_integer() < least || value.as_integer() > most) damaged(name);
  return static_cast<std::uint64_t>(value.as_integer());
}

Value count_value(std::uint64_t count) {
  return Value::integer(static_cast<Int>(std::min<std::uint64_t>(count, INT64_MAX)));
}

}  // namespace

Value field(const Value& object, std::string_view name, Kind kind) {
  const auto value = object.is(Kind::Map) ? object.find(Value::string(name)) : std::nullopt;
  if (!value || !value->is(kind)) damaged(name);
  return *value;
}

ShardStamp stamp_of(const Spec& spec, const Request& request, const Answer& answer, std::uint64_t solutions) {
  const Model& model = spec.model();
  ShardStamp stamp{request.shard, fingerprint(spec, request), request.goal, request.limit, solutions};
  stamp.is_state_spec = model.state_space.has_value();
  const bool maximize = model.state_space ? model.state_space->maximize : model.maximize;
  if (!request.optimise) return stamp;
  for (const Int objective : answer.objectives) stamp.rank.push_back(maximize ? -objective : objective);
  return stamp;
}

Value to_value(const ShardStamp& stamp) {
  std::vector<Value> rank;
  for (const Int code : stamp.rank) rank.push_back(Value::integer(code));
  return record({{"format", Value::integer(kShardFormat)},
                 {"index", Value::integer(stamp.shard.index + 1)},
                 {"of", Value::integer(stamp.shard.count)},
                 {"fingerprint", Value::string(stamp.fingerprint)},
                 {"goal", Value::string(kGoalNames[static_cast<std::size_t>(stamp.goal)])},
                 {"limit", stamp.limit ? count_value(*stamp.limit) : Value()},
                 {"solutions", count_value(stamp.solutions)},
                 {"rank", Value::list(std::move(rank))},
                 {"moves", Value::boolean(stamp.is_state_spec)}});
}

ShardStamp read_stamp(const Value& value) {
  if (const std::uint64_t format = count_field(value, "format", 0); format != kShardFormat) {
    throw Error(
        fmt::format("it has format {}, but this version of btlang reads format {}", format, kShardFormat));
  }
  ShardStamp stamp;
  stamp.shard.count = static_cast<std::uint32_t>(count_field(value, "of", 1, UINT32_MAX));
  stamp.shard.index = static_cast<std::uint32_t>(count_field(value, "index", 1, stamp.shard.count) - 1);
  stamp.fingerprint = to_text(field(value, "fingerprint", Kind::String));
  const auto* const goal = std::ranges::find(kGoalNames, to_text(field(value, "goal", Kind::String)));
  if (goal == kGoalNames.end()) damaged("goal");
  stamp.goal = static_cast<Goal>(goal - kGoalNames.begin());
  if (value.find(Value::string("limit"))) stamp.limit = count_field(value, "limit", 1);
  stamp.solutions = count_field(value, "solutions", 0);
  for (const Value code : field(value, "rank", Kind::List)) {
    if (!code.is_integer()) damaged("rank");
    stamp.rank.push_back(code.as_integer());
  }
  stamp.is_state_spec = field(value, "moves", Kind::Bool).as_bool();
  return stamp;
}

}  // namespace btlang::cli
