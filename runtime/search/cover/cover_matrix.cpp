#include "runtime/search/cover/cover_matrix.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace btlang {
namespace {

constexpr std::uint32_t kMostLines = 56;

std::uint32_t height_of(const std::vector<std::uint32_t>& choice) {
  return static_cast<std::uint32_t>(choice.size() / kLaneBits + 1);
}

// Tall choices stand together. Among equals, the loop branches on the first, so let that rule out the most.
void sort_choices(ExactCover& cover) {
  std::vector<std::pair<std::pair<std::uint32_t, std::size_t>, std::vector<std::uint32_t>>> ranked;
  for (std::vector<std::uint32_t>& choice : cover.choices) {
    std::size_t conflicts = 0;
    for (const std::uint32_t option : choice) conflicts += cover.options[option].conflicts.size();
    const std::pair rank(height_of(choice), conflicts);
    ranked.emplace_back(rank, std::move(choice));
  }
  std::ranges::stable_sort(ranked,
                           [](const auto& first, const auto& second) { return first.first > second.first; });
  for (std::size_t at = 0; at < ranked.size(); ++at) cover.choices[at] = std::move(ranked[at].second);
}

void place_options(Lanes& lanes) {
  lanes.full.resize(lanes.lines, Line{});
  lanes.option_at.resize(std::size_t{lanes.lines} * kLineLanes * kLaneBits);
  lanes.bits_of.resize(lanes.cover.options.size());
  for (std::size_t choice = 0; choice < lanes.cover.choices.size(); ++choice) {
    std::uint32_t lane = lanes.first_lane[choice];
    lane_at(lanes.full.data(), lane) = kOpenBit;
    for (const std::uint32_t option : lanes.cover.choices[choice]) {
      if (lane_at(lanes.full.data(), lane) == UINT16_MAX) lane += kLineLanes;
      Lane& filled = lane_at(lanes.full.data(), lane);
      const auto place = static_cast<std::uint32_t>(std::countr_one(filled));
      filled |= 1U << place;
      lanes.option_at[lane * kLaneBits + place] = static_cast<std::uint16_t>(option);
      lanes.bits_of[option].push_back(lane * kLaneBits + place);
    }
  }
}

void fill_rows(Lanes& lanes) {
  std::vector<ExactCover::Option>& options = lanes.cover.options;
  lanes.rows.reserve(options.size() * lanes.lines);
  for (std::uint32_t option = 0; option < options.size(); ++option) {
    lanes.rows.insert(lanes.rows.end(), lanes.full.begin(), lanes.full.end());
    Line* row = &lanes.rows[std::size_t{option} * lanes.lines];
    lanes.remove(row, option);
    for (const std::uint32_t other : std::exchange(options[option].conflicts, {})) lanes.remove(row, other);
  }
  for (std::size_t choice = 0; choice < lanes.cover.choices.size(); ++choice) {
    for (const std::uint32_t option : lanes.cover.choices[choice]) {
      for (std::uint32_t line = 0; line < lanes.heights[choice / kLineLanes]; ++line) {
        lane_at(&lanes.rows[std::size_t{option} * lanes.lines + line], lanes.first_lane[choice]) = 0;
      }
    }
  }
}

}  // namespace

std::uint16_t Lanes::options_left(Line* state, std::uint32_t choice) const {
  unsigned count = 0;
  for (std::uint32_t line = 0; line < heights[choice / kLineLanes]; ++line)
    count += count_bits(lane_at(state + line, first_lane[choice]));
  return static_cast<std::uint16_t>(count - 1);
}

std::shared_ptr<const Lanes> lay_out_lanes(ExactCover cover) {
  sort_choices(cover);
  const auto lanes = std::make_shared<Lanes>();
  for (std::size_t first = 0; first == 0 || first < cover.choices.size(); first += kLineLanes) {
    for (std::uint32_t lane = 0; lane < kLineLanes; ++lane)
      lanes->first_lane.push_back(lanes->lines * kLineLanes + lane);
    lanes->heights.push_back(cover.choices.empty() ? 1 : height_of(cover.choices[first]));
    lanes->lines += lanes->heights.back();
  }
  if (lanes->lines > kMostLines) return nullptr;
  lanes->choice_bits = static_cast<std::uint32_t>(std::bit_width(lanes->first_lane.size() - 1));
  lanes->cover = std::move(cover);
  place_options(*lanes);
  fill_rows(*lanes);
  return lanes;
}

}  // namespace btlang
