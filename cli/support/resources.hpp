// What this process may use of the machine, given its limits and its control group.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace btlang::cli {

// Up to 4,096 bytes. Empty if there is no such file.
std::string start_of_file(const std::string& path);

// The tightest limits of the process's control groups, of version 1 or 2, or SIZE_MAX. A part of a core
// counts as one. `root` is the folder that holds proc and sys.
std::size_t group_cores(const std::string& root = "");
std::size_t group_memory(const std::string& root = "");

unsigned usable_cores();

// The most bytes that this process has held so far, or 0 where the system does not say.
std::size_t peak_memory();

// Makes allocations past a limit fail, so that the kernel never has to end the process. The limit is `bytes`,
// or else most of what the process may use. Gives the share of it that a search should plan with.
std::size_t limit_memory(std::optional<std::size_t> bytes);

}  // namespace btlang::cli
