// sweep_library SPEC K RUNS: builds a spec from its text RUNS times, with its param k set to K, and lists its
// solutions. Prints how many there were, and the sum of their lists x.
#include <iostream>

#include "lang/lang.hpp"
#include "runtime/runtime.hpp"

namespace {

class Adder : public btlang::Listener {
 public:
  Adder(const btlang::Spec& spec, btlang::Int& total) : spec_(&spec), total_(&total) {}

  void solution(const btlang::Solution& found) override {
    const btlang::Value x = spec_->solution(found.values).at(0);
    for (const btlang::Value item : x) *total_ += item.as_integer();
  }

 private:
  const btlang::Spec* spec_;
  btlang::Int* total_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  mpz_class count;
  btlang::Int total = 0;
  for (int runs = std::stoi(argv[3]); runs > 0; --runs) {
    const btlang::Spec spec({"spec.bt", argv[1]}, {.settings = {{"k", argv[2]}}});
    Adder adder(spec, total);
    count += btlang::Solver(spec.model()).solve({.goal = btlang::Goal::All}, adder).count;
  }
  std::cout << count << ' ' << total << '\n';
}
