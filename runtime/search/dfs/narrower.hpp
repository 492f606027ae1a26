#pragma once

#include <optional>

#include "runtime/search/tree/walk.hpp"

namespace btlang {

// An objective's first bounds are often loose. Once demands have brought most of a Problem within single
// masks, a store laid out for what is left is several times faster.
class Narrower {
 public:
  explicit Narrower(const Problem& problem) : problem_(&problem) {}

  // Forgets the Problems that it has given.
  void start() { breadth_.reset(); }

  // The Problem within the job's clues and limits and the cube, if that is far less broad than the last.
  std::optional<Problem> narrowed(const Job& job, std::span<const Range> cube, Work& work);

 private:
  const Problem* problem_;
  std::optional<PackedStore> store_;
  std::optional<std::size_t> breadth_;
};

}  // namespace btlang
