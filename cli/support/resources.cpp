#include "cli/support/resources.hpp"

#include <fcntl.h>
#include <gmp.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace btlang::cli {
namespace {

#ifdef BTLANG_SANITIZED
constexpr bool kMayLimitData = false;  // Sanitizers map terabytes of shadow memory.
#else
constexpr bool kMayLimitData = true;
#endif

constexpr std::size_t kKilobyte = 1024;

std::string_view line_after(std::string_view text, std::string_view label) {
  const std::size_t found = text.find(label);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + label.size());
  return text.substr(0, text.find('\n'));
}

// Nothing for "max" and the like.
std::optional<std::size_t> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ec == std::errc{} ? std::optional(number)
                                                                             : std::nullopt;
}

// The file of this name in the process's control group and in each one above it. In version 1 of control
// groups each controller has its own tree; version 2 has one, named here by an empty controller.
std::vector<std::string> group_files(const std::string& controller, const std::string& name) {
  static const std::string kGroups = start_of_file("/proc/self/cgroup");
  std::vector<std::string> contents;
  for (std::string_view group = line_after(kGroups, ":" + controller + ":"); !group.empty();) {
    contents.push_back(start_of_file("/sys/fs/cgroup/" + controller + std::string(group) + "/" + name));
    group = group == "/" ? "" : group.substr(0, std::max<std::size_t>(group.rfind('/'), 1));
  }
  return contents;
}

std::size_t usable_memory() {
  const auto free_kilobytes = leading_number(line_after(start_of_file("/proc/meminfo"), "MemAvailable:"));
  std::size_t bytes = free_kilobytes
                          ? *free_kilobytes * kKilobyte
                          : static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto& limits : {group_files("", "memory.max"), group_files("memory", "memory.limit_in_bytes")}) {
    for (const std::string& limit : limits) bytes = std::min(bytes, leading_number(limit).value_or(bytes));
  }
  return bytes;
}

std::size_t soft_limit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return std::min<rlim_t>(limit.rlim_cur, SIZE_MAX);
}

// By itself GMP aborts when memory runs out.
void* reallocate_or_throw(void* block, std::size_t /*old_size*/, std::size_t size) {
  void* const moved = std::realloc(block, size);
  if (moved == nullptr) throw std::bad_alloc();
  return moved;
}

}  // namespace

std::string start_of_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return {};
  std::array<char, 2048> bytes{};
  const ssize_t size = read(descriptor, bytes.data(), bytes.size());
  close(descriptor);
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

unsigned usable_cores() {
  auto cores = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  for (const std::string& limit : group_files("", "cpu.max")) {
    const auto quota = leading_number(limit);
    const auto period = leading_number(line_after(limit, " "));
    if (quota && period) cores = std::min(cores, (*quota + *period - 1) / *period);
  }
  return static_cast<unsigned>(std::max<std::size_t>(cores, 1));
}

// getrusage would count the parent's memory at the time of the fork too.
std::size_t peak_memory() {
  return leading_number(line_after(start_of_file("/proc/self/status"), "VmHWM:\t")).value_or(0) * kKilobyte;
}

std::size_t limit_memory(std::optional<std::size_t> bytes) {
  const std::size_t limit =
      std::min({bytes ? *bytes : usable_memory() / 10 * 9, soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)});
  if (rlimit data{}; kMayLimitData && getrlimit(RLIMIT_DATA, &data) == 0) {
    data.rlim_cur = limit;
    setrlimit(RLIMIT_DATA, &data);
  }
  mp_set_memory_functions([](std::size_t size) { return reallocate_or_throw(nullptr, 0, size); },
                          reallocate_or_throw, nullptr);
  // The rest is for the Model and for printing, so that a search can stop with something to show.
  return limit / 10 * 8;
}

}  // namespace btlang::cli
