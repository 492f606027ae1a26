#include "runtime/local_search/network/network_builder.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/model/hash.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kMostOperands = 16'000'000;
constexpr std::size_t kMostCountedOperands = 4'000'000;
constexpr std::size_t kMostLevels = 60'000;
constexpr std::size_t kExtremeFanIn = 8;
constexpr Int kLargestCoefficient = Int{1} << 50U;
constexpr Wide kLargestTotal = Wide{1} << 58U;

Int width_of(Interval range) { return range.max - range.min + 1; }

bool is_sparse(const UnaryTable& table) {
  return table.exceptions.size() <= std::max<std::size_t>(table.values.size() / 4, 1);
}

// Turns counts into the end of each stretch. Filling each backwards then leaves its start.
std::uint32_t accumulate_ends(std::vector<std::uint32_t>& counts) {
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts.back();
}

}  // namespace

NetworkBuilder::NetworkBuilder(Tabulator& tabulator)
    : tabulator_(&tabulator), terms_(&tabulator.model().terms), node_of_(terms_->size(), kNone) {
  const LocalModel& model = tabulator.model();
  network_.terms_ = terms_;
  for (VariableId variable = 0; variable < model.domains.size(); ++variable) {
    network_.nodes_.emplace_back();
    network_.details_.push_back({.range = {model.domains[variable].min(), model.domains[variable].max()}});
    node_of_[model.variable_terms[variable].id] = variable;
  }
}

const UnaryTable& NetworkBuilder::indicator(Interval range, Int value) {
  const UnaryTable*& table = made_tables_[mix_hash(mix_hash(mix_hash(1, range.min), range.max), value)];
  if (table == nullptr) {
    std::vector<Int> entries(width_of(range));
    entries[value - range.min] = 1;
    table = &network_.own_tables_.emplace_back(range.min, std::move(entries));
  }
  return *table;
}

void NetworkBuilder::add(Total& total, Int coefficient, Term term) {
  if (magnitude(coefficient) > kLargestCoefficient) throw Unsuited{};
  const Op op = terms_->op(term);
  const auto operands = terms_->operands(term);
  const auto add_constant = [&](Int value) {
    total.offset = checked(total.offset + (Wide{coefficient} * value));
  };
  const bool is_shift = op == Op::Sum && operands.size() == 1;
  if (op == Op::Constant) {
    add_constant(terms_->bounds(term).min);
  } else if (const auto variable = tabulator_->narrow_variable(term);
             variable && op != Op::Variable && !is_shift) {
    total.operands.push_back({*variable, coefficient, &tabulator_->unary(term)});
  } else if (op == Op::Not) {
    add_constant(1);
    add(total, -coefficient, operands[0]);
  } else if (is_shift || (op == Op::Sum && tabulator_->uses(term) == 1)) {
    const auto numbers = terms_->numbers(term);
    add_constant(numbers.back());
    for (std::size_t at = 0; at < operands.size(); ++at)
      add(total, checked(Wide{coefficient} * numbers[at]), operands[at]);
  } else if (op == Op::IsZero && operands.size() == 1 && terms_->numbers(term)[0] == 1 &&
             tabulator_->uses(operands[0]) > 2 &&
             std::cmp_less_equal(width_of(terms_->bounds(operands[0])), Tabulator::kWidestTable / 4)) {
    const NodeId source = node_of(operands[0]);
    const Int value = -terms_->numbers(term)[1];
    if (network_.range(source).contains(value))
      total.operands.push_back({source, coefficient, &indicator(network_.range(source), value)});
  } else {
    total.operands.push_back({node_of(term), coefficient});
  }
}

NetworkBuilder::Total NetworkBuilder::total_of(const LinearForm& form) {
  Total total{.offset = form.offset};
  for (const auto [coefficient, term] : form.addends) add(total, coefficient, term);
  return total;
}

NetworkBuilder::Total NetworkBuilder::total_of(Term term) {
  Total total;
  add(total, 1, term);
  return total;
}

