//! Takes a program through clang: which classes are refused, which are set aside, and whether the
//! others agree.

use crate::compare::{self, Outcome, same};
use crate::model::Model;
use crate::oracle::{Clang, Errors, Layout, Oracle};
use crate::{disputes, program::Program};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{self, Debug};
use vtable_abi::tables::{Member, Thunk};
use vtable_abi::{Abi, ClassId, Target};

const AMBIGUOUS: &str = "has more than one final overrider";
const CONFLICT: &str = "ambiguous vftable component";
/// On 32-bit Microsoft, virtual bases can leave the size of a class unaligned.
const ODD_SIZE: &str = "isn't a multiple of its alignment";
const CLASSES: &str = "classes";
pub const COMPARED: &str = "compared";

pub enum Failure {
    /// The program is no C++, which is the generator's fault.
    IllFormed(String),
    Differs(ClassId, String),
}

/// How many classes there were of each kind.
#[derive(Default)]
pub struct Counts(BTreeMap<&'static str, usize>);

impl Counts {
    pub fn add(&mut self, kind: &'static str) {
        *self.0.entry(kind).or_default() += 1;
    }

    pub fn assert_most_were_compared(&self) {
        assert!(self.0[COMPARED] * 4 > self.0[CLASSES] * 3, "too much was set aside: {self:#?}");
    }
}

impl Debug for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The classes of a program that are still to be compared.
pub struct Remaining<'a> {
    program: &'a Program,
    pub counts: &'a mut Counts,
    pub classes: BTreeSet<ClassId>,
}

impl<'a> Remaining<'a> {
    pub fn new(program: &'a Program, counts: &'a mut Counts) -> Self {
        program.ids().for_each(|_| counts.add(CLASSES));
        Self { program, counts, classes: program.ids().collect() }
    }

    /// Takes out a class and all that name it.
    pub fn remove(&mut self, class: ClassId, reason: &'static str) {
        if !self.classes.remove(&class) {
            return;
        }
        self.counts.add(reason);
        for later in class..self.program.classes.len() {
            let is_orphan = self.program[later].mentions().any(|it| !self.classes.contains(&it));
            if is_orphan && self.classes.remove(&later) {
                self.counts.add("skipped: names a class that was refused or set aside");
            }
        }
    }
}

pub fn program(
    program: &Program,
    triple: &str,
    target: Target,
    counts: &mut Counts,
) -> Result<(), Failure> {
    let clang = Clang { triple, pointer_size: target.pointer_size() };
    let (layouts, mut errors) = clang.lay_out(program);
    let mut remaining = Remaining::new(program, counts);
    for (&class, _) in errors.iter().filter(|(_, text)| text.contains(ODD_SIZE)) {
        remaining.remove(class, "set aside: clang has no array of a class with an odd size");
    }
    errors.retain(|class, _| remaining.classes.contains(class));
    expect_only(&errors, AMBIGUOUS)?;
    let model = Model::new(program, target);
    for class in program.ids() {
        if !remaining.classes.contains(&class) {
            continue;
        }
        let differs = |difference| Failure::Differs(class, difference);
        ambiguities(&model, class, errors.get(&class)).map_err(differs)?;
        if errors.contains_key(&class) {
            remaining.remove(class, "refused by both: no unique final overrider");
        } else if disputed_primary(&model, &layouts, class).map_err(differs)? {
            remaining.remove(class, "set aside: g++ and clang disagree on what is nearly empty");
        } else if disputes::separates_members(&model, &layouts[&program[class].qualified()], class)
        {
            remaining.remove(class, "set aside: clang keeps two empty members apart");
        } else {
            compare::layout(&model, &layouts[&program[class].qualified()], class)
                .map_err(differs)?;
            if model.has_conflict(class) {
                conflict(&model, clang, class, &mut remaining)?;
            }
        }
    }

    // Clang emits nothing after an error, so each one costs another run.
    let oracle = loop {
        match clang.compile(program, remaining.classes.iter().copied()) {
            Ok(oracle) => break oracle,
            Err(errors) => needless_refusal(&model, clang, &errors, &mut remaining)?,
        }
    };
    let mut matched = compare::Matched::new();
    for class in program.ids() {
        set_aside_lost_slot(&model, &oracle, class, &mut remaining)?;
        if remaining.classes.contains(&class) {
            compare::class(&model, &oracle, class, &mut matched)
                .map_err(|it| Failure::Differs(class, it))?;
            count_features(&model, class, remaining.counts);
        }
    }
    Ok(())
}

fn expect_only(errors: &Errors, expected: &str) -> Result<(), Failure> {
    let mut lines = errors.values().flat_map(|text| text.lines());
    let other = lines.find(|line| line.contains(" error: ") && !line.contains(expected));
    other.map_or(Ok(()), |line| Err(Failure::IllFormed(line.into())))
}

/// We find an ambiguity where clang does, and name candidates that it names.
fn ambiguities(model: &Model<'_>, class: ClassId, errors: Option<&String>) -> Outcome {
    let ours = &model.tables[class].ambiguities;
    same("lacks a unique final overrider", !ours.is_empty(), errors.is_some())?;
    for Member { class, method, .. } in ours.iter().flat_map(|&(left, right)| [left, right]) {
        let (owner, errors) = (&model.program[class], errors.unwrap());
        let ending = format!("::{}' in '{}'", owner.methods[method].name, owner.name());
        if !errors.lines().any(|line| line.contains(" note: ") && line.ends_with(&ending)) {
            return Err(format!("clang has no candidate that ends in {ending}\n{errors}"));
        }
    }
    Ok(())
}

