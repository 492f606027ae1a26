#include "runtime/local_search/routing/dimensions.hpp"

#include <algorithm>
#include <map>

#include "runtime/local_search/routing/residual.hpp"
#include "runtime/model/disjoint_sets.hpp"

namespace btlang::local {
namespace {

constexpr std::size_t kMostDimensions = 8;
constexpr std::size_t kMostTransits = 12'000'000;
constexpr std::uint32_t kMany = kNone - 1;

// The one variable of the tour that a term depends on, and the one value that it is compared with.
struct Owner {
  VariableId variable = kNone;
  std::optional<Int> key;
};

// What a constraint says if an arc is taken.
struct ArcRule {
  std::uint32_t constraint;
  Stop tail;
  Stop head;
  Difference difference;
};

class DimensionFinder {
 public:
  DimensionFinder(Tabulator& tabulator, RoutingProblem& problem, std::vector<bool>& forbidden)
      : tabulator_(&tabulator),
        model_(&tabulator.model()),
        problem_(&problem),
        forbidden_(&forbidden),
        slot_of_(model_->domains.size(), kNone),
        stops_of_(model_->domains.size(), {kNone, kNone}),
        dimension_of_(model_->domains.size(), kNone),
        understood_(problem.constraints.size()) {}

  void run() {
    collect_rules();
    place_variables();
    orient();
    group_dimensions();
    for (const ArcRule& rule : rules_)
      understood_[rule.constraint] = record(rule) && understood_[rule.constraint];
    finish_dimensions();
    std::size_t index = 0;
    std::erase_if(problem_->constraints, [&](Term) { return understood_[index++]; });
  }

 private:
  [[nodiscard]] std::size_t arc(Stop tail, Stop head) const {
    return (std::size_t{tail} * problem_->size) + head;
  }

  [[nodiscard]] std::vector<Owner> find_owners() const {
    const Terms& terms = model_->terms;
    std::vector<Owner> owners(terms.size());
    for (std::uint32_t id = 0; id < owners.size(); ++id) {
      if (tabulator_->uses(Term{id}) == 0) continue;
      Owner& owner = owners[id];
      if (const auto variable = model_->as_variable(Term{id}); variable && slot_of_[*variable] != kNone)
        owner.variable = *variable;
      const auto operands = terms.operands(Term{id});
      for (const Term operand : operands) {
        const Owner& part = owners[operand.id];
        if (part.variable == kNone) continue;
        if (owner.variable == kNone) owner = part;
        owner = {part.variable == owner.variable ? owner.variable : kMany,
                 part.key == owner.key ? owner.key : std::nullopt};
      }
      if (terms.op(Term{id}) == Op::IsZero && operands.size() == 1 && model_->as_variable(operands[0]) &&
          terms.numbers(Term{id})[0] == 1)
        owner.key = -terms.numbers(Term{id})[1];
    }
    return owners;
  }

  void collect_rules() {
    const Stop size = problem_->size;
    for (Stop stop = 0; stop < size; ++stop) {
      for (const bool is_successor : {true, false}) {
        const std::vector<Slot>& slots = is_successor ? problem_->successors : problem_->predecessors;
        if (!slots.empty() && slots[stop].variable != kNone)
          slot_of_[slots[stop].variable] = is_successor ? stop : size + stop;
      }
    }
    const std::vector<Owner> owners = find_owners();
    for (std::uint32_t index = 0; index < understood_.size(); ++index) {
      poll_stop();
      const Owner& owner = owners[problem_->constraints[index].id];
      const std::size_t before = rules_.size();
      understood_[index] = owner.variable < kMany && collect_rules_of(index, owner);
      if (!understood_[index]) rules_.resize(before);
    }
  }

  bool collect_rules_of(std::uint32_t index, const Owner& owner) {
    const Term constraint = problem_->constraints[index];
    const Stop own = slot_of_[owner.variable] % problem_->size;
    const bool is_successor = slot_of_[owner.variable] < problem_->size;
    const std::span<const Int> values =
        (is_successor ? problem_->successors : problem_->predecessors)[own].value_for;
    Stop first = 0;
    Stop last = problem_->size;
    if (owner.key &&
        residual_of(*model_, constraint, owner.variable, *owner.key + 1, differences_) == Residual::Holds) {
      const Int guess = *owner.key - model_->terms.bounds(model_->variable_terms[owner.variable]).min;
      first = guess >= 0 && guess < last && values[guess] == owner.key
                  ? guess
                  : std::ranges::find(values, *owner.key) - values.begin();
      last = std::min(first + 1, last);
    }
    for (Stop other = first; other < last; ++other) {
      const auto [tail, head] = is_successor ? std::pair(own, other) : std::pair(other, own);
      if ((*forbidden_)[arc(tail, head)]) continue;
      const Residual residual = residual_of(*model_, constraint, owner.variable, values[other], differences_);
      if (residual == Residual::Unknown) return false;
      if (residual == Residual::Fails) (*forbidden_)[arc(tail, head)] = true;
      if (residual != Residual::Differences) continue;
      for (const Difference& difference : differences_) rules_.push_back({index, tail, head, difference});
    }
    return true;
  }

