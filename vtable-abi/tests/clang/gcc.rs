//! A second opinion on Itanium, from `g++ -fdump-lang-class`: sizes, offsets, the numbers and null
//! slots in every table, the VTT, and the flags of `__vmi_class_type_info`.

use crate::compare::{Outcome, same};
use crate::examine::{COMPARED, Counts, Failure, Remaining};
use crate::model::{self, Model};
use crate::oracle::Clang;
use crate::{program::Program, slots::View, source};
use std::{collections::HashMap, fs, process::Command};
use vtable_abi::rtti::{Datum, Number};
use vtable_abi::tables::{Position, Slot, Table};
use vtable_abi::{Abi, Arch, ClassId, Os, Target};

const TARGET: Target = Target { abi: Abi::Itanium, arch: Arch::X86_64, os: Os::Linux };
const WORD: usize = TARGET.pointer_size();

#[test]
fn fixed_shapes() {
    crate::check([(crate::shapes::program(), "shapes.txt".into())], "g++", examine);
}

#[test]
fn random_hierarchies() {
    crate::check(crate::random_programs(), "g++", examine);
}

fn examine(program: &Program, counts: &mut Counts) -> Result<(), Failure> {
    let mut remaining = Remaining::new(program, counts);
    for class in program.ids().filter(|&class| !program.ambiguous_keys(class).is_empty()) {
        remaining.remove(class, "ill-formed: no unique final overrider");
    }
    let (dump, assembly) = run(&source::definitions(program, remaining.classes.iter().copied()))?;
    let (gcc, model) = (Dump::parse(&dump, &assembly), Model::new(program, TARGET));
    for class in program.ids() {
        if !remaining.classes.contains(&class) {
            continue;
        }
        let differs = |difference| Failure::Differs(class, difference);
        if let Err(difference) = layout(&model, &gcc, class) {
            if !clang_agrees(&model, class) {
                return Err(differs(difference));
            }
            remaining.remove(class, "set aside: g++ and clang lay it out differently");
            continue;
        }
        tables(&model, &gcc, class, remaining.counts).map_err(differs)?;
        flags(&model, &gcc, class).map_err(differs)?;
        remaining.counts.add(COMPARED);
    }
    Ok(())
}

fn run(source: &str) -> Result<(String, String), Failure> {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("classes.cpp"), source).unwrap();
    let output = Command::new("x86_64-linux-gnu-g++")
        .current_dir(&directory)
        .args(["-std=c++17", "-w", "-fno-exceptions", "-S", "classes.cpp"])
        // g++ takes no attribute before a body, and no body is needed here.
        .args(["-fdump-lang-class=classes.dump", "-D__attribute__(x)="])
        .output()
        .unwrap_or_else(|error| panic!("cannot run x86_64-linux-gnu-g++; install g++: {error}"));
    if !output.status.success() {
        return Err(Failure::IllFormed(String::from_utf8_lossy(&output.stderr).into()));
    }
    let read = |file| fs::read_to_string(directory.path().join(file)).unwrap();
    Ok((read("classes.dump"), read("classes.s")))
}

fn clang_agrees(model: &Model<'_>, class: ClassId) -> bool {
    let clang = Clang { triple: "x86_64-linux-gnu", pointer_size: WORD };
    let (layouts, _) = clang.lay_out(&model.program.excerpt(class));
    crate::compare::layout(model, &layouts[&model.program[class].qualified()], class).is_ok()
}

#[derive(Default)]
struct Dump<'a> {
    /// The lines of each class, by its name.
    classes: HashMap<&'a str, Vec<&'a str>>,
    /// The words of each table group and VTT, by its symbol.
    words: HashMap<&'a str, Vec<&'a str>>,
    /// The third value after each label.
    third_values: HashMap<&'a str, &'a str>,
}

impl<'a> Dump<'a> {
    fn parse(dump: &'a str, assembly: &'a str) -> Self {
        let mut parsed = Self::default();
        for block in dump.split("\n\n") {
            let [header, rest @ ..] = &Vec::from_iter(block.lines())[..] else { continue };
            if let Some(name) = header.strip_prefix("Class ") {
                parsed.classes.insert(name, rest.into());
            } else {
                let word = |line: &&'a str| line.split_once(' ').unwrap().1.trim();
                parsed.words.insert(symbol(rest[0]), rest[1..].iter().map(word).collect());
            }
        }
        let lines = Vec::from_iter(assembly.lines());
        let labelled = lines.windows(4).filter_map(|it| Some((it[0].strip_suffix(':')?, it[3])));
        parsed.third_values.extend(labelled);
        parsed
    }
}

