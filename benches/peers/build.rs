fn main() {
    const INTERFACES: &str = "../workloads/cpp";
    let autocxx = autocxx_build::Builder::new("src/with_autocxx.rs", [INTERFACES]).build();
    let mut cxx = cxx_build::bridge("src/with_cxx.rs");
    cxx.file("cpp/with_cxx.cpp").include(INTERFACES);
    for (mut build, name) in [(autocxx.expect("autocxx reads the header"), "auto"), (cxx, "plain")]
    {
        build.std("c++17").opt_level(2).warnings(false).compile(name);
    }
    for source in ["src", "cpp", INTERFACES] {
        println!("cargo:rerun-if-changed={source}");
    }
}
