#pragma once

#include <map>
#include <random>

#include "runtime/model/model.hpp"

namespace btlang {

// A small random problem of moves, and its paths by plain enumeration, which reads the moves' assignments
// as the language defines them and shares nothing with the searches but the meaning of terms.
class RandomSpace {
 public:
  using Path = std::vector<std::uint32_t>;

  explicit RandomSpace(unsigned seed);

  Model& model() { return model_; }
  // With their costs. Nothing if there are too many to enumerate quickly.
  [[nodiscard]] std::optional<std::map<Path, Int>> paths() const;

 private:
  struct Assignment {
    StateWrite write;
    bool adds = false;
  };
  using State = std::vector<Int>;

  Int pick(Int min, Int max) {
    return min + static_cast<Int>(random_() % static_cast<unsigned>(max - min + 1));
  }
  Term variable() { return model_.variables[pick(0, std::ssize(model_.variables) - 1)].term; }
  Term number(int depth);
  Term condition(int depth);
  Assignment assignment();
  void add_move();

  [[nodiscard]] Int value(Term term, const State& state) const;
  [[nodiscard]] bool is_allowed(const State& state) const;
  [[nodiscard]] std::optional<State> after(std::uint32_t move, const State& state) const;

  std::mt19937 random_;
  Model model_;
  StateSpace* space_;
  std::vector<std::vector<Assignment>> assignments_;
};

}  // namespace btlang
