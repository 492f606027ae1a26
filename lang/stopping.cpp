#include "lang/stopping.hpp"

namespace btlang {

void heed_stop() { throw_if_raised(StopScope::current()); }

}  // namespace btlang
