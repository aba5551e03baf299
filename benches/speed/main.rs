//! Measures the same work in Rust and in C++, and prints the tables of `docs/performance.md`.
//!
//! The arguments name the sections to run; none means all. It fails if a count misses its goal.
//! Times are only reported.

mod builds;
mod footprint;
mod program;
mod report;
mod run_time;

use report::Report;
use std::process::ExitCode;

type Section = (&'static str, fn(&mut Report));

/// In the order of the page.
const SECTIONS: &[Section] = &[
    ("calls", run_time::calls),
    ("objects", run_time::objects),
    ("peers", run_time::peers),
    ("casts", run_time::casts),
    ("foreign-casts", run_time::foreign_casts),
    ("debug", run_time::debug),
    ("footprint", footprint::measure),
    ("clean-build", builds::clean),
    ("many-classes", builds::many),
    ("shapes", builds::shapes),
    ("commands", builds::commands),
];

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let wanted: Vec<_> = std::env::args().skip(1).filter(|name| name != "--bench").collect();
    let names: Vec<_> = SECTIONS.iter().map(|section| section.0).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no section `{unknown}`; choose from: {}", names.join(" "));
        return ExitCode::from(2);
    }
    let mut report = Report::default();
    for (name, measure) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            measure(&mut report);
        }
    }
    for miss in &report.misses {
        eprintln!("missed its goal: {miss}");
    }
    if report.misses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
