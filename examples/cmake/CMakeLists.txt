# Needs `cargo vtable` on the path: cargo install --path cargo-vtable
#
#   cmake -S examples/cmake -B target/cmake && cmake --build target/cmake && target/cmake/bank
cmake_minimum_required(VERSION 3.20)
project(bank CXX)

set(CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
if(CMAKE_BUILD_TYPE MATCHES "Rel")
    set(profile release)
    set(folder release)
else()
    set(profile dev)
    set(folder debug)
endif()
set(cargo "${CMAKE_COMMAND}" -E env "CARGO_TARGET_DIR=${CARGO_TARGET_DIR}" cargo)
set(library "${CARGO_TARGET_DIR}/${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}ledger${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(header "${PROJECT_BINARY_DIR}/ledger.h")

# This always runs, because cargo knows best what has changed. C++ is compiled again only if the
# header has.
add_custom_target(ledger
    COMMAND ${cargo} build --profile ${profile}
    COMMAND ${cargo} vtable header --output "${header}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${header}.new" "${header}"
    BYPRODUCTS "${library}" "${header}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)

# `cargo rustc -- --print native-static-libs` lists what Rust's standard library needs elsewhere.
find_package(Threads REQUIRED)

add_executable(bank main.cpp)
add_dependencies(bank ledger)
target_compile_features(bank PRIVATE cxx_std_17)
target_include_directories(bank PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(bank PRIVATE "${library}" Threads::Threads ${CMAKE_DL_LIBS})
