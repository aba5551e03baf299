//! The twins of `Level1` and of the loop that calls `first`, from `benches/workloads`. Only `first`
//! and the destructor are measured.

#[path = "../../workloads/src/repeat.rs"]
mod repeat;
mod with_autocxx;
mod with_cxx;
mod with_vtable_rs;
