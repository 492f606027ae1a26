#include "runtime/compile/regular_encoding.hpp"

#include <array>
#include <map>

#include "runtime/compile/table_encoding.hpp"

namespace btlang {
namespace {

struct Transition {
  Int value;
  Int to;
  auto operator<=>(const Transition&) const = default;
};

// For each state before an item, by number, its moves. A move leads to a number in the next layer.
using Layer = std::vector<std::vector<Transition>>;

// The states that the start can reach before each item, and after the last.
std::vector<std::vector<Int>> reachable_states(const ProblemBuilder& builder, std::span<const View> word,
                                               std::map<Int, std::map<Int, Int>>& next_state, Int start) {
  std::vector<std::vector<Int>> states{{start}};
  for (const View item : word) {
    std::vector<Int> reached;
    for (const Int state : states.back()) {
      for (const auto& [value, to] : next_state[state]) {
        if (builder.contains(item, value)) reached.push_back(to);
      }
    }
    states.push_back(Domain::of_values(reached).values());
  }
  return states;
}

// Keeps only what lies on an accepted word. States that accept the same endings get one number.
std::vector<Layer> unroll(const ProblemBuilder& builder, std::span<const View> word,
                          const ConstantTable& table, Int start, std::span<const Int> accepting) {
  std::map<Int, std::map<Int, Int>> next_state;
  for (std::size_t row = 0; row < table.size(); row += 3)
    next_state[table[row]].try_emplace(table[row + 1], table[row + 2]);
  const auto states = reachable_states(builder, word, next_state, start);
  std::map<Int, Int> numbers;
  for (const Int state : accepting) numbers[state] = 0;
  std::vector<Layer> layers(word.size());
  for (std::size_t at = word.size(); at-- > 0; poll_stop()) {
    std::map<Int, Int> earlier_numbers;
    std::map<std::vector<Transition>, Int> by_moves;
    for (const Int state : states[at]) {
      std::vector<Transition> moves;
      for (const auto& [value, to] : next_state[state]) {
        if (numbers.contains(to) && builder.contains(word[at], value)) moves.push_back({value, numbers[to]});
      }
      if (moves.empty()) continue;
      const auto [entry, fresh] = by_moves.try_emplace(moves, std::ssize(layers[at]));
      if (fresh) layers[at].push_back(std::move(moves));
      earlier_numbers[state] = entry->second;
    }
    numbers = std::move(earlier_numbers);
  }
  if (!numbers.contains(start)) throw Impossible{};
  return layers;
}

void add_with_state_variables(ProblemBuilder& builder, std::span<const View> word,
                              std::span<const Layer> layers) {
  View state = builder.constant(0);
  for (std::size_t at = 0; at < word.size(); ++at) {
    const Int last_number = at + 1 == word.size() ? 0 : std::ssize(layers[at + 1]) - 1;
    const View next = last_number == 0 ? builder.constant(0) : builder.add_variable({0, last_number});
    std::vector<Int> rows;
    for (Int from = 0; from < std::ssize(layers[at]); ++from) {
      for (const auto [value, to] : layers[at][from]) rows.insert(rows.end(), {from, value, to});
    }
    add_table(builder, std::array{state, word[at], next}, rows);
    state = next;
  }
}

// A state that is only a literal has no bounds to keep up.
void add_with_state_literals(ProblemBuilder& builder, std::span<const View> word,
                             std::span<const Layer> layers) {
  std::vector<Lit> states{kTrueLit};
  for (std::size_t at = 0; at < word.size(); ++at) {
    std::vector<Lit> next(at + 1 == word.size() ? 1 : layers[at + 1].size(), kTrueLit);
    for (Lit& state : next) state = next.size() == 1 ? kTrueLit : builder.add_literal();
    std::vector<Int> values;
    std::vector<Lit> rows;
    for (std::size_t from = 0; from < states.size(); ++from) {
      for (const auto [value, to] : layers[at][from]) {
        values.push_back(value);
        rows.insert(rows.end(), {states[from], builder.equals(word[at], value), next[to]});
      }
    }
    builder.narrow(word[at], Domain::of_values(values));
    add_supports(builder, rows, 3, kTrueLit);
    states = std::move(next);
  }
}

}  // namespace

void add_regular(ProblemBuilder& builder, std::span<const View> word, const ConstantTable& transitions,
                 Int start, std::span<const Int> accepting) {
  const std::vector<Layer> layers = unroll(builder, word, transitions, start, accepting);
  builder.learning() ? add_with_state_literals(builder, word, layers)
                     : add_with_state_variables(builder, word, layers);
}

}  // namespace btlang
