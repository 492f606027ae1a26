#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "runtime/local_search/model/tabulation.hpp"
#include "runtime/local_search/random.hpp"

namespace btlang::local {

using NodeId = std::uint32_t;

// Keeps the values of terms up to date while variables change, as the invariants of constraint-based local
// search do (Michel and Van Hentenryck, 2000). A change is a trial until it is committed or undone.
// Most nodes are a function of one running total. A rule is a node whose value says how far a constraint is
// from holding. The first nodes are the variables.
class Network {
 public:
  enum class Kind : std::uint8_t {
    Variable,
    Sum,
    InRange,  // Whether the total lies from `low` to `high`.
    Excess,   // How far the total lies outside that range.
    Rule,     // As Excess, with a weight.
    Lookup,
    // The rest read their operands.
    Min,
    Max,
    Element,
    Meaning,    // Any other operation.
    Violation,  // How far a global constraint is from holding.
  };

  // The source, or its entry in the table, times the coefficient.
  struct Operand {
    NodeId source;
    Int coefficient = 1;
    const UnaryTable* table = nullptr;

    Int operator()(Int value) const { return coefficient * (table != nullptr ? (*table)(value) : value); }
  };

  struct Node {
    Int value = 0;
    Int total = 0;
    Int pending = 0;  // What changed operands have added since the total was last used.
    Int low = 0;
    Int high = 0;
    double weight = 0;
    std::uint32_t first_use = 0;
    std::uint32_t last_use = 0;
    std::uint32_t table_uses = 0;  // An index in table_uses_, or 0.
    std::uint16_t level = 0;
    Kind kind = Kind::Variable;
    bool queued = false;
  };

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[id]; }
  [[nodiscard]] Int value(NodeId id) const { return nodes_[id].value; }
  [[nodiscard]] Interval range(NodeId id) const { return details_[id].range; }
  [[nodiscard]] std::span<const Operand> operands(NodeId id) const {
    return {operands_.data() + details_[id].first_operand, details_[id].operand_count};
  }
  [[nodiscard]] bool is_read(NodeId id) const {
    return nodes_[id].first_use != nodes_[id].last_use || nodes_[id].table_uses != 0;
  }
  // Some node that reads this one, if any does.
  std::optional<NodeId> some_user(NodeId id, Random& random) const;

  [[nodiscard]] NodeId objective_node() const { return objective_; }
  [[nodiscard]] Int objective() const { return nodes_[objective_].value; }
  [[nodiscard]] std::span<const NodeId> rules() const { return rules_; }
  // Whether some rule reads more than variables.
  [[nodiscard]] bool has_deep_rules() const { return has_deep_rules_; }
  // The rules that are broken, as of the last commit.
  [[nodiscard]] std::span<const NodeId> broken() const { return broken_; }
  [[nodiscard]] double penalty() const;
  // The weight at which one usual step of the rule costs 1.
  [[nodiscard]] double unit_weight(NodeId rule) const { return details_[rule].unit_weight; }
  // These two are for between trials.
  void set_weight(NodeId rule, double weight) { nodes_[rule].weight = weight; }
  void set_upper_limit(NodeId rule, Int high);

  // The value must lie between the least and the greatest of the variable's domain.
  void assign(VariableId variable, Int value) {
    Node& node = nodes_[variable];
    if (node.value == value) return;
    log_.push_back({variable, node.value, 0});
    publish(node, value);
  }
  // Brings up to date only the rules that read variables directly.
  void settle_shallow_rules() { settle_level(kShallowLevel); }
  void settle() {
    for (std::size_t level = kShallowLevel; level < level_ends_.size(); ++level) settle_level(level);
  }
  [[nodiscard]] double penalty_change() const { return penalty_change_; }
  // The rules that the trial has made worse at some point. Whoever mends them may take them off.
  std::vector<NodeId>& worsened() { return worsened_; }
  void undo();
  // The trial must be settled.
  void commit();

  [[nodiscard]] Work work() const { return work_; }

 private:
  friend class NetworkBuilder;
  static constexpr std::size_t kShallowLevel = 1;

  struct Details {
    std::uint32_t first_operand = 0;
    std::uint32_t operand_count = 0;
    Interval range;
    Term term;
    std::uint32_t place = kNone;  // In broken_.
    double unit_weight = 1;
  };
  struct Use {
    NodeId user;
    Int weight;
  };
  struct DenseUse {
    NodeId user;
    Operand operand;
  };
  // A table with few exceptions is listed under each of those, so a change meets only what it affects.
  struct TableUses {
    Int first_value = 0;
    std::uint32_t first_list = 0;
    std::uint32_t first_dense = 0;
    std::uint32_t last_dense = 0;
  };
  struct Change {
    NodeId node;
    Int value;
    Int total;
  };

  void push(NodeId id, Int step) {
    Node& node = nodes_[id];
    node.pending += step;
    std::uint32_t& end = level_ends_[node.level];
    queue_[end] = id;
    end += node.queued ? 0 : 1;
    node.queued = true;
  }
  [[nodiscard]] std::span<const Use> listed_uses(const TableUses& tables, Int value) const {
    const std::uint32_t* const ends = &list_starts_[tables.first_list + (value - tables.first_value)];
    return {listed_uses_.data() + ends[0], listed_uses_.data() + ends[1]};
  }
  void publish(Node& node, Int value);
  void settle_level(std::size_t level) {
    if (level_ends_[level] != level_starts_[level]) settle_queued(level);
  }
  void settle_queued(std::size_t level);
  Int evaluate(NodeId id);
  Int evaluate_term(NodeId id);
  void review(NodeId rule);

  const Terms* terms_ = nullptr;
  std::vector<Node> nodes_;
  std::vector<Details> details_;
  std::vector<Operand> operands_;
  std::deque<UnaryTable> own_tables_;
  std::vector<Use> uses_;
  std::vector<TableUses> table_uses_;
  std::vector<DenseUse> dense_uses_;
  std::vector<std::uint32_t> list_starts_;
  std::vector<Use> listed_uses_;
  NodeId objective_ = 0;
  std::vector<NodeId> rules_;
  std::vector<NodeId> broken_;
  bool has_deep_rules_ = false;

  std::vector<NodeId> queue_;  // A stretch for each level.
  std::vector<std::uint32_t> level_starts_;
  std::vector<std::uint32_t> level_ends_;
  std::vector<Change> log_;
  std::vector<NodeId> worsened_;
  double penalty_change_ = 0;
  std::vector<Int> gathered_;
  Work work_ = 0;
};

}  // namespace btlang::local
