#include "runtime/explain/suspects.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/model/excerpt.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kWorkPerTerm = 1000;
constexpr std::uint64_t kWorkPerNode = 2000;
constexpr std::uint32_t kFar = UINT32_MAX;

class CopiesSolution : public Listener {
 public:
  CopiesSolution(std::span<const std::uint32_t> places, std::span<Int> values)
      : places_(places), values_(values) {}

  void solution(const Solution& solution) override {
    for (std::size_t at = 0; at < places_.size(); ++at) values_[places_[at]] = solution.values[at];
  }

 private:
  std::span<const std::uint32_t> places_;
  std::span<Int> values_;
};

}  // namespace

Suspects::Suspects(const Model& model, std::span<const Clue> clues) : model_(&model) {
  for (const Clue clue : clues) suspects_.push_back({{}, {}, clue, {clue.variable}});
  std::unordered_map<std::uint32_t, std::size_t> by_origin;
  for (const auto [condition, origin] : model.constraints) {
    if (origin.id == 0) {
      background_.push_back(condition);
      continue;
    }
    const auto [place, is_new] = by_origin.try_emplace(origin.id, suspects_.size());
    if (is_new) suspects_.push_back({{}, origin, {}, {}});
    suspects_[place->second].conditions.push_back(condition);
  }
  for (Suspect& suspect : std::span(suspects_).subspan(clues.size())) {
    suspect.variables = variables_in(model.terms, suspect.conditions);
  }
}

Suspects::Set Suspects::simplest() const {
  Set members;
  for (std::uint32_t member = 0; member < size(); ++member) {
    if (suspects_[member].variables.size() == 1) members.push_back(member);
  }
  return members;
}

Answer Suspects::solve(std::span<const std::uint32_t> members, const Request& request, std::span<Int> values,
                       std::uint64_t& work) const {
  std::vector<Clue> clues;
  std::vector<Term> roots;
  for (const std::uint32_t member : members) {
    if (const auto clue = suspects_[member].clue) {
      clues.push_back(*clue);
      roots.push_back(model_->variables[clue->variable].term);
    }
  }
  roots.insert(roots.end(), background_.begin(), background_.end());
  for (const std::uint32_t member : members) {
    roots.insert(roots.end(), suspects_[member].conditions.begin(), suspects_[member].conditions.end());
  }
  Excerpt part(*model_, roots);
  for (std::size_t at = 0; at < roots.size(); ++at) {
    if (at < clues.size()) {
      clues[at].variable = static_cast<std::uint32_t>(part.model.terms.variable_index(part.roots[at]));
    } else {
      part.model.constraints.push_back({part.roots[at], {}});
    }
  }
  CopiesSolution copier(part.variables, values);
  Answer answer = Solver(part.model).solve(request, clues, copier);
  work += kWorkPerTerm * (part.model.terms.size() + members.size());
  work += answer.status == Status::Stopped ? request.work_limit : kWorkPerNode * answer.statistics.nodes;
  return answer;
}

void Suspects::sort_by_nearness(Set& members, std::span<const std::uint32_t> focus) const {
  struct Vertex {
    std::uint32_t distance = kFar;
    Set users;
  };
  std::unordered_map<std::uint32_t, Vertex> variables;
  for (const std::uint32_t member : members) {
    for (const std::uint32_t variable : suspects_[member].variables)
      variables[variable].users.push_back(member);
  }
  std::vector<std::uint32_t> queue;
  std::vector<bool> reached(size());
  const auto reach = [&](std::uint32_t suspect, std::uint32_t distance) {
    if (reached[suspect]) return;
    reached[suspect] = true;
    for (const std::uint32_t variable : suspects_[suspect].variables) {
      if (variables[variable].distance != kFar) continue;
      variables[variable].distance = distance;
      queue.push_back(variable);
    }
  };
  for (const std::uint32_t suspect : focus) reach(suspect, 0);
  std::size_t next = 0;
  const auto spread = [&] {
    while (next < queue.size()) {
      const Vertex& variable = variables[queue[next++]];
      for (const std::uint32_t user : variable.users) reach(user, variable.distance + 1);
    }
  };
  spread();
  // Among many, those out of reach must stay beside their own neighbours too.
  for (const std::uint32_t member : std::span(members).first(members.size() > kMany ? members.size() : 0)) {
    reach(member, static_cast<std::uint32_t>(queue.size() + 1));
    spread();
  }
  std::vector<std::uint32_t> farthest(size());
  for (const std::uint32_t member : members) {
    for (const std::uint32_t variable : suspects_[member].variables) {
      farthest[member] = std::max(farthest[member], variables[variable].distance);
    }
  }
  std::ranges::sort(members, {}, [&](std::uint32_t member) {
    return std::tuple(farthest[member], suspects_[member].variables.size(), member);
  });
}

Conflict Suspects::describe(Set members) const {
  std::ranges::sort(members);
  Conflict conflict;
  for (const std::uint32_t member : members) {
    const Suspect& suspect = suspects_[member];
    if (suspect.clue) conflict.clues.push_back(*suspect.clue);
    if (!suspect.clue) conflict.constraints.push_back(suspect.origin);
  }
  return conflict;
}

}  // namespace btlang
