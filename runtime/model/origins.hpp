#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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
  const Site* site;
  std::string_view label;
  std::string_view where;  // The loop values, such as "r = 2, c = 5".
};

// Where constraints, wishes and givens come from, stored compactly because there may be millions.
class Origins {
 public:
  SiteId add_site(Site site) {
    sites_.push_back(std::move(site));
    return {static_cast<std::uint32_t>(sites_.size() - 1)};
  }

  OriginId add(SiteId site, std::string_view label, std::string_view where) {
    entries_.push_back({texts_.size(), static_cast<std::uint32_t>(label.size()), site});
    texts_.append(label).append(where);
    return {static_cast<std::uint32_t>(entries_.size() - 1)};
  }

  Origin operator[](OriginId origin) const {
    const Entry& entry = entries_[origin.id];
    const std::size_t end = origin.id + 1 < entries_.size() ? entries_[origin.id + 1].start : texts_.size();
    const std::string_view text = std::string_view(texts_).substr(entry.start, end - entry.start);
    return {&sites_[entry.site.id], text.substr(0, entry.label_size), text.substr(entry.label_size)};
  }

 private:
  struct Entry {
    std::size_t start = 0;
    std::uint32_t label_size = 0;
    SiteId site;
  };

  std::vector<Site> sites_{1};
  std::vector<Entry> entries_{1};
  std::string texts_;
};

}  // namespace btlang
