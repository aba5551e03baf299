// Output for the C++ halves of the examples.
#pragma once

namespace console {

// As `printf`, but it stays in order with Rust's output, and a test can capture it.
void print(const char* format, ...);

}  // namespace console