std::optional<NetworkBuilder::Comparison> NetworkBuilder::as_comparison(Term condition) {
  const Op op = terms_->op(condition);
  const auto operands = terms_->operands(condition);
  const auto numbers = terms_->numbers(condition);
  if (op == Op::Member && numbers.size() == 2)
    return Comparison{total_of(operands[0]), {numbers[0], numbers[1]}};
  const bool is_junction = op == Op::And || op == Op::Or;
  if (!is_junction && op != Op::AtMost && op != Op::IsZero) return std::nullopt;
  Comparison comparison{{.offset = is_junction ? 0 : numbers.back()},
                        {op == Op::AtMost ? -kUnlimited : 0, 0}};
  if (is_junction) comparison.limits = {op == Op::And ? std::ssize(operands) : 1, kUnlimited};
  for (std::size_t at = 0; at < operands.size(); ++at)
    add(comparison.total, is_junction ? 1 : numbers[at], operands[at]);
  return comparison;
}

// All the tables that one total has on a source become one.
void NetworkBuilder::merge_tables(std::vector<Operand>& operands) {
  std::ranges::stable_sort(operands, {}, [](const Operand& operand) {
    return std::pair(operand.source, operand.table != nullptr);
  });
  std::size_t kept = 0;
  for (std::size_t first = 0, last = 0; first < operands.size(); first = last) {
    const NodeId source = operands[first].source;
    std::uint64_t key = 2;
    for (; last < operands.size() && operands[last].source == source &&
           (last == first || operands[first].table != nullptr);
         ++last)
      key = mix_hash(mix_hash(key, std::bit_cast<std::uintptr_t>(operands[last].table)),
                     operands[last].coefficient);
    if (last == first + 1) {
      operands[kept++] = operands[first];
      continue;
    }
    const UnaryTable*& merged = made_tables_[key];
    if (merged == nullptr) {
      std::vector<Int> entries(operands[first].table->values.size());
      Int usual = 0;
      for (const auto [_, coefficient, table] : std::span(operands).subspan(first, last - first)) {
        usual += coefficient * table->usual;
        for (const std::uint32_t at : table->exceptions)
          entries[at] += coefficient * (table->values[at] - table->usual);
      }
      for (Int& entry : entries) entry += usual;
      merged = &network_.own_tables_.emplace_back(operands[first].table->first, std::move(entries));
    }
    operands[kept++] = {source, 1, merged};
  }
  operands.resize(kept);
}

NodeId NetworkBuilder::make_node(Kind kind, Total total, Interval range, Interval limits) {
  poll_stop();
  Wide reach = magnitude(total.offset);
  std::size_t level = 0;
  for (const auto [source, coefficient, table] : total.operands) {
    const Interval values = table != nullptr ? table->range : network_.range(source);
    reach += Wide{magnitude(coefficient)} * std::max(-values.min, values.max);
    level = std::max<std::size_t>(level, network_.nodes_[source].level);
  }
  if (reach > kLargestTotal || level > kMostLevels || network_.operands_.size() > kMostOperands)
    throw Unsuited{};
  if (std::ranges::any_of(total.operands, [](const Operand& operand) { return operand.table != nullptr; }))
    merge_tables(total.operands);
  level =
      level == 0 && kind == Kind::Rule ? Network::kShallowLevel : std::max(level, Network::kShallowLevel) + 1;
  network_.nodes_.push_back({.total = total.offset,
                             .low = std::max(limits.min, -kUnlimited),
                             .high = std::min(limits.max, kUnlimited),
                             .level = static_cast<std::uint16_t>(level),
                             .kind = kind});
  network_.details_.push_back({static_cast<std::uint32_t>(network_.operands_.size()),
                               static_cast<std::uint32_t>(total.operands.size()), range});
  network_.operands_.insert(network_.operands_.end(), total.operands.begin(), total.operands.end());
  return static_cast<NodeId>(network_.nodes_.size() - 1);
}

