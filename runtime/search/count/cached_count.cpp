#include "runtime/search/count/cached_count.hpp"

#include <algorithm>
#include <utility>

#include "runtime/model/gmp_word.hpp"

namespace btlang {
namespace {

constexpr Work kWorkPerStep = 10;
constexpr Work kWorkPerLookup = 120;
constexpr std::size_t kMostIdleLimbs = 16;

std::uint64_t values_left(const Domains& domains, std::uint32_t variable) {
  const Domain& domain = domains.problem().variables[variable].domain;
  if (domains.keeps_values(Var::at(variable)) || !domain.has_holes()) return domains.size(variable);
  return domain.intersection({domains.least(variable), domains.greatest(variable)}).size();
}

}  // namespace

CachedCount::CachedCount(PackedStore& store, std::span<const Cube> cubes, CountCache& cache,
                         std::uint64_t seed)
    : store_(&store),
      cubes_(cubes),
      constraints_(store),
      forest_(store, constraints_),
      subproblems_(store, constraints_, forest_),
      cache_(&cache) {
  if (seed != 0) random_.emplace(seed);
}

bool CachedCount::run(Work until) {
  using State = PackedStore::State;
  while (cube_ < cubes_.size() && store_->work() < until) {
    store_->spend(kWorkPerStep);
    switch (next_) {
      case Next::EnterCube: enter_cube(); break;
      case Next::Subtree: take_subtree(); break;
      case Next::Way: take_way(); break;
      case Next::Propagate:
        if (const State state = store_->propagate(until); state != State::Paused)
          settle(state == State::Stable);
    }
  }
  return cube_ == cubes_.size();
}

void CachedCount::enter_cube() {
  store_->push();
  next_ = Next::Propagate;
  if (!std::ranges::all_of(cubes_[cube_], [&](Range range) { return store_->keep(range); })) settle(false);
}

// A failure makes a frame too, which is left at once with a product of 0.
void CachedCount::settle(bool consistent) {
  ++statistics_.nodes;
  statistics_.failures += consistent ? 0 : 1;
  if (consistent) subproblems_.note_changes();
  const std::uint32_t node = depth_ == 0 ? 0 : top().node;
  const std::uint32_t end = depth_ == 0 ? forest_.size() : forest_[node].end;
  if (depth_++ == frames_.size()) frames_.emplace_back();
  Frame& frame = top();
  frame.node = node;
  frame.end = end;
  frame.product.count = consistent ? 1 : 0;
  frame.product.leaves = 1;
  next_ = Next::Subtree;
}

void CachedCount::take_subtree() {
  Frame& frame = top();
  if (frame.product.count == 0) return leave_frame();
  const std::uint32_t first = frame.node;
  while (frame.node < frame.end && !store_->is_open(forest_[frame.node].variable)) ++frame.node;
  store_->spend(frame.node - first + mpz_size(frame.product.count.get_mpz_t()));
  if (frame.node == frame.end) return leave_frame();

  const VariableForest::Node& node = forest_[frame.node];
  if (constraints_.is_free(node.variable)) {
    const std::uint64_t values = node.only_needs_one ? 1 : values_left(*store_, node.variable);
    frame.product.count *= gmp_word(values);
    frame.product.leaves *= static_cast<double>(values);
    ++frame.node;
    return;
  }
  store_->spend(kWorkPerLookup);
  frame.key = subproblems_.key_of(frame.node);
  if (cache_->multiply_by(frame.key, frame.product)) {
    frame.node = node.end;
    return;
  }
  frame.first_way = ways_.size();
  subproblems_.add_ways(frame.node, ways_);
  frame.way_count = ways_.size() - frame.first_way;
  if (random_)
    std::rotate(ways_.end() - static_cast<std::ptrdiff_t>(frame.way_count),
                ways_.end() - static_cast<std::ptrdiff_t>(random_->below(frame.way_count)), ways_.end());
  frame.sum.count = 0;
  frame.sum.leaves = 0;
  next_ = Next::Way;
}

void CachedCount::leave_frame() {
  const Amount& product = top().product;
  store_->pop_to(store_->depth() - 1);
  --depth_;
  Amount& sum = depth_ == 0 ? total_ : top().sum;
  const std::uint64_t copies = depth_ == 0 ? 1 : top().copies;
  mpz_addmul_ui(sum.count.get_mpz_t(), product.count.get_mpz_t(), copies);
  sum.leaves += product.leaves * static_cast<double>(copies);
  // Along a deep path, huge numbers left in idle frames would take memory by the square of its length.
  if (mpz_size(product.count.get_mpz_t()) > kMostIdleLimbs) frames_.resize(depth_);
  cube_ += depth_ == 0 ? 1 : 0;
  next_ = depth_ == 0 ? Next::EnterCube : Next::Way;
}

void CachedCount::take_way() {
  Frame& frame = top();
  const VariableForest::Node& node = forest_[frame.node];
  if (node.only_needs_one && frame.sum.count != 0) ways_.resize(frame.first_way);
  if (ways_.size() == frame.first_way) {
    if (forest_.has_short_fronts()) cache_->insert(frame.key, frame.sum);
    store_->spend(kWorkPerLookup + mpz_size(frame.sum.count.get_mpz_t()));
    frame.product.count *= frame.sum.count;
    frame.product.leaves *= frame.sum.leaves;
    frame.node = node.end;
    next_ = Next::Subtree;
    return;
  }
  const Subproblems::Way way = ways_.back();
  ways_.pop_back();
  frame.copies = node.only_needs_one ? 1 : way.copies;
  store_->push();
  next_ = Next::Propagate;
  if (!store_->keep(way.range)) settle(false);
}

// A subtree's solutions count only once it is known that those beside it have some.
mpz_class CachedCount::count() const {
  mpz_class below = 0;
  for (std::size_t depth = branching_depth(); depth-- > 0;) {
    const Frame& frame = frames_[depth];
    below *= gmp_word(frame.copies);
    below += frame.sum.count;
    below *= frame.product.count;
    if (forest_[frame.node].end != frame.end) below = 0;
  }
  return total_.count + below;
}

double CachedCount::leaves() const {
  double below = 0;
  for (std::size_t depth = branching_depth(); depth-- > 0;) {
    const Frame& frame = frames_[depth];
    below = frame.sum.leaves + below * static_cast<double>(frame.copies);
    // A whole tree that is still to come is at least as large as this one.
    if (depth == 0 && forest_[frame.node].end != frame.end) below *= below;
    if (below != 0) below *= frame.product.leaves;
  }
  return total_.leaves + below;
}

double CachedCount::share_done() const {
  double below = 0;
  std::size_t ways_end = ways_.size();
  for (std::size_t depth = branching_depth(); depth-- > 0;) {
    const Frame& frame = frames_[depth];
    const std::size_t taken = frame.way_count - (std::exchange(ways_end, frame.first_way) - frame.first_way);
    const double of_subtree =
        std::max(static_cast<double>(taken) - 1 + below, 0.0) / static_cast<double>(frame.way_count);
    const std::uint32_t size = forest_[frame.node].end - frame.node;
    below = depth == 0 ? (frame.node + of_subtree * size) / forest_.size()
                       : of_subtree * size / (frame.end - frame.node);
  }
  return cubes_.empty() ? 1 : (static_cast<double>(cube_) + below) / static_cast<double>(cubes_.size());
}

}  // namespace btlang
