//! Cuts a failing program down until no single step keeps it failing.

use crate::examine::Failure;
use crate::program::{Class, Program};
use vtable_abi::{ClassId, Dispatch};

/// Returns the small program, whose last class differs, and how it does.
pub fn shrink(
    mut program: Program,
    mut difference: String,
    examine: impl Fn(&Program) -> Result<(), Failure>,
) -> (Program, String) {
    // Goes round the steps, since one that has just failed seldom works after the next.
    let (mut next, mut failures) = (0, 0);
    loop {
        let candidates = simpler(&program);
        if failures >= candidates.len() {
            return (program, difference);
        }
        let candidate = &candidates[next % candidates.len()];
        let candidate = candidate.excerpt(candidate.classes.len() - 1);
        if candidate.ids().all(|class| candidate.is_testable(class))
            && let Err(Failure::Differs(class, found)) = examine(&candidate)
        {
            (program, difference, failures) = (candidate.excerpt(class), found, 0);
        } else {
            (next, failures) = (next + 1, failures + 1);
        }
    }
}

/// Every program that is one step simpler, the large steps first.
fn simpler(program: &Program) -> Vec<Program> {
    let mut found = Vec::new();
    let mut edit = |id: ClassId, change: &dyn Fn(&mut Class)| {
        let mut copy = program.clone();
        change(&mut copy.classes[id]);
        found.push(copy);
    };
    for (id, class) in program.classes.iter().enumerate().rev() {
        (0..class.bases.len()).for_each(|at| edit(id, &|it| _ = it.bases.remove(at)));
        if class.methods.len() > 1 {
            edit(id, &|it| it.methods.clear());
        }
        (0..class.fields.len()).for_each(|at| edit(id, &|it| _ = it.fields.remove(at)));
        (0..class.methods.len()).for_each(|at| edit(id, &|it| _ = it.methods.remove(at)));
    }
    for (id, class) in program.classes.iter().enumerate().rev() {
        for (at, base) in class.bases.iter().enumerate() {
            for &inner in &program[base.class].bases {
                edit(id, &|it| it.bases[at] = inner);
            }
            if base.is_virtual {
                edit(id, &|it| it.bases[at].is_virtual = false);
            }
        }
        for at in
            (0..class.methods.len()).filter(|&at| class.methods[at].dispatch == Dispatch::Pure)
        {
            edit(id, &|it| it.methods[at].dispatch = Dispatch::Virtual);
        }
        if class.min_align.is_some() {
            edit(id, &|it| it.min_align = None);
        }
        if class.path.len() > 1 || !class.is_struct || class.is_inline {
            let path = vec![format!("K{id}")];
            edit(id, &|it| (it.path, it.is_struct, it.is_inline) = (path.clone(), true, false));
        }
    }
    found
}
