// The global constraints of RandomExpressions, each with its meaning written as plainly as possible.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tests/lang/random_expressions.hpp"

namespace btlang::testing {
namespace {

using Numbers = std::vector<Number>;
using Edges = std::vector<std::pair<std::size_t, std::size_t>>;

const Number kZero;
const Number kOne(1);

bool all_pairs(std::size_t size, const std::function<bool(std::size_t, std::size_t)>& holds) {
  for (std::size_t second = 0; second < size; ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      if (!holds(first, second)) return false;
    }
  }
  return true;
}

bool none_negative(const Numbers& values) {
  return std::ranges::all_of(values, [](Number value) { return value >= kZero; });
}

bool overlap(const Numbers& starts, const Numbers& lengths, std::size_t a, std::size_t b) {
  return std::max(starts[a], starts[b]) < std::min(starts[a] + lengths[a], starts[b] + lengths[b]);
}

bool is_circuit(const Numbers& next, bool may_stay) {
  std::set<Number> inside;
  for (Int node = 0; node < std::ssize(next); ++node) {
    if (!may_stay || next[node] != Number(node)) inside.emplace(node);
  }
  if (inside.empty()) return true;
  const Number start = *inside.begin();
  Maybe node = start;
  while (node && inside.erase(*node) > 0) node = item_at(next, *node);
  return inside.empty() && node == start;
}

bool is_connected(const Numbers& on, const Edges& edges) {
  std::set<std::size_t> reached;
  for (std::size_t node = 0; node < on.size(); ++node) {
    if (on[node] == kOne && reached.empty()) reached.insert(node);
  }
  for (std::size_t round = 0; round < on.size(); ++round) {
    for (const auto& [a, b] : edges) {
      if (on[a] == kOne && on[b] == kOne && (reached.contains(a) || reached.contains(b)))
        reached.insert({a, b});
    }
  }
  return std::ssize(reached) == std::ranges::count(on, kOne);
}

Numbers run_lengths(const Numbers& cells) {
  Numbers lengths;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (cells[at] == kZero) continue;
    if (at == 0 || cells[at - 1] == kZero) lengths.emplace_back();
    lengths.back() = lengths.back() + kOne;
  }
  return lengths;
}

template <class Meaning, class... Parts>
Claim global_call(std::string_view pattern, Meaning meaning, const Parts&... parts) {
  return strictly<bool>(fmt::format(fmt::runtime(pattern), parts.text...), meaning, parts...);
}

}  // namespace

Claim RandomExpressions::global(int depth) {
  const std::size_t family = below(4);
  return family == 0   ? packing_global(depth - 1)
         : family == 1 ? graph_global(depth - 1)
                       : counting_global(depth - 1);
}

Claim RandomExpressions::counting_global(int depth) {
  const Row xs = row(below(5), depth);
  const auto pairwise = [&](std::string_view pattern, bool (*holds)(Number, Number)) {
    return global_call(
        pattern,
        [=](const Numbers& v) {
          return all_pairs(v.size(), [&](auto a, auto b) { return holds(v[a], v[b]); });
        },
        xs);
  };
  switch (below(9)) {
    case 0: return pairwise("alldifferent({})", [](Number a, Number b) { return a != b; });
    case 1:
      return pairwise("alldifferent({}, except = [0, 0.5])",
                      [](Number a, Number b) { return a != b || a == kZero || a + b == kOne; });
    case 2: return pairwise("allequal({})", [](Number a, Number b) { return a == b; });
    case 3: return pairwise("increasing({})", [](Number a, Number b) { return a <= b; });
    case 4: return pairwise("increasing({}, strict = true)", [](Number a, Number b) { return a < b; });
    case 5:
      return global_call(
          "cardinality({}, {{0: {}, 1: 0..1}})",
          [](const Numbers& v, Number zeros) {
            return Number(std::ranges::count(v, kZero)) == zeros && std::ranges::count(v, kOne) <= 1;
          },
          xs, number(depth));
    case 6:
      return global_call(
          "precede({}, [1, 0, 2])",
          [](const Numbers& v) {
            const auto first = [&](Int value) { return std::ranges::find(v, Number(value)); };
            return first(1) <= first(0) && first(0) <= first(2);
          },
          xs);
    case 7:
      return global_call(
          "regular({}, {{('even', 0): 'even', ('even', 1): 'odd', ('odd', 1): 'even', ('odd', 0): 'odd'}}, "
          "'even', ['even'])",
          [](const Numbers& v) {
            const auto ones = std::ranges::count(v, kOne);
            return ones % 2 == 0 && ones + std::ranges::count(v, kZero) == std::ssize(v);
          },
          xs);
    default:
      return global_call(
          "alldifferent([{}, {}, {}])",
          [](Number a, Number b, Number c) { return a != b && b != c && a != c; }, word(depth), word(depth),
          word(depth));
  }
}

