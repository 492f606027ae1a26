#pragma once

#include <unordered_map>

#include "runtime/local_search/network/network.hpp"

namespace btlang::local {

// Makes the Network of some constraints and an objective. Throws Unsuited if it would be too large.
class NetworkBuilder {
 public:
  static constexpr Int kUnlimited = Int{1} << 60U;

  explicit NetworkBuilder(Tabulator& tabulator);

  void require(Term constraint);
  // A rule that keeps a sum within limits.
  NodeId limit(const LinearForm& form, Interval limits);
  // `values` has one for each variable.
  Network finish(const LinearForm& objective, std::span<const Int> values) &&;

 private:
  using Kind = Network::Kind;
  using Operand = Network::Operand;

  struct Total {
    std::vector<Operand> operands;
    Int offset = 0;
  };
  struct Comparison {
    Total total;
    Interval limits;
  };

  void add(Total& total, Int coefficient, Term term);
  Total total_of(const LinearForm& form);
  Total total_of(Term term);
  std::optional<Comparison> as_comparison(Term condition);
  void merge_tables(std::vector<Operand>& operands);
  const UnaryTable& indicator(Interval range, Int value);

  NodeId node_of(Term term);
  NodeId make_node_for(Term term);
  NodeId make_extreme(Term term);
  NodeId make_reader(Kind kind, Term term);
  NodeId make_node(Kind kind, Total total, Interval range, Interval limits = {});
  NodeId make_rule(Total total, Interval limits);
  bool require_different(Term constraint);
  bool require_regular(Term constraint);

  void link_uses();
  void link_table_uses();

  Tabulator* tabulator_;
  const Terms* terms_;
  Network network_;
  std::vector<NodeId> node_of_;
  std::unordered_map<std::uint64_t, const UnaryTable*> made_tables_;
};

}  // namespace btlang::local
