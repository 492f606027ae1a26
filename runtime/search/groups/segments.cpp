#include "runtime/search/groups/segments.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/store/packed/masks.hpp"

namespace btlang {
namespace {

using Cells = std::vector<std::uint16_t>;  // Rising.

constexpr std::size_t kMostInGroup = Segments::kMostCells * (Segments::kMatesPerSide + 1);
constexpr Int kMostValues = std::numeric_limits<std::uint16_t>::digits;
constexpr Int kWidestBeside = 1 << 20;

// Nothing unless the items are few, different cells with one offset.
std::optional<Cells> cells_of(std::span<const View> items, std::size_t cell_count) {
  const auto fits = [&](View item) {
    return item.var.index() < cell_count && item.offset == items[0].offset;
  };
  if (items.size() > kMostInGroup || !std::ranges::all_of(items, fits)) return std::nullopt;
  Cells cells;
  for (const View item : items) cells.push_back(static_cast<std::uint16_t>(item.var.index()));
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) == cells.end() ? std::optional(cells) : std::nullopt;
}

std::optional<std::vector<Cells>> everything_as_groups(const Problem& problem) {
  if (problem.clauses.size() != 0 ||
      problem.primitives.size() + problem.differs.size() >= Segments::kMostLanes)
    return std::nullopt;
  std::vector<Cells> groups;
  const auto add = [&](std::span<const View> items) {
    std::optional<Cells> cells = cells_of(items, problem.variables.size());
    if (cells) groups.push_back(std::move(*cells));
    return cells.has_value();
  };
  for (const Primitive& primitive : problem.primitives) {
    const auto* different = std::get_if<AllDifferent>(&primitive);
    if (different == nullptr || !add(different->items)) return std::nullopt;
  }
  for (const auto [first, second, gap] : problem.differs) {
    if (!add(std::array{View{first}, View{second, gap}})) return std::nullopt;
  }
  return groups;
}

// Parts of one group are masks over its cells.
std::vector<Mask> small_intersections(const Cells& group, const std::vector<Cells>& groups) {
  std::array<Mask, Segments::kMostLanes> bit_of{};
  for (std::size_t at = 0; at < group.size(); ++at) bit_of[group[at]] = bit_at(at);
  std::vector<Mask> parts;
  for (const Cells& other : groups) {
    Mask part = 0;
    for (const std::uint16_t cell : other) part |= bit_of[cell];
    if (!at_most_one_bit(part) && count_bits(part) <= Segments::kMostCells && &other != &group)
      parts.push_back(part);
  }
  return parts;
}

// Ways to cut a group wholly along the parts, each part in at most one.
std::vector<std::vector<Mask>> cuts_along(std::vector<Mask> parts, Mask whole) {
  std::vector<std::vector<Mask>> cuts;
  for (Mask& first : parts) {
    for (Mask& second : parts) {
      if (first == 0 || second == 0 || (first & second) != 0) continue;
      const Mask rest = whole ^ first ^ second;
      const auto third = std::ranges::find(parts, rest);
      if (rest != 0 && third == parts.end()) continue;
      cuts.push_back({std::exchange(first, 0), std::exchange(second, 0)});
      if (rest != 0) cuts.back().push_back(std::exchange(*third, 0));
    }
  }
  return cuts;
}

class Cutter {
 public:
  explicit Cutter(Segments& layout) : layout_(&layout) {}

  void cut(const Cells& group, const std::vector<Cells>& groups) {
    const Mask whole = bit_at(group.size()) - 1;
    std::vector<std::vector<Mask>> cuts = cuts_along(small_intersections(group, groups), whole);
    if (cuts.empty()) {
      cuts.emplace_back();
      for (Mask part = bit_at(Segments::kMostCells) - 1; (part & whole) != 0; part <<= Segments::kMostCells) {
        cuts.back().push_back(part & whole);
      }
    }
    Mask values = 0;
    for (const std::uint16_t cell : group) values |= layout_->domains[cell];
    for (const std::vector<Mask>& parts : cuts)
      add_cut(group, parts, count_bits(values) <= group.size() ? values : 0);
  }

  // False if they do not fit.
  bool write() {
    if (segments_.size() >= Segments::kMostLanes) return false;
    const auto no_segment = static_cast<std::uint16_t>(layout_->segment_count = segments_.size());
    for (Segments::Links<1>& home : layout_->homes) home.to[0].fill(no_segment);
    for (Segments::Row& mate : layout_->mates.to) mate.fill(no_segment);
    for (Segments::Row& cell : layout_->cells.to) cell.fill(static_cast<std::uint16_t>(layout_->cell_count));
    std::array<std::size_t, Segments::kMostLanes> home_counts{};
    for (std::uint16_t at = 0; at < no_segment; ++at) {
      const auto& [cells, sides] = segments_[at];
      layout_->sizes[at] = static_cast<std::uint16_t>(cells.size());
      for (std::size_t place = 0; place < cells.size(); ++place) {
        if (home_counts[cells[place]] == Segments::kMostHomes) return false;
        layout_->homes[home_counts[cells[place]]++].to[0][cells[place]] = at;
        layout_->cells.to[place][at] = cells[place];
      }
      for (std::size_t side = 0; side < sides.size(); ++side) {
        layout_->needed[side][at] = static_cast<std::uint16_t>(sides[side].needed);
        std::size_t row = side * Segments::kMatesPerSide;
        for (const std::uint16_t mate : sides[side].cut) {
          if (mate != at) layout_->mates.to[row++][at] = mate;
        }
      }
    }
    layout_->most_homes = std::ranges::max(home_counts);
    return true;
  }

