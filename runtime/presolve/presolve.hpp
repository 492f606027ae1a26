// Presolve: rewrites a Model into one with the same solutions, which is quicker to search.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/model_structure.hpp"
#include "runtime/model/stop_flag.hpp"
#include "runtime/parameters.hpp"

namespace btlang {

// The result of presolve. The original variables keep their indices, and no rewrite looks at clues, so counts
// are kept and any clues apply as they are. Each constraint has the origin of one that it follows from.
class Presolved {
 public:
  struct Applied {
    std::string_view rewrite;
    std::size_t count;
  };

  // The Model and the parameters must outlive it. Throws Stopped.
  Presolved(const Model& original, const Parameters& parameters, const StopFlag* stop = nullptr);

  // The original itself, unless a rewrite applied.
  [[nodiscard]] const Model& model() const { return rewritten_ ? *rewritten_ : *original_; }
  [[nodiscard]] const std::shared_ptr<const ModelStructure>& structure() const { return structure_; }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }
  // The rewrites that changed something, and in how many places.
  [[nodiscard]] std::span<const Applied> applied() const { return applied_; }

  // Postsolve: the original's solution that one of `model()` stands for.
  [[nodiscard]] std::span<const Int> restore(std::span<const Int> values) const {
    return values.first(original_->variables.size());
  }

 private:
  const Model* original_;
  const Parameters* parameters_;
  std::unique_ptr<Model> rewritten_;
  std::shared_ptr<const ModelStructure> structure_;
  std::vector<Applied> applied_;
};

}  // namespace btlang
