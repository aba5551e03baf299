//! Measures the same classes in Rust and in C++, and prints the tables of `docs/performance.md`.
//!
//! Fails if a count of instructions or allocations misses its goal. Times are only reported.

mod program;

use program::{Cost, Program, Workload};
use std::process::ExitCode;

/// The most instructions that a cast of a Rust object may take at any depth, with the loop's four.
const CAST_BUDGET: u64 = 25;
/// How many times more instructions each C++ runtime must take for the same cast.
const CAST_ADVANTAGE: u64 = 5;

/// A heading, and the languages of the loop and of the object.
type Column = (&'static str, &'static str, &'static str);

/// A heading, the loop, the factory, and what the columns that involve Rust must achieve.
type Row = (&'static str, &'static str, &'static str, Goal);

#[derive(Clone, Copy)]
enum Goal {
    /// No more instructions than g++, and this many allocations.
    MatchGcc {
        allocations: u64,
    },
    FastCast,
    ReportOnly,
}

impl Goal {
    fn is_met(self, cost: Cost, rival: Cost) -> bool {
        match self {
            Self::MatchGcc { allocations } => {
                cost.instructions <= rival.instructions && cost.allocations == allocations
            }
            Self::FastCast => {
                cost.instructions <= CAST_BUDGET.min(rival.instructions / CAST_ADVANTAGE)
            }
            Self::ReportOnly => true,
        }
    }
}

const CALL: Goal = Goal::MatchGcc { allocations: 0 };
const CREATE: Goal = Goal::MatchGcc { allocations: 1 };

const CALL_COLUMNS: &[Column] =
    &[("g++", "cpp", "cpp"), ("C++ calls Rust", "cpp", "rust"), ("Rust calls C++", "rust", "cpp")];
const CALLS: &[Row] = &[
    ("The loop alone", "nothing", "depth_1", CALL),
    ("First base", "first", "joined_2", CALL),
    ("Second base, through a thunk", "second", "joined_2", CALL),
    ("24-byte struct result", "triple", "joined_2", CALL),
    ("Inherited from C++, by its `link_name`", "triple", "heir", CALL),
    ("Inherited from C++, through its table", "first", "heir", Goal::ReportOnly),
    ("Override that ends in a call", "forward", "joined_2", Goal::ReportOnly),
];

const LIFETIME_COLUMNS: &[Column] = &[
    ("g++", "cpp", "cpp"),
    ("Rust object, C++ deletes", "cpp", "rust"),
    ("Rust object, Rust deletes", "rust", "rust"),
    ("C++ object, Rust deletes", "rust", "cpp"),
];
const LIFETIMES: &[Row] = &[
    ("Depth 1", "delete", "depth_1", CREATE),
    ("Depth 8", "delete", "depth_8", CREATE),
    ("Two bases", "delete", "joined_2", CREATE),
    ("Constructor and destructor that make calls", "delete", "busy", Goal::ReportOnly),
];

const COMPARATOR_COLUMNS: &[Column] = &[("g++", "cpp", "cpp"), ("Rust", "cpp", "rust")];
const COMPARATORS: &[Row] = &[
    ("`Compare`, keys that differ", "compare_different", "descending", CALL),
    ("`Compare`, a key and its prefix", "compare_prefix", "descending", CALL),
    ("`DB::Get` among 1,000 keys in memory", "get", "descending", CALL),
];

/// The heading of the one column that clang compiles.
const LIBCXXABI: &str = "libc++abi";

const CAST_COLUMNS: &[Column] =
    &[("libstdc++", "cpp", "cpp"), (LIBCXXABI, "cpp", "cpp"), ("Rust", "rust", "rust")];
const CASTS: &[Row] = &[
    ("To the exact class, depth 1", "to_level_1", "depth_1", Goal::FastCast),
    ("To the exact class, depth 8", "to_level_8", "depth_8", Goal::FastCast),
    ("To a middle class, depth 2", "to_level_1", "joined_2", Goal::FastCast),
    ("To a middle class, depth 8", "to_level_4", "depth_8", Goal::FastCast),
    ("Failing, depth 1", "to_joined_2", "depth_1", Goal::FastCast),
    ("Failing, depth 8", "to_joined_2", "depth_8", Goal::FastCast),
    ("Across, depth 2", "to_second", "joined_2", Goal::FastCast),
    ("Across, depth 8", "to_second", "joined_8", Goal::FastCast),
];

const FOREIGN_CAST_COLUMNS: &[Column] =
    &[("libstdc++", "cpp", "cpp"), (LIBCXXABI, "cpp", "cpp"), ("Rust", "rust", "cpp")];
const FOREIGN_CASTS: &[Row] = &[
    ("Across, depth 2", "to_second", "joined_2", Goal::ReportOnly),
    ("Across, depth 8", "to_second", "joined_8", Goal::ReportOnly),
];

struct Bench {
    gcc: Program,
    clang: Program,
    misses: Vec<String>,
}

impl Bench {
    fn measure(&self, &(heading, caller, callee): &Column, rows: &[Row]) -> Vec<Cost> {
        let workload = |(_, work, factory, _): &Row| -> Workload {
            [format!("{caller}_{work}"), format!("{callee}_{factory}")]
        };
        let program = if heading == LIBCXXABI { &self.clang } else { &self.gcc };
        program.measure(&rows.iter().map(workload).collect::<Vec<_>>())
    }

    fn table(&mut self, title: &str, columns: &[Column], rows: &[Row]) {
        let costs: Vec<_> = columns.iter().map(|column| self.measure(column, rows)).collect();
        let headings: Vec<_> = columns.iter().map(|column| column.0).collect();
        println!("\n| {title} | {} |\n|---|{}", headings.join(" | "), "---|".repeat(columns.len()));
        for (index, &(row, .., goal)) in rows.iter().enumerate() {
            let cells: Vec<_> = costs.iter().map(|column| column[index]).collect();
            let texts: Vec<_> = cells.iter().map(Cost::to_string).collect();
            println!("| {row} | {} |", texts.join(" | "));

            let (cpp, rust): (Vec<_>, Vec<_>) = (columns.iter().zip(cells))
                .partition(|((_, caller, callee), _)| [*caller, *callee] == ["cpp"; 2]);
            for ((column, ..), cost) in rust {
                for ((rival, ..), rival_cost) in &cpp {
                    assert_eq!(cost.result, rival_cost.result, "{row}: {column} against {rival}");
                    if !goal.is_met(cost, *rival_cost) {
                        self.misses.push(format!("{title}: {row}: {column} against {rival}"));
                    }
                }
            }
        }
    }
}

fn main() -> ExitCode {
    let mut bench =
        Bench { gcc: Program::with_gcc(), clang: Program::with_clang(), misses: Vec::new() };
    println!("Instructions / nanoseconds / allocations, if any, per operation, with the loop.");
    bench.table("Virtual call", CALL_COLUMNS, CALLS);
    bench.table("LevelDB comparator", COMPARATOR_COLUMNS, COMPARATORS);
    bench.table("Create and delete", LIFETIME_COLUMNS, LIFETIMES);
    bench.table("Cast of each language's own object", CAST_COLUMNS, CASTS);
    bench.table("Cast of a C++ object", FOREIGN_CAST_COLUMNS, FOREIGN_CASTS);
    for miss in &bench.misses {
        eprintln!("missed its goal: {miss}");
    }
    if bench.misses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
