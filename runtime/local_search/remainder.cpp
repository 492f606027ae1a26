#include "runtime/local_search/remainder.hpp"

#include "runtime/local_search/network/network_builder.hpp"

namespace btlang::local {
namespace {

Network network_of(Tabulator& tabulator, std::span<const Term> constraints, const LinearForm& objective) {
  NetworkBuilder builder(tabulator);
  for (const Term constraint : constraints) builder.require(constraint);
  std::vector<Int> least;
  for (const Domain& domain : tabulator.model().domains) least.push_back(domain.min());
  return std::move(builder).finish(objective, least);
}

}  // namespace

Remainder::Remainder(Tabulator& tabulator, std::span<const Term> constraints, const LinearForm& objective,
                     std::span<const Role> roles)
    : model_(&tabulator.model()),
      network_(network_of(tabulator, constraints, objective)),
      is_empty_(constraints.empty() && objective.addends.empty()),
      price_(0),
      objective_(network_.objective()) {
  for (VariableId variable = 0; variable < roles.size(); ++variable) {
    const bool is_read =
        roles[variable] == Role::Read || (roles[variable] == Role::None && network_.is_read(variable));
    if (is_read && !model_->domains[variable].fixed()) free_.push_back(variable);
  }
}

VariableId Remainder::change_free_variables(Random& random) {
  const VariableId variable = random.among(free_);
  const Domain& domain = model_->domains[variable];
  const Int before = network_.value(variable);
  const auto step = static_cast<Int>(random.log_uniform(domain.max() - domain.min()));
  const bool rises = before == domain.min() || (before < domain.max() && random.one_in(2));
  const Int value = std::clamp(rises ? before + step : before - step, domain.min(), domain.max());
  const VariableId other = random.among(free_);
  if (random.one_in(3) && domain.contains(network_.value(other)) && model_->domains[other].contains(before)) {
    network_.assign(variable, network_.value(other));
    network_.assign(other, before);
  } else {
    network_.assign(variable, value > before ? domain.at_least(value) : domain.at_most(value));
  }
  return variable;
}

double Remainder::settle() {
  network_.settle();
  return static_cast<double>(network_.objective() - objective_) +
         (price_.value() * network_.penalty_change());
}

void Remainder::commit() {
  network_.commit();
  objective_ = network_.objective();
}

void Remainder::save() {
  saved_.clear();
  for (const VariableId variable : free_) saved_.push_back(network_.value(variable));
}

void Remainder::write_saved(std::span<Int> values) const {
  for (std::size_t at = 0; at < saved_.size(); ++at) values[free_[at]] = saved_[at];
}

void Remainder::assign(std::span<const Int> values) {
  for (const VariableId variable : free_) network_.assign(variable, values[variable]);
}

}  // namespace btlang::local
