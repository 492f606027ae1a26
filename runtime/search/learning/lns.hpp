#pragma once

#include <vector>

#include "runtime/search/learning/lp_search.hpp"

namespace btlang {

// Keeps most of the best solution and searches the rest. Each way of choosing that rest has a size of its
// own, which grows while its neighbourhoods are searched to the end and shrinks while they are not.
class Neighbourhoods : public Strategy {
 public:
  Neighbourhoods(Learner& learner, const Structure& structure, const Standing& standing,
                 const RelaxedSearch& relaxed, std::uint64_t seed, double zeal);

  [[nodiscard]] double weight() const override;
  Allowance start() override;
  void finish(Verdict verdict) override;
  bool carry_on() override;

 private:
  enum class Kind : std::uint8_t {
    Scattered,
    Adjacent,
    Linked,
    SameValues,
    TimeWindow,
    NearbyStops,
    Relaxed
  };

  struct Way {
    Kind kind;
    double share = 0.15;  // Of the variables, to set free.
    double step = 0.3;
    double gains = 1;
    double work = 1;
  };

  Way& choose_way();
  void release(std::uint32_t variable);
  void release_scattered();
  void release_adjacent();
  void release_linked();
  void release_same_values();
  void release_time_window();
  void release_nearby_stops();
  [[nodiscard]] bool wants_more() const { return released_ < wanted_; }
  std::uint32_t any_variable() { return variables_[random_.below(variables_.size())]; }
  void keep_the_rest(Kind kind);
  void keep_relaxed_values(std::span<const std::optional<Int>> values);
  void release_disputed(std::span<const std::optional<Int>> values);

  Learner* learner_;
  const Structure* structure_;
  const Standing* standing_;
  const RelaxedSearch* relaxed_;
  RandomDraws random_;
  double zeal_;
  std::vector<std::uint32_t> variables_;  // Those that a solution is kept by.
  std::vector<bool> is_kept_by_;
  std::vector<const Circuit*> circuits_;
  std::vector<Lean> leans_;
  std::vector<Way> ways_;

  Way* way_ = nullptr;
  bool improved_ = false;
  Work started_ = 0;
  Work last_success_ = 0;
  std::vector<bool> free_;
  std::size_t released_ = 0;
  std::size_t wanted_ = 0;
  Int window_start_ = 0;
  std::vector<Fact> kept_;
};

}  // namespace btlang
