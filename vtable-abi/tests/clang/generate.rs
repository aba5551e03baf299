//! Random class hierarchies.

use crate::program::{Base, Class, Field, Program, SCALARS, Type, method};
use fastrand::Rng;
use vtable_abi::{ClassId, DESTRUCTOR, Dispatch};

/// Classes refer only to their own family, which keeps a failing example small.
const FAMILY_SIZE: usize = 12;
/// Bounds the bases and members of a class, which would otherwise multiply.
const MAX_PARTS: usize = 40;
/// Few enough to recur, and enough to overflow Microsoft's ten back references.
const SPELLINGS: [&str; 12] = ["std", "a", "b", "ns", "c", "d", "e", "io", "net", "ui", "x", "y"];
const METHOD_NAMES: [&str; 4] = ["f", "g", "h", "k"];
const SIGNATURES: [&str; 4] = ["()", "() const", "(int)", "(char)"];

/// The first classes of a seed are the same for every `count`.
pub fn program(seed: u64, count: usize) -> Program {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        program: Program::default(),
        family: Family::default(),
    };
    for class in 0..count {
        if class % FAMILY_SIZE == 0 {
            generator.start_family(class);
        }
        let class = generator.class();
        generator.program.classes.push(class);
    }
    generator.program
}

/// Percentages that differ between families, because the rules for empty classes and those for
/// tables each show only where such classes are dense.
#[derive(Default)]
struct Family {
    first: ClassId,
    with_fields: u8,
    with_methods: u8,
    over_aligned: u8,
    class_typed: u8,
    arrays: u8,
}

struct Generator {
    rng: Rng,
    program: Program,
    family: Family,
}

impl Generator {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// An index below `length` that does not depend on the host's pointer size.
    fn below(&mut self, length: usize) -> usize {
        self.rng.u32(..length as u32) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn start_family(&mut self, first: ClassId) {
        let is_mostly_empty = self.chance(30);
        self.family = Family {
            first,
            with_fields: if is_mostly_empty { 25 } else { self.pick(&[20, 45, 80]) },
            with_methods: if is_mostly_empty { 3 } else { self.pick(&[15, 50, 90]) },
            over_aligned: self.pick(&[0, 10, 30]),
            class_typed: if is_mostly_empty { 95 } else { 40 },
            arrays: if is_mostly_empty { 60 } else { 25 },
        };
    }

    fn class(&mut self) -> Class {
        let mut class = Class {
            path: self.path(),
            is_struct: self.chance(50),
            is_inline: self.chance(30),
            min_align: self.alignment(),
            ..Class::default()
        };
        let has_methods = self.chance(self.family.with_methods);
        class.is_pod = !has_methods && self.chance(25);
        let mut room = MAX_PARTS;
        if !class.is_pod {
            for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3, 4]) {
                let is_new = |_: &Program, base| class.base_classes().all(|other| other != base);
                let base = self.relative(&mut room, is_new);
                class.bases.extend(base.map(|class| Base { class }));
            }
        }
        if self.chance(self.family.with_fields) {
            for _ in 0..self.pick(&[1, 1, 2, 3, 4]) {
                class.fields.push(self.field(class.is_pod, &mut room));
            }
        }
        if has_methods {
            self.add_methods(&mut class);
        }
        class
    }

    fn path(&mut self) -> Vec<String> {
        loop {
            let variety = self.pick(&[4, SPELLINGS.len()]);
            let mut path: Vec<String> = (0..self.pick(&[0, 0, 1, 1, 2, 3, 5]))
                .map(|_| self.pick(&SPELLINGS[..variety]).into())
                .collect();
            // A short path of common spellings would use up a namespace that others need.
            path.push(if path.len() > 1 && self.chance(50) {
                self.pick(&SPELLINGS[..variety]).into()
            } else {
                format!("C{}", self.program.classes.len())
            });
            let clashes =
                |other: &Class| other.path.starts_with(&path) || path.starts_with(&other.path);
            if !self.program.classes.iter().any(clashes) {
                return path;
            }
        }
    }

    fn alignment(&mut self) -> Option<usize> {
        self.chance(self.family.over_aligned).then(|| self.pick(&[2, 4, 8, 16, 32, 64]))
    }

    /// An earlier class of the family that suits and whose parts fit in `room`.
    fn relative(
        &mut self,
        room: &mut usize,
        suits: impl Fn(&Program, ClassId) -> bool,
    ) -> Option<ClassId> {
        let candidates: Vec<(ClassId, usize)> = (self.family.first..self.program.classes.len())
            .map(|class| (class, self.program.parts(class).len()))
            .filter(|&(class, parts)| parts <= *room && suits(&self.program, class))
            .collect();
        let (class, parts) = (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        *room -= parts;
        Some(class)
    }

    fn field(&mut self, in_pod: bool, room: &mut usize) -> Field {
        let suits = |program: &Program, class: ClassId| {
            program.pure_methods(class).is_empty() && (program[class].is_pod || !in_pod)
        };
        let member =
            if self.chance(self.family.class_typed) { self.relative(room, suits) } else { None };
        Field {
            element: member.map_or_else(|| Type::Scalar(self.pick(&SCALARS)), Type::Class),
            array_length: self.chance(self.family.arrays).then(|| self.pick(&[1, 2, 3])),
            min_align: if self.chance(50) { self.alignment() } else { None },
        }
    }

    fn add_methods(&mut self, class: &mut Class) {
        let inherited: Vec<String> =
            self.program.inherited_virtuals(class).into_iter().map(Into::into).collect();
        for _ in 0..=self.below(6) {
            let key = if !inherited.is_empty() && self.chance(35) {
                inherited[self.below(inherited.len())].clone()
            } else if self.chance(12) {
                DESTRUCTOR.into()
            } else {
                format!("{}{}", self.pick(&METHOD_NAMES), self.pick(&SIGNATURES))
            };
            let dispatch = if !inherited.contains(&key) && self.chance(25) {
                Dispatch::Static
            } else if self.chance(15) {
                Dispatch::Pure
            } else {
                Dispatch::Virtual
            };
            if class.find(&key).is_none() {
                class.methods.push(method(&key, dispatch));
            }
        }
    }
}
