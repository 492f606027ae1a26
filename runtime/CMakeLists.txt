find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

file(GLOB model_sources CONFIGURE_DEPENDS model/*.cpp)
add_library(btlang_model STATIC ${model_sources})
# At -O2, GCC does not vectorise the scan of a large table.
set_source_files_properties(model/constant_table.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# A build with tests asserts the invariants of terms, presolve and compiling, none of which is in an inner loop.
if(BUILD_TESTING)
  set_source_files_properties(model/terms.cpp presolve/presolve.cpp compile/problem_builder.cpp local_search/subsolvers.cpp
                              PROPERTIES COMPILE_OPTIONS -UNDEBUG)
endif()

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM runtime_sources ${model_sources})
add_library(btlang_runtime STATIC ${runtime_sources})
target_link_libraries(btlang_runtime PUBLIC btlang_model ${GMPXX_LIBRARY} ${GMP_LIBRARY})
# At -O2, GCC vectorises the update of a row of costs only when told to.
set_source_files_properties(local_search/assignment/pair_costs.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