NodeId NetworkBuilder::make_rule(Total total, Interval limits) {
  const NodeId rule = make_node(Kind::Rule, std::move(total), {0, kUnlimited}, limits);
  double steps = 0;
  for (const auto [source, coefficient, table] : network_.operands(rule)) {
    const double step = table != nullptr
                            ? static_cast<double>(width_of(table->range) - 1)
                            : std::sqrt(static_cast<double>(width_of(network_.range(source)) - 1));
    steps += static_cast<double>(magnitude(coefficient)) * step;
  }
  const double unit = steps > 0 ? static_cast<double>(network_.operands(rule).size()) / steps : 1;
  network_.nodes_[rule].weight = network_.details_[rule].unit_weight = unit;
  network_.rules_.push_back(rule);
  network_.has_deep_rules_ =
      network_.has_deep_rules_ || network_.nodes_[rule].level != Network::kShallowLevel;
  return rule;
}

NodeId NetworkBuilder::make_reader(Kind kind, Term term) {
  Total read;
  for (const Term operand : terms_->operands(term)) read.operands.push_back({node_of(operand)});
  const NodeId node = make_node(kind, std::move(read), terms_->bounds(term));
  network_.details_[node].term = term;
  return node;
}

// A long minimum or maximum is a tree, so that one change does not read it all.
NodeId NetworkBuilder::make_extreme(Term term) {
  const bool is_max = terms_->op(term) == Op::Max;
  const auto items = terms_->operands(term);
  const Interval range = terms_->bounds(term);
  if (is_max && items.size() == 2 && items[0] == Terms::kFalse)
    return make_node(Kind::Excess, total_of(items[1]), range, {-kUnlimited, 0});
  std::vector<Operand> layer;
  for (const Term item : items) layer.push_back({node_of(item)});
  while (layer.size() > 1) {
    std::vector<Operand> above;
    for (std::size_t at = 0; at < layer.size(); at += kExtremeFanIn) {
      const auto group = std::span(layer).subspan(at, std::min(kExtremeFanIn, layer.size() - at));
      above.push_back(
          {make_node(is_max ? Kind::Max : Kind::Min, {{group.begin(), group.end()}}, range, range)});
    }
    layer = std::move(above);
  }
  return layer[0].source;
}

NodeId NetworkBuilder::make_node_for(Term term) {
  const Op op = terms_->op(term);
  const auto operands = terms_->operands(term);
  const Interval range = terms_->bounds(term);
  if (op == Op::Constant || op == Op::Not || tabulator_->narrow_variable(term))
    return make_node(Kind::Sum, total_of(term), range);
  if (op == Op::Sum) {
    Total total{.offset = terms_->numbers(term).back()};
    for (std::size_t at = 0; at < operands.size(); ++at) add(total, terms_->numbers(term)[at], operands[at]);
    return make_node(Kind::Sum, std::move(total), range);
  }
  if (auto comparison = as_comparison(term))
    return make_node(Kind::InRange, std::move(comparison->total), range, comparison->limits);
  if (op == Op::Abs) return make_node(Kind::Excess, total_of(operands[0]), range, {0, 0});
  if (op == Op::Min || op == Op::Max) return make_extreme(term);
  if (op != Op::Lookup) return make_reader(op == Op::Element ? Kind::Element : Kind::Meaning, term);
  // A lookup keeps its table and its last key where others keep their limits.
  const auto numbers = terms_->numbers(term);
  return make_node(Kind::Lookup, total_of(operands[0]), range,
                   {numbers[0], std::ssize(terms_->table(numbers)) - 1});
}

NodeId NetworkBuilder::node_of(Term term) {
  if (node_of_[term.id] == kNone) node_of_[term.id] = make_node_for(term);
  return node_of_[term.id];
}