  static bool is_binary(const ArcRule& rule) {
    return rule.difference.upper != kNone && rule.difference.lower != kNone;
  }
  [[nodiscard]] Stop stop_of(VariableId variable) const {
    return variable == kNone ? kNone : stops_of_[variable][0];
  }

  // A variable belongs to the stop that all its arcs have in common.
  void place_variables() {
    const auto meet = [&](VariableId variable, std::array<Stop, 2> ends) {
      auto& stops = stops_of_[variable];
      if (stops[1] == kNone) stops = ends;
      if (stops[1] != ends[0] && stops[1] != ends[1]) stops[1] = kMany;
      if (stops[0] != ends[0] && stops[0] != ends[1]) stops = {stops[1], kMany};
    };
    for (const ArcRule& rule : rules_) {
      if (!is_binary(rule)) continue;
      meet(rule.difference.upper, {rule.head, rule.tail});
      meet(rule.difference.lower, {rule.tail, rule.head});
    }
  }

  // Values are worked out from tail to head, so inequalities should push that way, and a plain equation
  // should start from a known value.
  void orient() {
    Int pushes = 0;
    Int starts = 0;
    std::vector<bool> is_head(problem_->size);
    std::vector<bool> is_tail(problem_->size);
    for (const auto& [constraint, tail, head, difference] : rules_) {
      const Stop stop = stop_of(difference.upper != kNone ? difference.upper : difference.lower);
      const Int vote = stop == head ? 1 : stop == tail ? -1 : 0;
      const bool binary = difference.upper != kNone && difference.lower != kNone;
      if (binary && (!difference.is_equation || difference.floor)) pushes += vote;
      if (binary) is_head[head] = is_tail[tail] = true;
      if (!binary && difference.is_equation) starts += vote;
    }
    // Above all, the walk needs a stop at which nothing arrives.
    const bool can_start = std::ranges::count(is_head, false) > 0;
    const bool can_end = std::ranges::count(is_tail, false) > 0;
    if (can_start != can_end ? can_start : (pushes != 0 ? pushes : starts) >= 0) return;
    std::swap(problem_->successors, problem_->predecessors);
    for (ArcRule& rule : rules_) std::swap(rule.tail, rule.head);
    for (Stop tail = 0; tail < problem_->size; ++tail) {
      for (Stop head = 0; head < tail; ++head)
        std::vector<bool>::swap((*forbidden_)[arc(tail, head)], (*forbidden_)[arc(head, tail)]);
    }
  }

  void group_dimensions() {
    DisjointSets groups(stops_of_.size());
    for (const ArcRule& rule : rules_) {
      if (is_binary(rule)) groups.join(rule.difference.upper, rule.difference.lower);
    }
    struct Group {
      std::vector<VariableId> variables;
      Int pushes = 0;
      bool has_equations = false;
    };
    std::map<std::size_t, Group> found;
    for (VariableId variable = 0; variable < stops_of_.size(); ++variable) {
      if (stops_of_[variable][1] != kNone) found[groups.find(variable)].variables.push_back(variable);
    }
    for (const ArcRule& rule : rules_) {
      const auto group = found.find(groups.find(std::min(rule.difference.upper, rule.difference.lower)));
      if (group == found.end()) continue;
      group->second.has_equations = group->second.has_equations || rule.difference.is_equation;
      if (is_binary(rule) && !rule.difference.is_equation)
        group->second.pushes += stop_of(rule.difference.upper) == rule.head ? 1 : -1;
    }
    for (const auto& [root, group] : found)
      add_dimension(group.variables, group.pushes < 0 ? -1 : 1, group.has_equations);
  }

