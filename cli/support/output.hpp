#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace btlang::cli {

struct WriteError : std::system_error {
  WriteError(int error, const std::string& what)
      : std::system_error(error, std::generic_category(), "cannot write " + what) {}
};

// Gives 0, or the number of the error. Safe in a signal handler.
int write_all(int descriptor, std::string_view text);

// Buffered standard output. A closed pipe ends the process quietly; any other failure throws WriteError.
class Output {
 public:
  Output();

  // What is still to be written. Append to it.
  std::string& text() { return text_; }
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

  void flush();
  // Flushes a full buffer, and anything at all for a terminal.
  void flush_when_due() {
    if (is_terminal_ || text_.size() >= kFullSize) flush();
  }

 private:
  static constexpr std::size_t kFullSize = std::size_t{64} << 10U;

  std::string text_;
  bool is_terminal_;
};

// Either writes the whole file, or throws WriteError and leaves what was there.
void replace_file(const std::string& path, std::string_view contents);

// Whether the descriptor is a terminal that can redraw a line, and whether it should also get colour.
bool is_smart_terminal(int descriptor);
bool wants_colour(int descriptor);

}  // namespace btlang::cli