// A rule for each value, so that each gets a weight of its own.
bool NetworkBuilder::require_different(Term constraint) {
  const auto items = terms_->operands(constraint);
  Wide operand_count = 0;
  for (const Term item : items) {
    const auto variable = tabulator_->narrow_variable(item);
    const Int width =
        variable ? static_cast<Int>(tabulator_->width(*variable)) : width_of(terms_->bounds(item));
    operand_count += std::cmp_greater(width, Tabulator::kWidestTable) ? kMostCountedOperands + 1 : width;
  }
  if (operand_count > kMostCountedOperands) return false;
  std::map<Int, Total> takers;
  for (const Term item : items) {
    poll_stop();
    if (const auto value = terms_->constant_value(item)) {
      ++takers[*value].offset;
      continue;
    }
    const auto variable = tabulator_->narrow_variable(item);
    const NodeId source = variable ? *variable : node_of(item);
    const Interval range = network_.range(source);
    const UnaryTable* const table = variable ? &tabulator_->unary(item) : nullptr;
    for (Int value = range.min; value <= range.max; ++value)
      takers[table != nullptr ? (*table)(value) : value].operands.push_back(
          {source, 1, &indicator(range, value)});
  }
  for (const Int exempt : terms_->numbers(constraint)) takers.erase(exempt);
  for (auto& [value, total] : takers) {
    if (std::ssize(total.operands) + total.offset > 1) make_rule(std::move(total), {-kUnlimited, 1});
  }
  return true;
}

// A node for the state after each item. Where no transition fits, a rule breaks, and the word goes on from a
// state that the item can lead to.
bool NetworkBuilder::require_regular(Term constraint) {
  const auto numbers = terms_->numbers(constraint);
  const ConstantTable& rows = terms_->table(numbers);
  if (rows.size() == 0) return false;
  Interval states{numbers[1], numbers[1]};
  Interval symbols{rows[1], rows[1]};
  const auto widen = [](Interval& range, Int min, Int max) {
    range = {std::min(range.min, min), std::max(range.max, max)};
  };
  for (std::size_t at = 0; at < rows.size(); at += 3) {
    widen(states, std::min(rows[at], rows[at + 2]), std::max(rows[at], rows[at + 2]));
    widen(symbols, rows[at + 1], rows[at + 1]);
  }
  for (const Term item : terms_->operands(constraint))
    widen(symbols, terms_->bounds(item).min, terms_->bounds(item).max);
  if ((Wide{states.max} - states.min + 1) * (Wide{symbols.max} - symbols.min + 1) >
      Tabulator::kWidestTable * 4)
    return false;
  const Int width = width_of(symbols);
  const Interval steps{0, (width_of(states) * width) - 1};
  std::vector<Int> next(width_of(steps));
  std::vector<Int> fails(next.size(), 1);
  std::vector<Int> fallback(width, numbers[1] - states.min);
  for (std::size_t at = rows.size(); at > 0;) {
    at -= 3;
    const Int step = ((rows[at] - states.min) * width) + rows[at + 1] - symbols.min;
    fallback[step % width] = next[step] = rows[at + 2] - states.min;
    fails[step] = 0;
  }
  std::vector<Int> rejects(next.size());
  for (Int step = 0; step <= steps.max; ++step) {
    if (fails[step] != 0) next[step] = fallback[step % width];
    rejects[step] = Int{std::ranges::count(numbers.subspan(2), next[step] + states.min) == 0};
  }
  const UnaryTable& next_table = network_.own_tables_.emplace_back(0, std::move(next));
  const UnaryTable& fail_table = network_.own_tables_.emplace_back(0, std::move(fails));
  NodeId last = kNone;
  for (const Term item : terms_->operands(constraint)) {
    Total step = total_of(item);
    step.offset += (last == kNone ? (numbers[1] - states.min) * width : 0) - symbols.min;
    if (last != kNone) step.operands.push_back({last, width, &next_table});
    last = make_node(Kind::Sum, std::move(step), steps);
    make_rule({{{last, 1, &fail_table}}}, {0, 0});
  }
  if (last != kNone)
    make_rule({{{last, 1, &network_.own_tables_.emplace_back(0, std::move(rejects))}}}, {0, 0});
  return last != kNone;
}

void NetworkBuilder::require(Term constraint) {
  const Op op = terms_->op(constraint);
  if (op == Op::AllDifferent && require_different(constraint)) return;
  if (op == Op::Regular && require_regular(constraint)) return;
  if (is_global(op)) {
    const NodeId distance = make_reader(Kind::Violation, constraint);
    network_.details_[distance].range.max = 2 * std::ssize(terms_->operands(constraint));
    make_rule({{{distance}}}, {0, 0});
  } else if (auto comparison = as_comparison(constraint)) {
    make_rule(std::move(comparison->total), comparison->limits);
  } else {
    make_rule(total_of(constraint), {1, kUnlimited});
  }
}

