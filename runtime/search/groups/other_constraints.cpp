#include "runtime/search/groups/other_constraints.hpp"

namespace btlang {

OtherConstraints::OtherConstraints(const Problem& problem, const Segments& segments)
    : store_(problem, false, segments.groups), base_(segments.base) {
  for (std::uint32_t cell = 0; cell < segments.cell_count; ++cell) {
    const bool is_read = store_.degree(cell) != 0 || store_.size(cell) != count_bits(segments.domains[cell]);
    if (is_read) shared_.push_back({cell, static_cast<std::uint32_t>(store_.base(cell) - base_)});
  }
}

bool OtherConstraints::start() {
  if (!store_.restart() || store_.propagate(UINT64_MAX) != PackedStore::State::Stable) return false;
  push();
  return true;
}

void OtherConstraints::start_from(const OtherConstraints& other, std::size_t node) {
  store_.restart_from(other.store_, static_cast<std::uint32_t>(node + 1));
  push();
}

OtherConstraints::Effect OtherConstraints::narrow(Segments::Row& cells, Work& work) {
  const Work before = store_.work();
  bool is_consistent = true;
  for (std::size_t first = 0; first < shared_.size(); first += kMaskBits) {
    // Finding the cells that changed before telling of any saves a mispredicted branch on each.
    Mask changed = 0;
    for (std::size_t at = std::min<std::size_t>(shared_.size(), first + kMaskBits); at-- > first;)
      changed = 2 * changed +
                ((store_.bits(shared_[at].cell) << shared_[at].shift) != cells[shared_[at].cell] ? 1 : 0);
    for_each_bit(changed, [&](unsigned place) {
      const auto [cell, shift] = shared_[first + place];
      is_consistent &= store_.keep_bits(cell, cells[cell] >> shift);
    });
  }
  is_consistent = is_consistent && store_.propagate(UINT64_MAX) == PackedStore::State::Stable;
  work += store_.work() - before + 2 * shared_.size();
  if (!is_consistent) return Effect::Failed;
  unsigned lost = 0;
  for (const auto [cell, shift] : shared_) {
    const auto kept = static_cast<std::uint16_t>(store_.bits(cell) << shift);
    lost |= cells[cell] ^ kept;
    cells[cell] = kept;
  }
  return lost != 0 ? Effect::Narrowed : Effect::None;
}

// Propagation need not fix a variable that compiling added. The Model then has the last word.
bool OtherConstraints::accepts(const Segments::Row& cells) {
  const Problem& problem = store_.problem();
  const std::size_t count = problem.model->variables.size();
  auto added = static_cast<std::uint32_t>(count);
  while (added < problem.variables.size() && !store_.is_open(added)) ++added;
  if (added == problem.variables.size()) return true;
  std::vector<Int> values;
  for (const std::uint16_t cell : std::span(cells).first(count)) values.push_back(base_ + lowest_bit(cell));
  if (!checker_) checker_.emplace(*problem.model);
  return checker_->accepts(values, {});
}

}  // namespace btlang
