//! Prints tables, and collects the goals that were missed.

use crate::program::{Build, Cost, Program, Workload};
use std::collections::HashMap;

/// The instructions of the loop around each operation.
const LOOP: u64 = 4;

/// A heading, the program, and the prefixes of the loop's and the factory's symbols. The columns of
/// this crate have the prefix `rust`; the others are its rivals.
pub type Column = (&'static str, Build, &'static str, &'static str);

/// A heading, the loop, the factory, and what the columns of this crate must achieve. A loop or
/// factory that starts with `cpp_` takes no prefix.
pub type Row = (&'static str, &'static str, &'static str, Goal);

#[derive(Clone, Copy)]
pub enum Goal {
    /// At most `excess` more instructions than g++, and this many allocations.
    MatchGcc {
        excess: u64,
        allocations: u64,
    },
    /// At most so many instructions without the loop, and so many times fewer than any rival.
    Beat {
        budget: u64,
        factor: u64,
    },
    ReportOnly,
}

impl Goal {
    fn is_met(self, cost: Cost, rival: Cost, (_, build, prefix, _): &Column) -> bool {
        match self {
            Self::MatchGcc { .. } if *build == Build::Clang || *prefix != "cpp" => true,
            Self::MatchGcc { excess, allocations } => {
                cost.instructions <= rival.instructions + excess && cost.allocations == allocations
            }
            Self::Beat { budget, factor } => {
                let [own, rival] = [cost, rival].map(|it| it.instructions - LOOP);
                own <= budget.min(rival / factor)
            }
            Self::ReportOnly => true,
        }
    }
}

#[derive(Default)]
pub struct Report {
    programs: HashMap<Build, Program>,
    pub misses: Vec<String>,
}

/// Prints a Markdown table. Each row starts with its heading.
pub fn print_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}

impl Report {
    /// Measures each row in each column.
    pub fn table(&mut self, title: &str, columns: &[Column], rows: &[Row]) {
        self.thinned_table(title, columns, rows, 1);
    }

    /// The same for slow operations, of which it makes `thinning` times fewer.
    pub fn thinned_table(&mut self, title: &str, columns: &[Column], rows: &[Row], thinning: u64) {
        let costs: Vec<_> = columns.iter().map(|it| self.measure(it, rows, thinning)).collect();
        let cells = |index: usize| costs.iter().map(move |column| column[index]);
        let headings: Vec<_> = [title].into_iter().chain(columns.iter().map(|it| it.0)).collect();
        let line = |(index, row): (usize, &Row)| {
            [row.0.into()].into_iter().chain(cells(index).map(|it| it.to_string())).collect()
        };
        print_table(&headings, rows.iter().enumerate().map(line));

        for (index, &(row, .., goal)) in rows.iter().enumerate() {
            let (ours, rivals): (Vec<_>, Vec<_>) = (columns.iter().zip(cells(index)))
                .partition(|((.., caller, callee), _)| [*caller, *callee].contains(&"rust"));
            for (own @ (column, ..), cost) in ours {
                for (rival, rival_cost) in &rivals {
                    let pair = format!("{title}: {row}: {column} against {}", rival.0);
                    assert_eq!(cost.result, rival_cost.result, "{pair}");
                    // Two casts of one process can have the same place in the cache.
                    let mut alone = || self.measure(own, &rows[index..=index], thinning)[0];
                    let is_met = |cost| goal.is_met(cost, *rival_cost, rival);
                    if !is_met(cost) && !is_met(alone()) {
                        self.misses.push(pair);
                    }
                }
            }
        }
    }

    fn measure(&mut self, column: &Column, rows: &[Row], thinning: u64) -> Vec<Cost> {
        let &(_, build, caller, callee) = column;
        let symbol = |prefix, name: &str| match name.starts_with("cpp_") {
            true => name.to_owned(),
            false => format!("{prefix}_{name}"),
        };
        let workload = |(_, work, factory, _): &Row| -> Workload {
            [symbol(caller, work), symbol(callee, factory)]
        };
        let program = self.programs.entry(build).or_insert_with(|| Program::new(build));
        program.measure(&rows.iter().map(workload).collect::<Vec<_>>(), thinning)
    }
}
