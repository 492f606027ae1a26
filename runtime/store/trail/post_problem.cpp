#include "runtime/propagators/post.hpp"
#include "runtime/store/trail/trail_store.hpp"

namespace btlang {

void post_problem(TrailStore& store, const StopFlag* stop) {
  const StopScope scope(stop);
  const Problem& problem = store.problem();
  build_or_discard(store, [&] {
    store.clauses().reserve(problem.clauses);
    for (std::size_t at = 0; at < problem.clauses.size(); ++at, poll_stop())
      store.add_clause(problem.clauses[at]);
    post_differs(store, problem.differs);
    std::vector<const Linear*> linears;
    for (const Primitive& primitive : problem.primitives) {
      poll_stop();
      if (const auto* linear = std::get_if<Linear>(&primitive)) {
        linears.push_back(linear);
      } else {
        post(store, primitive);
      }
    }
    post_linears(store, linears);
  });
}

}  // namespace btlang
