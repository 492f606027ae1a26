// The scheduler and its policy, on subsolvers whose behaviour the tests script.
#include "runtime/search/portfolio/scheduler.hpp"

#include <gtest/gtest.h>

#include <set>

#include "runtime/search/compiled_forms.hpp"
#include "runtime/search/threads.hpp"
#include "tests/runtime/setups.hpp"

namespace btlang {
namespace {

constexpr Work kSecond = 1000 * kMillisecondOfWork;
constexpr Int kWorst = 1'000'000;

// Does nothing but use its budget. Until it has done `improves_until` of work, each slice beats the
// incumbent.
class Scripted final : public Subsolver {
 public:
  Scripted(const Context& context, Work improves_until)
      : pool_(&context.pool), improves_until_(improves_until) {}

  Slice run(Work budget) override {
    if ((work_ += budget) <= improves_until_)
      pool_->offer(*this, std::array{pool_->limit().value_or(kWorst)});
    return {budget};
  }

 private:
  Pool* pool_;
  Work improves_until_;
  Work work_ = 0;
};

SubsolverKind scripted(std::string_view name, Method method, double share, SetupCost cost = {},
                       Work improves_until = 0) {
  return {name,
          method,
          kAnyTask,
          share,
          share,
          {nullptr, [cost](const Context&) { return cost; },
           [improves_until](const Context& context) {
             return std::make_unique<Scripted>(context, improves_until);
           }}};
}

// Minimises one free variable until the work limit.
Answer schedule(const std::vector<SubsolverKind>& kinds, Request request) {
  Model model;
  model.objectives = {model.add_variable({0, kWorst})};
  const Parameters parameters;
  CompiledForms forms(model, parameters);
  Scheduler scheduler(forms, parameters, kinds);
  SolutionChecker checker(model);
  Listener nobody;
  StopFlag stop;
  request.stop = &stop;
  GoalDriver driver(request, nobody);
  const SearchTask task{model, request, parameters, {}, Purpose::Optimise, {}};
  Pool pool(task, driver, checker, stop);
  return driver.run([&] { scheduler.run(task, pool, request.work_limit, &driver.subsolvers()); });
}

double share_of(const Answer& answer, std::string_view name) {
  double total = 0;
  for (const SubsolverReport& report : answer.subsolvers) total += static_cast<double>(report.work);
  return static_cast<double>(report_of(answer, name).work) / total;
}

TEST(Scheduler, SharesWorkByWeightAndKeepsAFloor) {
  const Answer answer =
      schedule({scripted("one", Method::Learning, 1), scripted("three", Method::Learning, 3),
                scripted("tiny", Method::Learning, 1e-9)},
               {.work_limit = 20 * kSecond});
  EXPECT_EQ(answer.status, Status::Stopped);
  EXPECT_NEAR(share_of(answer, "one"), 0.25, 0.01);
  EXPECT_NEAR(share_of(answer, "three"), 0.74, 0.01);
  EXPECT_NEAR(share_of(answer, "tiny"), Parameters().floor_share, 0.002);
}

TEST(Scheduler, BuildsASubsolverOnlyOnceItsCostFits) {
  const std::vector kinds{scripted("slow", Method::Learning, 1, {.work = kSecond}),
                          scripted("large", Method::Learning, 1, {.bytes = 2000}),
                          scripted("cheap", Method::Learning, 1, {.work = 1000})};
  const Answer early = schedule(kinds, {.memory_limit = 1000, .work_limit = kSecond * 9 / 10});
  EXPECT_EQ(share_of(early, "cheap"), 1);
  const Answer late = schedule(kinds, {.memory_limit = 1000, .work_limit = 3 * kSecond});
  EXPECT_NEAR(share_of(late, "slow"), 1.0 / 3, 0.02);
  EXPECT_EQ(share_of(late, "large"), 0);
}

TEST(Scheduler, TheSupplierOfALateIncumbentGetsMostWorkEvenWhileItStalls) {
  const auto share_with = [](Work improves_until, Work limit) {
    return share_of(schedule({scripted("prover", Method::Learning, 1),
                              scripted("annealer", Method::Heuristic, 1, {}, improves_until)},
                             {.work_limit = limit}),
                    "annealer");
  };
  EXPECT_GT(share_with(2 * kSecond, 10 * kSecond), 0.8);
  EXPECT_NEAR(share_with(kSecond / 100, kSecond), 0.5, 0.02);
}

TEST(Scheduler, RunsAnInstanceOnEachThread) {
  std::mutex mutex;
  std::set<unsigned> instances;
  SubsolverKind kind = scripted("annealer", Method::Heuristic, 1);
  kind.factory.make = [&](const Context& context) {
    const std::scoped_lock lock(mutex);
    instances.insert(context.instance);
    return std::make_unique<Scripted>(context, kSecond);
  };
  const Answer answer = schedule({kind}, {.threads = 2, .shard = {5, 8}, .work_limit = 10 * kSecond});
  EXPECT_EQ(*instances.begin(), 5);
  EXPECT_LE(*instances.rbegin(), 6);
  EXPECT_EQ(instances.size(), Threads(2).count());
  EXPECT_EQ(answer.objectives, std::vector{kWorst + 1 - static_cast<Int>(answer.subsolvers[0].solutions)});
}

TEST(Forecast, BelievesASteadyPaceAndNotOneThatStalls) {
  Forecast steady;
  Forecast stalled;
  for (Work step = 1; step <= 50; ++step) {
    steady.add(step * kSecond, static_cast<double>(step) / 100);
    stalled.add(step * kSecond, 0.9);
  }
  EXPECT_NEAR(steady.cautious_work_left() / kSecond, 50, 0.1);
  EXPECT_GT(stalled.cautious_work_left() / kSecond, 1e6);
}

TEST(Parameters, AreSetByNameWithinTheirRanges) {
  Parameters parameters;
  parameters.set("restart-unit", "7");
  EXPECT_EQ(parameters.restart_unit, 7);
  for (const char* const bad : {"0", "-1", "1.5", "7x", ""})
    EXPECT_THROW(parameters.set("restart-unit", bad), std::invalid_argument) << bad;
  EXPECT_THROW(parameters.set("nothing", "1"), std::invalid_argument);
}

}  // namespace
}  // namespace btlang
