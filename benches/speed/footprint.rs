//! What a class adds to a program: bytes, and instructions before `main`.
//!
//! Each figure is the difference between two programs, divided by their difference in classes.

use crate::{
    program::{INSTRUCTIONS, OUTPUT, ROOT, TARGET, callgrind, run, total},
    report::{Report, print_table},
};
use std::{fs, process::Command};

const DEPTH: usize = 5;
const METHODS: usize = 10;
const FEW: usize = 2 * DEPTH;
const MANY: usize = 10 * DEPTH;

/// Chains of classes that each override every method. Given an argument, the program makes the
/// first `used` and prints a sum of calls and the size of the deepest class.
#[derive(Clone, Copy)]
struct Source {
    name: &'static str,
    declared: usize,
    used: usize,
    has_runtime: bool,
}

const SOURCES: [Source; 5] = [
    Source { name: "few", declared: FEW, used: FEW, has_runtime: true },
    Source { name: "many", declared: MANY, used: MANY, has_runtime: true },
    Source { name: "unused", declared: MANY, used: FEW, has_runtime: true },
    Source { name: "few_alone", declared: FEW, used: FEW, has_runtime: false },
    Source { name: "many_alone", declared: MANY, used: MANY, has_runtime: false },
];

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Differs for each method, so that no two bodies are merged.
fn factor(class: usize, method: usize) -> usize {
    1001 + 2 * (class * METHODS + method)
}

impl Source {
    fn rust(self) -> String {
        let class = |class: usize| {
            let (kind, base, build) = match class % DEPTH {
                0 => ("virt", String::new(), String::new()),
                _ => (
                    "overrides",
                    format!("#[base] base: Class{},", class - 1),
                    format!("base: Class{}::new(value),", class - 1),
                ),
            };
            let methods = each(METHODS, |method| {
                let factor = factor(class, method);
                format!(
                    "#[{kind}] fn method{method}(&self, n: i32) -> i32 {{ self.value * {factor} + n }}\n"
                )
            });
            format!(
                "#[class] struct Class{class} {{ {base} value: i32 }}
                 #[methods] impl Class{class} {{
                     fn new(value: i32) -> impl Ctor<Self> {{ ctor!(Self {{ {build} value }}) }}
                     #[{kind}] fn drop(&self) {{}}
                     {methods}
                 }}\n"
            )
        };
        let factories = each(self.used, |class| {
            let root = class - class % DEPTH;
            format!(
                "|n| Owned::into_raw(Owned::upcast::<Class{root}>(Owned::new(Class{class}::new(n)))).cast(),\n"
            )
        });
        let runtime = match self.has_runtime {
            true => {
                "#[link(name = \"stdc++\")] unsafe extern \"C\" { safe fn __cxa_get_globals(); } __cxa_get_globals();"
            }
            false => "",
        };
        format!(
            "#![allow(dead_code)] use vtable_rt::prelude::*; {}
             static FACTORIES: [fn(i32) -> *mut Class0; {}] = [{factories}];
             fn main() {{
                 if std::env::args().len() == 1 {{ return; }}
                 {runtime}
                 let factories = std::hint::black_box(&FACTORIES[..]);
                 // SAFETY: the roots of the chains are alike.
                 let sum: i32 = factories.iter().map(|make| unsafe {{ &*make(1) }}.method3(7)).sum();
                 println!(\"{{sum}} {{}}\", layout::<Class{}>().size());
             }}",
            each(self.declared, class),
            self.used,
            DEPTH - 1,
        )
    }

    fn cpp(self) -> String {
        let class = |class: usize| {
            let (base, build) = match class % DEPTH {
                0 => (String::new(), String::new()),
                _ => (format!(": Class{}", class - 1), format!("Class{}(n),", class - 1)),
            };
            let methods = each(METHODS, |method| {
                let factor = factor(class, method);
                format!(
                    "virtual int method{method}(int n) const {{ return value * {factor} + n; }}\n"
                )
            });
            format!(
                "struct Class{class} {base} {{
                     Class{class}(int n) : {build} value(n) {{}}
                     virtual ~Class{class}() {{}}
                     {methods} int value;
                 }};\n"
            )
        };
        let factories = each(self.used, |class| {
            format!("[](int n) -> void * {{ return new Class{class}(n); }},\n")
        });
        format!(
            "#include <cstdio>\n{}
             void *(*volatile factories[])(int) = {{{factories}}};
             int main(int argc, char **) {{
                 if (argc == 1) return 0;
                 int sum = 0;
                 for (auto make : factories) sum += static_cast<Class0 *>(make(1))->method3(7);
                 std::printf(\"%d %zu\\n\", sum, sizeof(Class{}));
             }}",
            each(self.declared, class),
            DEPTH - 1,
        )
    }
}