Claim RandomExpressions::packing_global(int depth) {
  const std::size_t size = below(4);
  const Row starts = row(size, depth);
  const Row lengths = row(size, depth);
  switch (below(4)) {
    case 0:
      return global_call(
          "no_overlap({}, {})",
          [](const Numbers& s, const Numbers& k) {
            return none_negative(k) &&
                   all_pairs(s.size(), [&](auto a, auto b) { return !overlap(s, k, a, b); });
          },
          starts, lengths);
    case 1:
      return global_call(
          "cumulative({}, {}, {}, {})",
          [](const Numbers& s, const Numbers& k, const Numbers& d, Number capacity) {
            return none_negative(k) && none_negative(d) && capacity >= kZero &&
                   std::ranges::all_of(s, [&](Number now) {
                     Number load;
                     for (std::size_t task = 0; task < s.size(); ++task)
                       load = load + (d[task] * number_of(s[task] <= now && now < s[task] + k[task]));
                     return load <= capacity;
                   });
          },
          starts, lengths, row(size, depth), number(depth));
    case 2:
      return global_call(
          "no_overlap_2d({}, {}, {}, {})",
          [](const Numbers& x, const Numbers& y, const Numbers& w, const Numbers& h) {
            return none_negative(w) && none_negative(h) && all_pairs(x.size(), [&](auto a, auto b) {
                     return !overlap(x, w, a, b) || !overlap(y, h, a, b);
                   });
          },
          starts, row(size, depth), lengths, row(size, depth));
    default:
      return global_call(
          "bin_packing({}, {}, {})",
          [](const Numbers& bin, const Numbers& sizes, Numbers room) {
            for (std::size_t item = 0; item < bin.size(); ++item) {
              if (!item_at(room, bin[item])) return false;
              room[bin[item].numerator()] = room[bin[item].numerator()] - sizes[item];
            }
            return none_negative(sizes) && none_negative(room);
          },
          starts, lengths, row(below(4), depth));
  }
}

Claim RandomExpressions::graph_global(int depth) {
  const std::size_t size = below(5);
  switch (below(6)) {
    case 0:
      return global_call(
          "circuit({})", [](const Numbers& next) { return is_circuit(next, false); }, row(size, depth));
    case 1:
      return global_call(
          "subcircuit({})", [](const Numbers& next) { return is_circuit(next, true); }, row(size, depth));
    case 2:
      return global_call(
          "inverse({}, {})",
          [](const Numbers& f, const Numbers& g) {
            for (Int key = 0; key < std::ssize(f); ++key) {
              if (item_at(g, f[key]) != Number(key)) return false;
            }
            return f.size() == g.size();
          },
          row(size % 4, depth), row(one_in(8) ? 1 : size % 4, depth));
    case 3:
      return global_call(
          "connected({}, [(0, 2), (3, 2), (1, 3), (4, 4)])",
          [](const Numbers& on) { return is_connected(on, {{0, 2}, {3, 2}, {1, 3}}); }, conditions(5, depth));
    case 4:
      // Two triangles that share their first edge.
      return global_call(
          "single_loop({{e: u for e, u in zip([(0, 1), (1, 2), (2, 0), (1, 3), (0, 3)], {})}})",
          [](const Numbers& u) { return u[1] == u[2] && u[3] == u[4] && u[0] + u[1] + u[3] == Number(2); },
          conditions(5, depth));
    default:
      return global_call(
          "runs({}, [1, 0, 1])",
          [](const Numbers& cells) { return run_lengths(cells) == Numbers{kOne, kOne}; },
          conditions(size, depth));
  }
}

}  // namespace btlang::testing
