//! The time and memory of debug builds, and of `cargo vtable`.
//!
//! Each cell is elapsed seconds / CPU seconds / peak megabytes.

mod hierarchy;
mod package;

use crate::{
    program::{OUTPUT, ROOT},
    report::{Report, print_table},
};
use hierarchy::Hierarchy;
use package::{Cost, Package};
use std::sync::LazyLock;

const PEERS_LOCK: &str = "benches/peers/Cargo.lock";

/// The small crate with each library, built, and what that cost. Later tables reuse the dependencies.
static OURS: LazyLock<(Package, Cost)> = LazyLock::new(|| {
    // Cargo builds a dependency from a registry so, as it does the peers.
    let profile = "[profile.dev.package.'*']\nincremental = false";
    let path = format!("{ROOT}/vtable-rt");
    small("vtable-rt", &format!("vtable-rt.path = {path:?}\n{profile}"), "Cargo.lock", None)
});
static VTABLE_RS: LazyLock<(Package, Cost)> =
    LazyLock::new(|| small("vtable-rs", "vtable-rs = '0.1'", PEERS_LOCK, None));

/// A library that implements one C++ interface. `glue` gives the `cc::Build` of its build script.
fn small(name: &str, dependencies: &str, lock: &str, glue: Option<&str>) -> (Package, Cost) {
    let package = Package::new(name, dependencies, lock);
    package.copy(&format!("benches/small/{name}.rs"), "src/lib.rs");
    for header in ["listener.h", "adapter.h"] {
        package.copy(&format!("benches/small/{header}"), &format!("src/{header}"));
    }
    if let Some(glue) = glue {
        package.write("build.rs", &format!("fn main() {{ {glue}.compile(\"glue\") }}"));
    }
    let cost = package.build_clean();
    (package, cost)
}

fn row(title: &str, costs: &[Cost]) -> Vec<String> {
    [title.to_owned()].into_iter().chain(costs.iter().map(Cost::to_string)).collect()
}

fn with_gcc(hierarchy: &Hierarchy) -> Cost {
    OURS.0.write("twin.cpp", &hierarchy.cpp_program());
    OURS.0.run("g++", &["-g", "-w", "twin.cpp", "-o", "twin"])
}

pub fn clean(_: &mut Report) {
    let cxx = small(
        "cxx",
        "cxx = '1'\n[build-dependencies]\ncxx-build = '1'",
        PEERS_LOCK,
        Some(r#"cxx_build::bridge("src/lib.rs").include("src")"#),
    );
    let autocxx = small(
        "autocxx",
        "autocxx = '0.30'\ncxx = '1'\n[build-dependencies]\nautocxx-build = '0.30'",
        PEERS_LOCK,
        Some(r#"autocxx_build::Builder::new("src/lib.rs", ["src"]).build().unwrap()"#),
    );
    let all = [&*OURS, &*VTABLE_RS, &cxx, &autocxx];
    let edited = all.map(|it| it.0.edit("src/lib.rs", "+ self.offset", "- self.offset"));
    print_table(
        &["Small crate", "vtable-rt", "vtable-rs", "cxx", "autocxx"],
        [row("Clean build", &all.map(|it| it.1)), row("After a one-line edit", &edited)],
    );
}

pub fn many(_: &mut Report) {
    let (ours, peer, bare) = (&OURS.0, &VTABLE_RS.0, &Package::new("bare", "", "Cargo.lock"));
    let build = |count| {
        let chains = Hierarchy::chains(count);
        let [own, peers] = [chains.program(), chains.vtable_rs_program()];
        [
            ours.build_program(&own),
            peer.build_program(&peers),
            bare.build_program(&chains.bare_program()),
            with_gcc(&chains),
        ]
    };
    let first = build(200);
    let [own, peers, least] =
        [ours, peer, bare].map(|it| it.edit("src/main.rs", "self.v + a", "self.v - a"));
    print_table(
        &["Classes", "vtable-rt", "vtable-rs", "No library", "g++"],
        [
            row("200", &first),
            row("200, after a one-line edit", &[own, peers, least, first[3]]),
            row("2,000", &build(2000)),
        ],
    );
}

pub fn shapes(_: &mut Report) {
    let measure = |title, shape: fn(usize) -> Hierarchy, size: usize| {
        let shapes = [size / 2, size].map(shape);
        let [half, full] = shapes.each_ref().map(|it| OURS.0.build_program(&it.program()));
        OURS.0.run("target/debug/user", &[]);
        row(title, &[half, full, with_gcc(&shapes[0]), with_gcc(&shapes[1])])
    };
    print_table(
        &["Shape", "Half the size", "Full size", "g++, half", "g++, full"],
        [
            measure("Depth 64", Hierarchy::deep, 64),
            measure("1,000 virtuals, all overridden", Hierarchy::wide, 1000),
            measure("32 bases", Hierarchy::joined, 32),
            measure("16 stacked virtual diamonds", Hierarchy::diamonds, 16),
        ],
    );
}

pub fn commands(_: &mut Report) {
    let (package, manifest) = (&OURS.0, format!("{ROOT}/Cargo.toml"));
    let target = &format!("{OUTPUT}/cargo-vtable");
    let build = ["build", "--quiet", "--locked", "--release", "--package", "cargo-vtable"];
    let place = ["--manifest-path", &manifest, "--target-dir", target];
    package.run(env!("CARGO"), &[&build[..], &place].concat());
    let run =
        |arguments: &[&str]| package.run(&format!("{target}/release/cargo-vtable"), arguments);

    // The first round builds what `header` depends on.
    let [_, small, large] = [1, 5, 200].map(|count| {
        let chains = Hierarchy::chains(count);
        package.write("src/main.rs", "fn main() {}");
        package.write("src/lib.rs", &chains.declarations(true));
        with_gcc(&chains);
        [&["header"][..], &["import", "twin.cpp", "--class", "C*"], &["inspect", "twin"]].map(run)
    });
    let commands = ["`header`, with its build", "`import`", "`inspect`"].into_iter().enumerate();
    print_table(
        &["`cargo vtable`", "5 classes", "200 classes"],
        commands.map(|(index, command)| row(command, &[small[index], large[index]])),
    );
}
