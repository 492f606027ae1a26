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

void place_options(CoverMatrix& matrix) {
  matrix.full.resize(matrix.lines, Line{});
  matrix.option_at.resize(std::size_t{matrix.lines} * kLineLanes * kLaneBits);
  matrix.bits_of.resize(matrix.cover.options.size());
  for (std::size_t choice = 0; choice < matrix.cover.choices.size(); ++choice) {
    std::uint32_t lane = matrix.first_lane[choice];
    lane_at(matrix.full.data(), lane) = kOpenBit;
    for (const std::uint32_t option : matrix.cover.choices[choice]) {
      if (lane_at(matrix.full.data(), lane) == UINT16_MAX) lane += kLineLanes;
      Lane& filled = lane_at(matrix.full.data(), lane);
      const auto place = static_cast<std::uint32_t>(std::countr_one(filled));
      filled |= 1U << place;
      matrix.option_at[lane * kLaneBits + place] = static_cast<std::uint16_t>(option);
      matrix.bits_of[option].push_back(lane * kLaneBits + place);
    }
  }
}

void fill_rows(CoverMatrix& matrix) {
  std::vector<ExactCover::Option>& options = matrix.cover.options;
  matrix.rows.reserve(options.size() * matrix.lines);
  for (std::uint32_t option = 0; option < options.size(); ++option) {
    matrix.rows.insert(matrix.rows.end(), matrix.full.begin(), matrix.full.end());
    Line* row = &matrix.rows[std::size_t{option} * matrix.lines];
    matrix.remove(row, option);
    for (const std::uint32_t other : std::exchange(options[option].conflicts, {})) matrix.remove(row, other);
  }
  for (std::size_t choice = 0; choice < matrix.cover.choices.size(); ++choice) {
    for (const std::uint32_t option : matrix.cover.choices[choice]) {
      for (std::uint32_t line = 0; line < matrix.heights[choice / kLineLanes]; ++line) {
        lane_at(&matrix.rows[std::size_t{option} * matrix.lines + line], matrix.first_lane[choice]) = 0;
      }
    }
  }
}

}  // namespace

std::uint16_t CoverMatrix::options_left(Line* state, std::uint32_t choice) const {
  unsigned count = 0;
  for (std::uint32_t line = 0; line < heights[choice / kLineLanes]; ++line)
    count += count_bits(lane_at(state + line, first_lane[choice]));
  return static_cast<std::uint16_t>(count - 1);
}

std::shared_ptr<const CoverMatrix> lay_out_matrix(ExactCover cover) {
  sort_choices(cover);
  const auto matrix = std::make_shared<CoverMatrix>();
  for (std::size_t first = 0; first == 0 || first < cover.choices.size(); first += kLineLanes) {
    for (std::uint32_t lane = 0; lane < kLineLanes; ++lane)
      matrix->first_lane.push_back(matrix->lines * kLineLanes + lane);
    matrix->heights.push_back(cover.choices.empty() ? 1 : height_of(cover.choices[first]));
    matrix->lines += matrix->heights.back();
  }
  if (matrix->lines > kMostLines) return nullptr;
  matrix->choice_bits = static_cast<std::uint32_t>(std::bit_width(matrix->first_lane.size() - 1));
  matrix->cover = std::move(cover);
  place_options(*matrix);
  fill_rows(*matrix);
  return matrix;
}

}  // namespace btlang
