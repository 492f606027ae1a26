#include "runtime/search/learning/vsids.hpp"

namespace btlang {

void Vsids::bump(std::uint32_t atom) {
  if (atom >= activity_.size()) {
    activity_.resize(2 * std::size_t{atom} + 1);
    places_.resize(activity_.size(), kAbsent);
  }
  activity_[atom] += increment_;
  places_[atom] == kAbsent ? insert(atom) : rise(places_[atom], atom);
}

void Vsids::decay(double factor) {
  constexpr double kLargest = 1e150;
  increment_ /= factor;
  if (increment_ < kLargest) return;
  for (double& activity : activity_) activity /= kLargest;
  increment_ /= kLargest;
}

std::optional<Lit> Vsids::best(const TrailStore& store) {
  for (; !heap_.empty(); remove_top()) {
    const Lit top = Lit::of_atom(heap_[0]);
    if (store.is_open(top)) return top;
    if (store.position_of(top) != 0) set_aside_.push_back({top.atom(), store.level()});
  }
  return std::nullopt;
}

void Vsids::backtrack(Level level) {
  for (; !set_aside_.empty() && set_aside_.back().level > level; set_aside_.pop_back()) {
    if (places_[set_aside_.back().atom] == kAbsent) insert(set_aside_.back().atom);
  }
}

void Vsids::insert(std::uint32_t atom) {
  heap_.push_back(atom);
  rise(static_cast<std::uint32_t>(heap_.size() - 1), atom);
}

void Vsids::rise(std::uint32_t place, std::uint32_t atom) {
  for (; place > 0 && activity_[heap_[(place - 1) / 2]] < activity_[atom]; place = (place - 1) / 2) {
    heap_[place] = heap_[(place - 1) / 2];
    places_[heap_[place]] = place;
  }
  heap_[place] = atom;
  places_[atom] = place;
}

void Vsids::remove_top() {
  places_[heap_[0]] = kAbsent;
  const std::uint32_t last = heap_.back();
  heap_.pop_back();
  if (heap_.empty()) return;
  std::uint32_t place = 0;
  for (std::uint32_t child = 1; child < heap_.size(); place = child, child = 2 * child + 1) {
    if (child + 1 < heap_.size())
      child += static_cast<std::uint32_t>(activity_[heap_[child + 1]] > activity_[heap_[child]]);
    heap_[place] = heap_[child];
    places_[heap_[place]] = place;
  }
  rise(place, last);
}

}  // namespace btlang
