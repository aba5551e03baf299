//! Arguments, results and calling conventions.

mod conventions;
mod frame;
mod kinds;
mod matrix;
mod results;
mod values;
