//! The tables of calls, objects and casts, and their goals.

use crate::{
    program::Build::{Clang, Debug, Gcc, Peers, Uncached},
    report::{
        Column,
        Goal::{self, ReportOnly},
        Report, Row,
    },
};

const CALL: Goal = call_losing(0);
const CREATE: Goal = Goal::MatchGcc { excess: 0, allocations: 1 };
const CAST: Goal = Goal::Beat { budget: 20, factor: 5 };

/// The page explains each loss, and this keeps it from growing.
const fn call_losing(excess: u64) -> Goal {
    Goal::MatchGcc { excess, allocations: 0 }
}

const fn faster(factor: u64) -> Goal {
    Goal::Beat { budget: u64::MAX, factor }
}

const GCC: Column = ("g++", Gcc, "cpp", "cpp");
const CLANG: Column = ("clang", Clang, "cpp", "cpp");
const RUST: Column = ("Rust", Gcc, "rust", "rust");
const LIBSTDCXX: Column = ("libstdc++", Gcc, "cpp", "cpp");
const LIBCXXABI: Column = ("libc++abi", Clang, "cpp", "cpp");

const CALLS: &[Row] = &[
    ("The loop alone", "nothing", "depth_1", CALL),
    ("First base", "first", "joined_2", CALL),
    ("Second base, through a thunk", "second", "joined_2", CALL),
    ("Virtual base, through a virtual thunk", "first", "diamond", CALL),
    ("24-byte struct result", "triple", "joined_2", CALL),
    ("Inherited from C++, by its `link_name`", "triple", "heir", CALL),
    ("Inherited from C++, through its table", "first", "heir", call_losing(2)),
    ("Override that ends in a call", "forward", "joined_2", call_losing(3)),
];

pub fn calls(report: &mut Report) {
    let directions =
        [("C++ calls Rust", Gcc, "cpp", "rust"), ("Rust calls C++", Gcc, "rust", "cpp")];
    report.table("Virtual call", &[[GCC, CLANG], directions].concat(), CALLS);
    let rows = [
        ("Upcast to a second base", "upcast", "joined_2", CALL),
        ("Upcast to a virtual base", "virtual_upcast", "diamond", CALL),
        ("Field of a base, 7 levels up", "field", "depth_8", CALL),
        ("`direct!`", "direct", "joined_2", CALL),
        ("Call on a final class", "final", "sealed", CALL),
    ];
    report.table("Without dispatch", &[GCC, CLANG, RUST], &rows);
    let rows = [
        ("`Compare`, keys that differ", "compare_different", "descending", CALL),
        ("`Compare`, a key and its prefix", "compare_prefix", "descending", CALL),
        ("`DB::Get` among 1,000 keys in memory", "get", "descending", ReportOnly),
    ];
    report.table("LevelDB comparator", &[GCC, ("Rust", Gcc, "cpp", "rust")], &rows);
}

pub fn objects(report: &mut Report) {
    let columns = [
        GCC,
        CLANG,
        ("Rust object, C++ deletes", Gcc, "cpp", "rust"),
        ("Rust object, Rust deletes", Gcc, "rust", "rust"),
        ("C++ object, Rust deletes", Gcc, "rust", "cpp"),
    ];
    let rows = [
        ("Depth 1", "delete", "depth_1", CREATE),
        ("Depth 8", "delete", "depth_8", CREATE),
        ("Two bases", "delete", "joined_2", CREATE),
        ("Diamond, two virtual bases", "delete", "diamond", CREATE),
        (
            "Constructor and destructor that make calls",
            "delete",
            "busy",
            Goal::MatchGcc { excess: 4, allocations: 1 },
        ),
    ];
    report.table("Create and delete", &columns, &rows);
}

