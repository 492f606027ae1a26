// What is said about a run after its solutions, in the spec's own terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/value/value.hpp"
#include "runtime/runtime.hpp"

namespace btlang::cli {

// A constraint, a wish or a clue.
struct Citation {
  std::string file;
  std::uint32_t line = 0;
  std::string text;
  std::string label;
  std::string where;  // Loop values, such as `r = 2, day = "Mon"`.
  bool is_clue = false;
};

struct ConflictReport {
  std::vector<Citation> members;
  bool minimal = false;
  bool stopped = false;  // A limit or the user ended the work on it.
};

// A cell in which two solutions differ.
struct Difference {
  std::string name;
  Value first;
  Value second;
};

struct Report {
  Goal goal = Goal::One;
  Answer answer;
  Value objective;  // A number, a list of them, or none.
  Value bound;
  std::optional<std::vector<Citation>> broken;  // Where there are wishes and a solution.
  std::optional<ConflictReport> conflict;
  std::vector<Difference> differences;
  bool is_state_spec = false;
  double seconds = 0;
  Value shard;  // For one part of a split run, its ShardStamp.
};

std::string_view status_name(Status status);

// Such as "no solution" or "at least 5". Empty where the solutions say it all.
std::string verdict(const Report& report);

// What may be said of the objective's value: "optimal", or "best so far" with the bound.
std::string objective_standing(const Report& report);

std::string conflict_heading(const ConflictReport& conflict);

// A finished count is the bare number, but a stopped one also says how far the optimisation came.
inline bool states_objective(const Report& report) {
  return !report.objective.is(Kind::None) &&
         (report.goal != Goal::Count || report.answer.status == Status::Stopped);
}

// The share of the work that one of the subsolvers did, from 0 to 1.
double share_of_work(const SubsolverReport& subsolver, std::span<const SubsolverReport> all);
std::string subsolver_table(std::span<const SubsolverReport> subsolvers);

inline std::string place_of(const Citation& citation) { return to_text(Place{citation.file, citation.line}); }
// A citation as text: its label, or else its source on one line.
std::string title_of(const Citation& citation);

// Such as "1 solution" or "5 solutions".
std::string counted(const mpz_class& count, std::string_view noun);
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace btlang::cli
