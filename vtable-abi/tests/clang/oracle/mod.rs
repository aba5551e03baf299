//! Runs clang and answers questions from its output.

mod code;
mod data;
mod dumps;

pub use code::{Address, Body, Call, Lookup};
pub use data::{Data, Value};
pub use dumps::{Entry, Layout, Table, UNUSED};

use crate::{program::Program, source};
use std::collections::{BTreeMap, HashMap};
use std::{env, fs, process::Command};
use vtable_abi::ClassId;

/// Clang, for one target.
#[derive(Clone, Copy)]
pub struct Clang<'a> {
    pub triple: &'a str,
    pub pointer_size: usize,
}

/// The errors and notes for each class that has errors.
pub type Errors = BTreeMap<ClassId, String>;

/// What clang emitted for a program.
pub struct Oracle {
    tables: HashMap<dumps::Owner, Vec<Table>>,
    code: code::Code,
    pub data: Data,
}

impl Clang<'_> {
    /// The layouts by class name. With code generation, this dump would also print syntax trees.
    pub fn lay_out(self, program: &Program) -> (HashMap<String, Layout>, Errors) {
        let arguments = ["-fsyntax-only", "-Xclang", "-fdump-record-layouts"];
        let (dump, _, errors) = self.run(&source::declarations(program), &arguments);
        (dumps::layouts(&dump), errors)
    }

    pub fn compile(
        self,
        program: &Program,
        classes: impl Iterator<Item = ClassId>,
    ) -> Result<Oracle, Errors> {
        let arguments = ["-S", "-emit-llvm", "-Xclang", "-fdump-vtable-layouts"];
        let (dump, ir, errors) = self.run(&source::definitions(program, classes), &arguments);
        let Some(ir) = ir else { return Err(errors) };
        Ok(Oracle {
            tables: dumps::tables(&dump),
            code: code::Code::parse(&ir, self.pointer_size),
            data: Data::parse(&ir, self.pointer_size),
        })
    }

    /// Returns what was printed, the IR if there is any, and the errors.
    fn run(self, source: &str, arguments: &[&str]) -> (String, Option<String>, Errors) {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("classes.cpp"), source).unwrap();
        let compiler = env::var("CLANG").unwrap_or_else(|_| "clang++-19".into());
        let output = Command::new(&compiler)
            .current_dir(&directory)
            .arg(format!("--target={}", self.triple))
            .args(["-std=c++17", "-w", "-fno-exceptions", "-fdiscard-value-names", "classes.cpp"])
            .args(["-ferror-limit=0", "-fno-caret-diagnostics", "-Xclang", "-disable-llvm-passes"])
            // Old macOS lacks the aligned `operator delete`, which no table mentions.
            .arg("-fno-aligned-allocation")
            .args(arguments)
            .output()
            .unwrap_or_else(|error| {
                panic!("cannot run {compiler}; install it or set CLANG: {error}")
            });
        let messages = String::from_utf8_lossy(&output.stderr);
        let (mut errors, mut class) = (Errors::new(), None);
        for line in messages.lines() {
            if line.contains(" error: ") {
                class = line.split(':').next().and_then(|file| file.parse().ok());
            }
            let class = class.unwrap_or_else(|| panic!("{compiler} failed:\n{messages}"));
            errors.entry(class).or_default().extend([line, "\n"]);
        }
        assert_eq!(output.status.success(), errors.is_empty(), "{compiler}:\n{messages}");
        let ir = fs::read_to_string(directory.path().join("classes.ll")).ok();
        (String::from_utf8(output.stdout).unwrap(), ir, errors)
    }
}

impl Oracle {
    /// The tables of a class or, given the name and offset of a base, its construction tables.
    pub fn tables(&self, class: String, base: Option<(String, i64)>) -> &[Table] {
        self.tables.get(&(class, base)).map_or(&[], Vec::as_slice)
    }

    /// The symbols that hold the body of a method, or of the constructor for `None`.
    pub fn symbols(&self, class: ClassId, method: Option<usize>) -> &[String] {
        let probe = source::body_probe(class, method);
        self.code.callers.get(&probe).unwrap_or_else(|| panic!("nothing calls {probe}"))
    }

    pub fn body(&self, symbol: &str) -> Body {
        self.code.body(symbol)
    }

    /// The variants of the class's constructor that hold its code.
    pub fn constructors(&self, program: &Program, class: ClassId) -> Vec<Body> {
        if program[class].omits_constructor {
            return vec![self.body(&self.body(&source::object_probe(class)).callees[0])];
        }
        self.symbols(class, None).iter().map(|symbol| self.body(symbol)).collect()
    }

    /// How a method is called, unless that is done directly.
    pub fn call(&self, class: ClassId, method: usize) -> Option<Call> {
        self.body(&source::call_probe(class, method)).call
    }

    /// The symbol of a class's `type_info`.
    pub fn type_info(&self, class: ClassId) -> String {
        match &self.data.global(&source::type_probe(class)).values[..] {
            [Value::Pointer(symbol, 0)] => symbol.clone(),
            other => panic!("typeid gave {other:?}"),
        }
    }
}
