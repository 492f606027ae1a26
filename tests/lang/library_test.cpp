// The library's routes, schedules and cycles on seeded random data, against a plain check of every
// assignment.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/lang/answers.hpp"

namespace btlang::testing {
namespace {

using Ints = std::vector<int>;
using Matrix = std::vector<Ints>;

class RandomData {
 public:
  explicit RandomData(unsigned seed) : random_(seed) {}

  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }

  Ints some(int count, int least, int most) {
    Ints numbers(count);
    for (int& number : numbers) number = between(least, most);
    return numbers;
  }

  Matrix square(int size, int least, int most) {
    Matrix rows(size);
    for (Ints& row : rows) row = some(size, least, most);
    return rows;
  }

 private:
  std::mt19937 random_;
};

// Checks that the spec has a solution for each list of `length` numbers below `base` that holds, and no
// other.
void expect_count(const std::string& text, int length, int base,
                  const std::function<bool(const Ints&)>& holds) {
  int expected = 0;
  Ints point(length);
  for (int at = 0; at < std::max(length, 1);) {
    expected += holds(point) ? 1 : 0;
    for (at = 0; at < length && ++point[at] == base; ++at) point[at] = 0;
  }
  try {
    EXPECT_EQ(solve(Spec({"test.bt", text}), Goal::Count).answer.count, expected) << text;
  } catch (const Error& error) {
    ADD_FAILURE() << render(error.diagnostic()) << text;
  }
}

// The depot is the place after the customers. Nothing unless the routes serve each that is not skipped once.
std::optional<Matrix> routes_of(const Ints& next, bool optional) {
  const auto depot = static_cast<int>(next.size());
  Matrix routes;
  Ints visits(depot);
  for (int first = 0; first < depot; ++first) {
    if (optional && next[first] == first) ++visits[first];
    if (std::ranges::count(next, first) > 0) continue;
    routes.emplace_back();
    for (int stop = first; stop != depot && ++visits[stop] == 1; stop = next[stop])
      routes.back().push_back(stop);
  }
  return std::ranges::count(visits, 1) == depot ? std::optional(routes) : std::nullopt;
}

void check_routes(RandomData random) {
  const int depot = random.between(1, 4);
  const int vehicles = random.between(1, 3);
  const bool optional = random.between(0, 1) == 1;
  const Matrix distance = random.square(depot + 1, 0, 4);
  const Ints demand = random.some(depot, 0, 4);
  const Ints opens = random.some(depot, 0, 6);
  const Ints service = random.some(depot, 0, 2);
  const int capacity = random.between(3, 9);
  const int longest = random.between(6, 16);
  const int back = random.between(10, 20);
  const int fewest = random.between(0, 1);
  const std::string text = fmt::format(
      "let distance = {0}\nlet opens = {1}\nvar next[{2}] in 0..{2}\naux time[c in {2}] in "
      "opens[c]..opens[c] + 7\n"
      "let plan = routes(next, {2}, {3}, optional = {4})\n"
      "constraint route_load(plan, [d / 4 for d in {5}], {6} / 4)\n"
      "constraint route_clock(plan, time, distance, service = {7}, leave = 1, back = {8})\n"
      "constraint route_length(plan, distance) <= {9} and vehicles_used(plan) >= {10}",
      distance, opens, depot, vehicles, optional, demand, capacity, service, back, longest, fewest);
  expect_count(text, depot, depot + 1, [&](const Ints& next) {
    const auto routes = routes_of(next, optional);
    if (!routes || std::ssize(*routes) > vehicles || std::ssize(*routes) < fewest) return false;
    int length = 0;
    for (const Ints& route : *routes) {
      int here = depot;
      int load = 0;
      int now = 1;
      for (const int stop : route) {
        now = std::max(now + distance[here][stop], opens[stop]);
        if (now > opens[stop] + 7) return false;
        now += service[stop];
        load += demand[stop];
        length += distance[std::exchange(here, stop)][stop];
      }
      length += distance[here][depot];
      if (load > capacity || now + distance[here][depot] > back) return false;
    }
    return length <= longest;
  });
}

void check_setups_and_machines(RandomData random) {
  constexpr int kTasks = 3;
  constexpr int kTimes = 6;
  const Matrix lengths{random.some(2, 0, 3), random.some(2, 0, 3), random.some(2, 0, 3)};
  const bool has_setup = random.between(0, 3) > 0;
  const Matrix setup = random.square(kTasks, 0, has_setup ? 2 : 0);
  const int machines = random.between(1, 2);
  const bool wanted = random.between(0, 3) > 0;
  const std::string text = fmt::format(
      "var start[3] in 0..<{}\nvar on[3] in 0..<{}\nlet lengths = {}\n"
      "constraint no_overlap(start, {}, setup = {}) == {}",
      kTimes, machines, lengths, machines == 1 ? "lengths[:, 0]" : "lengths, machine = on",
      has_setup ? fmt::format("{}", setup) : "none", wanted);
  expect_count(text, kTasks, kTimes * machines, [&](const Ints& task) {
    for (int a = 0; a < kTasks; ++a) {
      for (int b = 0; b < kTasks; ++b) {
        const int machine = task[a] / kTimes;
        if (a == b || task[b] / kTimes != machine || task[a] > task[b]) continue;
        if (lengths[a][machine] == 0 || lengths[b][machine] == 0) continue;
        if (task[a] + lengths[a][machine] + setup[a][b] > task[b]) return !wanted;
      }
    }
    return wanted;
  });
}

void check_reservoir(RandomData random) {
  constexpr int kTimes = 4;
  const int events = random.between(0, 4);
  const Ints changes = random.some(events, -3, 3);
  const int initial = random.between(0, 3);
  const int least = random.between(-1, 1);
  const int most = random.between(2, 5);
  const bool wanted = random.between(0, 3) > 0;
  // The last number is one more change, at the time 1.
  const std::string text = fmt::format(
      "var time[{}] in 0..<{}\nvar extra in -2..1\n"
      "constraint reservoir(time + [1], {} + [extra], initial = {}, least = {}, most = {}) == {}",
      events, kTimes, changes, initial, least, most, wanted);
  expect_count(text, events + 1, kTimes, [&](const Ints& time) {
    for (int now = -1; now < kTimes; ++now) {
      int level = initial + (now >= 1 ? time.back() - 2 : 0);
      for (int event = 0; event < events; ++event) level += time[event] <= now ? changes[event] : 0;
      if (level < least || level > most) return !wanted;
    }
    return wanted;
  });
}

void check_cyclic_regular(RandomData random) {
  constexpr int kStates = 3;
  const int length = random.between(1, 5);
  const Matrix after = random.square(kStates, -1, kStates - 1);  // -1 rejects.
  const std::string text = fmt::format(
      "var x[{}] in 0..2\nlet after = {}\n"
      "constraint regular(x, {{c: after[c] for c in cells(after) if after[c] >= 0}}, cyclic = true)",
      length, after);
  expect_count(text, length, kStates, [&](const Ints& symbols) {
    for (int start = 0; start < kStates; ++start) {
      int state = start;
      for (const int symbol : symbols) state = state < 0 ? state : after[state][symbol];
      if (state == start) return true;
    }
    return false;
  });
}

void check_cyclic_runs(RandomData random) {
  const int length = random.between(1, 8);
  Ints lengths = random.some(random.between(0, 3), 0, 3);
  const std::string text =
      fmt::format("var x[{}] in bool\nconstraint runs(x, {}, cyclic = true)", length, lengths);
  std::erase(lengths, 0);
  expect_count(text, length, 2, [&](Ints cells) {
    if (std::ranges::count(cells, 0) == 0) return lengths == Ints{length};
    for (int turn = 0; turn < length; ++turn) {
      std::ranges::rotate(cells, cells.begin() + 1);
      Ints found;
      for (int at = 0; at < length; ++at) {
        if (cells[at] == 1 && (at == 0 || cells[at - 1] == 0)) found.push_back(0);
        if (cells[at] == 1) ++found.back();
      }
      if (cells[0] == 0 && found == lengths) return true;
    }
    return false;
  });
}

void for_each_seed(void (*check)(RandomData)) {
  for (unsigned seed = 0; seed < 100 && !::testing::Test::HasFailure(); ++seed) check(RandomData(seed));
}

TEST(Library, Routes) { for_each_seed(check_routes); }
TEST(Library, SetupsAndMachines) { for_each_seed(check_setups_and_machines); }
TEST(Library, Reservoir) { for_each_seed(check_reservoir); }
TEST(Library, CyclicRegular) { for_each_seed(check_cyclic_regular); }
TEST(Library, CyclicRuns) { for_each_seed(check_cyclic_runs); }

}  // namespace
}  // namespace btlang::testing
