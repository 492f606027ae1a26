#include <algorithm>

#include "cli/jobs.hpp"
#include "cli/print/solution_writer.hpp"
#include "cli/shard_files.hpp"
#include "lang/data/data.hpp"
#include "runtime/model/gmp_word.hpp"

namespace btlang::cli {
namespace {

// Leaves the shards whose solutions belong to the answer: all that have any, or with an objective the best.
void keep_best(std::vector<ShardOutput>& shards) {
  std::erase_if(shards, [](const ShardOutput& shard) { return shard.report.answer.count == 0; });
  if (shards.empty()) return;
  const auto rank_of = [](const ShardOutput& shard) -> const std::vector<Int>& { return shard.stamp.rank; };
  const std::vector<Int> best = std::ranges::min_element(shards, {}, rank_of)->stamp.rank;
  std::erase_if(shards, [&](const ShardOutput& shard) { return shard.stamp.rank != best; });
}

Report total_work(std::span<const ShardOutput> shards) {
  Report report{.goal = shards[0].stamp.goal};
  for (const ShardOutput& shard : shards) {
    report.answer.statistics += shard.report.answer.statistics;
    report.seconds += shard.report.seconds;
  }
  return report;
}

Status merged_status(const Report& report) {
  if (report.answer.count == 0) return Status::Unsatisfiable;
  if (report.goal == Goal::Unique) return report.answer.count == 1 ? Status::Unique : Status::Multiple;
  return report.objective.is(Kind::None) ? Status::Solved : Status::Optimal;
}

// Without the spec there is no `show`, so text and CSV give the variables.
void print_solutions(std::span<const ShardOutput> shards, std::uint64_t count, FormatKind kind,
                     Console& console) {
  Spacer spacer;
  for (const ShardOutput& shard : shards) {
    const std::uint64_t taken = std::min(count, shard.stamp.solutions);
    count -= taken;
    shard.read_solutions(taken, [&](std::string_view line) {
      std::string& out = console.out();
      const std::size_t start = out.size();
      if (kind == FormatKind::Json) {
        out.append(line) += '\n';
      } else {
        const Value solution = field(parse_json(line, shard.path), "solution", Kind::Map);
        const Format& format = format_of(kind, false);
        shard.stamp.is_state_spec ? write_moves(field(solution, "moves", Kind::List), format, out)
                                  : format.solution(solution, out);
        spacer.space(out, start, shard.stamp.is_state_spec);
      }
      console.flush_when_due();
    });
  }
}

}  // namespace

ExitCode merge(const Options& options, Console& console) {
  std::vector<ShardOutput> shards = read_shards(options.files);
  Report report = total_work(shards);
  const Goal goal = report.goal;
  const std::uint64_t most_listed = goal == Goal::One      ? 1
                                    : goal == Goal::Unique ? 2
                                                           : shards[0].stamp.limit.value_or(UINT64_MAX);
  keep_best(shards);
  mpz_class& count = report.answer.count;
  for (const ShardOutput& shard : shards) count += shard.report.answer.count;
  if (!shards.empty()) {
    report.objective = shards[0].report.objective;
    report.broken = shards[0].report.broken;
  }
  if (goal != Goal::Count) {
    if (count > gmp_word(most_listed)) count = gmp_word(most_listed);
    print_solutions(shards, count.get_ui(), options.format, console);
  }
  report.answer.status = merged_status(report);
  console.format(options.format).report(report, console.out());
  return exit_code_of(report.answer.status);
}

}  // namespace btlang::cli
