// The one interface to every way of searching. portfolio/subsolvers.cpp lists those that implement it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "runtime/model/work.hpp"
#include "runtime/parameters.hpp"
#include "runtime/runtime.hpp"

namespace btlang {

class CompiledForms;
class Engine;
class Pool;

enum class Purpose : std::uint8_t { Satisfy, Optimise, List, Count };

// One step of a request. There is an Optimise task for each ranked objective, and then one for the goal.
// Here and in the Pool, an objective that the Model maximises is negated, so that less is always better.
struct SearchTask {
  const Model& model;
  const Request& request;  // Its stop flag is never null, and is also raised once the task is settled.
  const Parameters& parameters;
  std::span<const Clue> clues;
  Purpose purpose;
  std::span<const Int> optima;  // Only solutions whose first objectives are at most these are wanted.

  // The objective that an Optimise task minimises.
  [[nodiscard]] std::size_t rank() const { return optima.size(); }
  [[nodiscard]] bool enumerates() const { return purpose == Purpose::List || purpose == Purpose::Count; }
  // Whether the task is likely to go through every solution, rather than to end at a lucky one.
  [[nodiscard]] bool is_exhaustive() const {
    constexpr std::uint64_t kShortList = 1000;
    return purpose == Purpose::Count || (purpose == Purpose::List && request.goal == Goal::All &&
                                         request.limit.value_or(UINT64_MAX) > kShortList);
  }
};

// What a subsolver is built from. All that it refers to lasts for as long as the subsolver is run.
struct Context {
  const SearchTask& task;
  Pool& pool;
  Engine* engine;     // Null for a subsolver that shares nothing.
  unsigned instance;  // Tells apart the copies on several threads or shards. The first is 0.
};

// An estimate of what getting ready takes.
struct SetupCost {
  Work work = 0;
  std::size_t bytes = 0;
};

// How a call of Subsolver::run ended.
struct Slice {
  enum class End : std::uint8_t {
    Paused,
    HoldsEngine,  // It is in the middle of something, and no other subsolver may use its engine until it
                  // ends.
    Exhausted,    // It has proved that no further solution, or no better one, exists.
    GaveUp,       // It is never to be run again.
  };

  Work work = 0;
  End end = End::Paused;
  Statistics statistics;  // Of this slice alone.
};

// A search for one SearchTask, which runs in slices and passes all that it finds to the Pool. Only one thread
// at a time uses it.
class Subsolver {
 public:
  // The Pool keeps this up to date with what it is offered.
  struct Contribution {
    double solutions = 0;  // Those that it found or counted. When optimising, only the new incumbents.
    std::uint64_t bounds = 0;
    std::uint64_t gains = 0;  // Its new incumbents, and any other progress that deserves a larger share.
    bool has_proved = false;
    double improvement = 0;  // By how much its incumbents have beaten those before them, in all.
  };

  Subsolver() = default;
  Subsolver(const Subsolver&) = delete;
  Subsolver& operator=(const Subsolver&) = delete;
  virtual ~Subsolver() = default;

  // Works for about `budget`, or less, and returns soon after the stop flag is raised. It may throw Stopped.
  virtual Slice run(Work budget) = 0;

  // A factor on its share of the work, from evidence that only it has. It is not run while this is 0.
  [[nodiscard]] virtual double promise() const { return 1; }
  // An estimate, from 0 to 1, of how much of its search is behind it.
  [[nodiscard]] virtual std::optional<double> share_done() const { return std::nullopt; }
  // Subsolvers that give the same address here enumerate together, and never repeat each other's solutions.
  [[nodiscard]] virtual const void* enumeration() const { return this; }

  Contribution contribution;
};

// A compiled form of the Model and a store, which several subsolvers share. They never run at the same time.
// It lasts from one request to the next.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // It must not depend on what earlier requests have built, or runs would not repeat.
  virtual SetupCost cost() = 0;
  // Gets ready for a task. False if that shows that there is no solution. Throws Stopped.
  virtual bool begin(const Context& context) = 0;
};

struct EngineKind {
  std::unique_ptr<Engine> (*make)(CompiledForms& forms, const Parameters& parameters);
  bool per_thread;
};

template <class Kind>
std::unique_ptr<Engine> make_engine(CompiledForms& forms, const Parameters& parameters) {
  return std::make_unique<Kind>(forms, parameters);
}

// How to build one kind of subsolver. Both functions are called only once the engine is ready.
struct SubsolverFactory {
  // Null for a subsolver that shares nothing. There is then an instance of it for each thread.
  const EngineKind* engine = nullptr;
  // Nothing if it does not apply. It is asked before every turn until it is started, and so must be quick.
  std::function<std::optional<SetupCost>(const Context&)> cost;
  // Null if it proves not to apply after all. It may throw Stopped.
  std::function<std::unique_ptr<Subsolver>(const Context&)> make;
};

template <class Kind>
std::unique_ptr<Subsolver> make_subsolver(const Context& context) {
  return std::make_unique<Kind>(context);
}

}  // namespace btlang
