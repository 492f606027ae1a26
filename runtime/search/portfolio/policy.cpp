#include "runtime/search/portfolio/policy.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace btlang {
namespace {

constexpr double kMillisecond = kMillisecondOfWork;

double as_double(std::uint64_t number) { return static_cast<double>(number); }
bool is_tree(const Account* account) { return account->kind->method == Method::Tree && account->promise > 0; }
bool are_related(const Account& one, const Account& other) {
  return family_of(one.kind->name) == family_of(other.kind->name);
}

// Rule 1, where all solutions are wanted. A forecast too far off tells nothing.
double exhaustive_tree_factor(const Account& tree, const Situation& now) {
  constexpr double kHorizon = 4000;
  double least = tree.forecast.work_left();
  for (const Account* other : now.accounts) {
    if (is_tree(other)) least = std::min(least, other->forecast.work_left());
  }
  if (least > kHorizon * as_double(now.elapsed)) return tree.promise;
  return std::pow((least + 1) / (tree.forecast.work_left() + 1), 2);
}

// Rule 1 otherwise. Without a near end, its claim is that it fails much faster than learning does, and early
// in a run that gives it as good a chance to come upon a solution. That claim fades as another's end nears.
double tree_factor(const Account& tree, const Situation& now) {
  constexpr double kSpeedWorthOneShare = 200;
  constexpr double kLeast = 0.05;
  constexpr double kMostForSpeed = 0.35;
  constexpr double kMost = 8;
  constexpr double kEarlyBonusDecay = 200 * kMillisecond;
  double failures = 1;
  double work = 1;
  for (const Account* other : now.accounts) {
    if (other->kind->method != Method::Learning) continue;
    failures += as_double(other->statistics.failures);
    work += as_double(other->work);
  }
  const double lead = as_double(tree.statistics.failures + 1) / as_double(tree.work + 1) / (failures / work);
  const double speed = work == 1 ? kMostForSpeed : std::clamp(lead / kSpeedWorthOneShare, 0.0, kMostForSpeed);
  const double elapsed = as_double(now.elapsed);
  const double luck = now.task.purpose == Purpose::Optimise
                          ? 0
                          : std::min(16 * speed, 1.0) / (1 + elapsed / kEarlyBonusDecay);
  const auto finishing = [&](const Account& account) {
    return std::min(now.task.parameters.finishing_bonus * (elapsed + 10 * kMillisecond) /
                        (account.forecast.cautious_work_left() + 1),
                    kMost);
  };
  double nearest = 0;
  for (const Account* other : now.accounts)
    nearest = std::max(nearest, is_tree(other) ? finishing(*other) : 0);
  return std::max(tree.promise * std::max({speed, luck, kLeast}) / (1 + nearest), finishing(tree));
}

// Rule 2.
double share_for_gains(const Account& account, const Situation& now) {
  double share = 0;
  for (const Account* other : now.accounts) {
    if (other->last_gain == 0 || now.elapsed - other->last_gain > now.elapsed / 3 ||
        !are_related(account, *other))
      continue;
    share = std::max(share, account.kind->share_when_gaining / (other == &account ? 1 : 4));
  }
  return share;
}

double weight_of(const Account& account, const Situation& now) {
  const SubsolverKind& kind = *account.kind;
  const double bonus = now.task.parameters.enumeration_bonus;
  if (account.promise == 0 || account.is_last_resort) return 0;
  if (kind.method == Method::Counting) return bonus * kind.share * account.promise;
  if (kind.method != Method::Tree)
    return account.promise * std::max(kind.share, share_for_gains(account, now));
  if (now.task.is_exhaustive()) return bonus * kind.share * exhaustive_tree_factor(account, now);
  return std::max(kind.share * tree_factor(account, now), share_for_gains(account, now));
}

// Rule 4. The longer the incumbent took to find, the less likely is a proof, so its supplier's credit grows
// faster than that time. An annealer can then go for seconds without a new best.
bool supplier_leads(const Situation& now) {
  constexpr double kMostCredit = 15;
  constexpr double kProofInSight = 4;
  if (now.supplier == nullptr || now.supplier->kind->method != Method::Heuristic ||
      now.supplier->promise == 0)
    return false;
  const double found_at = as_double(now.supplier->last_gain);
  const double elapsed = as_double(now.elapsed);
  const double credit = found_at * std::min(found_at / as_double(now.task.parameters.long_run), kMostCredit);
  return elapsed < found_at + credit &&
         std::ranges::none_of(
             now.accounts,
             [&](const Account* account) {
               return is_tree(account) && account->forecast.cautious_work_left() < kProofInSight * elapsed;
             });
}

// Raises the weights of some accounts together, until they have at least this share of all.
template <class IsRaised>
void raise_to_share(const Situation& now, double share, const IsRaised& is_raised) {
  double raised = 0;
  double others = 0;
  for (const Account* account : now.accounts) (is_raised(*account) ? raised : others) += account->weight;
  if (raised == 0) return;
  const double factor = std::max(others / raised * share / (1 - share), 1.0);
  for (Account* account : now.accounts) account->weight *= is_raised(*account) ? factor : 1;
}

// An annealer has nothing to show until it has cooled, so it must not starve behind a run of small gains.
void give_lead(const Situation& now) {
  constexpr double kWithoutMerit = 0.2;
  constexpr double kShareOfSlowStarters = 0.4;
  const auto leads = [&](const Account& account) { return are_related(account, *now.supplier); };
  for (Account* account : now.accounts) {
    if (leads(*account))
      account->weight *= kWithoutMerit + ((1 - kWithoutMerit) * account->merit / now.supplier->merit);
  }
  raise_to_share(now, now.task.parameters.supplier_share, leads);
  raise_to_share(now, kShareOfSlowStarters,
                 [&](const Account& account) { return account.kind->starts_slowly && !leads(account); });
}

}  // namespace

