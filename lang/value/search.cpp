// Comparing values, and finding them in lists and maps.
#include <algorithm>
#include <cctype>
#include <cstring>

#include "lang/value/contents.hpp"
#include "runtime/model/hash.hpp"

namespace btlang {
namespace {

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
    if (data_.form == Form::Generated) {
      check_item_count(count);
      ItemIndex& index = contents<Generated>().index;
      if (index.empty()) index = ItemIndex(*this);
      return index.find(*this, item);
    }
    // A list that is searched once is not worth an index.
    if (auto& array = contents<Array>(); std::exchange(array.searched, true) || array.index) {
      if (!array.index) array.index = std::make_unique<ItemIndex>(*this);
      return array.index->find(*this, item);
    }
  }
  for (std::size_t position = 0; position < count; ++position) {
    poll_stop_at(position);
    if (at(position) == item) return position;
  }
  return std::nullopt;
}

bool Value::operator==(const Value& other) const {
  if ((is_small_number() && other.is_small_number()) ||
      (data_.form == Form::Pair && other.data_.form == Form::Pair)) {
    return data_.words[0] == other.data_.words[0] && data_.words[1] == other.data_.words[1];
  }
  if (kind() != other.kind()) return false;
  if (data_.form == Form::ShortString && other.data_.form == Form::ShortString) {
    return data_.length == other.data_.length &&
           std::memcmp(&data_.characters, &other.data_.characters, sizeof data_.characters) == 0;
  }
  if (is(Kind::String)) return as_string() == other.as_string();
  if (is(Kind::Number)) return data_.form == other.data_.form && as_big()->value == other.as_big()->value;
  if (!is_collection()) return is(Kind::None);
  if (on_heap() && identity() == other.identity()) return true;
  const std::size_t count = size();
  if (count != other.size()) return false;
  // Two ranges that start alike go on alike.
  const std::size_t compared = as_range() && other.as_range() ? std::min<std::size_t>(count, 2) : count;
  for (std::size_t position = 0; position < compared; ++position) {
    poll_stop_at(position);
    const auto twin = is(Kind::Map) ? other.keys().position_of(keys().at(position)) : position;
    if (!twin || at(position) != other.at(*twin)) return false;
  }
  return true;
}

std::size_t Value::hash() const {
  if (is_small_number()) return mix_hash(data_.words[0], data_.words[1]);
  if (is(Kind::Number)) {
    constexpr unsigned long kPrime = 4'294'967'291;
    const mpq_class& value = as_big()->value;
    return mix_hash(mpz_fdiv_ui(value.get_num_mpz_t(), kPrime), mpz_fdiv_ui(value.get_den_mpz_t(), kPrime));
  }
  if (is(Kind::String)) return std::hash<std::string_view>{}(as_string());
  std::size_t hash = size();
  if (is(Kind::List)) {
    check_item_count(size());
    for (const Value item : *this) hash = mix_hash(hash, item.hash());
  } else if (is(Kind::Map)) {
    // The order of its keys makes no difference.
    for (std::size_t entry = 0; entry < size(); ++entry)
      hash += mix_hash(keys().at(entry).hash(), at(entry).hash());
  }
  return hash;
}

}  // namespace btlang
