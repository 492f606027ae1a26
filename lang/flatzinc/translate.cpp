// The runtime works best on terms, so a variable that a statement defines becomes that statement's term.
#include <algorithm>

#include "lang/flatzinc/builtins.hpp"
#include "lang/flatzinc/definitions.hpp"
#include "lang/flatzinc/flatzinc.hpp"

namespace btlang::flatzinc {
namespace {

// A term whose bounds are this many times too wide would pass that on to every term that uses it.
constexpr Int kLoosenessLimit = 4;
constexpr Int kWidthThatIsAlwaysFine = 64;

Wide width(Interval bounds) { return Wide{bounds.max} - bounds.min + 1; }

bool covers(const Domain& domain, Interval range) {
  return domain.min() <= range.min && range.max <= domain.max();
}

class Translator {
 public:
  Translator(const Program& program, const TranslationOptions& options)
      : program_(program),
        options_(options),
        definitions_(choose_definitions(program)),
        bindings_(program.variables.size()),
        states_(program.variables.size()),
        absorbed_(program.statements.size()),
        call_(program, result_.model.terms, bindings_) {}

  Translation run() {
    if (program_.contradictory) require(Terms::kFalse);
    count_uses();
    for (std::uint32_t variable = 0; variable < bindings_.size(); ++variable) {
      if (definitions_[variable] == kNone) declare_undefined(variable);
    }
    for (std::uint32_t variable = 0; variable < bindings_.size(); ++variable) define_after_inputs(variable);
    for (std::size_t index = 0; index < program_.statements.size(); ++index) {
      if (!absorbed_[index]) post(program_.statements[index]);
    }
    add_goal();
    for (const OutputName& output : program_.outputs) {
      for (const Scalar item : program_[output.items]) result_.shown.push_back(call_.term(item));
    }
    // Then there is no solution anywhere, within the reach or beyond it.
    if (program_.contradictory) result_.narrowed = false;
    return std::move(result_);
  }

 private:
  enum class Stage : std::uint8_t { Waiting, Open, Bound };

  struct State {
    Stage stage = Stage::Waiting;
    bool used = false;
    bool shared = false;       // It stands in more than one place, so not only in its definition.
    bool from_helper = false;  // Its term is, or depends on, a helper variable.
  };

  // A definition's term, and the values that it can take while its inputs are in their declared domains.
  struct Value {
    Term term;
    Interval range;
  };

  void count_uses() {
    for (const Statement& statement : program_.statements) {
      for_each_variable(program_, statement, [&](std::uint32_t variable) {
        states_[variable].shared = std::exchange(states_[variable].used, true);
      });
    }
  }

  void require(Term condition) {
    if (condition != Terms::kTrue) result_.model.constraints.push_back({condition, {}});
  }

  void require_needs() {
    for (const Term need : call_.needs()) require(need);
  }

  void bind(std::uint32_t variable, Term term, bool from_helper) {
    bindings_[variable] = term;
    states_[variable].stage = Stage::Bound;
    states_[variable].from_helper = from_helper;
  }

  void declare(std::uint32_t variable, Domain domain, bool may_be_helper) {
    if (domain.fixed()) return bind(variable, call_.build.constant(domain.min()), false);
    const bool helper = may_be_helper && options_.listing && !program_.variables[variable].visible;
    bind(variable, result_.model.add_variable(std::move(domain), helper), helper);
  }

  // For a variable that has no term to take its bounds from.
  void declare_undefined(std::uint32_t variable) {
    const Domain& domain = program_.variables[variable].domain;
    if (is_bounded(domain)) return declare(variable, domain, true);
    const bool matters =
        states_[variable].used || options_.listing || program_.objective == Scalar::of_variable(variable);
    result_.narrowed = result_.narrowed || matters;
    const Wide min =
        domain.min() > -kInfinity ? domain.min() : Wide{std::min<Int>(domain.max(), 0)} - options_.reach;
    const Wide max =
        domain.max() < kInfinity ? domain.max() : Wide{std::max<Int>(domain.min(), 0)} + options_.reach;
    declare(variable, domain.intersection({saturate(min), saturate(max)}), true);
  }

  // Visits the variables that a definition reads, its own too if it stands there a second time.
  template <class Visit>
  void for_each_input(std::uint32_t variable, Visit visit) {
    bool met = false;
    for_each_variable(program_, program_.statements[definitions_[variable]], [&](std::uint32_t each) {
      if (each != variable || std::exchange(met, true)) visit(each);
    });
  }

  // Depth first, on a stack of its own, because a chain of definitions may be millions long.
  void define_after_inputs(std::uint32_t root) {
    for (pending_.push_back(root); !pending_.empty();) {
      const std::uint32_t variable = pending_.back();
      if (states_[variable].stage != Stage::Waiting) {
        if (states_[variable].stage == Stage::Open) define(variable);
        pending_.pop_back();
        continue;
      }
      states_[variable].stage = Stage::Open;
      for_each_input(variable, [&](std::uint32_t input) {
        if (states_[input].stage == Stage::Waiting) pending_.push_back(input);
        // It closes a cycle, so it stays a variable, and its definition a constraint.
        if (states_[input].stage == Stage::Open) declare_undefined(input);
      });
    }
  }

