//! The JSON output.

use std::io::{Result, Write};

use serde::Serialize;

use crate::inspect::compare::ClassChanges;
use crate::inspect::model::{Binary, Class};

pub fn classes(out: &mut dyn Write, binary: &Binary, classes: &[&Class]) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'b> {
        #[serde(flatten)]
        binary: &'b Binary,
        classes: &'b [&'b Class],
    }
    print(out, &Document { binary, classes })
}

pub fn changes(out: &mut dyn Write, classes: &[ClassChanges<'_>]) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'b> {
        classes: &'b [ClassChanges<'b>],
    }
    print(out, &Document { classes })
}

fn print(out: &mut dyn Write, document: &impl Serialize) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}
