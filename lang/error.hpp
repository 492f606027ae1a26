#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/source.hpp"

namespace btlang {

// An error or a warning.
struct Diagnostic {
  std::string message;
  std::optional<Place> place;
  std::vector<std::string> notes;  // The loop values and calls that led there, innermost first.
  std::string hint;
  bool warning = false;
};

// "file:line:column: error: ...", the marked source line, the notes and the hint. Ends with a line end.
std::string render(const Diagnostic& diagnostic, bool colour = false);

// A mistake in a spec or its data. One thrown without a place while a spec runs gets that of the
// expression being worked out.
class Error : public std::exception {
 public:
  explicit Error(std::string message, std::string hint = {});
  Error(Place place, std::string message, std::string hint = {});
  Error(const Span& span, std::string message, std::string hint = {});

  [[nodiscard]] const char* what() const noexcept override { return diagnostic_->message.c_str(); }
  [[nodiscard]] const Diagnostic& diagnostic() const { return *diagnostic_; }
  Diagnostic& diagnostic() { return *diagnostic_; }

 private:
  std::shared_ptr<Diagnostic> diagnostic_;  // Shared, so that copying an Error cannot throw.
};

// The candidate that `word` is most likely a slip for, if any is near.
std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

// "did you mean `queen`?", or nothing if no candidate is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace btlang
