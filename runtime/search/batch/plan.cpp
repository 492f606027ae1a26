#include "runtime/search/batch/plan.hpp"

#include "runtime/search/random.hpp"

namespace btlang::batch {
namespace {

constexpr std::uint32_t kSampleSize = 64;
constexpr std::size_t kMostWindowsSampled = 4;
constexpr Work kWorkPerNodeCompiled = 150;
constexpr Work kWorkPerChildSampled = 8;
constexpr double kMostWork = 1e200;

// For one node, on average.
struct Growth {
  double work = 0;
  double children = 0;
};

// Leaves an even sample of the level's children at the next.
Growth sample_level(NodeStack& stack, const Level& plan, std::size_t level, RandomDraws& random,
                    Tally& tally) {
  const double nodes = stack.nodes(level);
  const std::size_t stride = (plan.windows.size() + kMostWindowsSampled - 1) / kMostWindowsSampled;
  std::uint64_t children = 0;
  double rounds = 0;
  while (stack.nodes(level) != 0) {
    const std::uint32_t before = stack.nodes(level + 1);
    if (stack.run_round(level, tally) && stride > 1 && stack.has_batch(level))
      stack.skip_windows(level, stride - 1);
    ++rounds;
    for (std::uint32_t child = before; child < stack.nodes(level + 1); ++child) {
      if (++children <= kSampleSize) continue;
      const std::uint64_t place = random.below(children);
      if (place < kSampleSize) stack.copy_node(level + 1, child, static_cast<std::uint32_t>(place));
    }
    stack.keep_first(level + 1, std::min(stack.nodes(level + 1), kSampleSize));
  }
  tally.work += kWorkPerChildSampled * children;
  const double born = static_cast<double>(stride * children) / nodes;
  return {
      static_cast<double>(stride) * rounds * stack.work_per_try(level) + born * stack.work_per_child(level),
      born};
}

// Knuth's estimate ("Estimating the efficiency of backtrack programs", 1975), along many paths at once.
std::vector<double> estimate_work(const Program& program, NodeStack& stack, Tally& tally) {
  stack.lay_out(program);
  stack.add_root();
  RandomDraws random;
  // Below where the sample dies out, a node counts as a leaf.
  std::vector<Growth> growths(program.levels.size(), {1, 0});
  for (std::size_t level = 0; level + 1 < growths.size() && stack.nodes(level) != 0; ++level)
    growths[level] = sample_level(stack, program.levels[level], level, random, tally);
  std::vector<double> work(growths.size());
  for (std::size_t level = growths.size() - 1; level-- > 0;)
    work[level] = std::min(growths[level].work + growths[level].children * work[level + 1], kMostWork);
  return work;
}

}  // namespace

std::shared_ptr<const Plan> best_plan(const Rules& rules, std::span<const Domain> domains, bool counting,
                                      NodeStack& stack, Work& work) {
  std::shared_ptr<const Plan> best;
  Tally tally;
  for (const Order& order : promising_orders(rules, domains)) {
    tally.work += kWorkPerNodeCompiled * rules.nodes.size();
    std::optional<Program> program = compile_search(rules, domains, order, counting);
    if (!program) continue;
    std::vector<double> below = estimate_work(*program, stack, tally);
    if (!best || below[0] < best->work_below[0])
      best = std::make_shared<Plan>(Plan{std::move(*program), std::move(below)});
  }
  work += tally.work;
  return best;
}

}  // namespace btlang::batch
