# limits.py compiles this for the machine that it runs on. The target is for the lint.
add_executable(by_hand EXCLUDE_FROM_ALL by_hand.cpp)
