# limits.py and sweep.py compile these for themselves. The targets are for the lint.
add_executable(by_hand EXCLUDE_FROM_ALL by_hand.cpp)
add_executable(by_hand_moves EXCLUDE_FROM_ALL by_hand_moves.cpp)
add_executable(sweep_library EXCLUDE_FROM_ALL sweep_library.cpp)
