//! Objects by value, and variadic methods.

mod arguments;
mod objects;
#[cfg(not(target_env = "msvc"))]
mod standard;
mod unwinding;
mod variadic;
