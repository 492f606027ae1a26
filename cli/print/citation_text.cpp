#include "cli/print/citation_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <vector>

namespace btlang::cli {
namespace {

constexpr std::size_t kMostMembersUnfolded = 8;

using Group = std::vector<const Citation*>;

std::string with_loop_values(const Citation& citation) {
  return citation.where.empty() ? title_of(citation)
                                : fmt::format("{} ({})", title_of(citation), citation.where);
}

// By line of the spec, in the order of their first members.
std::vector<Group> group_by_place(std::span<const Citation> members, bool only_clues) {
  std::vector<Group> groups;
  std::map<std::pair<std::string, bool>, std::size_t> positions;
  for (const Citation& member : members) {
    const bool folds = member.is_clue || !only_clues;
    const std::size_t position =
        folds ? positions.try_emplace({place_of(member), member.is_clue}, groups.size()).first->second
              : groups.size();
    if (position == groups.size()) groups.emplace_back();
    groups[position].push_back(&member);
  }
  return groups;
}

// Says once what the members share, and leaves out loop values where labels already tell them apart.
std::string folded(const Group& group) {
  std::set<std::string> titles;
  for (const Citation* member : group) titles.insert(title_of(*member));
  const auto joined = [&](std::string_view separator, const auto& text_of) {
    std::vector<std::string> texts;
    for (const Citation* member : group) texts.push_back(text_of(*member));
    return fmt::to_string(fmt::join(texts, separator));
  };
  if (group[0]->is_clue) return "given " + joined(", ", title_of);
  if (group.size() == 1) return with_loop_values(*group[0]);
  if (titles.size() == group.size()) return joined("; ", title_of);
  if (titles.size() > 1) return joined("; ", with_loop_values);
  return fmt::format("{} ({})", *titles.begin(),
                     joined("; ", [](const Citation& member) { return member.where; }));
}

}  // namespace

void append_citations(std::span<const Citation> citations, std::string& out) {
  for (const Citation& each : citations)
    out += fmt::format("  {}: {}\n", place_of(each), with_loop_values(each));
}

void append_conflict(std::span<const Citation> members, std::string& out) {
  for (const Group& group : group_by_place(members, /*only_clues=*/members.size() <= kMostMembersUnfolded)) {
    out += fmt::format("  {}: {}\n", place_of(*group[0]), folded(group));
  }
}

}  // namespace btlang::cli
