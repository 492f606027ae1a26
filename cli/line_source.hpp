#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/model/stop_flag.hpp"

namespace btlang::cli {

// The lines of a file or a pipe, in constant memory. What cannot be read throws Error.
class LineSource {
 public:
  // "-" is standard input.
  explicit LineSource(const std::string& path, const StopFlag* stop = nullptr);
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;
  ~LineSource();

  // The next line that has been read already, without its "\n". It lasts until read_more().
  std::optional<std::string_view> buffered_line();
  // Waits for input. False at the end of the file, or once the flag is raised.
  bool read_more();
  // Both of the above in turn.
  std::optional<std::string_view> next_line();

  // Whether the file can be read a second time.
  [[nodiscard]] bool is_regular_file() const { return is_regular_file_; }
  // The bytes before the next line.
  [[nodiscard]] std::uint64_t position() const { return buffer_position_ + start_; }
  // Only for a regular file of which nothing has been read.
  void skip_to(std::uint64_t position);

 private:
  [[noreturn]] void fail(std::string_view reason) const;
  [[nodiscard]] bool wait_for_input() const;

  std::string path_;
  const StopFlag* stop_;
  int descriptor_;
  bool is_regular_file_ = false;
  bool ended_ = false;
  std::string buffer_;
  std::uint64_t buffer_position_ = 0;  // In the file.
  std::size_t start_ = 0;
  std::size_t scanned_ = 0;  // No line ends between start_ and here.
  std::size_t end_ = 0;
};

}  // namespace btlang::cli
