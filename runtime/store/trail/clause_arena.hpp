#pragma once

#include <bit>
#include <span>
#include <vector>

#include "runtime/compile/constraints.hpp"

namespace btlang {

using ClauseRef = std::uint32_t;

// A handle on a clause in its arena. It lasts until the arena changes.
class Clause {
 public:
  static constexpr std::uint32_t kHeaderWords = 4;

  explicit Clause(Lit* words) : words_(words) {}

  [[nodiscard]] std::span<Lit> lits() const { return {words_ + kHeaderWords, words_[0].code}; }
  // The literal block distance (LBD): how many levels a learned clause spanned. It is 0 for a clause of the
  // problem.
  [[nodiscard]] std::uint32_t& glue() const { return words_[1].code; }
  // Where the last search for a literal to watch ended.
  [[nodiscard]] std::uint32_t& resume_at() const { return words_[2].code; }
  [[nodiscard]] float activity() const { return std::bit_cast<float>(words_[3].code); }
  void set_activity(float activity) const { words_[3].code = std::bit_cast<std::uint32_t>(activity); }

 private:
  Lit* words_;
};

// Clauses, one after the other.
class ClauseArena {
 public:
  ClauseRef add(std::span<const Lit> lits, std::uint32_t glue, float activity) {
    const auto ref = static_cast<ClauseRef>(words_.size());
    words_.insert(words_.end(), {Lit{static_cast<std::uint32_t>(lits.size())}, Lit{glue}, Lit{2}, Lit{}});
    words_.insert(words_.end(), lits.begin(), lits.end());
    (*this)[ref].set_activity(activity);
    return ref;
  }

  // Makes room for those of these clauses that have over two literals, as the others stand in watch lists.
  void reserve(const ClauseList& clauses) {
    std::size_t words = words_.size();
    for (std::size_t at = 0; at < clauses.size(); ++at)
      words += clauses[at].size() > 2 ? Clause::kHeaderWords + clauses[at].size() : 0;
    words_.reserve(words + words / 2);
  }

  Clause operator[](ClauseRef ref) { return Clause(words_.data() + ref); }
  [[nodiscard]] std::span<const Lit> lits(ClauseRef ref) const {
    return {words_.data() + ref + Clause::kHeaderWords, words_[ref].code};
  }
  [[nodiscard]] std::size_t words() const { return words_.size(); }

  void truncate(ClauseRef end) { words_.resize(end); }

  template <class Visit>
  void for_each(const Visit& visit, ClauseRef first = 0) {
    for (ClauseRef ref = first; ref < words_.size(); ref += Clause::kHeaderWords + words_[ref].code) {
      visit((*this)[ref]);
    }
  }

 private:
  std::vector<Lit> words_;
};

}  // namespace btlang
