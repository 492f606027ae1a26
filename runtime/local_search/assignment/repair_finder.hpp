#pragma once

#include "runtime/local_search/assignment/assignment.hpp"

namespace btlang::local {

// A new value for a variable that moves some node the way that is wanted.
struct Repair {
  VariableId variable;
  Int value;
  bool is_one_of_many;  // Whether most other values would serve as well.
};

// Follows a node of the network down to the variables that can change it. Those that the trial has moved
// already are left alone.
class RepairFinder {
 public:
  // The only value that a variable may be given, if any.
  using Target = std::function<std::optional<Int>(VariableId)>;

  RepairFinder(Assignment& assignment, Random& random)
      : assignment_(&assignment), network_(&assignment.network()), random_(&random) {}

  // Up to `quota` repairs that change the node's value in the direction of `step`, best by that much.
  // They last until the next call.
  std::span<Repair> find(NodeId node, Int step, std::size_t quota, const Target* target = nullptr);
  // Whether those were all that there are.
  [[nodiscard]] bool found_all() const { return found_all_; }

 private:
  void descend(NodeId id, Int step, std::size_t quota);
  void descend_total(NodeId id, Int step, std::size_t quota);
  void try_variable(const Network::Operand& operand, Int step);
  template <class Visit>
  void scan(NodeId id, std::size_t quota, const Visit& visit);

  Assignment* assignment_;
  const Network* network_;
  Random* random_;
  const Target* target_ = nullptr;
  std::vector<Repair> repairs_;
  std::size_t visits_left_ = 0;
  bool found_all_ = true;
};

}  // namespace btlang::local
