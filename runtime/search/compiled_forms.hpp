#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "runtime/compile/problem.hpp"
#include "runtime/presolve/presolve.hpp"
#include "runtime/search/subsolver.hpp"

namespace btlang {

// The Plain and the Learning form of one Model, each presolved and compiled when it is first needed.
class CompiledForms {
 public:
  CompiledForms(const Model& model, const Parameters& parameters)
      : model_(&model), parameters_(&parameters) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  // Throws Stopped. The first call for a form must not overlap another for the same form.
  const Problem& get(Form form, const StopFlag* stop);
  // Of compiling the form and building a store for it, estimated from the Model's size.
  SetupCost cost(Form form);
  [[nodiscard]] std::vector<RewriteReport> rewrites() const;

 private:
  const Model* model_;
  const Parameters* parameters_;
  std::mutex presolve_mutex_;
  std::optional<Presolved> presolved_;
  std::array<std::optional<Problem>, 2> problems_;
  std::optional<std::uint64_t> entries_;
};

}  // namespace btlang
