// Extracts a minimal unsatisfiable subset (MUS) by dichotomic search (Hemery, Lecoutre, Sais and Boussemart,
// 2006). In any order of the suspects, the last of the shortest impossible prefix is needed in it. So that
// one is kept, all after it are dropped, and the same is asked of the rest. Putting near suspects first makes
// the conflict small as well as minimal, and the problems solved on the way small too.
#include "runtime/explain/explain.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/explain/rotation.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kFirstWorkLimit = 50'000'000;
constexpr std::uint64_t kWorkLimitGrowth = 8;
constexpr std::uint64_t kQuickWork = 1'000'000'000;

class ConflictSearch {
 public:
  ConflictSearch(const Suspects& suspects, const Request& request, Effort effort)
      : suspects_(&suspects), effort_(effort), smallest_(suspects.size()) {
    std::iota(smallest_.begin(), smallest_.end(), 0);
    for (const Variable& variable : suspects.model().variables) values_.push_back(variable.domain.min());
    request_.threads = request.threads;
    request_.memory_limit = request.memory_limit;
    request_.stop = request.stop;
    request_.work_limit = kFirstWorkLimit;
  }

  [[nodiscard]] const Suspects::Set& smallest() const { return smallest_; }

  // Whether the smallest set is then minimal. Throws Stopped.
  bool run() {
    Suspects::Set all = smallest_;
    suspects_->sort_by_nearness(all, suspects_->simplest());
    const std::span<const std::uint32_t> stretch = impossible_stretch(all);
    const Prefix first = shortest_impossible_prefix({}, stretch, false);
    if (first.size == 0) return true;
    // That prefix only shows where the trouble is. The best account of it may use later suspects.
    suspects_->sort_by_nearness(all, std::array{stretch[first.size - 1]});
    // A member is kept if a hard problem leaves it in doubt, and the doubts are settled at the end.
    for (bool is_minimal = shrink(std::move(all)); !is_minimal; is_minimal = shrink(smallest_)) {
      if (effort_ == Effort::Quick) return false;
      request_.work_limit = std::min(request_.work_limit, UINT64_MAX / kWorkLimitGrowth) * kWorkLimitGrowth;
    }
    return true;
  }

 private:
  struct Prefix {
    std::size_t size = 0;
    bool is_shortest = true;  // Whether one less is known to have a solution.
  };

  Status solve(std::span<const std::uint32_t> needed, std::span<const std::uint32_t> others) {
    if (effort_ == Effort::Quick && work_ > kQuickWork) throw Stopped{};
    Suspects::Set members(needed.begin(), needed.end());
    members.insert(members.end(), others.begin(), others.end());
    const Answer answer = suspects_->solve(members, request_, values_, work_);
    if (answer.status == Status::Unsatisfiable && members.size() < smallest_.size()) smallest_ = members;
    if (answer.out_of_memory) throw Stopped{};
    throw_if_raised(request_.stop);
    return answer.status;
  }

  // In an order by nearness, a small conflict lies close together. Halving down to it takes a few times the
  // work of solving the whole, where bisecting for its prefix would take that at each step.
  std::span<const std::uint32_t> impossible_stretch(std::span<const std::uint32_t> all) {
    const auto is_impossible = [&](std::span<const std::uint32_t> part) {
      return solve({}, part) == Status::Unsatisfiable;
    };
    std::size_t size = Suspects::kMany;
    while (size < all.size() && !is_impossible(all.first(size))) size *= 2;
    std::span<const std::uint32_t> stretch = all.first(std::min(size, all.size()));
    while (stretch.size() > Suspects::kMany) {
      const std::size_t half = stretch.size() / 2;
      const std::array halves{stretch.last(half), stretch.subspan(half / 2, half), stretch.first(half)};
      const auto found = std::ranges::find_if(halves, is_impossible);
      if (found == halves.end()) break;
      stretch = *found;
    }
    return stretch;
  }

  // All the candidates, with those needed, are known to be impossible.
  Prefix shortest_impossible_prefix(std::span<const std::uint32_t> needed,
                                    std::span<const std::uint32_t> candidates, bool expects_all) {
    Prefix prefix{candidates.size()};
    for (std::size_t least = 0; least < prefix.size;) {
      const std::size_t size = std::exchange(expects_all, false)
                                   ? prefix.size - 1
                                   : std::min(2 * least, std::midpoint(least, prefix.size));
      if (const Status status = solve(needed, candidates.first(size)); status == Status::Unsatisfiable) {
        prefix.size = size;
      } else {
        least = size + 1;
        prefix.is_shortest = status != Status::Stopped;
      }
    }
    return prefix;
  }

  // With the values that break it alone, others may prove to be needed as well.
  void keep_last(Suspects::Set& needed, Suspects::Set& candidates, bool has_values) {
    Suspects::Set members = needed;
    members.insert(members.end(), candidates.begin(), candidates.end());
    Suspects::Set kept = has_values ? needed_by_rotation(*suspects_, members, values_) : Suspects::Set();
    kept.push_back(candidates.back());
    std::ranges::sort(kept);
    const auto is_kept = [&](std::uint32_t member) { return std::ranges::binary_search(kept, member); };
    std::ranges::copy_if(candidates, std::back_inserter(needed), is_kept);
    std::erase_if(candidates, is_kept);
  }

  // A smaller set met on the way is a better place to start from.
  bool shrink(Suspects::Set candidates) {
    while (true) {
      Suspects::Set needed;
      const bool is_minimal = find_needed(std::move(candidates), needed);
      if (needed.size() <= smallest_.size()) {
        smallest_ = std::move(needed);
        return is_minimal;
      }
      candidates = smallest_;
    }
  }

  // Whether none of them is in doubt.
  bool find_needed(Suspects::Set candidates, Suspects::Set& needed) {
    bool is_minimal = true;
    for (bool dropped_none = false; !candidates.empty();) {
      const Prefix prefix = shortest_impossible_prefix(needed, candidates, dropped_none);
      if (prefix.size == 0) break;
      is_minimal = is_minimal && prefix.is_shortest;
      dropped_none = prefix.size == candidates.size();
      candidates.resize(prefix.size);
      keep_last(needed, candidates, prefix.is_shortest);
      suspects_->sort_by_nearness(candidates, needed);
    }
    return is_minimal;
  }

  const Suspects* suspects_;
  Effort effort_;
  Request request_;
  Suspects::Set smallest_;
  std::vector<Int> values_;  // They meet the members of the last problem that had a solution.
  std::uint64_t work_ = 0;
};

}  // namespace

Conflict explain(const Model& model, std::span<const Clue> clues, const Request& request, Effort effort) {
  for (std::uint32_t variable = 0; variable < model.variables.size(); ++variable) {
    if (model.variables[variable].domain.empty()) return {{}, {}, variable, true};
  }
  const Suspects suspects(model, clues);
  ConflictSearch search(suspects, request, effort);
  try {
    const bool is_minimal = search.run();
    Conflict conflict = suspects.describe(search.smallest());
    conflict.minimal = is_minimal;
    return conflict;
  } catch (const Stopped&) {
    return suspects.describe(search.smallest());
  }
}

}  // namespace btlang
