# limits.py compiles these for the machine that it runs on. The targets are for the lint.
add_executable(by_hand EXCLUDE_FROM_ALL by_hand.cpp)
add_executable(by_hand_moves EXCLUDE_FROM_ALL by_hand_moves.cpp)
