//! Random class hierarchies.

use crate::program::{Class, Field, Program, SCALARS, Type, method, set_result};
use fastrand::Rng;
use vtable_abi::{Base, ClassId, DESTRUCTOR, Dispatch};

/// Classes refer only to their own family, which keeps a failing example small.
const FAMILY_SIZE: usize = 12;
/// Bounds the bases and members of a class, which would otherwise multiply.
const MAX_PARTS: usize = 40;
/// Few enough to recur, and enough to overflow Microsoft's ten back references.
const SPELLINGS: [&str; 12] = ["std", "a", "b", "ns", "c", "d", "e", "io", "net", "ui", "x", "y"];
const METHOD_NAMES: [&str; 4] = ["f", "g", "h", "k"];
const SIGNATURES: [&str; 4] = ["()", "() const", "(int)", "(char)"];
/// The methods that return a pointer to a class.
const COVARIANT_KEYS: [&str; 3] = ["r()", "r(int)", "s()"];

/// The first classes of a seed are the same for every `count`.
pub fn program(seed: u64, count: usize) -> Program {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        program: Program::default(),
        family: Family::default(),
    };
    for class in 0..count {
        if class % FAMILY_SIZE == 0 {
            generator.start_family();
        }
        generator.add_class();
    }
    generator.program
}

/// Percentages that differ between families, because the rules for empty classes, for tables and
/// for covariant results each show only where such classes are dense.
#[derive(Default)]
struct Family {
    /// Its well-formed classes so far.
    members: Vec<Relative>,
    virtual_bases: u8,
    covariant: u8,
    with_fields: u8,
    with_methods: u8,
    over_aligned: u8,
    class_typed: u8,
    arrays: u8,
}

#[derive(Clone, Copy)]
struct Relative {
    class: ClassId,
    weight: usize,
    is_abstract: bool,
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

    fn start_family(&mut self) {
        let is_mostly_empty = self.chance(30);
        self.family = Family {
            members: Vec::new(),
            virtual_bases: self.pick(&[0, 25, 50, 50, 85]),
            covariant: self.pick(&[0, 0, 20]),
            with_fields: if is_mostly_empty { 25 } else { self.pick(&[5, 20, 45, 80]) },
            with_methods: self.pick(if is_mostly_empty { &[3, 3, 25] } else { &[25, 60, 90] }),
            over_aligned: self.pick(&[0, 10, 30]),
            class_typed: if is_mostly_empty { 95 } else { 40 },
            arrays: if is_mostly_empty { 60 } else { 25 },
        };
        if self.chance(20) {
            (self.family.with_methods, self.family.covariant) = (65, 100);
            self.family.virtual_bases = self.pick(&[40, 70]);
        }
    }

    fn add_class(&mut self) {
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
                let is_new =
                    |_: &Program, base: Relative| class.base_classes().all(|it| it != base.class);
                let base = self.relative(&mut room, is_new);
                let is_virtual = self.chance(self.family.virtual_bases);
                class.bases.extend(base.map(|class| Base { class, is_virtual }));
            }
        }
        if self.chance(self.family.with_fields) {
            for _ in 0..self.pick(&[1, 1, 2, 3, 4]) {
                class.fields.push(self.field(class.is_pod, &mut room));
            }
        }
        let id = self.program.classes.len();
        self.program.classes.push(class);
        if has_methods {
            self.add_methods(id);
        }
        if self.chance(90) {
            for key in self.program.ambiguous_keys(id) {
                self.add_method(id, &key, Dispatch::Virtual);
            }
        }
        if self.program.lacks_key_function(id) {
            self.program.classes[id].is_inline = false;
        }
        if self.program.lacks_key_function(id) {
            self.add_method(id, &format!("key{id}()"), Dispatch::Virtual);
        }
        self.program.classes[id].omits_constructor =
            self.chance(35) && self.program.may_omit_constructor(id);
        if self.program.ambiguous_keys(id).is_empty() {
            let (weight, is_abstract) = (self.program.weight(id), self.program.is_abstract(id));
            self.family.members.push(Relative { class: id, weight, is_abstract });
        }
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
        suits: impl Fn(&Program, Relative) -> bool,
    ) -> Option<ClassId> {
        let fits = |it: &Relative| it.weight <= *room && suits(&self.program, *it);
        let candidates: Vec<Relative> = self.family.members.iter().copied().filter(fits).collect();
        let Relative { class, weight, .. } =
            (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        *room -= weight;
        Some(class)
    }

    fn field(&mut self, in_pod: bool, room: &mut usize) -> Field {
        let suits = |program: &Program, member: Relative| {
            !member.is_abstract && (program[member.class].is_pod || !in_pod)
        };
        let member =
            if self.chance(self.family.class_typed) { self.relative(room, suits) } else { None };
        Field {
            element: member.map_or_else(|| Type::Scalar(self.pick(&SCALARS)), Type::Class),
            array_length: self.chance(self.family.arrays).then(|| self.pick(&[1, 2, 3])),
            // Rust has no way to tell the layout of a weaker one.
            min_align: self.alignment().filter(|&bytes| bytes >= 8 && self.chance(70)),
        }
    }

    fn add_methods(&mut self, id: ClassId) {
        let inherited: Vec<String> = self
            .program
            .inherited_virtuals(&self.program[id])
            .into_iter()
            .map(Into::into)
            .collect();
        for _ in 0..=self.below(6) {
            let key = if !inherited.is_empty() && self.chance(35) {
                inherited[self.below(inherited.len())].clone()
            } else if self.chance(self.family.covariant) {
                self.pick(&COVARIANT_KEYS).into()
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
            self.add_method(id, &key, dispatch);
        }
    }

    /// Adds nothing if the class has the method, or if no result suits all that it would override.
    fn add_method(&mut self, id: ClassId, key: &str, dispatch: Dispatch) {
        if self.program[id].find(key).is_some() {
            return;
        }
        let mut method = method(key, dispatch);
        if COVARIANT_KEYS.contains(&key) {
            let classes = self.family.members.iter().map(|it| it.class).chain([id]);
            let suitable = self.program.covariant_results(id, key, classes);
            let Some(&last) = suitable.last() else { return };
            // Early classes have the most subclasses for later overrides to return.
            let any = self.pick(&suitable);
            set_result(&mut method, Some(self.pick(&[suitable[0], any, last])));
        }
        self.program.classes[id].methods.push(method);
    }
}