/// Whether clang's layouts show a dispute, which we must then see without them.
fn disputed_primary(
    model: &Model<'_>,
    layouts: &HashMap<String, Layout>,
    class: ClassId,
) -> Result<bool, String> {
    let mut candidates = model.tables[class].primary_candidates.iter();
    let ours =
        candidates.any(|&(base, by_text)| by_text != model.layouts[base].metrics.is_only_vptr());
    same(
        "has a disputed primary base",
        ours,
        disputes::has_disputed_primary(model, layouts, class),
    )?;
    Ok(ours)
}

/// Checks that clang cannot express a class that we refuse, and takes it out.
fn conflict(
    model: &Model<'_>,
    clang: Clang<'_>,
    class: ClassId,
    remaining: &mut Remaining<'_>,
) -> Result<(), Failure> {
    let reason = match clang.compile(model.program, model.program.needs(class).into_iter()) {
        Err(errors) if !errors.contains_key(&class) => {
            return needless_refusal(model, clang, &errors, remaining);
        }
        Err(errors) => {
            expect_only(&errors, CONFLICT).map(|()| "refused by both: covariant diamond")?
        }
        Ok(oracle) if !disputes::tables_that_lose_a_slot(model, &oracle, class).is_empty() => {
            "refused by us: covariant diamond that clang miscompiles"
        }
        Ok(_) if has_twin_slots(model, class) => {
            "refused by us: covariant diamond with equal results, which clang lets pass"
        }
        Ok(_) => return Err(Failure::Differs(class, "only we refuse it".into())),
    };
    remaining.remove(class, reason);
    Ok(())
}

/// Whether two different classes add a slot with one signature. Clang means to refuse that, but
/// looks only at the methods of the class that brings the vfptr.
fn has_twin_slots(model: &Model<'_>, class: ClassId) -> bool {
    let tables = &model.tables[class];
    tables.conflicts.iter().any(|&(left, right)| {
        let members = [left, right].map(|at| tables.tables[at.table].slots[at.slot].declared);
        let [left, right] = members.map(|it| &model.hierarchy[it.class].methods[it.method]);
        members[0].class != members[1].class
            && (&left.key, left.result) == (&right.key, right.result)
    })
}

/// Checks that a class which only clang refuses has no bases that disagree on a table, and takes
/// it out.
fn needless_refusal(
    model: &Model<'_>,
    clang: Clang<'_>,
    errors: &Errors,
    remaining: &mut Remaining<'_>,
) -> Result<(), Failure> {
    expect_only(errors, CONFLICT)?;
    let class = *errors.keys().next().unwrap();
    match clang
        .compile(model.program, model.program.needs(class).into_iter().filter(|&it| it != class))
    {
        // Clang does not check classes in order.
        Err(earlier) => return needless_refusal(model, clang, &earlier, remaining),
        Ok(oracle) => {
            // A base whose table clang has got wrong may be why they disagree.
            for base in model.program.needs(class).into_iter().filter(|&it| it != class) {
                set_aside_lost_slot(model, &oracle, base, remaining)?;
            }
            if remaining.classes.contains(&class) && !disputes::bases_agree(model, &oracle, class) {
                return Err(Failure::Differs(class, "only clang refuses it".into()));
            }
        }
    }
    remaining.remove(class, "set aside: clang refuses bases whose tables agree");
    Ok(())
}

/// Takes out a class whose bases agree on a table that clang then fails to extend. We must
/// refuse it if, and only if, that moves a slot of its own.
fn set_aside_lost_slot(
    model: &Model<'_>,
    oracle: &Oracle,
    class: ClassId,
    remaining: &mut Remaining<'_>,
) -> Result<(), Failure> {
    if model.target.abi != Abi::Microsoft || !remaining.classes.contains(&class) {
        return Ok(());
    }
    let differs = |difference| Failure::Differs(class, difference);
    let lossy = disputes::tables_that_lose_a_slot(model, oracle, class);
    if !lossy.is_empty() && !disputes::bases_agree(model, oracle, class) {
        return Err(differs("we accept bases that disagree on a table".into()));
    }
    let is_shifted = lossy.iter().any(|&table| model.adds_covariant_slot(class, table));
    same("has a slot after one that clang loses", model.follows_a_lost_slot(class), is_shifted)
        .map_err(differs)?;
    if is_shifted {
        remaining.remove(class, "refused by us: a slot after one that clang loses");
    } else if !lossy.is_empty() {
        remaining.remove(class, "set aside: clang loses a base's covariant slot");
    }
    Ok(())
}

fn count_features(model: &Model<'_>, class: ClassId, counts: &mut Counts) {
    let (tables, view) = (&model.tables[class], model.view(class, None));
    let slots = || tables.tables.iter().flat_map(|table| &table.slots);
    let has = |wanted: fn(Thunk) -> bool| slots().any(|slot| wanted(slot.thunk));
    let features = [
        (COMPARED, true),
        ("compared, with a virtual base", !tables.virtual_bases.is_empty()),
        (
            "compared, with a virtual primary base",
            tables.virtual_bases.iter().any(|it| it.shares.is_some()),
        ),
        ("compared, with a virtual thunk", has(|it| matches!(it, Thunk::Virtual { .. }))),
        ("compared, with an unused slot", has(|it| it == Thunk::Unused)),
        ("compared, with a vtordisp thunk", has(|it| it == Thunk::Vtordisp)),
        ("compared, with a vtordispex thunk", has(|it| it == Thunk::VtordispEx)),
        ("compared, with a covariant slot", view.extras.iter().any(|it| it.is_needed)),
        ("compared, with a covariant slot that merges", view.extras.iter().any(|it| !it.is_needed)),
    ];
    features.into_iter().filter(|it| it.1).for_each(|(kind, _)| counts.add(kind));
}