struct Footprint {
    /// Of everything that is loaded: code, data, unwinding tables and relocations.
    bytes: f64,
    start_up: f64,
    output: String,
}

impl Footprint {
    fn of(program: &str) -> Self {
        let sizes = run(Command::new("size").arg(program));
        let numbers = sizes.lines().nth(1).expect("a line of sizes").split_whitespace();
        let profile = format!("{program}.profile");
        run(callgrind(&profile).arg(program));
        Self {
            bytes: numbers.take(2).map(|it| it.parse::<f64>().expect("a size")).sum(),
            start_up: total(&fs::read_to_string(profile).expect("a profile"), INSTRUCTIONS) as f64,
            output: run(Command::new(program).arg("work")),
        }
    }
}

/// Leaves an unchanged file alone, so that cargo does not build it again.
fn write(path: String, text: &str) {
    if fs::read_to_string(&path).ok().as_deref() != Some(text) {
        fs::write(path, text).expect("the target folder is writable");
    }
}

fn rust_programs(folder: &str) -> [Footprint; 5] {
    let manifest = format!(
        "package = {{ name = 'footprint', edition = '2024' }}
         dependencies.vtable-rt.path = '{ROOT}/vtable-rt'
         workspace = {{}}"
    );
    write(format!("{folder}/Cargo.toml"), &manifest);
    fs::copy(format!("{ROOT}/Cargo.lock"), format!("{folder}/Cargo.lock")).expect("a lock file");
    for source in SOURCES {
        write(format!("{folder}/src/bin/{}.rs", source.name), &source.rust());
    }
    run(Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--target-dir", TARGET])
        .current_dir(folder));
    SOURCES.map(|source| Footprint::of(&format!("{TARGET}/release/{}", source.name)))
}

fn cpp_programs(folder: &str) -> [Footprint; 3] {
    [0, 1, 2].map(|index| {
        let program = format!("{folder}/{}", SOURCES[index].name);
        write(format!("{program}.cpp"), &SOURCES[index].cpp());
        run(Command::new("g++").args(["-O2", "-o", &program, &format!("{program}.cpp")]));
        Footprint::of(&program)
    })
}

pub fn measure(report: &mut Report) {
    let folder = format!("{OUTPUT}/footprint");
    fs::create_dir_all(format!("{folder}/src/bin")).expect("the target folder is writable");
    let (cpp, rust) = (cpp_programs(&folder), rust_programs(&folder));
    for (cpp, rust) in cpp.iter().zip(&rust) {
        assert_eq!(cpp.output, rust.output, "the sums of calls, and the objects' sizes");
    }
    let per_class = |programs: &[Footprint], [few, many]: [usize; 2], of: fn(&Footprint) -> f64| {
        ((of(&programs[many]) - of(&programs[few])) / (MANY - FEW) as f64).round() as i64
    };
    let row = |heading: &str, in_cpp, in_rust, of| {
        let figures = [per_class(&cpp, in_cpp, of), per_class(&rust, in_rust, of)];
        vec![heading.into(), figures[0].to_string(), figures[1].to_string()]
    };
    let size = |it: &Footprint| it.output.split_whitespace().last().expect("a size").to_owned();
    let rows = [
        vec!["Bytes of an object at depth 5".into(), size(&cpp[0]), size(&rust[0])],
        row("Bytes in the program", [0, 1], [0, 1], |it| it.bytes),
        row("Bytes in the program, if unused", [0, 2], [0, 2], |it| it.bytes),
        row("Instructions at start-up", [0, 1], [0, 1], |it| it.start_up),
        row("The same, with no C++ runtime for Rust", [0, 1], [3, 4], |it| it.start_up),
    ];
    print_table(&["Per class of 10 methods", "g++", "Rust"], rows);
    let [in_cpp, in_rust] = [&cpp[..], &rust].map(|it| per_class(it, [0, 1], |it| it.bytes));
    if in_rust * 5 > in_cpp * 6 {
        report.misses.push("a class takes at most 1.2 times g++'s bytes".into());
    }
    // Padding varies by a few bytes from program to program.
    if per_class(&rust, [0, 2], |it| it.bytes) > 16 {
        report.misses.push("unused classes are dropped".into());
    }
}
