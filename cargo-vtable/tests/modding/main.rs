//! Mods for a stripped, optimised program: `examples/mod`, and one made of `inspect`'s own output.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use object::{Object, ObjectSymbol};
use serde_json::Value;
use vtable_test_support::{HOST, ROOT, cargo, run, target_folder};

const START: &str = "\
[0] welcome
event 0 fires
nobody hears the gate open
nobody hears the gate close
";
const UNMODDED: &str = "\
foe (a Foe) has 89 left, stats 26, saves v3 89 89
foe drops 100 gold
";
const MODDED: &str = "\
tick 1
[1] arena::Foe : arena::Actor, arena::Saveable has 100 health
[1] it saves 100
event 22 fires
event 22 fires
foe (a Foe) has 96 left, stats 26, saves v3 96 96
boss (a kind of Foe) has 475 left, stats 26, saves v3 -475 -475
foe drops 500 gold
foe drops 100 gold
";
const PROBED: &str = "\
foe rests
tick 1
nobody hears the gate close
";

#[derive(Clone, Copy)]
enum Toolchain {
    /// A compiler and its flags.
    Linux(&'static [&'static str]),
    Msvc(&'static str),
}

fn script(name: &str, target: &str) -> Command {
    let mut command = Command::new(format!("{ROOT}/scripts/cross/{name}"));
    command.arg(target);
    command
}

fn inspect(program: &Path, format: &str) -> String {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_cargo-vtable"));
    run(tool.args(["inspect", "--format", format]).arg(program))
}

/// A program, and the copy that still has its symbols.
struct Program {
    stripped: PathBuf,
    full: PathBuf,
}

impl Toolchain {
    fn compile(self, source: &str, stripped: PathBuf, flags: &[&str]) -> Program {
        let (source, full) = (format!("{ROOT}/{source}"), stripped.with_extension("full"));
        match self {
            Self::Linux(line) => run(Command::new(line[0])
                .args(&line[1..])
                .args(["-O2", &source, "-o"])
                .arg(&full)
                .args(flags)),
            Self::Msvc(target) => run(script("msvc-program.sh", target)
                .args(["build", &source])
                .arg(&full)
                .args(flags)),
        };
        run(Command::new("llvm-strip-19").arg(&full).arg("-o").arg(&stripped));
        Program { stripped, full }
    }

    /// Builds a package in the workspace's own folder, and copies its library to `folder`.
    fn build_mod(self, package: &str, folder: &Path, inputs: &[(&str, PathBuf)]) -> PathBuf {
        // Both Linux toolchains have cargo write the same file.
        static BUILDS: Mutex<()> = Mutex::new(());
        let _turn = BUILDS.lock();
        let name = package.replace('-', "_");
        let (mut cargo, built) = match self {
            Self::Linux(_) => (cargo(HOST), format!("debug/lib{name}.so")),
            Self::Msvc(target) => (cargo(target), format!("{target}/debug/{name}.dll")),
        };
        cargo.envs(inputs.iter().cloned());
        cargo.args(["rustc", "-p", package, "--"]);
        run(cargo.args(inputs.first().map(|_| "--cfg=generated")));
        let copy = folder.join(Path::new(&built).file_name().unwrap());
        fs::copy(target_folder().join(built), &copy).unwrap();
        copy
    }

    /// The exit code, and what it prints to its standard output and error.
    fn play(self, program: &Program, library: &Path) -> (Option<i32>, String, String) {
        let mut command = match self {
            Self::Linux(_) => Command::new(&program.stripped),
            Self::Msvc(target) => {
                let mut wine = script("msvc-program.sh", target);
                wine.arg("run").arg(&program.stripped);
                wine
            }
        };
        command.current_dir(library.parent().unwrap());
        command.arg(Path::new(".").join(library.file_name().unwrap()));
        let output = command.output().unwrap();
        let [printed, errors] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).replace('\r', ""));
        (output.status.code(), printed, errors)
    }
}

/// Writes what a mod's author would find in a disassembler.
fn write_addresses(program: &Program, tick: usize) {
    let bytes = fs::read(&program.full).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let function = |symbols: [&str; 2]| {
        // g++ adds copies with other parameters, under suffixes like `.isra.0`.
        let is_wanted =
            |name: &str| !name.contains('.') && symbols.iter().any(|start| name.starts_with(start));
        let symbol = file.symbols().find(|symbol| symbol.name().is_ok_and(is_wanted));
        symbol.expect(symbols[0]).address() - file.relative_address_base()
    };
    let constructor = function(["_ZN5arena3FoeC", "??0Foe@arena@@"]);
    let announce = function(["_ZN5arena5World8announce", "?announce@World@arena@@"]);
    let found: Value = serde_json::from_str(&inspect(&program.stripped, "json")).unwrap();
    let event = found["classes"].as_array().unwrap().iter().find(|it| it["name"] == "arena::Event");
    let table = event.unwrap()["tables"][0]["address"].as_u64().unwrap();
    let text = format!(
        "Foe::Foe {constructor:x}\nWorld::announce {announce:x}\nEvent::table {table:x}\nWorld::tick {tick:x}\n"
    );
    fs::write(program.stripped.with_extension("addresses"), text).unwrap();
}

fn check(toolchain: Toolchain) {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let folder = folder.path();
    let arena = |name, flags| toolchain.compile("examples/mod/arena.cpp", folder.join(name), flags);
    let (first, next) = (arena("first.exe", &[]), arena("next.exe", &["-DNEXT"]));
    let stripped = fs::read(&first.stripped).unwrap();
    assert_eq!(object::File::parse(&*stripped).unwrap().symbols().count(), 0);

    let expect = |program: &Program, library: &Path, code: i32, text: &[&str]| {
        let (ended, printed, errors) = toolchain.play(program, library);
        assert_eq!((ended, printed), (Some(code), text.concat()), "{errors}");
        errors
    };
    let library = toolchain.build_mod("arena-mod", folder, &[]);
    for (program, tick) in [(&first, 5), (&next, 6)] {
        write_addresses(program, tick);
        expect(program, &library, 0, &[START, MODDED]);
    }

    fs::write(next.stripped.with_extension("addresses"), "World::tick 6\r\n").unwrap();
    let errors = expect(&next, &library, 1, &[START, UNMODDED]);
    let missing = "the address of `arena::World::announce` (not listed for this build)";
    assert!(errors.contains(missing), "{errors}");

    let zoo =
        toolchain.compile("cargo-vtable/tests/inspect/cpp/zoo.cpp", folder.join("zoo"), &["-w"]);
    let [stripped, full] = [&zoo.stripped, &zoo.full].map(|it| inspect(it, "rust"));
    let zoo = format!("mod stripped {{\n{stripped}}}\nmod full {{\n{full}}}\n");
    let inputs = [("ARENA", inspect(&first.stripped, "rust")), ("ZOO", zoo)].map(|(name, code)| {
        let path = folder.join(format!("{name}.rs"));
        fs::write(&path, code).unwrap();
        (name, path)
    });
    let library = toolchain.build_mod("probe", folder, &inputs);
    expect(&first, &library, 0, &[START, PROBED, UNMODDED]);
}

#[test]
fn gcc_and_libstdcxx() {
    check(Toolchain::Linux(&["g++"]));
}

#[test]
fn clang_and_libcxx() {
    check(Toolchain::Linux(&["clang++-19", "-stdlib=libc++"]));
}

#[test]
fn msvc_64_bit() {
    check(Toolchain::Msvc("x86_64-pc-windows-msvc"));
}

#[test]
fn msvc_32_bit() {
    check(Toolchain::Msvc("i686-pc-windows-msvc"));
}
