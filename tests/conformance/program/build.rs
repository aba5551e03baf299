//! Compiles the C++ of the batch in the folder that the generator names, or else of an empty one.

use std::{env, path::Path};

fn main() {
    let empty = concat!(env!("CARGO_MANIFEST_DIR"), "/empty");
    let batch = env::var("CONFORMANCE_BATCH").unwrap_or(empty.into());
    println!("cargo::rerun-if-env-changed=CONFORMANCE_BATCH");
    println!("cargo::rerun-if-changed=cpp\ncargo::rerun-if-changed={batch}");
    println!("cargo::rustc-env=BATCH={batch}");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .warnings(false)
        .flag("-w")
        .include("cpp")
        .files([Path::new("cpp/driver.cpp"), &Path::new(&batch).join("batch.cpp")])
        .compile("batch");
}