  Value solve_equation_for(std::uint32_t variable) {
    const auto coefficients = call_.scalars(0);
    const auto items = call_.scalars(1);
    const auto own = std::ranges::find(items, Scalar::of_variable(variable)) - items.begin();
    const Int sign = call_.number(coefficients[own]);
    std::vector<Addend> addends;
    addends.reserve(items.size());
    const Int offset = sign * call_.number(2);
    Wide min = offset;
    Wide max = offset;
    for (std::ptrdiff_t at = 0; at < std::ssize(items); ++at) {
      if (at == own) continue;
      const auto [coefficient, term] =
          addends.emplace_back(-sign * call_.number(coefficients[at]), call_.term(items[at]));
      const Interval declared = program_.bounds(items[at]);
      const Interval bounds = call_.build.terms().bounds(term);
      const Int at_min = checked(Wide{coefficient} * std::max(declared.min, bounds.min));
      const Int at_max = checked(Wide{coefficient} * std::min(declared.max, bounds.max));
      min += std::min(at_min, at_max);
      max += std::max(at_min, at_max);
    }
    return {call_.build.sum(addends, offset), {checked(min), checked(max)}};
  }

  std::optional<Value> value_of(std::uint32_t variable) {
    call_.start(program_.statements[definitions_[variable]]);
    try {
      if (is_linear_equation(call_.statement())) return solve_equation_for(variable);
      const Term term = result_of(call_);
      return Value{term, call_.build.terms().bounds(term)};
    } catch (const Overflow&) {
      return std::nullopt;
    }
  }

  // Whether the term's users would know less than they do of a variable with the declared domain.
  [[nodiscard]] bool hides_domain(const Value& value, const Domain& domain) const {
    const Terms& terms = call_.build.terms();
    // A sum dissolves into the sums that use it, and takes its bounds along.
    const bool dissolves = terms.op(value.term) == Op::Sum && terms.operands(value.term).size() > 1;
    if (dissolves && !covers(domain, value.range)) return true;
    const Wide term_width = width(terms.bounds(value.term));
    return term_width > kWidthThatIsAlwaysFine &&
           term_width > kLoosenessLimit * width({domain.min(), domain.max()});
  }

  void define(std::uint32_t variable) {
    throw_if_raised(options_.stop);
    const std::optional<Value> value = value_of(variable);
    if (!value) return declare_undefined(variable);
    const auto& [domain, boolean, visible] = program_.variables[variable];
    bool from_helper = false;
    if (options_.listing) {
      for_each_input(variable,
                     [&](std::uint32_t input) { from_helper = from_helper || states_[input].from_helper; });
    }
    // Only variables tell solutions apart, so a visible term over helpers would lose some.
    const bool tells_solutions_apart = visible && from_helper;
    const bool mistyped = boolean && !call_.build.terms().is_condition(value->term);
    if (tells_solutions_apart || mistyped || (states_[variable].shared && hides_domain(*value, domain))) {
      return declare(variable, domain.intersection({value->range.min, value->range.max}), from_helper);
    }
    bind(variable, value->term, from_helper);
    absorbed_[definitions_[variable]] = true;
    require_needs();
    if (domain.has_holes() || !covers(domain, value->range)) require(call_.build.member(value->term, domain));
  }

  void post(const Statement& statement) {
    throw_if_raised(options_.stop);
    call_.start(statement);
    try {
      require(condition_of(call_));
    } catch (const Overflow& overflow) {
      call_.check(false, overflow.what());
    }
    require_needs();
  }

  void add_goal() {
    Model& model = result_.model;
    if (program_.objective) model.objectives.push_back(call_.term(*program_.objective));
    model.maximize = program_.maximize;
    for (const Search& search : program_.searches) {
      SearchPhase phase{{}, search.pick, search.first};
      for (const Scalar item : program_[search.variables]) {
        if (const Term term = call_.term(item); !model.terms.constant_value(term))
          phase.terms.push_back(term);
      }
      if (!phase.terms.empty()) model.search_order.push_back(std::move(phase));
    }
  }

  const Program& program_;
  TranslationOptions options_;
  Translation result_;
  std::vector<std::uint32_t> definitions_;
  std::vector<Term> bindings_;
  std::vector<State> states_;
  std::vector<bool> absorbed_;  // Statements that became a variable's term.
  std::vector<std::uint32_t> pending_;
  Call call_;
};

}  // namespace

Translation translate(const Program& program, const TranslationOptions& options) {
  return Translator(program, options).run();
}

}  // namespace btlang::flatzinc
