#include "cli/support/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace btlang::cli {
namespace {

int write_and_close(int descriptor, std::string_view text) {
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, text);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

Output::Output() : is_terminal_(isatty(STDOUT_FILENO) != 0) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error, as a full disk is.
}

void Output::flush() {
  const int error = write_all(STDOUT_FILENO, text_);
  text_.clear();
  if (error == EPIPE) {  // The parent left the signal ignored.
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  if (error != 0) throw WriteError(error, "the output");
}

void replace_file(const std::string& path, std::string_view contents) {
  constexpr mode_t kNewFileMode = 0666;
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  int error = 0;
  if (exists && !S_ISREG(old.st_mode)) {  // A device or a pipe cannot be replaced.
    error = write_and_close(open(path.c_str(), O_WRONLY), contents);
  } else if (exists && access(path.c_str(), W_OK) != 0) {
    error = errno;
  } else {
    std::array<char, PATH_MAX> resolved{};
    const std::string target = realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
    const std::string draft = target + "." + std::to_string(getpid()) + ".tmp";
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, kNewFileMode);
    if (descriptor >= 0 && exists) fchmod(descriptor, old.st_mode);
    error = write_and_close(descriptor, contents);
    if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
    if (error != 0 && descriptor >= 0) unlink(draft.c_str());
  }
  if (error != 0) throw WriteError(error, path);
}

bool is_smart_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

bool wants_colour(int descriptor) { return is_smart_terminal(descriptor) && environment("NO_COLOR").empty(); }

}  // namespace btlang::cli
