//! Builds the programs in `benches/workloads`, and measures their loops.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads");
const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed");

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

pub struct Program(PathBuf);

impl Program {
    /// Both halves, with g++ and libstdc++.
    pub fn with_gcc() -> Self {
        run(Command::new(env!("CARGO"))
            .args(["rustc", "--quiet", "--locked", "--release", "--crate-type=staticlib"])
            .args(["-p", "vtable-workloads", "--target-dir", OUTPUT]));
        let rust = format!("{OUTPUT}/release/libvtable_workloads.a");
        let whole = ["-Wl,--whole-archive", &rust, "-Wl,--no-whole-archive"];
        let comparator = format!("{SOURCES}/cpp/comparator.cpp");
        let own = ["-fno-devirtualize-speculatively", &comparator];
        Self::build("g++", &[&own[..], &whole, &["-lleveldb"]].concat())
    }

    /// The C++ half, with clang and libc++abi.
    pub fn with_clang() -> Self {
        Self::build("clang++-19", &["-stdlib=libc++"])
    }

    /// Each source becomes an object of its own, so no loop sees the functions that it calls.
    fn build(compiler: &str, arguments: &[&str]) -> Self {
        fs::create_dir_all(OUTPUT).expect("the target folder is writable");
        let program = Path::new(OUTPUT).join(format!("workloads-{compiler}"));
        run(Command::new(compiler)
            .args([
                "-std=c++17",
                "-O2",
                "-fno-unroll-loops",
                "-rdynamic",
                "-Wl,--strip-debug",
                "-o",
            ])
            .arg(&program)
            .args(["main", "classes", "loops"].map(|name| format!("{SOURCES}/cpp/{name}.cpp")))
            .args(arguments));
        Self(program)
    }

    pub fn measure(&self, workloads: &[Workload]) -> Vec<Cost> {
        let arguments = |operations: u64, rounds: u64| {
            [operations.to_string(), rounds.to_string()].into_iter().chain(workloads.concat())
        };
        let profiles = tempfile::tempdir().expect("a temporary folder");
        let profile = profiles.path().join("profile").display().to_string();
        run(Command::new("valgrind")
            .args(["--quiet", "--tool=callgrind", "--compress-strings=no"])
            .arg(format!("--callgrind-out-file={profile}"))
            .arg(&self.0)
            .args(arguments(COUNTED_OPERATIONS, 1)));
        let times = run(Command::new(&self.0).args(arguments(TIMED_OPERATIONS, TIMED_ROUNDS)));
        let cost = |(line, number): (&str, u32)| {
            let (result, nanoseconds) = line.split_once(' ').expect("a result and a time");
            let profile = fs::read_to_string(format!("{profile}.{number}")).expect("a profile");
            Cost {
                result: result.parse().expect("a result"),
                instructions: per_operation(&profile, "\ntotals: "),
                allocations: per_operation(&profile, "\ncfn=malloc\ncalls="),
                nanoseconds: nanoseconds.parse().expect("a time"),
            }
        };
        times.lines().zip(1..).map(cost).collect()
    }
}

/// Adds up the numbers that follow `label` in a callgrind profile.
fn per_operation(profile: &str, label: &str) -> u64 {
    let number = |rest: &str| rest.split_whitespace().next()?.parse::<u64>().ok();
    let total: u64 = profile.split(label).skip(1).map(|rest| number(rest).expect("a count")).sum();
    (total + COUNTED_OPERATIONS / 2) / COUNTED_OPERATIONS
}

fn run(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap_or_else(|error| {
        panic!("cannot run {:?}, which the benchmark needs: {error}", command.get_program())
    });
    assert!(output.status.success(), "{command:?} ended with {}", output.status);
    String::from_utf8(output.stdout).expect("the output is text")
}
