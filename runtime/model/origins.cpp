#include "runtime/model/origins.hpp"

#include <cstring>

namespace btlang {
namespace {

constexpr std::uint32_t kOriginsPerBlock = 32;
// A text is its length and then, for each group of its bytes, a mask of those that changed and their values.
constexpr std::size_t kGroupSize = 8;
// A number is its digits in this base, lowest first. All but the last have the base added.
constexpr std::size_t kBase = 128;

std::size_t read_number(const std::uint8_t*& next) {
  std::size_t number = 0;
  for (std::size_t weight = 1;; weight *= kBase) {
    number += weight * (*next % kBase);
    if (*next++ < kBase) return number;
  }
}

void read_change(const std::uint8_t*& next, std::string& text) {
  text.resize(read_number(next));
  for (std::size_t group = 0; group < text.size(); group += kGroupSize) {
    std::size_t at = group;
    for (unsigned mask = *next++; mask != 0; mask >>= 1U, ++at) {
      if ((mask & 1U) != 0) text[at] = static_cast<char>(*next++);
    }
  }
}

}  // namespace

Origins::Origins() { add({}, "", ""); }

SiteId Origins::add_site(Site site) {
  sites_.push_back(std::move(site));
  return {static_cast<std::uint32_t>(sites_.size() - 1)};
}

void Origins::write_number(std::size_t number) {
  for (; number >= kBase; number /= kBase)
    bytes_.push_back(static_cast<std::uint8_t>(kBase + (number % kBase)));
  bytes_.push_back(static_cast<std::uint8_t>(number));
}

void Origins::write_change(std::string& last, std::string_view text) {
  write_number(text.size());
  if (last.size() != text.size()) last.resize(text.size());
  char* const kept = last.data();
  std::uint8_t* next = bytes_.room_for(2 * text.size());
  for (std::size_t group = 0; group < text.size(); group += kGroupSize) {
    const std::size_t end = std::min(group + kGroupSize, text.size());
    std::uint8_t* const mask_place = next++;
    unsigned mask = 0;
    if (end - group < kGroupSize || std::memcmp(kept + group, &text[group], kGroupSize) != 0) {
      for (std::size_t at = group; at < end; ++at) {
        if (kept[at] == text[at]) continue;
        mask |= 1U << (at - group);
        kept[at] = text[at];
        *next++ = static_cast<std::uint8_t>(text[at]);
      }
    }
    *mask_place = static_cast<std::uint8_t>(mask);
  }
  bytes_.end_at(next);
}

OriginId Origins::add(SiteId site, std::string_view label, std::string_view where) {
  if (size_ % kOriginsPerBlock == 0) {
    block_starts_.push_back(bytes_.size());
    last_.label.clear();
    last_.where.clear();
  }
  write_number(site.id);
  write_change(last_.label, label);
  write_change(last_.where, where);
  return {size_++};
}

Origin Origins::operator[](OriginId origin) const {
  Origin found;
  const std::uint8_t* next = &bytes_[block_starts_[origin.id / kOriginsPerBlock]];
  for (std::uint32_t read = 0; read <= origin.id % kOriginsPerBlock; ++read) {
    found.site = &sites_[read_number(next)];
    read_change(next, found.label);
    read_change(next, found.where);
  }
  return found;
}

}  // namespace btlang
