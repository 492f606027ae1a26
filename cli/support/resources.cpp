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
#include <utility>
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

// Nothing for "max" and "-1", which both mean no limit.
std::optional<std::size_t> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ec == std::errc{} ? std::optional(number)
                                                                             : std::nullopt;
}

// The path of the process's group. Each line of the list is NUMBER:CONTROLLERS:PATH. In version 1 of control
// groups a tree serves the controllers that it names; version 2 has one tree, which names none.
std::string_view group_of(std::string_view list, const std::string& controller) {
  while (!list.empty()) {
    const std::string_view line = list.substr(0, list.find('\n'));
    list.remove_prefix(std::min(line.size() + 1, list.size()));
    const std::string_view rest = line_after(line, ":");
    const std::string controllers = "," + std::string(rest.substr(0, rest.find(':'))) + ",";
    if (controllers.find("," + controller + ",") != std::string::npos) return line_after(rest, ":");
  }
  return {};
}

// The folders of the process's group and of each one above it. A container may see only the last.
std::vector<std::string> group_folders(const std::string& root, const std::string& controller) {
  const std::string list = start_of_file(root + "/proc/self/cgroup");
  const std::string tree = root + "/sys/fs/cgroup/" + controller;
  std::vector<std::string> folders;
  for (std::string_view group = group_of(list, controller); group.starts_with('/');) {
    folders.push_back(tree + std::string(group) + "/");
    group = group == "/" ? "" : group.substr(0, std::max<std::size_t>(group.rfind('/'), 1));
  }
  return folders;
}

std::size_t usable_memory() {
  const auto free_kilobytes = leading_number(line_after(start_of_file("/proc/meminfo"), "MemAvailable:"));
  return std::min(group_memory(),
                  free_kilobytes ? *free_kilobytes * kKilobyte
                                 : static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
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
  std::array<char, 4096> bytes{};
  const ssize_t size = read(descriptor, bytes.data(), bytes.size());
  close(descriptor);
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::size_t group_cores(const std::string& root) {
  std::size_t cores = SIZE_MAX;
  const auto obey = [&](std::string_view quota_text, std::string_view period_text) {
    const auto quota = leading_number(quota_text);
    const std::size_t period = leading_number(period_text).value_or(0);
    if (quota && period > 0) cores = std::min(cores, (*quota + period - 1) / period);
  };
  for (const std::string& folder : group_folders(root, "")) {
    const std::string limit = start_of_file(folder + "cpu.max");
    obey(limit, line_after(limit, " "));
  }
  for (const std::string& folder : group_folders(root, "cpu")) {
    obey(start_of_file(folder + "cpu.cfs_quota_us"), start_of_file(folder + "cpu.cfs_period_us"));
  }
  return cores;
}

std::size_t group_memory(const std::string& root) {
  std::size_t bytes = SIZE_MAX;
  for (const auto& [controller, file] : {std::pair{"", "memory.max"}, {"memory", "memory.limit_in_bytes"}}) {
    for (const std::string& folder : group_folders(root, controller)) {
      bytes = std::min(bytes, leading_number(start_of_file(folder + file)).value_or(bytes));
    }
  }
  return bytes;
}

unsigned usable_cores() {
  auto cores = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  return static_cast<unsigned>(std::max<std::size_t>(std::min(cores, group_cores()), 1));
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
