// Follows each newly known value to the nodes that use it, and checks each rule as early as it can fail.
#include <algorithm>
#include <queue>
#include <utility>

#include "runtime/model/stopping.hpp"
#include "runtime/search/batch/level_writer.hpp"

namespace btlang::batch {
namespace {

using Kind = Rules::Kind;

constexpr std::uint64_t kMostValuesTried = 1 << 14;
constexpr std::size_t kMostPiecesChecked = 16;
constexpr Int kMostValuesMarked = 8 * kLaneBits;
constexpr Column kMostColumns = 8192;
constexpr std::size_t kMostInstructions = 200'000;
constexpr std::size_t kShortestRunningTotal = 4;
constexpr std::size_t kLongestAddedAfresh = 8;

bool is_fold(Op op) {
  return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Min || op == Op::Max;
}

class SearchCompiler {
 public:
  SearchCompiler(const Rules& rules, std::span<const Domain> domains)
      : rules_(&rules),
        terms_(&rules.model->terms),
        domains_(domains),
        program_{&rules},
        states_(rules.nodes.size()) {
    const auto is_long = [](const Rules::Node& node) {
      return node.operands.size() >= kShortestRunningTotal;
    };
    has_few_long_nodes_ = std::ranges::count_if(rules.nodes, is_long) <= 2 * std::ssize(domains);
  }

  std::optional<Program> compile(const Order& order, bool counting) && {
    write_.choose_from({0, 0});
    for (std::uint32_t node = 0; node < states_.size(); ++node) {
      if (!rules_->nodes[node].operands.empty() || rules_->nodes[node].kind != Kind::Value) continue;
      if (const Interval bounds = bounds_of(node); bounds.min == bounds.max) learn(node, {0, bounds.min});
    }
    for (const std::uint32_t variable : order) {
      if (!settle()) return std::nullopt;
      if (states_[variable].value || rules_->model->variables[variable].helper) continue;
      if (domains_[variable].size() > kMostValuesTried) return std::nullopt;
      learn(variable, write_.choose_from(domains_[variable]));
    }
    const auto is_known = [](const State& state) { return state.value.has_value(); };
    if (!settle() || !std::ranges::all_of(std::span(states_).first(domains_.size()), is_known))
      return std::nullopt;
    for (std::size_t variable = 0; !counting && variable < domains_.size(); ++variable)
      program_.solution.push_back(states_[variable].value.value());
    for (std::size_t limit = rules_->first_limit; !counting && limit < states_.size(); ++limit)
      program_.solution.push_back(total_of(rules_->nodes[limit], states_[limit]));
    program_.levels.emplace_back();
    assign_columns(program_);
    return program_.column_count <= kMostColumns ? std::optional(std::move(program_)) : std::nullopt;
  }

 private:
  struct State {
    std::optional<Value> value;
    std::vector<std::uint32_t> known;  // The places of its operands, as they became known.
    std::size_t taken = 0;             // How many of those are in `total` or `marks`.
    Value total;
    std::vector<Column> marks;
    bool is_waiting = false;
    bool is_met = false;
  };

  // What the known operands of a sum can come to with its offset, and what the others can.
  struct Reach {
    Interval known;
    Interval rest{0, 0};
  };

  [[nodiscard]] Interval bounds_of(std::uint32_t node) const {
    return node < domains_.size() ? Interval{domains_[node].min(), domains_[node].max()}
                                  : terms_->bounds(rules_->nodes[node].term);
  }
  [[nodiscard]] Value operand(const Rules::Node& node, std::uint32_t place) const {
    return states_[node.operands[place]].value.value();
  }

  void learn(std::uint32_t node, Value value) {
    states_[node].value = value;
    for (const auto [user, place] : rules_->nodes[node].uses) {
      states_[user].known.push_back(place);
      if (!std::exchange(states_[user].is_waiting, true)) waiting_.push(user);
    }
  }

  // False if it cannot be done.
  bool settle() {
    while (!waiting_.empty()) {
      poll_stop();
      const std::uint32_t index = waiting_.top();
      waiting_.pop();
      const Rules::Node& node = rules_->nodes[index];
      State& state = states_[index];
      state.is_waiting = false;
      switch (node.kind) {
        case Kind::Value:
          if (const std::optional<Value> value = work_out(node, state)) learn(index, *value);
          break;
        case Kind::Truth: write_.keep_outside(operand(node, 0), node.range); break;
        case Kind::Different:
          if (!keep_different(node, state)) return false;
          break;
        case Kind::Within:
        case Kind::NotZero:
          if (!state.is_met) check_sum(node, state);
      }
      if (program_.column_count + write_.written() > kMostInstructions) return false;
    }
    return true;
  }

  // A running total takes a column, where adding afresh takes one for each operand. But short sums share
  // those.
  [[nodiscard]] bool keeps_total(const Rules::Node& node) const {
    return node.operands.size() > kLongestAddedAfresh ||
           (has_few_long_nodes_ && node.operands.size() >= kShortestRunningTotal);
  }

  // Of the operands that are known.
  Value total_of(const Rules::Node& node, State& state) {
    const Op op = node.kind == Kind::Value ? terms_->op(node.term) : Op::Sum;
    const std::span<const Int> numbers = node.numbers;
    const auto fresh = std::span(state.known).subspan(state.taken);
    Value total = state.total;
    if (is_sum(op) && state.taken == 0) {
      total = {0, numbers.back()};
      // The first addend is free if it needs no scaling, and a check can do the last subtraction.
      std::ranges::sort(fresh, {}, [&](std::uint32_t place) {
        return std::pair(numbers[place] == -1, numbers[place] != 1);
      });
    }
    for (std::size_t count = state.taken; const std::uint32_t place : fresh) {
      const Value next = operand(node, place);
      total = is_sum(op)     ? write_.add(total, numbers[place], next)
              : count++ == 0 ? next
                             : write_.combine(op, total, next);
    }
    if (keeps_total(node)) {
      state.total = total;
      state.taken = state.known.size();
    }
    return total;
  }