NodeId NetworkBuilder::limit(const LinearForm& form, Interval limits) {
  return make_rule(total_of(form), limits);
}

void NetworkBuilder::link_uses() {
  Network& network = network_;
  std::vector<std::uint32_t> ends(network.size());
  for (const Operand& operand : network.operands_) ends[operand.source] += operand.table == nullptr ? 1 : 0;
  network.uses_.resize(accumulate_ends(ends));
  for (NodeId id = 0; id < network.size(); ++id)
    network.nodes_[id].first_use = network.nodes_[id].last_use = ends[id];
  for (auto user = static_cast<NodeId>(network.size()); user-- > 0;) {
    for (const auto [source, coefficient, table] : network.operands(user)) {
      if (table == nullptr) network.uses_[--network.nodes_[source].first_use] = {user, coefficient};
    }
  }
}

void NetworkBuilder::link_table_uses() {
  Network& network = network_;
  network.table_uses_.resize(1);
  std::vector<std::uint32_t>& lists = network.list_starts_;
  std::vector<std::uint32_t> dense_ends(1);
  for (const auto [source, coefficient, table] : network.operands_) {
    if (table == nullptr) continue;
    std::uint32_t& index = network.nodes_[source].table_uses;
    if (index == 0) {
      index = static_cast<std::uint32_t>(network.table_uses_.size());
      network.table_uses_.push_back({table->first, static_cast<std::uint32_t>(lists.size())});
      lists.resize(lists.size() + table->values.size());
      dense_ends.push_back(0);
    }
    dense_ends[index] += is_sparse(*table) ? 0 : 1;
    if (!is_sparse(*table)) continue;
    for (const std::uint32_t at : table->exceptions) ++lists[network.table_uses_[index].first_list + at];
  }
  lists.push_back(0);
  if (std::reduce(lists.begin(), lists.end(), std::size_t{0}) > kMostOperands) throw Unsuited{};
  network.listed_uses_.resize(accumulate_ends(lists));
  network.dense_uses_.resize(accumulate_ends(dense_ends));
  for (std::size_t index = 0; index < dense_ends.size(); ++index)
    network.table_uses_[index].first_dense = network.table_uses_[index].last_dense = dense_ends[index];
  for (auto user = static_cast<NodeId>(network.size()); user-- > 0;) {
    poll_stop();
    for (const Operand& operand : network.operands(user)) {
      if (operand.table == nullptr) continue;
      Network::TableUses& tables = network.table_uses_[network.nodes_[operand.source].table_uses];
      if (!is_sparse(*operand.table)) {
        network.dense_uses_[--tables.first_dense] = {user, operand};
        continue;
      }
      for (const std::uint32_t at : operand.table->exceptions) {
        network.listed_uses_[--lists[tables.first_list + at]] = {
            user, operand.coefficient * (operand.table->values[at] - operand.table->usual)};
      }
    }
  }
}

Network NetworkBuilder::finish(const LinearForm& objective, std::span<const Int> values) && {
  Network& network = network_;
  network.objective_ = make_node(Kind::Sum, total_of(objective), {-kUnlimited, kUnlimited});
  link_uses();
  link_table_uses();
  // Each level has room for its nodes, and for the one write that a repeated push makes past them.
  std::vector<std::uint32_t>& starts = network.level_starts_;
  for (const Network::Node& node : network.nodes_) {
    starts.resize(std::max<std::size_t>(starts.size(), node.level + 2), 1);
    ++starts[node.level + 1];
  }
  network.queue_.resize(accumulate_ends(starts));
  starts.pop_back();
  network.level_ends_ = starts;
  for (NodeId id = 0; id < network.size(); ++id) {
    poll_stop();
    Network::Node& node = network.nodes_[id];
    for (const Operand& operand : network.operands(id)) node.total += operand(network.value(operand.source));
    node.value = id < values.size() ? values[id] : network.evaluate(id);
    if (node.kind == Kind::Rule) network.review(id);
  }
  return std::move(network);
}

}  // namespace btlang::local
