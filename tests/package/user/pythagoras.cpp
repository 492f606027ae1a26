#include <iostream>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

class Printer : public btlang::Listener {
 public:
  explicit Printer(const btlang::Spec& spec) : spec_(&spec) {}

  void solution(const btlang::Solution& found) override {
    std::cout << btlang::to_text(spec_->solution(found.values)) << '\n';
  }

 private:
  const btlang::Spec* spec_;
};

int main() {
  const btlang::Source source{"triples.bt", R"(
    param longest
    var a, b, c in 1..longest
    constraint a < b and a ** 2 + b ** 2 == c ** 2
  )"};
  btlang::StopFlag stop;  // Any thread may call stop.raise() to cancel.
  try {
    const btlang::Spec spec(source, {.settings = {{"longest", "9"}}, .stop = &stop});
    Printer printer(spec);
    const btlang::Answer answer =
        btlang::Solver(spec.model()).solve({.goal = btlang::Goal::All, .stop = &stop}, printer);
    std::cout << answer.count << " found\n";
  } catch (const btlang::Error& error) {
    std::cerr << btlang::render(error.diagnostic());
    return 2;
  }
}
