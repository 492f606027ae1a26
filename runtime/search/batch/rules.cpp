#include "runtime/search/batch/rules.hpp"

#include <algorithm>
#include <map>

#include "runtime/model/evaluator.hpp"
#include "runtime/model/stopping.hpp"
#include "runtime/vector_machine/tabulate.hpp"

namespace btlang::batch {
namespace {

using Kind = Rules::Kind;

constexpr std::size_t kMostTerms = 30'000;
constexpr std::size_t kMostSteps = 100'000;
constexpr Int kLargestValue = 1 << 30;
constexpr Wide kLargestTable = 1 << 16;
constexpr std::size_t kMostTableEntries = 1 << 18;

Wide magnitude_of(Interval bounds) { return std::max(-bounds.min, bounds.max); }

class RuleMaker {
 public:
  explicit RuleMaker(const Model& model) : terms_(&model.terms), node_of_(model.terms.size()) {
    rules_.model = &model;
  }

  std::optional<Rules> make(const ModelStructure& structure) && {
    std::vector<Draft> drafts;
    for (const Requirement requirement : structure.requirements())
      drafts.push_back(rule_for(requirement.condition, requirement.truth));
    const std::vector<Term>& objectives = rules_.model->objectives;
    for (const Term objective : objectives)
      drafts.push_back(
          flattened({{Kind::Within, objective, {}, {rules_.model->maximize ? -1 : 1, 0}}, {objective}},
                    {-kLargestValue, kLargestValue}));
    if (steps_ > kMostSteps) return std::nullopt;
    std::vector<Term> roots;
    for (const Variable& variable : rules_.model->variables) roots.push_back(variable.term);
    for (const Draft& draft : drafts) roots.insert(roots.end(), draft.operands.begin(), draft.operands.end());
    for (const Term term : reachable_terms(*terms_, roots, StopScope::flag())) {
      node_of_[term.id] = static_cast<std::uint32_t>(rules_.nodes.size());
      if (is_global(terms_->op(term)) || !add(draft_of(Kind::Value, term)) || !add_table(term))
        return std::nullopt;
    }
    for (Draft& draft : drafts) {
      if (!add(std::move(draft))) return std::nullopt;
    }
    rules_.first_limit = rules_.nodes.size() - objectives.size();
    return std::move(rules_);
  }

 private:
  struct Draft {
    Rules::Node node;
    std::vector<Term> operands;
  };

  Draft rule_for(Term condition, bool truth) {
    poll_stop();
    const Op op = terms_->op(condition);
    const std::span<const Term> operands = terms_->operands(condition);
    const std::span<const Int> numbers = terms_->numbers(condition);
    if (!truth && op == Op::IsZero) return flattened(draft_of(Kind::NotZero, condition), {});
    if (op == Op::AtMost)
      return flattened(draft_of(Kind::Within, condition),
                       truth ? Interval{-kLargestValue, 0} : Interval{1, kLargestValue});
    if (!truth) return {{Kind::Truth, condition, {}, {}, {1, 1}}, {condition}};
    if (op == Op::AllDifferent) return draft_of(Kind::Different, condition);
    if (op == Op::IsZero) return flattened(draft_of(Kind::Within, condition), {0, 0});
    if (op != Op::Member || numbers.size() != 2)
      return {{Kind::Truth, condition, {}, {}, {0, 0}}, {condition}};
    return flattened({{Kind::Within, condition, {}, {1, 0}}, {operands[0]}},
                     {std::clamp(numbers[0], -kLargestValue, kLargestValue),
                      std::clamp(numbers[1], -kLargestValue, kLargestValue)});
  }

  [[nodiscard]] Draft draft_of(Kind kind, Term term) const {
    const std::span<const Term> operands = terms_->operands(term);
    const std::span<const Int> numbers = terms_->numbers(term);
    return {{kind, term, {}, {numbers.begin(), numbers.end()}}, {operands.begin(), operands.end()}};
  }

