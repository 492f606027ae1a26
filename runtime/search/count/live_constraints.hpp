#pragma once

#include <variant>
#include <vector>

#include "runtime/search/count/key.hpp"
#include "runtime/store/packed/packed_store.hpp"

namespace btlang {

// The constraints that can still fail in a Stable store, and what remains of each in the states below it.
// A constraint is dead once every combination of the values left meets it.
class LiveConstraints {
 public:
  explicit LiveConstraints(PackedStore& store);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(constraints_.size()); }
  // The variables that were open at construction.
  [[nodiscard]] std::span<const std::uint32_t> scope(std::uint32_t constraint) const {
    return constraints_[constraint].scope;
  }
  [[nodiscard]] std::span<const std::uint32_t> on(std::uint32_t variable) const { return on_[variable]; }

  // Whether the open variables' domains alone never say all that remains of it.
  [[nodiscard]] bool has_remainder(std::uint32_t constraint) const;
  // Whether it still holds when two values change places everywhere.
  [[nodiscard]] bool treats_values_alike(std::uint32_t constraint) const;
  // About how many bits it takes to say what remains of it.
  [[nodiscard]] double remainder_bits(std::uint32_t constraint) const;

  // Whether it is only ever a term of a sum, so that shifting its values only shifts those remainders.
  [[nodiscard]] bool is_only_added(std::uint32_t variable) const { return only_added_[variable]; }
  [[nodiscard]] bool is_free(std::uint32_t variable) const;

  // Given the domains of some of its variables, with the others fixed, this settles what remains of it.
  void add_remainder(std::uint32_t constraint, Key& key) const;

 private:
  using Clause = std::span<const Lit>;

  // Its propagator leaves only supported values once one variable is open.
  struct Checked {
    bool by_exclusion = false;  // And it acts only by removing a fixed variable's value from the others.
    bool values_alike = false;
  };

  // It is live until all its variables are fixed.
  struct Opaque {
    const Primitive* graph =
        nullptr;  // One that graph_keys.hpp knows. Any other is known by the fixed values.
  };

  struct Constraint {
    std::variant<Clause, const AtMostOne*, const Linear*, Checked, Opaque> kind;
    std::vector<std::uint32_t> scope;
  };

  void add(Constraint constraint);
  void add(const Primitive& primitive);
  void note_uses(const Constraint& constraint);
  // Adds to the key, if there is one, only if the constraint is live.
  bool is_live(const Constraint& constraint, Key* key) const;
  bool is_live(const AtMostOne& group, Key* key) const;
  bool is_live(const Linear& linear, Key* key) const;

  void add_graph_remainder(const Primitive& graph, Key& key) const;

  PackedStore* store_;
  std::vector<Constraint> constraints_;
  std::vector<std::vector<std::uint32_t>> on_;
  std::vector<bool> only_added_;
};

}  // namespace btlang
