//! The random classes of `random.rs`. Compiling them compares each with clang's numbers.

include!(concat!(env!("OUT_DIR"), "/random.rs"));

#[test]
fn every_class_has_assertions() {
    let header = include_str!(concat!(env!("OUT_DIR"), "/random.h"));
    let rust = include_str!(concat!(env!("OUT_DIR"), "/random.rs"));
    let classes = header.lines().filter(|line| line.starts_with("struct ")).count();
    for class in 0..classes {
        assert!(rust.contains(&format!("expect::<C{class}>")), "C{class} is opaque");
    }
    assert!(classes > 0);
}
