#include "runtime/presolve/presolve.hpp"

#include <array>
#include <cassert>

#include "runtime/model/stopping.hpp"
#include "runtime/presolve/rewrite.hpp"

namespace btlang {
namespace {

struct Rewrite {
  std::string_view name;  // That of its switch.
  bool Parameters::* is_on;
  std::size_t (*apply)(Rewriter& rewriter);
};

// In the order in which they run.
constexpr std::array kRewrites{
    Rewrite{"not-equal-cliques", &Parameters::not_equal_cliques, merge_not_equal_cliques},
    Rewrite{"permutation-sums", &Parameters::permutation_sums, add_permutation_sums},
};

}  // namespace

Presolved::Presolved(const Model& original, const Parameters& parameters, const StopFlag* stop)
    : original_(&original), parameters_(&parameters) {
  const StopScope scope(stop);
  structure_ = std::make_shared<ModelStructure>(original);
  for (const auto& [name, is_on, apply] : kRewrites) {
    if (!parameters.presolve || !(parameters.*is_on)) continue;
    Rewriter rewriter(model(), *structure_, rewritten_);
    const std::size_t count = apply(rewriter);
    assert(count != 0 || !applied_.empty() || !rewritten_);
    if (count == 0) continue;
    rewriter.finish();
    assert(model().variables.size() >= original.variables.size());
    structure_ = std::make_shared<ModelStructure>(model());
    applied_.push_back({name, count});
  }
}

}  // namespace btlang
