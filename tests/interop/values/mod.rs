//! Objects by value, and variadic methods.

mod arguments;
mod objects;
mod unwinding;
mod variadic;
