// The language's front door: source and data to a Model, and solutions back to the spec's own values.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lang/error.hpp"
#include "lang/source.hpp"
#include "lang/value/printing.hpp"
#include "lang/value/value.hpp"
#include "lang/var_array.hpp"
#include "runtime/model/model.hpp"
#include "runtime/model/stop_flag.hpp"

namespace btlang {

// `-D name=text`. The text is a literal, plain text or @FILE, as docs/language.md says.
struct Setting {
  std::string name;
  std::string text;
};

// Values for params and givens: a map from their names, and the file that it came from.
struct DataSet {
  std::string file;
  Value values;
};

struct Inputs {
  std::vector<Setting> settings;  // These win over data, and later ones over earlier ones.
  std::vector<DataSet> data;
  const StopFlag* stop = nullptr;  // Must outlive the Spec.
  // Called a few times a second during a slow build, with the line that is being run.
  // A step that cannot be interrupted is reported once it ends, as often as it was due.
  std::function<void(const Place&)> progress;
  // Kept pointing at the top-level statement being run, and null when there is none. A signal handler on the
  // building thread may read it.
  std::atomic<const Span*>* running = nullptr;
};

// A spec with an objective states Optimise. One with no goal and no wishes states One.
enum class StatedGoal : std::uint8_t { One, All, Count, Unique, Optimise };

// Thrown when the StopFlag ends a build, or a `show`.
struct BuildStopped : Stopped {
  Place place;  // What was being run.
};

// A spec that has been run. Values that it hands out must not outlive it. For one thread at a time,
// though any thread may read model().
class Spec {
 public:
  // Throws Error or BuildStopped. The source's name is its path, which `import` and `load` start from.
  explicit Spec(Source source, Inputs inputs = {});
  Spec(Spec&&) noexcept;
  Spec& operator=(Spec&&) noexcept;
  ~Spec();

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] StatedGoal goal() const;
  [[nodiscard]] std::span<const Diagnostic> warnings() const;

  // Each `var`, or each `state`, in the order declared.
  [[nodiscard]] std::span<const VarArray> arrays() const;
  // The array of model().givens[given].
  [[nodiscard]] const VarArray& given_array(std::size_t given) const;
  // Such as `grid[2, 5]`, and how its codes read. Both take any of the Model's variables, helpers too.
  [[nodiscard]] std::string variable_name(std::size_t variable) const;
  [[nodiscard]] const Coding& variable_coding(std::size_t variable) const;

  // A value or bound of the objective at this position, or of a state space's measure, in the spec's units.
  [[nodiscard]] Number objective_value(std::size_t position, Int code) const;
  // Whether the objective is written as a list, even of one.
  [[nodiscard]] bool has_ranked_objective() const;

  // The rest take the `values` and `moves` of a Solution.
  // A map from each var's name to its value. For a state spec it holds `moves` and `path`.
  [[nodiscard]] Value solution(std::span<const Int> values, std::span<const std::uint32_t> moves = {}) const;
  [[nodiscard]] bool has_show() const;
  // What the `show` statements give, in order: a constant for each line or grid. Throws as the constructor.
  [[nodiscard]] std::vector<Value> show(std::span<const Int> values,
                                        std::span<const std::uint32_t> moves = {}) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace btlang
