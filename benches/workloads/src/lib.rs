//! The Rust half of the programs that `benches/speed` measures.

mod classes;
mod comparator;
mod loops;
mod repeat;
mod with_traits;
