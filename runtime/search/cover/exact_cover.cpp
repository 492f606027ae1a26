#include "runtime/search/cover/exact_cover.hpp"

#include <algorithm>
#include <map>

#include "runtime/compile/inputs.hpp"

#include "runtime/model/stopping.hpp"

namespace btlang {
namespace {

constexpr std::uint64_t kMostValues = 8192;
constexpr std::uint64_t kMostValuesOfVariable = 256;
constexpr Work kWorkPerValue = 500;

bool holds_at(const Problem& problem, Lit lit, Int value) {
  const Atom& atom = problem.atoms[lit.atom()];
  return (atom.kind == Atom::Kind::Equal ? value == atom.value : value >= atom.value) != lit.negated();
}

// Finds the conflicts of each value by trying it in a store.
class Restater {
 public:
  explicit Restater(const Problem& problem) : problem_(&problem), store_(problem, true) {
    cover_.variables.resize(problem.variables.size());
  }

  ExactCover restate() && {
    if (!store_.restart() || store_.propagate(UINT64_MAX) != PackedStore::State::Stable) {
      cover_.choices.emplace_back();
      return std::move(cover_);
    }
    find_harmless_values();
    list_values();
    make_options();
    make_choices();
    return std::move(cover_);
  }

 private:
  // A bool that serves only to be the true one of some groups needs no option for being false.
  void find_harmless_values() {
    enum Use : std::uint8_t { kAtLeast = 1, kAtGreatest = 2, kInChoice = 4 };
    std::vector<unsigned> uses(cover_.variables.size());
    const auto use = [&](Lit lit, bool in_choice) {
      if (lit.atom() == 0) return;
      const std::uint32_t variable = problem_->atoms[lit.atom()].var.index();
      if (holds_at(*problem_, lit, store_.least(variable)))
        uses[variable] |= kAtLeast | (in_choice ? kInChoice : 0);
      if (holds_at(*problem_, lit, store_.greatest(variable)))
        uses[variable] |= kAtGreatest | (in_choice ? kInChoice : 0);
    };
    for (const Primitive& primitive : problem_->primitives) {
      if (const auto* group = std::get_if<AtMostOne>(&primitive)) {
        for (const Lit lit : group->lits) use(lit, group->exactly);
      } else {
        for (const std::uint32_t variable : scope_of(*problem_, primitive))
          uses[variable] |= kAtLeast | kAtGreatest;
      }
    }
    for (const Differs& differs : problem_->differs) {
      for (const Var var : {differs.first, differs.second}) uses[var.index()] |= kAtLeast | kAtGreatest;
    }
    for (std::size_t at = 0; at < problem_->clauses.size(); ++at) {
      for (const Lit lit : problem_->clauses[at]) use(~lit, false);
    }
    for (std::uint32_t variable = 0; variable < uses.size(); ++variable) {
      std::optional<Int>& otherwise = cover_.variables[variable].otherwise;
      const bool two_values = store_.size(variable) == 2;
      if (!store_.is_open(variable) || (two_values && uses[variable] == (kAtGreatest | kInChoice)))
        otherwise = store_.least(variable);
      if (two_values && uses[variable] == (kAtLeast | kInChoice)) otherwise = store_.greatest(variable);
    }
  }

  void list_values() {
    for (std::uint32_t variable = 0; variable < cover_.variables.size(); ++variable) {
      ExactCover::Variable& listed = cover_.variables[variable];
      first_value_.push_back(value_count_);
      store_.for_each_value({Var::at(variable)}, [&](Int value) {
        if (value != listed.otherwise) listed.values.push_back({value});
        return true;
      });
      value_count_ += listed.values.size();
    }
  }

  // A bit for each listed value that this one rules out. Empty if it leaves no solution.
  std::vector<Mask> probe(Clue clue) {
    std::vector<Mask> gone;
    store_.push();
    if (store_.keep({clue.variable, clue.value, clue.value}) &&
        store_.propagate(UINT64_MAX) == PackedStore::State::Stable) {
      gone.resize(masks_for(value_count_));
      for (const Block::SavedCell& change : store_.block().changes()) {
        if (change.cell >= cover_.variables.size()) continue;
        std::size_t at = first_value_[change.cell];
        for (const ExactCover::Value& each : cover_.variables[change.cell].values) {
          gone[at / kMaskBits] |=
              bit_at(at) & all_bits_if(!store_.contains({Var::at(change.cell)}, each.value));
          ++at;
        }
      }
    }
    store_.pop_to(1);
    return gone;
  }