pub fn peers(report: &mut Report) {
    let peer = |heading, prefix| (heading, Peers, prefix, prefix);
    let columns = [
        GCC,
        ("vtable", Gcc, "rust", "rust"),
        peer("vtable-rs", "vtable_rs"),
        peer("cxx", "cxx"),
        peer("autocxx", "autocxx"),
    ];
    let rows = [
        ("C++ calls a Rust override", "cpp_first", "depth_1", CALL),
        ("Rust calls a C++ virtual", "first", "cpp_depth_1", CALL),
        ("Rust creates, C++ deletes", "cpp_delete", "depth_1", CREATE),
    ];
    report.table("Other crates", &columns, &rows);
    let rows = [
        ("Call", "first", "depth_1", ReportOnly),
        ("Create and delete", "delete", "depth_1", ReportOnly),
        ("Cast to the exact type", "to_level_1", "depth_1", ReportOnly),
    ];
    report.table("Within Rust", &[columns[1], ("`dyn Trait`", Gcc, "dyn", "dyn")], &rows);
}

pub fn casts(report: &mut Report) {
    let rows = [
        ("To the exact class, depth 1", "to_level_1", "depth_1", CAST),
        ("To the exact class, depth 8", "to_level_8", "depth_8", CAST),
        ("To a middle class, depth 2", "to_level_1", "joined_2", CAST),
        ("To a middle class, depth 8", "to_level_4", "depth_8", CAST),
        ("Failing, depth 1", "to_joined_2", "depth_1", CAST),
        ("Failing, depth 8", "to_joined_2", "depth_8", CAST),
        ("Across, depth 2", "to_second", "joined_2", CAST),
        ("Across, depth 8", "to_second", "joined_8", CAST),
        ("From a virtual base to the exact class", "to_diamond", "diamond", CAST),
        ("From a virtual base to a middle class", "to_right", "diamond", CAST),
        ("From a virtual base, failing", "to_joined_2", "diamond", CAST),
        ("To another virtual base", "to_second", "diamond", CAST),
        ("From a second base to a virtual one", "to_second", "aside", faster(5)),
        ("To a repeated base", "to_level_1", "twice", CAST),
        ("To a generic base", "to_tagged", "labelled", CAST),
    ];
    report.table("Cast of each language's own object", &[LIBSTDCXX, LIBCXXABI, RUST], &rows);
    let rows = rows.map(|(heading, work, factory, _)| (heading, work, factory, faster(1)));
    report.table("The same, uncached", &[LIBCXXABI, ("Rust", Uncached, "rust", "rust")], &rows);
}

pub fn foreign_casts(report: &mut Report) {
    let rows = |exact, others| {
        [
            ("To the exact class", "to_named_8", "depth_8", exact),
            ("To a middle class, depth 8", "to_named_4", "depth_8", others),
            ("Failing, depth 1", "to_second", "depth_1", others),
            ("Failing, depth 8", "to_second", "depth_8", others),
            ("Across, depth 2", "to_second", "joined_2", others),
            ("Across, depth 8", "to_second", "joined_8", others),
            ("Across, beside a private base", "to_second", "guarded", others),
            ("From a virtual base to the exact class", "to_named_right", "right", others),
            ("From a virtual base to a middle class", "to_named_right", "diamond", others),
            ("Between virtual bases", "to_second", "diamond", others),
            ("From a second base to a virtual one", "to_second", "aside", others),
            ("To a repeated base", "to_named_1", "twice", others),
        ]
    };
    let columns = |build| [LIBSTDCXX, LIBCXXABI, ("Rust", build, "rust", "cpp")];
    report.table("Cast of a C++ object", &columns(Gcc), &rows(faster(2), faster(2)));
    report.table("The same, uncached", &columns(Uncached), &rows(ReportOnly, ReportOnly));
}

pub fn debug(report: &mut Report) {
    let columns = [
        ("g++ -O0", Debug, "cpp", "cpp"),
        ("C++ calls Rust", Debug, "cpp", "rust"),
        ("Rust calls C++", Debug, "rust", "cpp"),
    ];
    let rows: Vec<Row> = CALLS[..5].iter().map(|row| (row.0, row.1, row.2, ReportOnly)).collect();
    report.thinned_table("Virtual call, debug build", &columns, &rows, 4);
    let rows = [
        ("One table", "dump", "depth_1", ReportOnly),
        ("Two tables, depth 8", "dump", "joined_8", ReportOnly),
        ("Diamond", "dump", "diamond", ReportOnly),
    ];
    report.thinned_table("`dump` to a string", &[RUST], &rows, 200);
}
