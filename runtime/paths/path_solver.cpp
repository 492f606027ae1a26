// Picks the method for each goal.
//
// Every shard must make the same choices, whatever memory it has. So a shard never changes its method for
// lack of memory, and a method that cannot be split is left to shard 0.
#include "runtime/paths/path_solver.hpp"

#include "runtime/model/gmp_word.hpp"
#include "runtime/paths/graph/graph_walk.hpp"
#include "runtime/paths/graph/path_tally.hpp"
#include "runtime/paths/level_count.hpp"
#include "runtime/paths/reach.hpp"
#include "runtime/paths/tree_walk.hpp"

namespace btlang::paths {
namespace {

using Measure = StateSpace::Measure;
using Walk = std::function<void(const PathVisitor&)>;

constexpr std::size_t kPathsBeforeTally = 100;  // So that a stopped search for the longest has one to show.
constexpr std::size_t kGrowthPerRound = 4;
constexpr std::size_t kBytesPerSampledState = 512;  // The last level of a sample may be many times the rest.

class Methods {
 public:
  explicit Methods(PathRun& run)
      : run_(&run),
        driver_(&run.driver()),
        parameters_(&run.parameters()),
        shard_(driver_->request().shard) {}

  void answer() {
    if (run_->maximizes()) {
      answer_from_all_paths();
    } else if (run_->measure() != Measure::None) {
      answer_from_cheapest_paths();
    } else if (driver_->counts()) {
      count_paths();
    } else if (driver_->wanted() == kUnlimited) {
      answer_from_all_paths();
    } else if (shard_.index == 0) {
      shard_ = {};
      or_else_walk_tree([&] { driver_->wanted() == 1 ? find_one_path() : find_some_paths(); });
    }
  }

 private:
  void or_else_walk_tree(const std::function<void()>& method) {
    try {
      method();
    } catch (const std::bad_alloc&) {
      const std::size_t sample =
          std::min<std::size_t>(parameters_->always_kept, run_->memory().bytes_left / kBytesPerSampledState);
      if (shard_.count > 1 || driver_->count() > 0 || !looks_like_a_tree(*run_, sample)) throw;
      answer_from_tree();
    }
  }

  // False if the search gave up.
  bool show_path(const std::function<Reach(SearchTree&)>& search) {
    SearchTree tree(*run_);
    const Reach reach = search(tree);
    if (reach.target) run_->show(tree.moves_to(*reach.target));
    return reach.target || !reach.gave_up;
  }

  void find_one_path() {
    const bool is_small = run_->expander().layout().bits() <
                          static_cast<std::size_t>(std::bit_width(parameters_->always_swept));
    const auto ends_by = [&](Guess guess, std::size_t most_states) {
      return show_path(
          [&](SearchTree& tree) { return nearest_first(*run_, tree, guess, most_states, false); });
    };
    const std::size_t first_look = is_small ? kUnlimited : parameters_->first_look;
    if (show_path([&](SearchTree& tree) { return breadth_first(*run_, tree, first_look); })) return;
    if (!ends_by(Guess::Narrow, parameters_->first_guess)) ends_by(Guess::Broad, kUnlimited);
  }

  // Takes ever larger parts of the space, until one holds enough paths.
  void find_some_paths() {
    Guess guess = Guess::Narrow;
    for (std::size_t most_states = parameters_->first_look + 1;; most_states *= kGrowthPerRound) {
      SearchTree tree(*run_);
      const Reach reach = nearest_first(*run_, tree, guess, most_states, true);
      guess = guess == Guess::Narrow ? Guess::Broad : Guess::Narrow;
      if (!reach.target && reach.gave_up) continue;
      const StateGraph graph = connect_states(*run_, tree.table());
      std::size_t paths = 0;
      if (reach.gave_up) walk_graph(*run_, graph, {}, [&](auto, Int) { return ++paths < driver_->wanted(); });
      if (reach.gave_up && paths < driver_->wanted()) continue;
      answer_from_graph(graph);
      return;
    }
  }

  void count_paths() {
    or_else_walk_tree([&] {
      const LevelCount levels = count_level_paths(*run_, parameters_->always_kept);
      if (levels.end == LevelCount::End::TreeLike) answer_from_tree();
      if (levels.end == LevelCount::End::LeadsBack) answer_from_whole_graph();
      if (levels.end == LevelCount::End::Counted && shard_.index == 0) driver_->count() = levels.count;
    });
  }

  void answer_from_all_paths() {
    or_else_walk_tree([&] {
      if (const auto graph = explore_graph(*run_, parameters_->always_kept)) {
        answer_from_graph(*graph);
      } else if (looks_like_a_tree(*run_, parameters_->always_kept)) {
        answer_from_tree();
      } else {
        answer_from_whole_graph();
      }
    });
  }

