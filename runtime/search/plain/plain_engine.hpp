#pragma once

#include <array>

#include "runtime/search/count/parallel_count.hpp"
#include "runtime/search/subsolver.hpp"

namespace btlang {

enum class WalkKind : std::uint8_t { Groups, Cover, Dfs, Batch };

// What the subsolvers without learning share: the Plain form, a shard's cubes, and the walks and stores,
// which are built once and serve every request.
class PlainEngine final : public Engine {
 public:
  // How far the walks have come in this task.
  struct Progress {
    Tally total;  // Its solutions are the most that one walk has found.
    double share_done = 0;
    Work cached_work = 0;         // That of the cached count.
    bool has_specialist = false;  // A walk that takes every constraint in vector code goes through the tree.
  };

  static const EngineKind kKind;
  static PlainEngine& of(const Context& context) { return static_cast<PlainEngine&>(*context.engine); }

  PlainEngine(CompiledForms& forms, const Parameters& parameters)
      : forms_(&forms), parameters_(&parameters) {}

  SetupCost cost() override;
  bool begin(const Context& context) override;

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] std::span<const Cube> cubes() const { return cubes_; }
  Job& job() { return job_; }
  Progress& progress() { return progress_; }

  // About the work that it takes to build. Nothing once it is known not to fit the Problem.
  std::optional<Work> preparation(WalkKind kind);
  // Null if it does not fit.
  Walk* walk(WalkKind kind);
  // Whether the group walk needs no store beside it.
  [[nodiscard]] bool has_only_groups() const { return has_only_groups_; }
  ParallelCount& cached_count() { return cached_count_ ? *cached_count_ : cached_count_.emplace(*problem_); }

 private:
  struct Slot {
    bool is_estimated = false;
    std::optional<Work> preparation;
    std::unique_ptr<Walk> walk;
  };

  std::optional<Work> estimate(WalkKind kind);
  std::unique_ptr<Walk> make(WalkKind kind);

  CompiledForms* forms_;
  const Parameters* parameters_;
  const Problem* problem_ = nullptr;
  std::array<Slot, 4> slots_;
  bool has_only_groups_ = false;
  std::optional<ParallelCount> cached_count_;

  Job job_;
  std::vector<Cube> cubes_;
  Progress progress_;
};

}  // namespace btlang