  void add_dimension(std::span<const VariableId> variables, Int sign, bool has_equations) {
    const Stop size = problem_->size;
    const std::size_t count = problem_->dimensions.size() + 1;
    if (count > kMostDimensions || count * size * size > kMostTransits) return;
    Dimension dimension{sign, std::vector(size, kNone), std::vector<Interval>(size, {0, 0})};
    for (const VariableId variable : variables) {
      const Stop stop = stop_of(variable);
      const Domain& domain = model_->domains[variable];
      if (stop >= size || slot_of_[variable] != kNone || dimension.variables[stop] != kNone) return;
      if (domain.has_holes() && (has_equations || sign < 0)) return;
      dimension.variables[stop] = variable;
      dimension.windows[stop] =
          sign > 0 ? Interval{domain.min(), domain.max()} : Interval{-domain.max(), -domain.min()};
      if (!domain.has_holes()) continue;
      dimension.gapped.resize(size);
      dimension.gapped[stop] = &domain;
    }
    dimension.transits.resize(std::size_t{size} * size);
    for (const VariableId variable : variables) dimension_of_[variable] = problem_->dimensions.size();
    problem_->dimensions.push_back(std::move(dimension));
    exact_.emplace_back(std::size_t{size} * size);
  }

  // False if no Transit can say it.
  bool record(const ArcRule& rule) {
    poll_stop();
    auto [upper, lower, gap, is_equation, floor] = rule.difference;
    const std::uint32_t index = dimension_of_[std::min(upper, lower)];
    if (index == kNone) return false;
    Dimension& dimension = problem_->dimensions[index];
    if (dimension.sign < 0) std::swap(upper, lower);
    if (is_equation && !floor &&
        (stop_of(lower) == rule.head || (stop_of(upper) != rule.head && upper != kNone))) {
      std::swap(upper, lower);
      gap = -gap;
    }
    Transit& transit = dimension.transits[arc(rule.tail, rule.head)];
    if (stop_of(upper) != rule.head) {
      if (floor || (upper != kNone && lower != kNone) || stop_of(std::min(upper, lower)) != rule.tail)
        return false;
      if (upper != kNone || is_equation)
        transit.tail.min = std::max(transit.tail.min, upper != kNone ? gap : -gap);
      if (lower != kNone) transit.tail.max = std::min(transit.tail.max, -gap);
      return true;
    }
    auto is_exact = exact_[index][arc(rule.tail, rule.head)];
    const bool is_fresh = transit.gain == -Transit::kUnlimited && transit.floor == -Transit::kUnlimited;
    if (is_exact || (is_equation && !is_fresh) || (lower != kNone && stop_of(lower) != rule.tail) ||
        (floor && dimension.sign < 0))
      return false;
    is_exact = is_equation;
    Int& limit = lower != kNone ? transit.gain : transit.floor;
    limit = std::max(limit, gap);
    transit.floor = std::max(transit.floor, floor.value_or(transit.floor));
    return true;
  }

  void finish_dimensions() {
    problem_->is_depot.assign(problem_->size, true);
    for (std::size_t index = 0; Dimension & dimension : problem_->dimensions) {
      for (std::size_t at = 0; Transit & transit : dimension.transits) {
        const Stop head = at % problem_->size;
        if (transit.gain != -Transit::kUnlimited || transit.floor != -Transit::kUnlimited)
          problem_->is_depot[head] = false;
        if (!exact_[index][at++]) transit.floor = std::max(transit.floor, dimension.windows[head].min);
      }
      ++index;
    }
    // A forbidden arc has no rule, and must not pass for a fresh start.
    for (Dimension& dimension : problem_->dimensions) {
      for (std::size_t at = 0; at < dimension.transits.size(); ++at) {
        const auto [tail, head] = std::pair(at / problem_->size, at % problem_->size);
        if ((*forbidden_)[at] && tail != head && dimension.variables[tail] != kNone &&
            dimension.variables[head] != kNone && !problem_->is_depot[head])
          dimension.transits[at].gain = std::max<Int>(dimension.transits[at].gain, 0);
      }
    }
  }

  Tabulator* tabulator_;
  const LocalModel* model_;
  RoutingProblem* problem_;
  std::vector<bool>* forbidden_;
  std::vector<std::uint32_t> slot_of_;  // Its stop, plus the size for a predecessor.
  std::vector<std::array<Stop, 2>> stops_of_;
  std::vector<std::uint32_t> dimension_of_;
  std::vector<bool> understood_;
  std::vector<ArcRule> rules_;
  std::vector<Difference> differences_;
  std::vector<std::vector<bool>> exact_;
};

}  // namespace

void find_dimensions(Tabulator& tabulator, RoutingProblem& problem, std::vector<bool>& forbidden) {
  DimensionFinder(tabulator, problem, forbidden).run();
}

}  // namespace btlang::local
