//! Imports a sample library on every target, and Debian's libraries on the host.

mod random;

use std::{env, fs, path::PathBuf};
use vtable_import::{Error, Import};

/// The name of the output, the headers and the classes.
const LIBRARIES: [(&str, &[&str], &[&str]); 6] = [
    ("box2d", &["box2d/box2d.h"], &["b2ContactListener", "b2World"]),
    (
        "leveldb",
        &[
            "leveldb/db.h",
            "leveldb/comparator.h",
            "leveldb/filter_policy.h",
            "leveldb/write_batch.h",
        ],
        &["DB", "Comparator", "FilterPolicy", "WriteBatch"],
    ),
    ("snappy", &["snappy-sinksource.h"], &["snappy::Source", "snappy::Sink"]),
    (
        "standard",
        &["istream", "memory_resource"],
        &["std::iostream", "std::streambuf", "std::streampos", "std::pmr::memory_resource"],
    ),
    ("tinyxml2", &["tinyxml2.h"], &["XMLVisitor", "XMLDocument"]),
    (
        "xerces",
        &[
            "xercesc/sax2/DefaultHandler.hpp",
            "xercesc/sax/InputSource.hpp",
            "xercesc/util/BinInputStream.hpp",
        ],
        &["xercesc::DefaultHandler", "InputSource", "XMLPlatformUtils"],
    ),
];

fn main() -> Result<(), Error> {
    let mut cpp = cc::Build::new();
    cpp.cpp(true).std("c++17").warnings(false);
    Import::new("cpp/sdk.h").class("sdk::*").clang_args(["-std=c++17"]).build("sdk")?;
    Import::new("cpp/sdk.h").check("tests/by_hand.rs").build("by_hand")?;
    import_random_classes()?;
    let mut sources = vec!["cpp/sdk.cpp".to_owned()];

    let has_libraries = env::var("TARGET").is_ok_and(|it| it == "x86_64-unknown-linux-gnu");
    if has_libraries {
        for (name, headers, classes) in LIBRARIES {
            let import = headers[1..].iter().copied().fold(Import::new(headers[0]), Import::header);
            classes.iter().copied().fold(import, Import::class).build(name)?;
        }
        // The C++ side of the tests with hand-written declarations.
        let users = ["box2d", "iostream", "memory_resource", "streambuf", "xerces"];
        sources.extend(users.map(|user| format!("../libraries/{user}/user.cpp")));
    }
    for source in &sources {
        println!("cargo::rerun-if-changed={source}");
    }
    cpp.files(sources).compile("users");
    for library in
        ["box2d", "leveldb", "snappy", "tinyxml2", "xerces-c"].iter().filter(|_| has_libraries)
    {
        println!("cargo::rustc-link-lib={library}");
    }
    Ok(())
}

/// `IMPORT_SEED` and `IMPORT_CLASSES` choose them.
fn import_random_classes() -> Result<(), Error> {
    let setting = |name: &str, default: u64| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var(name).map_or(default, |text| text.parse().expect("a number"))
    };
    let source = random::header(setting("IMPORT_SEED", 1), setting("IMPORT_CLASSES", 40));
    let header = PathBuf::from(env::var_os("OUT_DIR").expect("a build script")).join("random.h");
    // Cargo watches the header, so writing it every time would run this script every time.
    if fs::read_to_string(&header).ok().as_ref() != Some(&source) {
        fs::write(&header, source).expect("a writable OUT_DIR");
    }
    Import::new(header).class("*").clang_args(["-std=c++17"]).build("random")
}
