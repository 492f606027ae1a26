#include "cli/line_source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "lang/data/data.hpp"
#include "lang/error.hpp"
#include "lang/limits.hpp"

namespace btlang::cli {
namespace {

constexpr std::size_t kFirstBufferSize = std::size_t{64} << 10U;
constexpr int kMillisecondsBetweenLooks = 50;

}  // namespace

LineSource::LineSource(const std::string& path, const StopFlag* stop)
    : path_(path), stop_(stop), descriptor_(path == "-" ? STDIN_FILENO : open(path.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) fail(std::strerror(errno));
  struct stat status{};
  is_regular_file_ = path != "-" && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  buffer_.resize(kFirstBufferSize);
}

LineSource::~LineSource() {
  if (path_ != "-") close(descriptor_);
}

void LineSource::fail(std::string_view reason) const {
  throw Error(fmt::format("cannot read {}: {}", file_label(path_), reason));
}

void LineSource::skip_to(std::uint64_t position) {
  if (lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) fail(std::strerror(errno));
  buffer_position_ = position;
}

std::optional<std::string_view> LineSource::buffered_line() {
  const std::string_view filled(buffer_.data(), end_);
  const std::size_t line_end = std::min(filled.find('\n', scanned_), end_);
  scanned_ = line_end;
  if (line_end == end_ && (!ended_ || start_ == end_)) return std::nullopt;
  const std::string_view line = filled.substr(start_, line_end - start_);
  start_ = scanned_ = std::min(line_end + 1, end_);
  return line;
}

// A signal may go to another thread, so the flag is also looked at now and then.
bool LineSource::wait_for_input() const {
  pollfd input{.fd = descriptor_, .events = POLLIN};
  while (stop_ == nullptr || !stop_->raised()) {
    if (is_regular_file_ || poll(&input, 1, kMillisecondsBetweenLooks) > 0) return true;
  }
  return false;
}

bool LineSource::read_more() {
  if (ended_) return false;
  if (start_ > 0) std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
  buffer_position_ += start_;
  end_ -= start_;
  scanned_ -= std::exchange(start_, 0);
  if (end_ > kMaxTextBytes) fail(fmt::format("a line is longer than {} bytes", kMaxTextBytes));
  if (end_ == buffer_.size()) buffer_.resize(2 * end_);
  if (!wait_for_input()) return false;
  const ssize_t size = read(descriptor_, buffer_.data() + end_, buffer_.size() - end_);
  if (size < 0 && errno != EINTR && errno != EAGAIN) fail(std::strerror(errno));
  const std::string_view fresh(buffer_.data() + end_, static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  if (fresh.find('\0') != std::string_view::npos)
    fail("it is a workbook, or is not UTF-8 text; save it again as \"CSV UTF-8\", or as text in UTF-8");
  end_ += fresh.size();
  ended_ = size == 0;
  return !ended_ || end_ > 0;
}

std::optional<std::string_view> LineSource::next_line() {
  do {
    if (const auto line = buffered_line()) return line;
  } while (read_more());
  return std::nullopt;
}

}  // namespace btlang::cli
