#include "cli/print/solution_writer.hpp"

namespace btlang::cli {

void Spacer::space(std::string& out, std::size_t start, bool always) {
  spaced_ = spaced_ || always || out.find('\n', start) + 1 < out.size();
  if (std::exchange(started_, true) && spaced_) out.insert(start, 1, '\n');
}

void write_moves(const Value& moves, const Format& format, std::string& out) {
  if (moves.size() == 0) format.shown(std::array{Value::string("(no moves)")}, out);
  for (const Value move : moves) format.shown({&move, 1}, out);
}

std::optional<std::vector<Value>> SolutionWriter::show(const Solution& solution,
                                                       std::exception_ptr& failure) {
  try {
    if (spec_->has_show() && !stopped_show_) return spec_->show(solution.values, solution.moves);
  } catch (const BuildStopped& stopped) {
    stopped_show_ = stopped.place;
  } catch (const Error&) {
    failure = std::current_exception();
  }
  return std::nullopt;
}

void SolutionWriter::write(const Solution& solution, std::string& out) {
  const std::size_t start = out.size();
  const std::optional<StateSpace>& space = spec_->model().state_space;
  const bool is_json = kind_ == FormatKind::Json;
  std::exception_ptr failure;
  const auto shown = is_json ? std::nullopt : show(solution, failure);
  if (shown) {
    format_->shown(*shown, out);
  } else if (!is_json && space) {
    const auto label = [&](std::size_t at) { return Value::string(space->moves[solution.moves[at]].label); };
    write_moves(Value::generated(solution.moves.size(), label), *format_, out);
  } else {
    // A template costs as much as a few solutions do.
    constexpr std::uint64_t kSolutionsBeforeTemplate = 4;
    if (++written_ == kSolutionsBeforeTemplate && !space)
      template_ = SolutionTemplate::make(spec_->arrays(), *format_);
    template_ ? template_->write(solution.values, out)
              : format_->solution(spec_->solution(solution.values, solution.moves), out);
  }
  if (!is_json) spacer_.space(out, start, space && !shown);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace btlang::cli
