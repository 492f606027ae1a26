#include <algorithm>
#include <array>

#include "runtime/search/batch/program.hpp"

namespace btlang::batch {
namespace {

class ColumnAssigner {
 public:
  explicit ColumnAssigner(Program& program)
      : program_(&program), last_read_(program.column_count), place_(program.column_count) {
    // Time passes with each instruction, and at the start of each level.
    std::size_t now = 0;
    for (const Level& level : program.levels) {
      ++now;
      for (const Level::Exclusion exclusion : level.exclusions) last_read_[exclusion.marks] = now;
      for (const Instruction& step : level.instructions) {
        ++now;
        for (const Column read : {step.a, step.b, step.c}) last_read_[read] = now;
      }
    }
    for (const Value value : program.solution) last_read_[value.column] = now;
  }

  void assign() {
    for (Level& level : program_->levels) {
      ++now_;
      level.untried = count_++;
      for (const Column column : inherited_) place_[column] = count_++;
      free_ = scratch_;
      if (&level == &program_->levels.back()) break;
      assign_within(level);
      std::erase_if(inherited_, [&](Column column) { return last_read_[column] <= now_; });
      for (const Column column : inherited_) level.carried.push_back(place_[column]);
    }
    for (Value& value : program_->solution) value.column = place_[value.column];
    program_->column_count = count_;
  }

 private:
  void assign_within(Level& level) {
    for (Level::Exclusion& exclusion : level.exclusions) exclusion.marks = place_[exclusion.marks];
    const Column first_own = level.chosen;
    level.chosen = write(level.chosen);
    for (Instruction& step : level.instructions) {
      ++now_;
      const std::array read{step.a, step.b, step.c};
      step.a = place_[step.a];
      step.b = place_[step.b];
      step.c = place_[step.c];
      for (const Column column : read) {
        if (column < first_own || last_read_[column] != now_) continue;
        free_.push_back(place_[column]);
        last_read_[column] = 0;
      }
      if (step.out != 0) step.out = write(step.out);
    }
  }

  Column write(Column column) {
    if (free_.empty()) {
      scratch_.push_back(count_);
      free_.push_back(count_++);
    }
    place_[column] = free_.back();
    if (last_read_[column] > now_) {
      free_.pop_back();
      inherited_.push_back(column);
    }
    return place_[column];
  }

  Program* program_;
  std::vector<std::size_t> last_read_;
  std::vector<Column> place_;
  std::vector<Column> inherited_;  // Those that the next level may need.
  std::vector<Column> scratch_;    // Places that last for one run of a level's program.
  std::vector<Column> free_;
  std::size_t now_ = 0;
  Column count_ = 1;
};

}  // namespace

void assign_columns(Program& program) { ColumnAssigner(program).assign(); }

}  // namespace btlang::batch
