#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/store/trail/fact.hpp"

namespace btlang {

// Short clauses that searches of one Problem, under the same clues and demands, pass between threads.
class ClauseExchange {
 public:
  void publish(const void* author, std::vector<Fact> clause) {
    const std::lock_guard lock(mutex_);
    entries_.push_back({author, std::move(clause)});
    if (entries_.size() <= kMostKept) return;
    entries_.pop_front();
    ++dropped_;
  }

  // Those of other authors since `read`, which it moves on.
  std::vector<std::vector<Fact>> collect(const void* reader, std::size_t& read) {
    const std::lock_guard lock(mutex_);
    std::vector<std::vector<Fact>> clauses;
    for (read = std::max(read, dropped_); read < dropped_ + entries_.size(); ++read) {
      if (entries_[read - dropped_].author != reader) clauses.push_back(entries_[read - dropped_].clause);
    }
    return clauses;
  }

 private:
  static constexpr std::size_t kMostKept = 50'000;

  struct Entry {
    const void* author;
    std::vector<Fact> clause;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::size_t dropped_ = 0;
};

}  // namespace btlang
