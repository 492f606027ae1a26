// Comparing values, and finding them in lists and maps.
#include <algorithm>
#include <bit>
#include <cctype>

#include "lang/value/contents.hpp"
#include "runtime/model/hash.hpp"

namespace btlang {
namespace {

// Up to here, looking at each item is as quick as hashing.
constexpr std::size_t kLongestScannedList = 8;

bool loosely_equal(std::string_view left, std::string_view right) {
  const auto plain = [](char byte) {
    return byte == ' ' ? '_' : std::tolower(static_cast<unsigned char>(byte));
  };
  return std::ranges::equal(left, right, {}, plain, plain);
}

std::optional<std::size_t> position_in(IntRange range, const Value& item) {
  if (!item.is_integer()) return std::nullopt;
  Wide distance = Wide{item.as_integer()} - range.first;
  if (range.step != 1) {
    if (distance % range.step != 0) return std::nullopt;
    distance /= range.step;
  }
  return distance >= 0 && distance < range.size ? std::optional<std::size_t>(distance) : std::nullopt;
}

}  // namespace

std::optional<std::size_t> ItemIndex::find(const Value& list, const Value& item) {
  if (slots_.empty()) fill(list);
  const std::uint32_t position = slot_for(list, item);
  return position == kFree ? std::nullopt : std::optional<std::size_t>(position);
}

void ItemIndex::fill(const Value& list) {
  check_item_count(list.size());
  slots_.assign(std::bit_ceil(2 * list.size()), kFree);
  for (std::uint32_t position = 0; position < list.size(); ++position) {
    std::uint32_t& slot = slot_for(list, list.at(position));
    slot = std::min(slot, position);
  }
}

std::uint32_t& ItemIndex::slot_for(const Value& list, const Value& item) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = item.hash() & mask;
  while (slots_[slot] != kFree && list.at(slots_[slot]) != item) slot = (slot + 1) & mask;
  return slots_[slot];
}

std::optional<std::size_t> Value::key_position(const Value& key) const {
  const Map& map = contents<Map>();
  const auto exact = map.keys.position_of(key);
  if (exact || !map.loose || !key.is(Kind::String)) return exact;
  for (std::size_t position = 0; position < size(); ++position) {
    const Value other = map.keys.at(position);
    if (other.is(Kind::String) && loosely_equal(other.as_string(), key.as_string())) return position;
  }
  return std::nullopt;
}

std::optional<Value> Value::find(const Value& key) const {
  const auto position = key_position(key);
  return position ? std::optional(at(*position)) : std::nullopt;
}

std::optional<std::size_t> Value::position_of(const Value& item) const {
  if (const auto range = as_range()) return position_in(*range, item);
  const std::size_t count = size();
  if (count > kLongestScannedList) {
    if (data_.form == Form::Generated) return contents<Generated>().index.find(*this, item);
    // A list that is searched once is not worth an index.
    if (auto& array = contents<Array>(); std::exchange(array.searched, true)) {
      if (!array.index) array.index = std::make_unique<ItemIndex>();
      return array.index->find(*this, item);
    }
  }
  for (std::size_t position = 0; position < count; ++position) {
    if (at(position) == item) return position;
  }
  return std::nullopt;
}

bool Value::operator==(const Value& other) const {
  if ((is_numeric() && other.is_numeric()) || (data_.form == Form::Pair && other.data_.form == Form::Pair)) {
    return data_.words[0] == other.data_.words[0] && data_.words[1] == other.data_.words[1];
  }
  if (kind() != other.kind()) return false;
  if (is(Kind::String)) return as_string() == other.as_string();
  if (!is_collection()) return is(Kind::None);
  if (on_heap() && identity() == other.identity()) return true;
  const std::size_t count = size();
  if (count != other.size()) return false;
  // Two ranges that start alike go on alike.
  const std::size_t compared = as_range() && other.as_range() ? std::min<std::size_t>(count, 2) : count;
  for (std::size_t position = 0; position < compared; ++position) {
    const auto twin = is(Kind::Map) ? other.keys().position_of(keys().at(position)) : position;
    if (!twin || at(position) != other.at(*twin)) return false;
  }
  return true;
}

std::size_t Value::hash() const {
  if (is_numeric()) return mix_hash(data_.words[0], data_.words[1]);
  if (is(Kind::String)) return std::hash<std::string_view>{}(as_string());
  std::size_t hash = size();
  if (is(Kind::List)) {
    check_item_count(size());
    for (const Value item : *this) hash = mix_hash(hash, item.hash());
  }
  return hash;
}

}  // namespace btlang