 private:
  struct Side {
    std::vector<std::uint16_t> cut;  // Its segments.
    Mask needed;
  };

  struct Segment {
    Cells cells;
    std::vector<Side> sides;
  };

  void add_cut(const Cells& group, const std::vector<Mask>& parts, Mask needed) {
    Side side{{}, needed};
    for (const Mask part : parts) {
      Cells cells;
      for_each_bit(part, [&](unsigned place) { cells.push_back(group[place]); });
      const auto shared = std::ranges::find_if(segments_, [&](const Segment& segment) {
        return segment.sides.size() < Segments::kMostSides && segment.cells == cells;
      });
      side.cut.push_back(static_cast<std::uint16_t>(shared - segments_.begin()));
      if (shared == segments_.end()) segments_.push_back({std::move(cells)});
    }
    for (const std::uint16_t segment : side.cut) segments_[segment].sides.push_back(side);
  }

  Segments* layout_;
  std::vector<Segment> segments_;
};

template <std::size_t kCount>
void plan(Segments::Links<kCount>& links, std::size_t none) {
  constexpr std::uint32_t kSourceLanes = 8;
  constexpr std::uint16_t kNoBytes = 0x8080;
  Segments::Shuffle nothing;
  nothing.fill(kNoBytes);
  for (std::size_t link = 0; link < kCount; ++link) {
    for (std::size_t lane = 0; lane < Segments::kMostLanes; ++lane) {
      const std::uint32_t to = links.to[link][lane];
      if (to == none) continue;
      const std::uint32_t place = to % kSourceLanes;
      auto& [first_lanes, shuffles] = links.routes[lane / Segments::kShuffleLanes];
      const auto source =
          static_cast<std::size_t>(std::ranges::find(first_lanes, to - place) - first_lanes.begin());
      if (source == first_lanes.size()) first_lanes.push_back(to - place);
      shuffles.resize(kCount * first_lanes.size(), nothing);
      shuffles[kCount * source + link][lane % Segments::kShuffleLanes] =
          static_cast<std::uint16_t>((2 * place + 1) << 8U | 2 * place);
    }
  }
}

std::optional<Segments> lay_out(const Problem& problem, std::size_t cell_count,
                                const std::vector<Cells>& groups) {
  if (cell_count >= Segments::kMostLanes) return std::nullopt;
  Segments layout{.base = kMaxMagnitude, .cell_count = cell_count};
  for (const ProblemVariable& variable : std::span(problem.variables).first(cell_count))
    layout.base = std::min(layout.base, variable.domain.min());
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    const ProblemVariable& variable = problem.variables[cell];
    if (variable.role == Role::Helper || Wide{variable.domain.max()} - layout.base >= kMostValues)
      return std::nullopt;
    for (const Interval piece : variable.domain.intervals()) {
      layout.domains[cell] |= bits_between(piece.min - layout.base, piece.max - layout.base);
    }
  }
  Cutter cutter(layout);
  for (const Cells& group : groups) cutter.cut(group, groups);
  if (!cutter.write()) return std::nullopt;
  return layout;
}

// Where compiling added more variables than the Model has, the store would do most of the work anyway. It is
// never paused, so no variable may be wide enough for its bounds to creep for long.
std::optional<Segments> crossing_permutations(const Problem& problem) {
  const std::size_t cell_count = problem.model->variables.size();
  const auto is_short = [](const ProblemVariable& variable) {
    return Wide{variable.domain.max()} - variable.domain.min() < kWidestBeside;
  };
  if (cell_count == 0 || cell_count >= Segments::kMostLanes || problem.variables.size() > 2 * cell_count ||
      !std::ranges::all_of(problem.variables, is_short))
    return std::nullopt;
  std::vector<Cells> groups;
  std::vector<const AllDifferent*> taken;
  std::vector<std::size_t> crossings(cell_count);
  for (const Primitive& primitive : problem.primitives) {
    const auto* different = std::get_if<AllDifferent>(&primitive);
    std::optional<Cells> cells = different != nullptr && !different->needed_values.empty()
                                     ? cells_of(different->items, cell_count)
                                     : std::nullopt;
    if (!cells || groups.size() == Segments::kMostLanes) continue;
    for (const std::uint16_t cell : *cells) ++crossings[cell];
    groups.push_back(std::move(*cells));
    taken.push_back(different);
  }
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    if (crossings[cell] < 2 && !problem.variables[cell].domain.fixed()) return std::nullopt;
  }
  std::optional<Segments> layout = lay_out(problem, cell_count, groups);
  if (layout) {
    layout->is_everything = false;
    layout->groups = std::move(taken);
  }
  return layout;
}

}  // namespace

void Segments::plan_shuffles() {
  for (Links<1>& home : homes) plan(home, segment_count);
  plan(mates, segment_count);
  plan(cells, cell_count);
}

std::optional<Segments> segments_of(const Problem& problem) {
  if (!problem.objectives.empty()) return std::nullopt;
  const std::optional<std::vector<Cells>> groups = everything_as_groups(problem);
  std::optional<Segments> layout =
      groups ? lay_out(problem, problem.variables.size(), *groups) : std::nullopt;
  return layout ? std::move(layout) : crossing_permutations(problem);
}

}  // namespace btlang