  // Opens the sums inside a sum, so that each of their operands can fail it. It stays as it is if its numbers
  // grow too large.
  Draft flattened(Draft draft, Interval range) {
    draft.node.range = range;
    std::map<Term, Wide> addends;
    Wide offset = draft.node.numbers.back();
    for (std::size_t at = 0; at < draft.operands.size(); ++at)
      addends[draft.operands[at]] += draft.node.numbers[at];
    Draft flat{{draft.node.kind, draft.node.term, {}, {}, range}, {}};
    for (; !addends.empty(); ++steps_) {
      const auto [term, coefficient] = *addends.rbegin();
      addends.erase(term);
      if (std::max(magnitude(coefficient), magnitude(offset)) > kLargestValue || steps_ > kMostSteps)
        return draft;
      if (terms_->op(term) == Op::Sum) {
        const std::span<const Int> numbers = terms_->numbers(term);
        for (std::size_t at = 0; const Term operand : terms_->operands(term))
          addends[operand] += coefficient * numbers[at++];
        offset += coefficient * numbers.back();
      } else {
        flat.operands.push_back(term);
        flat.node.numbers.push_back(static_cast<Int>(coefficient));
      }
    }
    flat.node.numbers.push_back(saturate(offset));
    return flat;
  }

  // A sum must also fit on its way.
  [[nodiscard]] bool fits(const Draft& draft) const {
    const Rules::Node& node = draft.node;
    if (node.kind != Kind::Within && (node.kind == Kind::Truth || !is_sum(terms_->op(node.term))))
      return magnitude_of(terms_->bounds(node.term)) < kLargestValue;
    Wide reach = magnitude(Wide{node.numbers.back()});
    for (std::size_t at = 0; const Term operand : draft.operands)
      reach += magnitude(Wide{node.numbers[at++]}) * (magnitude_of(terms_->bounds(operand)) + 1);
    return reach < kLargestValue;
  }

  bool add(Draft draft) {
    poll_stop();
    if (!fits(draft)) return false;
    const auto index = static_cast<std::uint32_t>(rules_.nodes.size());
    Rules::Node& node = rules_.nodes.emplace_back(std::move(draft.node));
    if (index < rules_.model->variables.size()) node.variables.set(index);
    for (const Term operand : draft.operands) {
      Rules::Node& used = rules_.nodes[node_of_[operand.id]];
      used.uses.push_back({index, static_cast<std::uint32_t>(node.operands.size())});
      node.variables |= used.variables;
      node.operands.push_back(node_of_[operand.id]);
    }
    return true;
  }

  // For an operation that has no vector code. False if it would be far too slow without one.
  bool add_table(Term term) {
    const Op op = terms_->op(term);
    const bool has_room = rules_.tables.size() < kMostTableEntries;
    if (op == Op::Lookup) {
      const ConstantTable& values = terms_->table(terms_->numbers(term));
      return has_room && values.size() <= kLargestTable && keep_table(values, {1}, 0);
    }
    const bool is_interval = op == Op::Member && terms_->numbers(term).size() == 2;
    if (is_interval ||
        (op != Op::Member && op != Op::Quotient && op != Op::Remainder && op != Op::Power && op != Op::Table))
      return true;
    Wide size = 1;
    for (const Term operand : terms_->operands(term))
      size = std::min(size * (Wide{terms_->bounds(operand).max} - terms_->bounds(operand).min + 1),
                      kLargestTable + 1);
    auto table = has_room && size <= kLargestTable ? tabulate_operation(*terms_, term) : std::nullopt;
    return table ? keep_table(table->values, std::move(table->strides), table->offset) : op != Op::Table;
  }

  bool keep_table(const ConstantTable& values, std::vector<Int> strides, Int offset) {
    rules_.nodes.back().table = {static_cast<std::uint32_t>(rules_.tables.size()),
                                 static_cast<std::uint32_t>(values.size()), std::move(strides), offset};
    for (std::size_t key = 0; key < values.size(); ++key)
      rules_.tables.push_back(static_cast<std::int32_t>(values[key]));
    return true;
  }

  const Terms* terms_;
  std::vector<std::uint32_t> node_of_;
  Rules rules_;
  std::size_t steps_ = 0;  // Taken in opening sums.
};

}  // namespace

bool is_small(const Model& model) {
  return !model.variables.empty() && model.variables.size() <= kMostVariables &&
         model.terms.size() <= kMostTerms;
}

void set_limits(Rules& rules, std::span<const Int> limits) {
  for (std::size_t rank = 0; rank < limits.size(); ++rank)
    rules.nodes[rules.first_limit + rank].range = {-kLargestValue,
                                                   std::clamp(limits[rank], -kLargestValue, kLargestValue)};
}

std::optional<Rules> rules_of(const Model& model, const ModelStructure& structure) {
  return RuleMaker(model).make(structure);
}

}  // namespace btlang::batch
