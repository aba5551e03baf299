//! Runs clang and answers questions from its output.

mod code;
mod data;
mod dumps;

pub use code::{Body, Call};
pub use data::{Global, Value};
pub use dumps::{Entry, Layout};

use crate::{program::Program, source};
use std::collections::HashMap;
use std::{env, fs, path::Path, process::Command};
use vtable_abi::{ClassId, names::TableSymbol};

pub struct Oracle {
    layouts: HashMap<String, Layout>,
    tables: HashMap<String, Vec<Vec<Entry>>>,
    code: code::Code,
    data: data::Data,
}

impl Oracle {
    pub fn ask(program: &Program, triple: &str, pointer_size: usize, origin: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("classes.cpp"), source::translation_unit(program)).unwrap();
        let run = |arguments: &[&str]| clang(directory.path(), triple, arguments, origin);
        // With code generation, this dump would also print the syntax tree of every class.
        let layouts = run(&["-fsyntax-only", "-Xclang", "-fdump-record-layouts"]);
        let tables = run(&["-S", "-emit-llvm", "-Xclang", "-fdump-vtable-layouts"]);
        let ir = fs::read_to_string(directory.path().join("classes.ll")).unwrap();
        Self {
            layouts: dumps::layouts(&layouts),
            tables: dumps::tables(&tables),
            code: code::Code::parse(&ir),
            data: data::Data::parse(&ir, pointer_size),
        }
    }

    pub fn layout(&self, class: &str) -> &Layout {
        self.layouts.get(class).unwrap_or_else(|| panic!("clang did not lay out {class}"))
    }

    /// The slots of each table of a class.
    pub fn tables(&self, class: &str) -> &[Vec<Entry>] {
        self.tables.get(class).map_or(&[], Vec::as_slice)
    }

    /// The definition of a method, or of the constructor for `None`.
    pub fn body(&self, class: ClassId, method: Option<usize>) -> &Body {
        let probe = source::body_probe(class, method);
        self.code.bodies.get(&probe).unwrap_or_else(|| panic!("nothing calls {probe}"))
    }

    /// How a method is called, unless that is done directly.
    pub fn call(&self, class: ClassId, method: usize) -> Option<Call> {
        let probe = source::call_probe(class, method);
        *self.code.calls.get(&probe).unwrap_or_else(|| panic!("clang did not define {probe}"))
    }

    pub fn global(&self, symbol: &str) -> &Global {
        self.data.global(symbol)
    }

    pub fn words_before(&self, table: &TableSymbol, count: usize) -> &[Value] {
        self.data.words_before(table, count)
    }

    /// The symbol of a class's `type_info`.
    pub fn type_info(&self, class: ClassId) -> String {
        match &self.global(&source::type_probe(class)).values[..] {
            [Value::Pointer(symbol, 0)] => symbol.clone(),
            other => panic!("typeid gave {other:?}"),
        }
    }
}

fn clang(directory: &Path, triple: &str, arguments: &[&str], origin: &str) -> String {
    let compiler = env::var("CLANG").unwrap_or_else(|_| "clang++-19".into());
    let output = Command::new(&compiler)
        .current_dir(directory)
        .arg(format!("--target={triple}"))
        .args(["-std=c++17", "-w", "-fno-exceptions", "-fdiscard-value-names", "classes.cpp"])
        // Old macOS lacks the aligned `operator delete`, which no table mentions.
        .arg("-fno-aligned-allocation")
        .args(arguments)
        .output()
        .unwrap_or_else(|error| panic!("cannot run {compiler}; install it or set CLANG: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{compiler} failed for {triple} ({origin}):\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}
