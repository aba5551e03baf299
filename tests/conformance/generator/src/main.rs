//! Checks random class hierarchies against their C++ twins. `scripts/conformance` runs it.

mod batch;
mod cpp;
mod dispute;
mod generate;
mod rust;
mod shrink;
mod text;

use batch::{Counts, Failure, Toolchain, Verdict};
use conformance_harness::family::Family;
use generate::{FAMILY_SIZE, Without};
use std::{collections::BTreeMap, error::Error, fs, path::PathBuf, process::ExitCode};

const USAGE: &str = "\
Usage: scripts/conformance gcc|clang|TARGET [OPTION...]

  --seed N        the seed of the first family; the others count up from it (default 0)
  --classes N     go on until this many random classes have been executed (default 100)
  --file PATH     first check the families in this file, which blank lines separate
  --release       optimize both languages
  --keep-going    list every failing family instead of shrinking the first
  --no-virtual-bases, --no-covariance, --no-exports";

/// Families per program. More would save little, and need more memory.
const BATCH: usize = 40;

struct Options {
    toolchain: Toolchain,
    /// The C++ compilers of the target, if it has several.
    compilers: Vec<String>,
    seed: u64,
    classes: usize,
    file: Option<PathBuf>,
    keep_going: bool,
    without: Without,
}

fn options() -> Result<Options, Box<dyn Error>> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let end = arguments.iter().rposition(|argument| argument == "--").ok_or(USAGE)?;
    let cargo = arguments.split_off(end).split_off(1);
    let mut arguments = pico_args::Arguments::from_vec(arguments);
    let options = Options {
        toolchain: Toolchain {
            cargo,
            is_release: arguments.contains("--release"),
            folder: std::path::absolute(arguments.value_from_str::<_, PathBuf>("--folder")?)?,
        },
        compilers: arguments.values_from_str("--compiler")?,
        seed: arguments.opt_value_from_str("--seed")?.unwrap_or(0),
        classes: arguments.opt_value_from_str("--classes")?.unwrap_or(100),
        file: arguments.opt_value_from_str("--file")?,
        keep_going: arguments.contains("--keep-going"),
        without: Without {
            virtual_bases: arguments.contains("--no-virtual-bases"),
            covariance: arguments.contains("--no-covariance"),
            exports: arguments.contains("--no-exports"),
        },
    };
    let is_complete = arguments.finish().is_empty() && !options.toolchain.cargo.is_empty();
    if is_complete { Ok(options) } else { Err(USAGE.into()) }
}

/// Each family of a file, with a note of where it is from.
fn read(path: &PathBuf) -> Result<Vec<(String, Family)>, String> {
    let in_file = |error: String| format!("{}: {error}", path.display());
    let bytes = fs::read(path).map_err(|error| in_file(error.to_string()))?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let mut families = Vec::new();
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        let family: Family = paragraph.join("\n").parse().map_err(in_file)?;
        if !family.classes.is_empty() {
            families.push((in_file(paragraph[0].into()), family));
        }
    }
    Ok(families)
}

#[derive(Default)]
struct Totals {
    passed: Counts,
    families: usize,
    failed: usize,
    refused: BTreeMap<&'static str, usize>,
}

impl Totals {
    fn add(&mut self, counts: Counts) {
        self.families += 1;
        self.passed.classes += counts.classes;
        self.passed.objects += counts.objects;
        self.passed.comparisons += counts.comparisons;
        for (reason, steps) in counts.aside {
            *self.passed.aside.entry(reason).or_default() += steps;
        }
    }

    fn print(&self) {
        let Counts { classes, objects, comparisons, aside } = &self.passed;
        eprintln!(
            "{} families passed and {} failed: {classes} classes executed, {objects} as complete \
             objects, {comparisons} comparisons",
            self.families, self.failed
        );
        aside.iter().for_each(|(reason, steps)| eprintln!("  {steps} steps set aside: {reason}"));
        for (reason, families) in &self.refused {
            eprintln!("  {families} families set aside: {reason}");
        }
    }
}

/// In the notation that `--file` reads.
fn print_failure(origin: &str, failure: &Failure, family: &Family) {
    println!("# FAILED {origin}: {}\n{family}", failure.message.trim().replace('\n', "\n# "));
}

/// Returns whether every family passed.
fn run(options: &Options) -> Result<bool, Box<dyn Error>> {
    let mut pending = options.file.as_ref().map(read).transpose()?.unwrap_or_default();
    let (mut totals, mut seed, mut wanted) = (Totals::default(), options.seed, options.classes);
    while wanted > 0 || !pending.is_empty() {
        let fixed = pending.len().min(BATCH);
        let mut batch: Vec<_> = pending.drain(..fixed).collect();
        // A few classes of a family are abstract and never used, and a second build is dear.
        for _ in 0..wanted.div_ceil(FAMILY_SIZE - 1).min(BATCH - fixed) {
            batch.push((format!("seed {seed}"), generate::family(seed, options.without)));
            seed = seed.wrapping_add(1);
        }
        let (origins, families): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        for (at, verdict) in options.toolchain.check(&families)?.into_iter().enumerate() {
            let mut executed = 0;
            match verdict {
                Verdict::Passed(counts) => {
                    executed = counts.classes;
                    totals.add(counts);
                }
                Verdict::Refused(reason) => *totals.refused.entry(reason).or_default() += 1,
                Verdict::Failed(Failure { class: Some(_), .. })
                    if dispute::is_disputed(
                        &families[at],
                        &options.compilers,
                        &options.toolchain.folder,
                    )? =>
                {
                    *totals.refused.entry(dispute::REASON).or_default() += 1;
                }
                Verdict::Failed(failure) => {
                    print_failure(&origins[at], &failure, &families[at]);
                    if !options.keep_going {
                        let (family, failure) =
                            shrink::shrink(&options.toolchain, families[at].clone(), failure)?;
                        let name = batch::namespace(0);
                        println!("// Rust\n{}", rust::source(&family, &name));
                        println!("// C++\n{}", cpp::source(&family, &name));
                        print_failure("after shrinking", &failure, &family);
                        return Ok(false);
                    }
                    (executed, totals.failed) = (FAMILY_SIZE, totals.failed + 1);
                }
            }
            wanted = wanted.saturating_sub(if at < fixed { 0 } else { executed });
        }
        totals.print();
    }
    Ok(totals.failed == 0)
}

fn main() -> ExitCode {
    match options().and_then(|options| run(&options)) {
        Ok(has_passed) => ExitCode::from(u8::from(!has_passed)),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