  [[nodiscard]] Reach reach_of(const Rules::Node& node) const {
    const std::span<const Int> numbers = node.numbers;
    Reach reach{{numbers.back(), numbers.back()}};
    for (std::size_t place = 0; place < node.operands.size(); ++place) {
      const Interval bounds = bounds_of(node.operands[place]);
      Interval& part = states_[node.operands[place]].value ? reach.known : reach.rest;
      part.min += numbers[place] * (numbers[place] < 0 ? bounds.max : bounds.min);
      part.max += numbers[place] * (numbers[place] < 0 ? bounds.min : bounds.max);
    }
    return reach;
  }

  std::optional<Value> work_out(const Rules::Node& node, State& state) {
    const Op op = terms_->op(node.term);
    const bool has_total = is_sum(op) || is_fold(op);
    if (state.known.size() < node.operands.size()) {
      if (has_total && keeps_total(node)) total_of(node, state);
      return std::nullopt;
    }
    if (op == Op::AtMost || op == Op::IsZero)
      return write_.is_within(total_of(node, state), {op == Op::IsZero ? 0 : reach_of(node).known.min, 0});
    if (has_total) return total_of(node, state);
    std::vector<Value> operands;
    for (std::uint32_t place = 0; place < node.operands.size(); ++place)
      operands.push_back(operand(node, place));
    return write_.operation(node, operands);
  }

  void check_sum(const Rules::Node& node, State& state) {
    if (node.is_equation() && solve_for_last(node, state)) return;
    const bool is_complete = state.known.size() == node.operands.size();
    const auto [known, rest] = reach_of(node);
    const Interval allowed{std::max(known.min, node.range.min - rest.max),
                           std::min(known.max, node.range.max - rest.min)};
    const bool may_fail = node.kind == Kind::NotZero ? is_complete && known.contains(0) : allowed != known;
    if (!may_fail && (is_complete || !keeps_total(node))) return;
    const std::size_t before = write_.written();
    const Value total = total_of(node, state);
    const bool is_spent = write_.written() > before && !keeps_total(node);
    if (!may_fail) return;
    node.kind == Kind::NotZero ? write_.keep_outside(total, {0, 0}, is_spent)
                               : write_.keep_within(total, allowed, is_spent);
  }

  // A variable that is all that an equation lacks needs no level of its own.
  bool solve_for_last(const Rules::Node& node, State& state) {
    if (state.known.size() + 1 != node.operands.size()) return false;
    const auto last =
        std::ranges::find_if(node.operands, [&](std::uint32_t each) { return !states_[each].value; });
    const Int coefficient = node.numbers[last - node.operands.begin()];
    if (*last >= domains_.size() || magnitude(coefficient) != 1) return false;
    const std::span<const Interval> pieces = domains_[*last].intervals();
    if (pieces.size() > kMostPiecesChecked) return false;
    const Value value = write_.add({0, coefficient * node.range.min}, -coefficient, total_of(node, state));
    write_.keep_within(value, bounds_of(*last));
    for (std::size_t at = 1; at < pieces.size(); ++at)
      write_.keep_outside(value, {pieces[at - 1].max + 1, pieces[at].min - 1});
    state.is_met = true;
    learn(*last, value);
    return true;
  }

  bool keep_different(const Rules::Node& node, State& state) {
    Interval hull{kMaxMagnitude, -kMaxMagnitude};
    for (const std::uint32_t item : node.operands)
      hull = {std::min(hull.min, bounds_of(item).min), std::max(hull.max, bounds_of(item).max)};
    const bool has_exceptions = !node.numbers.empty();
    const bool by_marks =
        hull.max - hull.min <
        (has_exceptions ? kMostValuesMarked
                        : std::min<Int>(kMostValuesMarked, kLaneBits * (std::ssize(node.operands) / 3 + 1)));
    for (; state.taken < state.known.size(); ++state.taken) {
      const std::uint32_t place = state.known[state.taken];
      if (by_marks) mark(node, state, hull.min, place);
      for (const std::uint32_t earlier : std::span(state.known).first(by_marks ? 0 : state.taken)) {
        const std::size_t before = write_.written();
        const Value difference = write_.add(operand(node, place), -1, operand(node, earlier));
        write_.keep_outside(difference, {0, 0}, write_.written() > before);
      }
    }
    return by_marks || !has_exceptions;
  }

  void mark(const Rules::Node& node, State& state, Int least, std::uint32_t place) {
    const Interval bounds = bounds_of(node.operands[place]);
    state.marks.resize(kMostValuesMarked / kLaneBits);
    for (Int word = (bounds.min - least) / kLaneBits; word <= (bounds.max - least) / kLaneBits; ++word) {
      const Int base = least + word * kLaneBits;
      Lane scarce = ~Lane{0};
      for (const Int exception : node.numbers) {
        if (exception >= base && exception < base + kLaneBits) scarce &= ~(Lane{1} << (exception - base));
      }
      state.marks[word] = write_.mark(state.marks[word], base, scarce, operand(node, place));
    }
  }

  const Rules* rules_;
  const Terms* terms_;
  std::span<const Domain> domains_;
  Program program_;
  LevelWriter write_{program_};
  std::vector<State> states_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> waiting_;
  bool has_few_long_nodes_ = false;
};

}  // namespace

std::optional<Program> compile_search(const Rules& rules, std::span<const Domain> domains, const Order& order,
                                      bool counting) {
  return SearchCompiler(rules, domains).compile(order, counting);
}

}  // namespace btlang::batch