  void answer_from_cheapest_paths() {
    const bool wants_one = driver_->request().goal == Goal::One;
    const bool by_levels = run_->measure() == Measure::Steps && (wants_one || driver_->counts());
    if ((wants_one || by_levels) && shard_.index != 0) return;
    if (by_levels && wants_one) {
      show_path([&](SearchTree& tree) { return breadth_first(*run_, tree, kUnlimited); });
    } else if (by_levels) {
      const LevelCount levels = count_shortest_paths(*run_);
      driver_->count() = levels.count;
      run_->set_optimum(levels.steps);
    } else if (wants_one) {
      BigArray<Int> costs(run_->memory());
      show_path([&](SearchTree& tree) { return cheapest_first(*run_, tree, costs, false); });
    } else if (const auto graph = graph_of_cheapest_paths()) {
      answer_from_graph(*graph);
    }
  }

  std::optional<StateGraph> graph_of_cheapest_paths() {
    SearchTree tree(*run_);
    BigArray<Int> costs(run_->memory());
    const std::optional<StateId> target = cheapest_first(*run_, tree, costs, true).target;
    if (!target) return std::nullopt;
    run_->set_optimum(costs[*target]);
    return connect_cheapest(*run_, tree.table(), costs, costs[*target]);
  }

  void answer_from_whole_graph() { answer_from_graph(explore_graph(*run_, kUnlimited).value()); }

  void answer_from_graph(const StateGraph& graph) {
    if (driver_->counts() || run_->maximizes()) {
      const Components components(*run_, graph);
      if (components.largest() <=
          std::min<std::size_t>(parameters_->largest_tallied, PathTally::kLargestComponent)) {
        answer_from_tally(graph, *PathTally::make(*run_, graph, components), components.largest() > 1);
        return;
      }
    }
    answer_from_walk([&](const PathVisitor& visit) { walk_graph(*run_, graph, shard_, visit); });
  }

  void answer_from_tally(const StateGraph& graph, PathTally& tally, bool has_cycles) {
    if (run_->maximizes() && has_cycles) {
      std::size_t paths = 0;
      walk_graph(*run_, graph, {}, [&](auto moves, Int length) {
        run_->improve(moves, length);
        return ++paths < kPathsBeforeTally;
      });
    }
    const PathTally::Total total = tally.total(driver_->counts() ? shard_ : Shard{});
    if (!total.length) return;
    const Int longest = *total.length;
    if (run_->maximizes()) run_->set_optimum(longest);
    if (driver_->counts()) {
      driver_->count() = total.count;
      return;
    }
    const auto show = [&](auto moves, Int) { return run_->show(moves); };
    walk_graph(*run_, graph, shard_, show, [&](StateId state, Int length, std::span<const bool> on_path) {
      return tally.longest_from(state, on_path) == longest - length;
    });
  }

  void answer_from_tree() {
    answer_from_walk([&](const PathVisitor& visit) { walk_tree(*run_, shard_, visit); });
  }

  void answer_from_walk(const Walk& walk) {
    if (run_->maximizes()) {
      answer_from_longest(walk);
      return;
    }
    walk([&](auto moves, Int) {
      if (driver_->counts()) ++driver_->count();
      return driver_->counts() || run_->show(moves);
    });
  }

  void answer_from_longest(const Walk& walk) {
    Int longest = -1;
    std::uint64_t ties = 0;
    Moves first;
    walk([&](std::span<const std::uint32_t> moves, Int length) {
      if (length > longest) {
        run_->improve(moves, length);
        first.assign(moves.begin(), moves.end());
        longest = length;
        ties = 0;
      }
      ties += length == longest ? 1 : 0;
      return true;
    });
    if (ties == 0) return;
    run_->set_optimum(longest);
    if (driver_->counts()) {
      driver_->count() = gmp_word(ties);
    } else if (ties == 1 || driver_->wanted() == 1) {
      run_->show(first);
    } else {
      walk([&](auto moves, Int length) { return length < longest || run_->show(moves); });
    }
  }

  PathRun* run_;
  GoalDriver* driver_;
  const Parameters* parameters_;
  Shard shard_;
};

// A search may end before it meets a negative cost, which could have changed its answer.
void look_for_negative_costs(const Model& model, const Parameters& parameters, GoalDriver& driver) {
  if (!may_cost_below_zero(model)) return;
  PathRun run(model, parameters, driver, true);
  try {
    explore_graph(run, parameters.always_kept);
  } catch (const std::bad_alloc&) {
    return;
  }
  driver.statistics() = {};
}

}  // namespace
}  // namespace btlang::paths

namespace btlang {

void search_paths(const Model& model, const Parameters& parameters, GoalDriver& driver) {
  paths::PathRun run(model, parameters, driver, false);
  if (!run.start_is_allowed()) return;
  paths::look_for_negative_costs(model, parameters, driver);
  paths::Methods(run).answer();
}

}  // namespace btlang
