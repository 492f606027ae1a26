// Cancels, from another thread, a build and then a search, either of which would take years.
#include <chrono>
#include <iostream>
#include <thread>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace {

std::jthread raise_soon(btlang::StopFlag& stop) {
  return std::jthread([&stop] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    stop.raise();
  });
}

void cancel_building() {
  btlang::StopFlag stop;
  const std::jthread timer = raise_soon(stop);
  try {
    const btlang::Spec spec(
        {"sums.bt", "let n = sum(sum(i * j % 7 for j in 0..9999999) for i in 0..9999999)"}, {.stop = &stop});
  } catch (const btlang::BuildStopped& stopped) {
    std::cout << "stopped building " << stopped.place.file << '\n';
  }
}

void cancel_solving() {
  const btlang::Spec spec({"bits.bt", "var bit[70] in bool"});
  btlang::StopFlag stop;
  const std::jthread timer = raise_soon(stop);
  btlang::Listener ignore_solutions;
  const btlang::Answer answer =
      btlang::Solver(spec.model())
          .solve({.goal = btlang::Goal::All, .threads = 2, .stop = &stop}, ignore_solutions);
  if (answer.status == btlang::Status::Stopped) std::cout << "stopped solving\n";
}

}  // namespace

int main() {
  cancel_building();
  cancel_solving();
}
