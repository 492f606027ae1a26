// The table of subsolvers. A new one needs a row here.
#include "runtime/search/portfolio/subsolvers.hpp"

#include <vector>

#include "runtime/local_search/subsolvers.hpp"
#include "runtime/search/learning/core_guided.hpp"
#include "runtime/search/learning/lex_leader.hpp"
#include "runtime/search/learning/lns.hpp"
#include "runtime/search/learning/lp_search.hpp"
#include "runtime/search/learning/objective_probing.hpp"
#include "runtime/search/learning/restarts.hpp"
#include "runtime/search/plain/count_subsolver.hpp"
#include "runtime/search/plain/walk_subsolver.hpp"

namespace btlang {

std::span<const SubsolverKind> all_subsolvers() {
  using enum Method;
  constexpr bool kStartsSlowly = true;
  using Rule = CdclBrancher::Rule;
  // clang-format off
  static const std::vector<SubsolverKind> kTable{
  // name               method     serves                                  share gaining factory
    {"groups",          Tree,      kAnyTask ,                              2,    3,   walk_search(WalkKind::Groups)},
    {"exact-cover",     Tree,      kAnyTask ,                              2,    3,   walk_search(WalkKind::Cover)},
    {"dfs",             Tree,      kAnyTask  | kStatedOrder | kLastResort, 2,    3,   walk_search(WalkKind::Dfs)},
    {"batch",           Tree,      kAnyTask ,                              2,    3,   walk_search(WalkKind::Batch)},
    {"cached-count",    Counting,  kCount,                                 2,    2,   cached_count()},
    {"local:routes",    Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::Routes), kStartsSlowly},
    {"local:critical",  Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::CriticalPath), kStartsSlowly},
    {"local:task-list", Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::TaskList), kStartsSlowly},
    {"local:weighting", Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::Weighting)},
    {"local:annealing", Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::Annealing), kStartsSlowly},
    {"local:rows",      Heuristic, kSatisfy | kOptimise,                   0.4,  0.8, local_search(LocalSearchKind::Rows), kStartsSlowly},
    {"vsids",           Learning,  kAnyTask ,                              1,    1,   restarts(Rule::Vsids)},
    {"fixed-order",     Learning,  kAnyTask  | kStatedOrder,               0.25, 0.25, restarts(Rule::Fixed)},
    {"dom-wdeg",        Learning,  kAnyTask ,                              0.07, 0.1, restarts(Rule::DomWdeg)},
    {"target-phase",    Learning,  kSatisfy | kList | kCount,              0.7,  0.7, restarts(Rule::TargetPhase)},
    {"objective-phase", Learning,  kOptimise,                              0.2,  0.2, restarts(Rule::ObjectivePhase)},
    {"lp",              Learning,  kAnyTask ,                              1,    1,   delayed_strategy<LpSearch>()},
    {"probing",         Learning,  kOptimise,                              1,    1,   delayed_strategy<ObjectiveProbing>()},
    {"core-guided",     Learning,  kOptimise,                              0.12, 1,   delayed_strategy<CoreGuided>()},
    {"lex-leader",      Learning,  kSatisfy | kOptimise,                   0.2,  1,   lex_leader()},
    {"lns:random",      Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::Random)},
    {"lns:adjacent",    Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::Adjacent)},
    {"lns:linked",      Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::Linked)},
    {"lns:same-values", Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::SameValues)},
    {"lns:time-window", Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::TimeWindow)},
    {"lns:route",       Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::Route)},
    {"lns:rins",        Heuristic, kOptimise,                              0.03, 0.5, lns(Neighbourhood::Rins)},
  };
  // clang-format on
  return kTable;
}

}  // namespace btlang
