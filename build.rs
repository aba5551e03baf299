//! Compiles the C++ halves of the examples.

fn main() {
    println!("cargo::rerun-if-changed=examples/cpp");
    let sources = ["com", "console", "tour"].map(|name| format!("examples/cpp/{name}.cpp"));
    cc::Build::new().cpp(true).std("c++17").files(sources).compile("examples");
}
