// Narrows each `d == x - y` by the chains of inequalities between x and y, which bounds alone never see.
// The chains are the shortest paths of the Floyd-Warshall algorithm.
#include <algorithm>
#include <map>
#include <optional>

#include "runtime/compile/linear_sums.hpp"
#include "runtime/compile/strengthening.hpp"

namespace btlang {
namespace {

constexpr std::size_t kMostNodes = 96;
constexpr Int kLargestGap = Int{1} << 40;
constexpr Int kUnbounded = Int{1} << 60;

bool is_plain(const Linear& linear, Linear::Relation relation, std::size_t size) {
  return linear.relation == relation && linear.condition == kTrueLit && linear.sum.lits.empty() &&
         linear.sum.vars.size() == size && magnitude(linear.bound) <= kLargestGap &&
         std::ranges::all_of(linear.sum.vars, [](WeightedVar term) { return term.weight == 1; });
}

// The most by which each variable, or its negative, can exceed each other.
class Gaps {
 public:
  // With too many variables, it knows nothing.
  explicit Gaps(std::span<const Linear* const> inequalities) {
    for (const Linear* linear : inequalities) {
      for (const WeightedVar term : linear->sum.vars) {
        for (const Var var : {term.var, -term.var}) nodes_.emplace(var, nodes_.size());
      }
      if (nodes_.size() > kMostNodes) {
        nodes_.clear();
        return;
      }
    }
    most_.assign(nodes_.size(), std::vector<Int>(nodes_.size(), kUnbounded));
    for (const Linear* linear : inequalities) {
      for (const std::size_t side : {0, 1}) {
        Int& most = most_[nodes_[linear->sum.vars[side].var]][nodes_[-linear->sum.vars[1 - side].var]];
        most = std::min(most, static_cast<Int>(linear->bound));
      }
    }
    follow_chains();
  }

  [[nodiscard]] std::optional<Int> most_of_sum(Var first, Var second) const {
    if (!nodes_.contains(first) || !nodes_.contains(second)) return std::nullopt;
    const Int most = most_[nodes_.at(first)][nodes_.at(-second)];
    return most != kUnbounded ? std::optional(most) : std::nullopt;
  }

 private:
  void follow_chains() {
    for (std::size_t via = 0; via < most_.size(); ++via) {
      if (most_[via][via] < 0) throw Impossible{};
      for (std::vector<Int>& from : most_) {
        for (std::size_t to = 0; from[via] != kUnbounded && to < most_.size(); ++to) {
          if (most_[via][to] != kUnbounded) from[to] = std::min(from[to], from[via] + most_[via][to]);
        }
      }
    }
  }

  std::map<Var, std::size_t> nodes_;
  std::vector<std::vector<Int>> most_;
};

}  // namespace

void narrow_by_implied_gaps(ProblemBuilder& builder) {
  std::vector<const Linear*> inequalities;
  std::vector<Linear> equations;
  for (const Primitive& primitive : builder.problem().primitives) {
    const auto* linear = std::get_if<Linear>(&primitive);
    if (linear == nullptr) continue;
    if (is_plain(*linear, Linear::Relation::AtMost, 2)) inequalities.push_back(linear);
    if (is_plain(*linear, Linear::Relation::Equal, 3))
      equations.insert(equations.end(), {*linear, reversed(*linear)});
  }
  if (equations.empty()) return;
  const Gaps gaps(inequalities);
  for (const Linear& equation : equations) {
    const std::vector<WeightedVar>& terms = equation.sum.vars;
    for (std::size_t at = 0; at < terms.size(); ++at) {
      const std::optional<Int> most = gaps.most_of_sum(terms[(at + 1) % 3].var, terms[(at + 2) % 3].var);
      if (most) builder.narrow({terms[at].var}, {static_cast<Int>(equation.bound) - *most, kMaxMagnitude});
    }
  }
}

}  // namespace btlang
