#pragma once

#include <vector>

#include "runtime/search/relaxation/linear_programme.hpp"
#include "runtime/search/relaxation/simplex.hpp"

namespace btlang {

// Keeps in the simplex only those rows of a programme that its solutions would otherwise break.
class RowPool {
 public:
  struct ActiveRow {
    std::uint32_t index;  // In the programme.
    double scale;         // What it was multiplied by.
    double magnitude;     // The most that its terms and bound can come to.
    unsigned idle = 0;
  };

  RowPool(LinearProgramme& programme, Simplex& simplex) : programme_(&programme), simplex_(&simplex) {}

  // In the simplex's order.
  [[nodiscard]] std::span<const ActiveRow> active() const { return active_; }

  // After an optimal solve. False if no row was broken, or there is no room.
  bool add_broken_rows(Work& work);
  // These must follow from the others.
  void add_cuts(std::vector<LinearProgramme::Row> cuts);
  // For the time until they are broken again.
  void drop_idle_rows(bool at_once);

 private:
  void activate(std::uint32_t index);

  LinearProgramme* programme_;
  Simplex* simplex_;
  std::vector<ActiveRow> active_;
  std::vector<bool> is_active_;
  std::size_t cut_entries_ = 0;
};

// The most that a row's terms and bound can come to.
double magnitude_of(const LinearProgramme::Row& row, const LinearProgramme& programme);

}  // namespace btlang
