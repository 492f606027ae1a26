#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/paths/path_tuning.hpp"
#include "runtime/presolve/presolve.hpp"
#include "runtime/search/learning/learning_engine.hpp"
#include "runtime/search/plain/counter.hpp"
#include "runtime/search/plain/packed_search.hpp"

namespace btlang {

// Choices that change the speed of a Solver and never its answers. Tests try them all.
struct Tuning {
  enum class Use : std::uint8_t { Both, PlainOnly, LearningOnly };

  Use use = Use::Both;
  bool hasty = false;  // Starts every search, and every thread, at once.
  PlainTuning plain;
  LearningTuning learning;
  PathTuning paths;
};

// The compiled forms of one Model and the searches on them, each made when it is first needed.
class Engines {
 public:
  Engines(const Model& model, Tuning tuning) : model_(&model), tuning_(std::move(tuning)) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

  // These throw Stopped, and give nothing if compiling shows that there is no solution.
  Search* plain(const StopFlag* stop);
  Counter* counter(const StopFlag* stop);
  // Different lanes may ask from different threads, once `prepare_learning` has made room for them.
  LearningSearch* learning(unsigned lane);
  void prepare_learning(unsigned lanes, const StopFlag* stop);

 private:
  const Presolved& presolved(const StopFlag* stop);
  const Problem& plain_form(const StopFlag* stop);

  const Model* model_;
  Tuning tuning_;
  Parameters parameters_;
  std::optional<Presolved> presolved_;
  std::optional<Problem> plain_form_;
  std::optional<Problem> learning_form_;
  std::unique_ptr<Search> plain_;
  std::unique_ptr<Counter> counter_;
  std::vector<std::unique_ptr<LearningSearch>> learning_;
};

}  // namespace btlang