  // Two values that rule out the same ones imply each other, as each rules out the rest of its choices.
  void make_options() {
    std::map<std::vector<Mask>, std::uint32_t> options;
    std::vector<std::uint32_t> option_of;
    for (std::uint32_t variable = 0; variable < cover_.variables.size(); ++variable) {
      for (ExactCover::Value& each : cover_.variables[variable].values) {
        poll_stop();
        if (std::vector<Mask> gone = probe({variable, each.value}); !gone.empty()) {
          each.option = options.emplace(std::move(gone), options.size()).first->second;
          cover_.options.resize(options.size());
          cover_.options[each.option].assignments.push_back({variable, each.value});
        }
        option_of.push_back(each.option);
      }
    }
    for (const auto& [gone, option] : options) {
      std::vector<std::uint32_t>& conflicts = cover_.options[option].conflicts;
      for (std::size_t word = 0; word < gone.size(); ++word) {
        for_each_bit(gone[word],
                     [&](unsigned place) { conflicts.push_back(option_of[word * kMaskBits + place]); });
      }
      std::erase(conflicts, ExactCover::kNoOption);
    }
  }

  template <class Wanted>
  void collect(std::uint32_t variable, std::vector<std::uint32_t>& choice, const Wanted& wanted) const {
    for (const auto [value, option] : cover_.variables[variable].values) {
      if (option != ExactCover::kNoOption && wanted(value)) choice.push_back(option);
    }
  }

  void add_group(const AtMostOne& group) {
    if (!group.exactly || std::ranges::any_of(group.lits, [&](Lit lit) { return store_.is_true(lit); }))
      return;
    std::vector<std::uint32_t>& choice = cover_.choices.emplace_back();
    for (const Lit lit : group.lits) {
      if (lit.atom() == 0) continue;
      collect(problem_->atoms[lit.atom()].var.index(), choice,
              [&](Int value) { return holds_at(*problem_, lit, value); });
    }
  }

  void add_places(const AllDifferent& different, Int needed) {
    const auto takes_it = [&](View item) { return store_.fixed(item) && store_.min(item) == needed; };
    if (std::ranges::any_of(different.items, takes_it)) return;
    std::vector<std::uint32_t>& choice = cover_.choices.emplace_back();
    for (const View item : different.items) {
      collect(item.var.index(), choice, [&](Int value) { return value + item.offset == needed; });
    }
  }

  void make_choices() {
    for (std::uint32_t variable = 0; variable < cover_.variables.size(); ++variable) {
      if (!cover_.variables[variable].otherwise)
        collect(variable, cover_.choices.emplace_back(), [](Int) { return true; });
    }
    for (const Primitive& primitive : problem_->primitives) {
      if (const auto* group = std::get_if<AtMostOne>(&primitive)) add_group(*group);
      if (const auto* different = std::get_if<AllDifferent>(&primitive)) {
        for (const Int needed : different->needed_values) add_places(*different, needed);
      }
    }
    for (std::vector<std::uint32_t>& choice : cover_.choices) std::ranges::sort(choice);
    std::ranges::sort(cover_.choices);
    cover_.choices.erase(std::unique(cover_.choices.begin(), cover_.choices.end()), cover_.choices.end());
  }

  const Problem* problem_;
  PackedStore store_;
  ExactCover cover_;
  std::vector<std::size_t> first_value_;  // Of each variable, among all the listed values.
  std::size_t value_count_ = 0;
};

// Whether fixing one variable makes the propagators remove every value that cannot go with it.
bool is_pairwise(const Primitive& primitive) {
  if (const auto* table = std::get_if<Table>(&primitive)) return table->items.size() <= 2;
  if (const auto* linear = std::get_if<Linear>(&primitive)) {
    return linear->sum.size() + (linear->condition == kTrueLit ? 0 : 1) <= 2;
  }
  return std::holds_alternative<AtMostOne>(primitive) || std::holds_alternative<AllDifferent>(primitive) ||
         std::holds_alternative<Inverse>(primitive) || std::holds_alternative<Lookup>(primitive);
}

}  // namespace

std::optional<Work> work_to_restate(const Problem& problem) {
  if (!problem.objectives.empty() || !std::ranges::all_of(problem.primitives, is_pairwise))
    return std::nullopt;
  for (std::size_t at = 0; at < problem.clauses.size(); ++at) {
    if (problem.clauses[at].size() > 2) return std::nullopt;
  }
  std::uint64_t values = 0;
  for (const ProblemVariable& variable : problem.variables) {
    const Domain& domain = variable.domain;
    if (variable.role == Role::Helper || Wide{domain.max()} - domain.min() >= kMostValuesOfVariable)
      return std::nullopt;
    values += domain.size() > 2 ? domain.size() : domain.size() - 1;
  }
  if (values > kMostValues) return std::nullopt;
  return values * (kWorkPerValue + 2 * values);
}

ExactCover exact_cover_of(const Problem& problem) { return Restater(problem).restate(); }

}  // namespace btlang
