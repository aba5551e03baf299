//! Builds many families into one program, runs it, and says how each fared.

use crate::{cpp, rust, text::list};
use conformance_harness::family::{ClassId, Family};
use regex_lite::Regex;
use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

/// Errors with which a compiler may refuse valid C++, and the reason to count them under.
const REFUSALS: [(&str, &str); 3] = [
    ("introduced via covariant thunks", "clang-cl refuses a covariant diamond"),
    (
        "the Microsoft ABI cannot give one virtual base the covariant results",
        "we refuse a covariant diamond that clang-cl accepts",
    ),
    ("clang-cl loses the covariant slot of", "we refuse a slot after one that clang-cl loses"),
];

#[derive(Clone)]
pub enum Verdict {
    Passed(Counts),
    /// The ABI cannot express it, for this reason.
    Refused(&'static str),
    Failed(Failure),
}

#[derive(Clone, Default)]
pub struct Counts {
    /// The classes that were constructed, if only as a base or member.
    pub classes: usize,
    pub objects: usize,
    pub comparisons: usize,
    /// The steps in which C++ failed against itself, by reason.
    pub aside: BTreeMap<String, usize>,
}

#[derive(Clone)]
pub struct Failure {
    /// The class whose object showed it. A failure to build has none.
    pub class: Option<ClassId>,
    pub message: String,
}

pub struct Toolchain {
    /// The command that stands for `cargo`.
    pub cargo: Vec<OsString>,
    pub is_release: bool,
    /// Where the sources go.
    pub folder: PathBuf,
}

pub fn namespace(number: usize) -> String {
    format!("family{number:03}")
}

impl Toolchain {
    /// Fails only for what no family is to blame for.
    pub fn check(&self, families: &[Family]) -> Result<Vec<Verdict>, String> {
        let mut verdicts: Vec<Option<Verdict>> = vec![None; families.len()];
        loop {
            let open: Vec<usize> =
                (0..families.len()).filter(|&at| verdicts[at].is_none()).collect();
            if open.is_empty() {
                return Ok(verdicts.into_iter().flatten().collect());
            }
            let batch: Vec<&Family> = open.iter().map(|&at| &families[at]).collect();
            self.write(&batch).map_err(|error| format!("{}: {error}", self.folder.display()))?;
            for (number, verdict) in self.run(batch.len())? {
                verdicts[open[number]] = Some(verdict);
            }
        }
    }

    fn write(&self, families: &[&Family]) -> std::io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let (mut includes, mut modules) = ("#include \"driver.h\"\n".to_owned(), String::new());
        for (number, family) in families.iter().enumerate() {
            let name = namespace(number);
            let path = self.folder.join(&name);
            fs::write(path.with_extension("cpp"), cpp::source(family, &name))?;
            fs::write(path.with_extension("rs"), rust::source(family, &name))?;
            includes += &format!("#include \"{name}.cpp\"\n");
            modules += &format!("#[allow(warnings, dangerous_implicit_autorefs)]\nmod {name};\n");
        }
        let compiled = list((0..families.len()).map(|at| format!("{}::COMPILED", namespace(at))));
        modules += &format!("static FAMILIES: [Compiled; {}] = [{compiled}];\n", families.len());
        fs::write(self.folder.join("batch.cpp"), includes)?;
        fs::write(self.folder.join("batch.rs"), modules)
    }

    fn cargo_run(&self, first: usize) -> Result<Output, String> {
        let mut cargo = Command::new(&self.cargo[0]);
        cargo.args(&self.cargo[1..]).args([
            "run",
            "--quiet",
            "--locked",
            "-p",
            "conformance-program",
        ]);
        cargo.args(self.is_release.then_some("--release")).arg("--").arg(first.to_string());
        cargo.env("CONFORMANCE_BATCH", &self.folder);
        cargo.output().map_err(|error| format!("{cargo:?}: {error}"))
    }

    /// The verdicts on all families, or on those that keep the program from building.
    fn run(&self, count: usize) -> Result<BTreeMap<usize, Verdict>, String> {
        let mut verdicts = BTreeMap::new();
        while verdicts.len() < count {
            let output = self.cargo_run(verdicts.len())?;
            let errors = String::from_utf8_lossy(&output.stderr);
            if output.stdout.is_empty() {
                return blame(&errors);
            }
            let (mut family, mut class, mut counts) = (0, None, Counts::default());
            for line in String::from_utf8_lossy(&output.stdout).lines() {
                let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
                let numbers: Vec<usize> = rest.split(' ').map_while(|it| it.parse().ok()).collect();
                match (word, &numbers[..]) {
                    ("at", &[number, id]) => (family, class) = (number, Some(id)),
                    ("aside", &[steps]) => {
                        let reason = rest.split_once(' ').unwrap_or_default().1;
                        counts.aside.insert(reason.into(), steps);
                    }
                    ("passed", &[classes, objects, comparisons]) => {
                        let aside = std::mem::take(&mut counts.aside);
                        let counts = Counts { classes, objects, comparisons, aside };
                        verdicts.insert(family, Verdict::Passed(counts));
                    }
                    ("failed", _) => {
                        let failure = Failure { class, message: rest.into() };
                        verdicts.insert(family, Verdict::Failed(failure));
                    }
                    _ => return Err(format!("the program printed `{line}`")),
                }
            }
            if !output.status.success() {
                let message = format!("the program died ({}) {errors}", output.status);
                verdicts.insert(family, Verdict::Failed(Failure { class, message }));
            }
        }
        Ok(verdicts)
    }
}

/// Finds the families that a failed build's messages name, by file or by symbol.
fn blame(errors: &str) -> Result<BTreeMap<usize, Verdict>, String> {
    const LINES_KEPT: usize = 20;
    let name = Regex::new(r"family(\d{3})").unwrap();
    // The cc crate has cargo repeat the compiler's lines after a prefix.
    let lines: Vec<&str> =
        errors.lines().map(|it| it.trim().trim_start_matches("cargo:warning=")).collect();
    let mut verdicts = BTreeMap::new();
    for (at, line) in lines.iter().enumerate() {
        let Some(found) = name.captures(line) else { continue };
        let number: usize = found[1].parse().unwrap();
        // rustc names the file on the line after the error.
        let error = lines[at.saturating_sub(usize::from(line.starts_with("-->")))];
        if let Some((_, reason)) = REFUSALS.iter().find(|(known, _)| error.contains(known)) {
            verdicts.insert(number, Verdict::Refused(reason));
        }
        verdicts.entry(number).or_insert_with(|| {
            let message = lines[at.saturating_sub(1)..lines.len().min(at + LINES_KEPT)].join("\n");
            Verdict::Failed(Failure {
                class: None,
                message: format!("it does not build:\n{message}"),
            })
        });
    }
    if verdicts.is_empty() {
        Err(format!("cannot run the program:\n{errors}"))
    } else {
        Ok(verdicts)
    }
}
