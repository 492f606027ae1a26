#include "cli/html/page_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "cli/support/output.hpp"
#include "cli/support/resources.hpp"
#include "lang/data/characters.hpp"
#include "lang/error.hpp"

namespace btlang::cli {
namespace {

bool is_page(const std::string& path) {
  const std::string name = ascii_lower_case(path);
  return name.ends_with(".html") || name.ends_with(".htm") ||
         ascii_lower_case(start_of_file(path)).starts_with("<!doctype html");
}

}  // namespace

void check_page_file(const std::string& path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && S_ISDIR(old.st_mode)) throw WriteError(EISDIR, path);
  const std::string folder = path.substr(0, path.rfind('/') + 1) + ".";
  if (access((exists ? path : folder).c_str(), W_OK) != 0) throw WriteError(errno, path);
  if (exists && S_ISREG(old.st_mode) && (path.ends_with(".bt") || (old.st_size > 0 && !is_page(path)))) {
    throw Error("--html would overwrite " + path + ", which is not a page",
                "name the page to write, as in --html search.html");
  }
}

}  // namespace btlang::cli
