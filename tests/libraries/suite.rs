//! Rust subclasses behind real libraries. Each module has the library's `declarations`, the tests,
//! and a `user.cpp` that calls the library as any C++ program would. `leveldb` and `snappy` test the
//! examples of those names instead.

mod box2d;
mod iostream;
mod leveldb;
mod memory_resource;
mod snappy;
mod streambuf;
mod tinyxml2;
mod xerces;
