// Include this in the one file of a fuzzer, and define try_text there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "lang/error.hpp"

namespace btlang {

// May refuse the text with an Error. Any other exception, and any crash, is a finding.
void try_text(std::string_view text);

}  // namespace btlang

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    btlang::try_text({reinterpret_cast<const char*>(bytes), size});
  } catch (const btlang::Error& error) {
    btlang::render(error.diagnostic());
  }
  return 0;
}
