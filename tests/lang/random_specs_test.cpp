// Random specs have the answers that the language defines. BTLANG_TEST_EFFORT multiplies how many are tried.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/model/gmp_word.hpp"
#include "tests/lang/answers.hpp"
#include "tests/lang/random_expressions.hpp"
#include "tests/runtime/oracle.hpp"

namespace btlang::testing {
namespace {

using Type = RandomVariable::Type;
// The values of the `var`s, as text, and the objectives, which are smaller if better.
using Ranking = std::map<std::string, std::vector<Number>>;

// For a Model with too many helper variables for brute force. The spec's own check vouches for these.
Solutions listed_solutions(const Model& model) {
  struct Lister : Listener {
    void solution(const Solution& found) override {
      solutions[decisions_in(*model, found.values)].assign(found.objectives.begin(), found.objectives.end());
    }
    const Model* model = nullptr;
    Solutions solutions;
  } lister;
  lister.model = &model;
  Solver(model).solve({.goal = Goal::All}, lister);
  return lister.solutions;
}

std::vector<Point> all_points(const std::vector<RandomVariable>& variables) {
  std::vector<Point> points(1);
  for (const RandomVariable& variable : variables) {
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const Number value : variable.values) longer.emplace_back(point).push_back(value);
    }
    points = std::move(longer);
  }
  return points;
}

std::string source_text(const RandomVariable& variable, Number value) {
  if (variable.type == Type::String) return kWords.at(static_cast<std::size_t>(value.numerator()));
  return variable.type == Type::Number ? value.text() : value == Number() ? "false" : "true";
}

Type any_type(RandomExpressions& random) {
  return random.one_in(2) ? Type::Number : random.one_in(2) ? Type::Bool : Type::String;
}

