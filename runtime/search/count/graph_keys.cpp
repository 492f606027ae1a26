#include "runtime/search/count/graph_keys.hpp"

#include <algorithm>
#include <vector>

#include "runtime/model/disjoint_sets.hpp"

namespace btlang {
namespace {

// The nodes that are known to be in a subgraph, and the pieces that they form so far.
class Pieces {
 public:
  explicit Pieces(std::size_t nodes) : sets_(nodes), is_in_(nodes), may_grow_(nodes) {}

  void include(std::uint32_t node) {
    count_ += is_in_[node] ? 0 : 1;
    is_in_[node] = true;
  }
  void join(Edge edge) { count_ -= sets_.join(edge.from, edge.to) ? 1 : 0; }
  void may_grow_along(Edge edge) { may_grow_[edge.from] = may_grow_[edge.to] = true; }

  // Each node that may gain a neighbour, with the first such node of its piece; then the number of pieces.
  void add_to(Key& key) {
    std::vector<std::uint32_t> names(is_in_.size());
    for (std::uint32_t node = 0; node < is_in_.size(); ++node) {
      if (!is_in_[node] || !may_grow_[node]) continue;
      std::uint32_t& name = names[sets_.find(node)];
      if (name == 0) name = node + 1;
      key.add(node + 1);
      key.add(name);
    }
    key.add(0);
    key.add(count_);
  }

 private:
  DisjointSets sets_;
  std::vector<bool> is_in_;
  std::vector<bool> may_grow_;
  std::size_t count_ = 0;
};

}  // namespace

// The two ends of each path of fixed arcs, and how many arcs lie outside those, in cycles.
void add_remainder_of(const Circuit& circuit, const Domains& domains, Key& key) {
  const std::span<const View> next = circuit.next;
  std::vector<bool> is_entered(next.size());
  std::size_t arcs = 0;
  for (const View arc : next) {
    if (!domains.fixed(arc)) continue;
    is_entered[domains.min(arc)] = true;
    ++arcs;
  }
  for (std::size_t start = 0; start < next.size(); ++start) {
    if (is_entered[start] || !domains.fixed(next[start])) continue;
    std::size_t end = start;
    for (; domains.fixed(next[end]) && arcs != 0; --arcs) end = domains.min(next[end]);
    key.add(start + 1);
    key.add(end);
  }
  key.add(0);
  key.add(arcs);
}

void add_remainder_of(const Connected& connected, const Domains& domains, Key& key) {
  Pieces pieces(connected.on.size());
  for (std::uint32_t node = 0; node < connected.on.size(); ++node) {
    if (domains.is_true(connected.on[node])) pieces.include(node);
  }
  for (const Edge edge : connected.edges) {
    const Lit from = connected.on[edge.from];
    const Lit to = connected.on[edge.to];
    if (domains.is_false(from) || domains.is_false(to)) continue;
    domains.is_true(from) && domains.is_true(to) ? pieces.join(edge) : pieces.may_grow_along(edge);
  }
  pieces.add_to(key);
}

// As other constraints give each node two edges or none, one piece is one loop.
void add_remainder_of(const SingleLoop& loop, const Domains& domains, Key& key) {
  std::uint32_t nodes = 0;
  for (const Edge edge : loop.edges) nodes = std::max({nodes, edge.from + 1, edge.to + 1});
  Pieces pieces(nodes);
  for (std::size_t at = 0; const Edge edge : loop.edges) {
    const Lit used = loop.used[at++];
    if (domains.is_true(used)) {
      pieces.include(edge.from);
      pieces.include(edge.to);
      pieces.join(edge);
    } else if (!domains.is_false(used)) {
      pieces.may_grow_along(edge);
    }
  }
  pieces.add_to(key);
}

}  // namespace btlang