fn symbol(text: &str) -> &str {
    text[text.find("_ZT").unwrap()..].split([':', ')']).next().unwrap()
}

fn number(word: &str) -> Option<i64> {
    word.trim_start_matches("(int (*)(...))").parse::<i128>().ok().map(|wide| wide as i64)
}

fn layout(model: &Model<'_>, gcc: &Dump<'_>, class: ClassId) -> Outcome {
    let (record, object) = (model.layouts[class], model.hierarchy.object(class));
    let lines = &gcc.classes[&*model.program[class].qualified()];
    let sizes = format!("size={} align={}", record.metrics.size, record.metrics.align);
    same("size", &*sizes, lines[0].trim())?;
    // An empty base's size has no effect, and g++ prints one that depends on its bases.
    if !record.metrics.shape.is_empty {
        same(
            "base size",
            Some(&*format!("size={}", record.metrics.base_size)),
            lines[1].split_whitespace().nth(1),
        )?;
    }
    let place = |at: usize| (model.program[object[at].class].qualified(), record.offset_of(at));
    let theirs = lines[2..].iter().filter_map(|line| {
        let mut words = line.split(' ');
        Some((words.next()?.to_owned(), words.nth(1)?.parse().ok()?))
    });
    same(
        "subobjects",
        Vec::from_iter(object.graph_order().into_iter().map(place)),
        theirs.collect(),
    )
}

fn tables(model: &Model<'_>, gcc: &Dump<'_>, class: ClassId, counts: &mut Counts) -> Outcome {
    let name = model.hierarchy[class].name.type_name(TARGET);
    let words = |symbol: &str| gcc.words.get(symbol).map_or(&[][..], Vec::as_slice);
    let own = model.view(class, None);
    same("null slots that are needed", 0, group(&own, words(&format!("_ZTV{name}")), 0)?)?;
    let (vtt, theirs) = (&model.constructions[class].vtt, words(&format!("_ZTT{name}")));
    same("length of the VTT", vtt.len(), theirs.len())?;
    let mut nulls = 0;
    for (entry, theirs) in vtt.iter().zip(theirs) {
        let view = model.view(class, entry.group);
        // Like clang, we give a virtual base's construction table its vcall offsets. Nothing reads
        // them, and g++ leaves them out.
        let surplus =
            view.tables[0].offsets.len() - model.tables[view.class()].tables[0].offsets.len();
        let point = (view.address_point(entry.table) - surplus) * WORD;
        same("VTT entry", Some(&*format!("{point})")), theirs.rsplit(' ').next())?;
        nulls += group(&view, words(symbol(theirs)), surplus)?;
    }
    if nulls > 0 {
        counts.add("compared, though g++ leaves a needed construction slot null");
    }
    Ok(())
}

/// Returns how many slots of methods are null in g++ alone.
fn group(view: &View<'_>, theirs: &[&str], surplus: usize) -> Result<usize, String> {
    let (mut end, mut nulls) = (0, 0);
    for table in 0..view.tables.len() {
        let (point, entries) = (view.address_point(table) - surplus, view.entries(table));
        let offsets = view.offsets(table).into_iter().skip(if table == 0 { surplus } else { 0 });
        let prefix = theirs.iter().take(point - 1).skip(end).map(|word| number(word));
        same("offsets", Vec::from_iter(offsets.map(Some)), prefix.collect())?;
        // Nothing calls a slot of a lost primary base. Unlike clang, g++ fills only some of those
        // that a covariant slot replaces.
        let mut is_lost = vec![false; entries.len()];
        let Table { subobject, slots, .. } = &view.tables[table];
        for (slot, Slot { declared, .. }) in slots.iter().enumerate() {
            is_lost[view.index(Position { table, slot })] =
                view.offset(declared.subobject) != view.offset(*subobject);
        }
        for ((entry, word), is_lost) in entries.iter().zip(&theirs[point..]).zip(is_lost) {
            // g++ has no destructors in the tables of an object that cannot be deleted.
            let is_needed = !is_lost && !entry.function.contains('~');
            nulls += usize::from(is_needed && *word == "0");
        }
        end = point + entries.len();
    }
    same("number of words", end, theirs.len()).map(|()| nulls)
}

fn flags(model: &Model<'_>, gcc: &Dump<'_>, class: ClassId) -> Outcome {
    let symbol = format!("_ZTI{}", model.hierarchy[class].name.type_name(TARGET));
    let ours = match model.records[&model::label(class)].1.data.get(2) {
        Some(Datum::Int(Number::Fixed(flags))) => Some(*flags),
        _ => None,
    };
    same("RTTI flags", ours, gcc.third_values[&*symbol].strip_prefix("\t.long\t").and_then(number))
}
