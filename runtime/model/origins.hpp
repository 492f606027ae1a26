#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/growing_array.hpp"

namespace btlang {

// A place in the user's source.
struct Site {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string text;  // What stands there.
};

struct SiteId {
  std::uint32_t id = 0;
};

// The default one names no place.
struct OriginId {
  std::uint32_t id = 0;
};

struct Origin {
  const Site* site = nullptr;
  std::string label;
  std::string where;  // The loop values, such as "r = 2, c = 5".
};

// Where constraints, wishes and givens come from. There may be millions, and each is much like the one before
// it, so only the bytes that differ are stored.
class Origins {
 public:
  Origins();

  SiteId add_site(Site site);
  OriginId add(SiteId site, std::string_view label, std::string_view where);

  Origin operator[](OriginId origin) const;

 private:
  void write_number(std::size_t number);
  void write_change(std::string& last, std::string_view text);

  std::vector<Site> sites_{1};
  GrowingArray<std::uint8_t> bytes_;
  std::vector<std::size_t> block_starts_;  // The first origin of a block is stored whole.
  std::uint32_t size_ = 0;
  Origin last_;
};

}  // namespace btlang
