#pragma once

#include "runtime/generate/generate.hpp"

namespace btlang {

// Makes one puzzle at a time: a random solution, less every clue that it can spare, in a random order.
class PuzzleMaker {
 public:
  struct Attempt {
    Generated outcome = Generated::All;
    std::vector<Clue> clues;
  };

  // The request gives the limits of each search.
  PuzzleMaker(const Model& model, std::size_t given, const Request& request);

  // The result depends on the seed alone.
  Attempt make(std::uint64_t seed);

 private:
  bool is_unique(std::span<const Clue> kept, std::span<const Clue> untried);
  std::vector<Clue> without_spare_clues(std::span<const Clue> clues);

  const Given* given_;
  Solver solver_;
  Request request_;
  std::vector<Clue> other_clues_;
  std::vector<Clue> clues_;
};

}  // namespace btlang
