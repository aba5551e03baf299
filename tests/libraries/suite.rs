//! Rust subclasses behind real libraries. Each module has the library's `declarations`, the tests,
//! and a `user.cpp` that calls the library as any C++ program would.

mod box2d;
mod iostream;
mod memory_resource;
mod streambuf;
mod tinyxml2;
mod xerces;
