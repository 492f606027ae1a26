// Each test lays out the files that Linux shows to a process in some control group.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "cli/support/resources.hpp"

namespace btlang::cli {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text) {
    const std::filesystem::path path = root_ + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }

  void write_version_1_quota(const std::string& group, const std::string& quota) {
    write("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_quota_us", quota);
    write("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_period_us", "100000");
  }

  [[nodiscard]] std::size_t cores() const { return group_cores(root_); }
  [[nodiscard]] std::size_t memory() const { return group_memory(root_); }

 private:
  std::string root_ = testing::TempDir() + "btlang_groups_" + std::to_string(getpid());
};

TEST_F(ControlGroups, SetNoLimitWhereTheSystemHasNone) {
  EXPECT_EQ(cores(), SIZE_MAX);
  EXPECT_EQ(memory(), SIZE_MAX);
}

TEST_F(ControlGroups, Version2GivesTheTightestLimitOnTheWayUp) {
  write("/proc/self/cgroup", "0::/jobs/solver");
  write("/sys/fs/cgroup/jobs/solver/cpu.max", "max 100000");
  write("/sys/fs/cgroup/jobs/solver/memory.max", "5000");
  EXPECT_EQ(cores(), SIZE_MAX);
  write("/sys/fs/cgroup/jobs/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/jobs/memory.max", "max");
  EXPECT_EQ(cores(), 3);
  EXPECT_EQ(memory(), 5000);
}

TEST_F(ControlGroups, Version1NamesItsControllersInAnyOrder) {
  write_version_1_quota("/jobs/solver", "-1");
  write_version_1_quota("/jobs", "150000");
  write_version_1_quota("/other", "50000");
  for (const std::string controllers : {"cpu", "cpu,cpuacct", "cpuacct,cpu"}) {
    write("/proc/self/cgroup", "5:cpuset:/other\n4:" + controllers + ":/jobs/solver\n0::/other");
    EXPECT_EQ(cores(), 2) << controllers;
  }
}

TEST_F(ControlGroups, AContainerSeesItsOwnGroupAtTheTop) {
  // Kubernetes gives each of a dozen trees a path as long as this.
  const std::string group = ":/kubepods.slice/" + std::string(200, 'f') + "\n";
  std::string list;
  for (int tree = 13; tree > 2; --tree) list.append(std::to_string(tree)).append(":other").append(group);
  write("/proc/self/cgroup", list + "2:memory" + group + "1:cpu,cpuacct" + group);
  write_version_1_quota("", "400000");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000");
  EXPECT_EQ(cores(), 4);
  EXPECT_EQ(memory(), 7000);
}

}  // namespace
}  // namespace btlang::cli
