//! Compiles the C++ that uses each library. It knows nothing of the Rust subclasses.

fn main() {
    let mut build = cc::Build::new();
    for module in ["box2d", "iostream", "memory_resource", "streambuf", "tinyxml2", "xerces"] {
        let source = format!("{module}/user.cpp");
        println!("cargo::rerun-if-changed={source}");
        build.file(source);
    }
    build.cpp(true).std("c++17").compile("users");
    for library in ["box2d", "tinyxml2", "xerces-c"] {
        println!("cargo::rustc-link-lib={library}");
    }
}
