#include "tests/plain/models.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace btlang {

std::vector<Term> ModelMaker::variables(Int count, const Domain& domain, bool helper) {
  std::vector<Term> terms;
  for (Int at = 0; at < count; ++at) terms.push_back(model_->add_variable(domain, helper));
  return terms;
}

void ModelMaker::require_sum(std::span<const Term> items, Int total) {
  std::vector<Addend> addends;
  for (const Term item : items) addends.push_back({1, item});
  require(build.is_zero(addends, -total));
}

Model queens(Int size) {
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> rows = maker.variables(size, {0, size - 1});
  for (const Int slope : {0, 1, -1}) {
    std::vector<Term> lines;
    for (Int column = 0; column < size; ++column)
      lines.push_back(maker.build.affine(1, rows[column], slope * column));
    maker.require_different(lines);
  }
  return model;
}

Model sudoku(Int height, Int width) {
  const Int size = height * width;
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> cells = maker.variables(size * size, {1, size});
  std::vector<std::vector<Term>> groups((height == 1 ? 2 : 3) * size);
  for (Int cell = 0; cell < size * size; ++cell) {
    const Int row = cell / size;
    const Int column = cell % size;
    groups[row].push_back(cells[cell]);
    groups[size + column].push_back(cells[cell]);
    if (height > 1) groups[2 * size + row / height * height + column / width].push_back(cells[cell]);
  }
  for (const std::vector<Term>& group : groups) maker.require_different(group);
  return model;
}

Model costas_arrays(Int size) {
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> dots = maker.variables(size, {1, size});
  maker.require_different(dots);
  for (Int gap = 1; gap + 1 < size; ++gap) {
    std::vector<Term> rises;
    for (Int at = gap; at < size; ++at) rises.push_back(maker.build.minus(dots[at], dots[at - gap]));
    maker.require_different(rises);
  }
  return model;
}

Model grid_figures(Op op, Int size) {
  Model model;
  ModelMaker maker(model);
  std::vector<Int> ends;
  std::vector<std::vector<Int>> neighbours(size * size);
  for (Int cell = 0; cell < size * size; ++cell) {
    for (const Int other : {cell % size != 0 ? cell - 1 : -1, cell - size}) {
      if (other < 0) continue;
      ends.insert(ends.end(), {other, cell});
      neighbours[cell].push_back(other);
      neighbours[other].push_back(cell);
    }
  }
  std::vector<Term> terms;
  if (op == Op::Circuit) {
    for (const std::vector<Int>& next : neighbours)
      terms.push_back(model.add_variable(Domain::of_values(next)));
    ends.clear();
  } else {
    terms = maker.variables(op == Op::Connected ? size * size : std::ssize(ends) / 2, {0, 1});
  }
  maker.require(maker.build.global(op, terms, ends));
  return model;
}

Model dominoes(Int rows, Int columns) {
  Model model;
  ModelMaker maker(model);
  std::vector<std::vector<Term>> covering(rows * columns);
  for (const Int step : {Int{1}, columns}) {
    for (Int square = 0; square + step < rows * columns; ++square) {
      if (step == 1 && (square + 1) % columns == 0) continue;
      covering[square].push_back(model.add_variable({0, 1}));
      covering[square + step].push_back(covering[square].back());
    }
  }
  for (const std::vector<Term>& laid : covering) maker.require_sum(laid, 1);
  return model;
}

Model grid_colourings(Int size, Int colours) {
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> cells = maker.variables(size * size, {1, colours});
  for (Int cell = 0; cell < size * size; ++cell) {
    if (cell % size != 0) maker.require(maker.build.not_equal(cells[cell], cells[cell - 1]));
    if (cell >= size) maker.require(maker.build.not_equal(cells[cell], cells[cell - size]));
  }
  return model;
}

Model sign_matrices(Int size) {
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> entries = maker.variables(size * size, {-1, 1});
  for (Int line = 0; line < 2 * size; ++line) {
    Term sum = maker.build.constant(0);
    for (Int at = 0; at < size; ++at) {
      sum = maker.build.plus(sum, entries[line < size ? line * size + at : at * size + line - size]);
      maker.require(maker.build.less_equal(maker.build.constant(at + 1 == size ? 1 : 0), sum));
      maker.require(maker.build.less_equal(sum, maker.build.constant(1)));
    }
  }
  return model;
}

Model golomb_ruler(Int marks, Int longest) {
  Model model;
  ModelMaker maker(model);
  const std::vector<Term> places = maker.variables(marks, {0, longest});
  std::vector<Term> distances;
  for (Int second = 1; second < marks; ++second) {
    maker.require(maker.build.less(places[second - 1], places[second]));
    for (Int first = 0; first < second; ++first)
      distances.push_back(maker.build.minus(places[second], places[first]));
  }
  maker.require_different(distances);
  model.objectives = {places.back()};
  return model;
}

Model with_random_cages(Model model, std::span<const Int> solution, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Term> cage;
  Int total = 0;
  for (std::size_t at = 0; at < solution.size(); ++at) {
    cage.push_back(model.variables[at].term);
    total += solution[at];
    if (cage.size() >= 2 + random() % 3)
      ModelMaker(model).require_sum(std::exchange(cage, {}), std::exchange(total, 0));
  }
  return model;
}

}  // namespace btlang
