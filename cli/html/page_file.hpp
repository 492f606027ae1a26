#pragma once

#include <string>

namespace btlang::cli {

// Throws if the page could not be written to this path, or would replace a file that is no page, as
// `--html *.bt` or a forgotten name before `data.csv` would. Call it before the search.
void check_page_file(const std::string& path);

}  // namespace btlang::cli
