#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "lang/flatzinc/flatzinc.hpp"
#include "runtime/model/evaluator.hpp"
#include "runtime/runtime.hpp"

namespace btlang::flatzinc {

using Row = std::vector<Int>;
using Rows = std::vector<Row>;

inline Translation read(const std::string& text, bool listing = true) {
  Program program = parse({"test.fzn", text});
  infer_bounds(program);
  return translate(program, {.listing = listing});
}

// The output items of each solution, sorted, with any repeats.
inline Rows solutions(const std::string& text) {
  struct Collector : Listener {
    explicit Collector(const Translation& translation)
        : evaluator(translation.model.terms, translation.shown), width(translation.shown.size()) {}
    void solution(const Solution& solution) override {
      evaluator.run(solution.values);
      Row& row = rows.emplace_back();
      for (std::size_t item = 0; item < width; ++item) row.push_back(evaluator[item]);
    }
    Evaluator evaluator;
    std::size_t width;
    Rows rows;
  };
  const Translation translation = read(text);
  Collector collector(translation);
  Solver(translation.model).solve({.goal = Goal::All}, collector);
  std::ranges::sort(collector.rows);
  return collector.rows;
}

}  // namespace btlang::flatzinc
