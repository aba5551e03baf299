//! Builds the programs in `benches/workloads`, and measures their loops.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads");
pub const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed");
/// The workspace's target folder, which has a build of the macros.
pub const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/..");

/// Enough operations that what precedes a loop rounds to nothing.
const COUNTED_OPERATIONS: u64 = 20_000;
/// Many short rounds, so that the best one has had the processor to itself.
const TIMED_OPERATIONS: u64 = 100_000;
const TIMED_ROUNDS: u64 = 40;

/// A loop and the factory of its objects, by their symbols.
pub type Workload = [String; 2];

/// The cost of one operation.
#[derive(Clone, Copy)]
pub struct Cost {
    /// What the loop returned, by which twins are shown to do the same work.
    pub result: i64,
    pub instructions: u64,
    pub allocations: u64,
    pub nanoseconds: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} / {:.1}", self.instructions, self.nanoseconds)?;
        if self.allocations > 0 { write!(formatter, " / {}", self.allocations) } else { Ok(()) }
    }
}

/// How a program is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    /// Both halves, with g++ and libstdc++.
    Gcc,
    /// The same with writable tables. Casts remember nothing of those, nor of a plug-in's.
    Uncached,
    /// The same without optimisation.
    Debug,
    /// The C++ half, with clang and libc++abi.
    Clang,
    /// The C++ half with g++, and `benches/peers`.
    Peers,
}

pub struct Program(PathBuf);

/// Returns the linker's arguments for all of a static library.
fn rust_library(arguments: &[&str], folder: &str, file: &str) -> Vec<String> {
    run(Command::new(env!("CARGO"))
        .args(["rustc", "--quiet", "--locked", "--crate-type=staticlib", "--target-dir", folder])
        .args(arguments));
    vec![format!("-Wl,--whole-archive,{folder}/{file},--no-whole-archive")]
}

fn workloads(profile: &str, folder: &str) -> Vec<String> {
    let arguments = ["-p", "vtable-workloads", "--profile", profile];
    let mut inputs = rust_library(&arguments, TARGET, &format!("{folder}/libvtable_workloads.a"));
    inputs.extend([format!("{SOURCES}/cpp/comparator.cpp"), "-lleveldb".into()]);
    inputs
}

fn peers() -> Vec<String> {
    let arguments = ["--release", "--manifest-path", &format!("{ROOT}/benches/peers/Cargo.toml")];
    rust_library(&arguments, &format!("{OUTPUT}/peers"), "release/libvtable_peers.a")
}

impl Program {
    /// Each source becomes an object of its own, so no loop sees the functions that it calls.
    pub fn new(build: Build) -> Self {
        const GCC: &str = "g++ -O2 -fno-devirtualize-speculatively";
        let (compiler, inputs) = match build {
            Build::Gcc | Build::Uncached => (GCC, workloads("release", "release")),
            Build::Debug => ("g++ -O0", workloads("dev", "debug")),
            Build::Clang => ("clang++-19 -O2 -stdlib=libc++", Vec::new()),
            Build::Peers => (GCC, peers()),
        };
        let mut words = compiler.split(' ');
        fs::create_dir_all(OUTPUT).expect("the target folder is writable");
        let program = Path::new(OUTPUT).join(format!("workloads-{build:?}"));
        run(Command::new(words.next().expect("a compiler"))
            .args(words)
            .args(["-std=c++17", "-fno-unroll-loops", "-rdynamic", "-Wl,--strip-debug", "-o"])
            .arg(&program)
            .args((build == Build::Uncached).then_some("-Wl,-z,norelro"))
            .args(["main", "classes", "loops"].map(|name| format!("{SOURCES}/cpp/{name}.cpp")))
            .args(inputs));
        Self(program)
    }

    /// Makes `thinning` times fewer operations than usual.
    pub fn measure(&self, workloads: &[Workload], thinning: u64) -> Vec<Cost> {
        let arguments = |operations: u64, rounds: u64| {
            [operations.to_string(), rounds.to_string()].into_iter().chain(workloads.concat())
        };
        let (counted, timed) = (COUNTED_OPERATIONS / thinning, TIMED_OPERATIONS / thinning);
        let profiles = tempfile::tempdir().expect("a temporary folder");
        let profile = profiles.path().join("profile").display().to_string();
        run(callgrind(&profile).arg(&self.0).args(arguments(counted, 1)));
        let times = run(Command::new(&self.0).args(arguments(timed, TIMED_ROUNDS)));
        let cost = |(line, number): (&str, u32)| {
            let (result, nanoseconds) = line.split_once(' ').expect("a result and a time");
            let profile = fs::read_to_string(format!("{profile}.{number}")).expect("a profile");
            let per_operation = |label| (total(&profile, label) + counted / 2) / counted;
            Cost {
                result: result.parse().expect("a result"),
                instructions: per_operation(INSTRUCTIONS),
                allocations: per_operation("\ncfn=malloc\ncalls="),
                nanoseconds: nanoseconds.parse().expect("a time"),
            }
        };
        times.lines().zip(1..).map(cost).collect()
    }
}

/// The label of all instructions in a profile.
pub const INSTRUCTIONS: &str = "\ntotals: ";

/// Awaits the program and its arguments.
pub fn callgrind(profile: &str) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--tool=callgrind", "--compress-strings=no"]);
    command.arg(format!("--callgrind-out-file={profile}"));
    command
}

/// Adds up the numbers that follow `label` in a callgrind profile.
pub fn total(profile: &str, label: &str) -> u64 {
    let number = |rest: &str| rest.split_whitespace().next()?.parse::<u64>().ok();
    profile.split(label).skip(1).map(|rest| number(rest).expect("a count")).sum()
}

/// Runs a tool and returns what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap_or_else(|error| {
        panic!("cannot run {:?}, which the benchmark needs: {error}", command.get_program())
    });
    assert!(output.status.success(), "{command:?} ended with {}", output.status);
    String::from_utf8(output.stdout).expect("the output is text")
}