class RandomSpec {
 public:
  explicit RandomSpec(std::uint64_t seed) : random_(seed), seed_(seed) {
    var_count_ = 2 + random_.below(3);
    for (std::size_t made = 0; made < var_count_; ++made)
      declare("var", made < 2 ? Type::Number : any_type(random_));
    if (random_.one_in(4)) declare("aux", any_type(random_));
    for (std::size_t left = 1 + random_.below(2); left > 0; --left) add_constraint();
    if (random_.one_in(6)) {
      add_wishes();
    } else if (random_.one_in(4)) {
      add_objectives();
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

  void check(const Spec& spec) const {
    const Ranking expected = solutions();
    std::set<std::string> best;
    const auto least = std::ranges::min_element(expected, {}, &Ranking::value_type::second);
    for (const auto& [solution, rank] : expected) {
      if (rank == least->second) best.insert(solution);
    }
    const std::optional<Solutions> tried = all_solutions(spec.model());
    if (tried) {
      ASSERT_EQ(tried->size(), expected.size()) << "the Model differs from the language";
      ASSERT_EQ(best_of(*tried, spec.model().maximize).size(), best.size()) << "the Model's optimum differs";
    }
    ASSERT_EQ(fault_in_answers(spec.model(), tried ? *tried : listed_solutions(spec.model()), seed_), "");
    ASSERT_EQ(solve(spec, Goal::Count).answer.count, best.size());
    const Solved listed = solve(spec, Goal::All);
    ASSERT_EQ(listed.answer.count, best.size());
    for (const std::string& solution : best)
      ASSERT_NE(listed.shown.find(solution), std::string::npos) << solution;
    for (std::size_t rank = 0; !best.empty() && rank < objectives_.size(); ++rank) {
      ASSERT_EQ(spec.objective_value(rank, listed.answer.objectives.at(rank)) * sign_, least->second[rank]);
    }
  }

 private:
  void declare(std::string_view word, Type type) {
    const RandomVariable& variable = random_.add_variable(type);
    text_ += fmt::format("{} {} in {}\n", word, variable.name, variable.domain);
  }

  void add_constraint() {
    const Claim claim = random_.claim(1 + static_cast<int>(random_.below(3)), true);
    if (!random_.one_in(4)) {
      text_ += fmt::format("constraint {}\n", claim.text);
      constraints_.push_back(claim.at);
      return;
    }
    const Claim guard = random_.claim(1);
    const Claim otherwise = random_.claim(2, true);
    text_ += fmt::format(
        fmt::runtime(random_.one_in(2)
                         ? "if {0} {{ constraint {1} }} else {{ constraint {2} }}\n"
                         : "let g{3} = {0}\nconstraint {1} if g{3}\nconstraint {2} if not g{3}\n"),
        guard.text, claim.text, otherwise.text, constraints_.size());
    constraints_.emplace_back(
        [=](const Point& point) { return (guard.at(point) ? claim : otherwise).at(point); });
  }

  void add_wishes() {
    const Claim first = random_.claim(2, true);
    const Claim second = random_.claim(1);
    text_ += fmt::format("prefer {} weight 1.5\nprefer {}\n", first.text, second.text);
    objectives_.emplace_back([=](const Point& point) {
      return (Number::fraction(3, 2) * number_of(!first.at(point))) + number_of(!second.at(point));
    });
  }

  void add_objectives() {
    sign_ = Number(random_.one_in(2) ? 1 : -1);
    text_ += sign_ < Number() ? "goal maximize [" : "goal minimize [";
    for (std::size_t left = 1 + random_.below(2); left > 0; --left) {
      const Quantity objective = random_.number(2);
      text_ += objective.text + ",";
      objectives_.push_back(objective.at);
    }
    text_ += "]\n";
  }

  // As `solve` shows a solution.
  [[nodiscard]] std::string shown(const Point& point) const {
    std::string text;
    for (std::size_t at = 0; at < var_count_; ++at) {
      const RandomVariable& variable = random_.variables()[at];
      text +=
          fmt::format("{}\"{}\": {}", at == 0 ? "{" : ", ", variable.name, source_text(variable, point[at]));
    }
    std::ranges::replace(text, '\'', '"');
    return text + "}";
  }

  [[nodiscard]] Ranking solutions() const {
    Ranking found;
    for (const Point& point : all_points(random_.variables())) {
      const auto holds = [&](const auto& function) { return static_cast<bool>(function(point)); };
      if (!std::ranges::all_of(constraints_, holds) || !std::ranges::all_of(objectives_, holds)) continue;
      std::vector<Number> rank;
      for (const auto& objective : objectives_) rank.push_back(*objective(point) * sign_);
      auto& best = found.try_emplace(shown(point), rank).first->second;
      best = std::min(best, rank);
    }
    return found;
  }

  RandomExpressions random_;
  std::uint64_t seed_;
  std::string text_{kRandomDefs};
  std::size_t var_count_ = 0;
  std::vector<std::function<bool(const Point&)>> constraints_;
  std::vector<std::function<Maybe(const Point&)>> objectives_;
  Number sign_{1};
};

class RandomStateSpec {
 public:
  explicit RandomStateSpec(std::uint64_t seed) : random_(seed) {
    for (const Type type : {Type::Number, any_type(random_)}) {
      const RandomVariable& variable = random_.add_variable(type);
      start_.push_back(variable.values[random_.below(variable.values.size())]);
      text_ += fmt::format("state {} in {} = {}\n", variable.name, variable.domain,
                           source_text(variable, start_.back()));
    }
    for (std::size_t left = 2 + random_.below(3); left > 0; --left) add_move();
    allowed_ = random_.one_in(4) ? random_.claim(1) : Claim{"true", [](const Point&) { return true; }};
    target_ = random_.claim(1);
    text_ += fmt::format("constraint {}\ntarget {}\n", allowed_.text, target_.text);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

  void check(const Spec& spec) const {
    std::vector<Point> path;
    const std::uint64_t count = paths_from(start_, path);
    for (auto [name, parameters, request] : setups_for_states()) {
      for (const Goal goal : {Goal::One, Goal::All, Goal::Count}) {
        request.goal = goal;
        Listener nobody;
        ASSERT_EQ(Solver(spec.model(), parameters).solve(request, nobody).count,
                  gmp_word(goal == Goal::One ? std::min<std::uint64_t>(count, 1) : count))
            << name;
      }
    }
  }

 private:
  struct Move {
    Claim guard;
    std::size_t changed;
    Quantity value;
    bool adds;
  };

  void add_move() {
    const std::size_t changed = random_.below(2);
    const RandomVariable& variable = random_.variables()[changed];
    const Move move{random_.claim(static_cast<int>(random_.below(2))), changed,
                    variable.type == Type::String ? random_.word(1) : random_.number(1),
                    variable.type == Type::Number && random_.one_in(2)};
    text_ += fmt::format(fmt::runtime(random_.one_in(2) ? "move 'm' if {} {{ {} {} {} }}\n"
                                                        : "if {} {{ move 'm' {{ {} {} {} }} }}\n"),
                         move.guard.text, variable.name, move.adds ? "+=" : "=", move.value.text);
    moves_.push_back(move);
  }

  std::uint64_t paths_from(const Point& state, std::vector<Point>& path) const {
    if (!allowed_.at(state) || std::ranges::count(path, state) > 0) return 0;
    if (target_.at(state)) return 1;
    std::uint64_t count = 0;
    path.push_back(state);
    for (const auto& [guard, changed, value, adds] : moves_) {
      if (!guard.at(state) || !value.at(state)) continue;
      Point next = state;
      next[changed] = *value.at(state) + (adds ? state[changed] : Number());
      if (std::ranges::count(random_.variables()[changed].values, next[changed]) > 0)
        count += paths_from(next, path);
    }
    path.pop_back();
    return count;
  }

  RandomExpressions random_;
  std::string text_{kRandomDefs.substr(0, kRandomDefs.find("def square"))};  // Without `aux`.
  Point start_;
  std::vector<Move> moves_;
  Claim allowed_;
  Claim target_;
};

template <class Random>
void check_many(std::uint64_t count) {
  std::uint64_t too_large = 0;
  for (std::uint64_t seed = 1; seed <= count && !::testing::Test::HasFailure(); ++seed) {
    const Random random(seed);
    SCOPED_TRACE(fmt::format("seed {}:{}", seed, random.text()));
    try {
      random.check(Spec({"random.bt", random.text()}));
    } catch (const Error& error) {
      // The language allows this one error, and the expected answer may not fit either.
      ASSERT_NE(error.diagnostic().message.find("fit in 64 bits"), std::string::npos)
          << render(error.diagnostic());
      ++too_large;
    }
  }
  fmt::print("{} specs compared, and {} refused as too large\n", count - too_large, too_large);
  EXPECT_LE(too_large, (count / 10) + 1);
}

constexpr std::uint64_t kQuickRun = 4000;

TEST(RandomSpecs, WithVariables) { check_many<RandomSpec>(seeds_to_try(kQuickRun)); }

TEST(RandomSpecs, WithStates) { check_many<RandomStateSpec>(seeds_to_try(kQuickRun) / 4); }

}  // namespace
}  // namespace btlang::testing