void Forecast::add(Work work, double share_done) {
  constexpr double kSlack = 1.5;
  assert(share_done >= 0 && share_done < 1.001);
  if (samples_.empty()) samples_.emplace_back();
  while (samples_.size() > 1 && samples_[1].work <= work / 2) samples_.erase(samples_.begin());
  const double pace = (share_done - samples_[0].share_done) / as_double(work - samples_[0].work + 1);
  samples_.push_back({work, share_done});
  const double left = pace > 0 ? std::min((1 - share_done) / pace, kEndless) : kEndless;
  const bool is_overrun = promised_end_ < as_double(work);
  if (is_overrun && promised_end_ != 0) distrust_ *= 4;
  const double end = as_double(work) + kSlack * left + kMillisecond;
  promised_end_ = is_overrun ? end : std::min(promised_end_, std::max(end, 2 * as_double(work)));
  cautious_work_left_ = left * distrust_;
}

double Forecast::work_left() const {
  if (samples_.empty() || samples_.back().share_done <= 0) return kEndless;
  const auto [work, share_done] = samples_.back();
  return std::min(as_double(work) * (1 - share_done) / share_done, kEndless);
}

double merit_of(double improvement, Work elapsed) {
  constexpr double kPace = 2.5;
  return improvement == 0 ? 0 : improvement * std::pow(as_double(elapsed), kPace);
}

void weigh(const Situation& now) {
  const Parameters& parameters = now.task.parameters;
  double total = 1e-9;
  for (Account* account : now.accounts) total += account->weight = weight_of(*account, now);
  const double floor = total * (parameters.eager ? 0.2 : parameters.floor_share);
  for (Account* account : now.accounts) {
    if (account->promise > 0) account->weight = std::max(account->weight, floor);
    assert(std::isfinite(account->weight) && (account->weight > 0) == (account->promise > 0));
  }
  if (supplier_leads(now)) give_lead(now);
}

// A tree search that dives without failing is probably about to end, so no other engine is built yet.
double setup_allowance(const Situation& now, bool is_engine) {
  constexpr double kWhileDiving = 1.0 / 20;
  const auto has_found = [](const Account* account) { return account->contribution.solutions > 0; };
  const auto is_diving = [](const Account* account) {
    return is_tree(account) && account->statistics.failures < account->statistics.nodes / 8;
  };
  if (is_engine && std::ranges::none_of(now.accounts, has_found) &&
      std::ranges::any_of(now.accounts, is_diving))
    return kWhileDiving;
  return supplier_leads(now) ? 1 - now.task.parameters.supplier_share : 1;
}

// Once there is a solution to show, memory beyond a modest amount must be earned by time as well.
double setup_work(SetupCost cost, bool has_incumbent) {
  constexpr double kModestBytes = 200e6;
  constexpr double kWorkPerByte = 30;
  const double for_memory = has_incumbent ? (as_double(cost.bytes) - kModestBytes) * kWorkPerByte : 0;
  return std::max(as_double(cost.work), for_memory);
}

// Turns lengthen with the run, so that each subsolver works from a warm cache. Those of an exhaustive task
// start shorter, as the better method shows sooner there.
Work turn_length(const SearchTask& task, Work elapsed) {
  constexpr Work kEagerTurn = 300;
  const Work shortest = task.is_exhaustive() ? kMillisecondOfWork / 16 : kMillisecondOfWork / 2;
  const Work length = std::max({shortest, std::min(elapsed / 4, kMillisecondOfWork), elapsed / 32});
  return task.parameters.eager ? kEagerTurn + elapsed / 1024 : std::min(length, task.parameters.longest_turn);
}

}  // namespace btlang
