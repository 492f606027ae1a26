#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "runtime/model/model_structure.hpp"

namespace btlang::batch {

inline constexpr std::size_t kMostVariables = 256;
using VariableSet = std::bitset<kMostVariables>;

// A Model's constraints as a graph of nodes, each of which can be worked out once its operands are known.
struct Rules {
  enum class Kind : std::uint8_t {
    Value,   // The term's value, for other nodes. The rest are rules, which must hold.
    Truth,   // Its one operand, a condition, is outside the range.
    Within,  // Its sum is in the range.
    NotZero,
    Different,
  };

  struct Use {
    std::uint32_t node;
    std::uint32_t place;  // Among its operands.
  };

  // A term's values at `first + key`, where the key is a sum of its operands.
  struct Table {
    std::uint32_t first = 0;
    std::uint32_t size = 0;  // 0 for none.
    std::vector<Int> strides;
    Int offset = 0;
  };

  struct Node {
    Kind kind;
    Term term;
    std::vector<std::uint32_t> operands;
    std::vector<Int> numbers;  // As the term's, but a rule's sum has no other sum in it.
    Interval range;
    std::vector<Use> uses;
    VariableSet variables;
    Table table;

    [[nodiscard]] bool is_equation() const { return kind == Kind::Within && range.min == range.max; }
  };

  const Model* model = nullptr;
  std::vector<Node> nodes;  // The Model's variables first, operands before their users, and rules last.
  std::vector<std::int32_t> tables;
  std::size_t first_limit = 0;  // The last rules are one for each objective, whose range is its limit.
};

bool is_small(const Model& model);

// Says that the objectives, as a Problem minimises them, are at most these.
void set_limits(Rules& rules, std::span<const Int> limits);

// Nothing if a value may not fit a lane, or a constraint could only be checked at the very end.
std::optional<Rules> rules_of(const Model& model, const ModelStructure& structure);

}  // namespace btlang::batch
