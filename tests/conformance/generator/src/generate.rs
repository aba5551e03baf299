//! Random families.

use conformance_harness::{
    family::{
        Base, Class, ClassId, Dispatch, Family, Field, Key, Kind, Method, SIGNATURES, VALUES,
    },
    object::Object,
};
use fastrand::Rng;

/// Casts between every pair make the code grow with the square of this.
pub const FAMILY_SIZE: usize = 8;

/// Features to leave out, which narrows the search for a fault.
#[derive(Clone, Copy, Default)]
pub struct Without {
    pub virtual_bases: bool,
    pub covariance: bool,
    pub exports: bool,
}

/// Percentages that differ between families, because the rules for empty classes and those for
/// tables each show only where such classes are dense.
struct Style {
    pods: u8,
    virtual_bases: u8,
    with_fields: u8,
    with_methods: u8,
    members: u8,
    over_aligned: u8,
    pointer_results: u8,
    in_cpp: u8,
    exports: bool,
}

struct Generator {
    rng: Rng,
    style: Style,
    without: Without,
    family: Family,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    // `usize` would make the result depend on the host's pointer size.
    choices[rng.u32(..choices.len() as u32) as usize]
}

/// The family of a seed, which is the same for every target.
pub fn family(seed: u64, without: Without) -> Family {
    let mut rng = Rng::with_seed(seed);
    let is_mostly_empty = rng.u8(..100) < 15;
    let mut among = |choices: &[u8]| pick(&mut rng, choices);
    let style = Style {
        pods: among(&[0, 10, 25]),
        virtual_bases: among(&[0, 30, 50, 70, 90]) * u8::from(!without.virtual_bases),
        with_fields: among(if is_mostly_empty { &[25] } else { &[15, 45, 80] }),
        with_methods: among(if is_mostly_empty { &[15] } else { &[50, 75, 95] }),
        members: among(if is_mostly_empty { &[70] } else { &[10, 30] }),
        over_aligned: among(&[0, 0, 10, 25]),
        pointer_results: among(&[0, 30, 50, 80]),
        in_cpp: among(&[0, 0, 50, 50, 70]),
        exports: among(&[0, 1, 1]) == 1 && !without.exports,
    };
    let mut generator = Generator { rng, style, without, family: Family::default() };
    while generator.family.classes.len() < FAMILY_SIZE {
        generator.try_class();
    }
    generator.family
}

impl Generator {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    fn id(&self) -> ClassId {
        self.family.classes.len() - 1
    }

    fn class(&mut self) -> &mut Class {
        self.family.classes.last_mut().unwrap()
    }

    fn earlier(&mut self) -> Option<ClassId> {
        let id = self.id() as u32;
        (id > 0).then(|| self.rng.u32(..id) as usize)
    }

    /// Adds a class, unless it turns out invalid.
    fn try_class(&mut self) {
        let is_pod = self.chance(self.style.pods);
        let class = Class {
            kind: if is_pod { Kind::Pod } else { Kind::Rust },
            is_struct: is_pod || self.rng.bool(),
            align: self.chance(self.style.over_aligned).then(|| self.pick(&[8, 16, 32, 64])),
            ..Class::default()
        };
        self.family.classes.push(class);
        if !is_pod {
            self.add_bases();
        }
        if self.chance(if is_pod { 75 } else { self.style.with_fields }) {
            self.add_fields();
        }
        if !is_pod {
            self.add_methods();
            self.choose_language();
        }
        if !self.family.is_valid_class(self.id()) {
            self.family.classes.pop();
        }
    }

    fn add_bases(&mut self) {
        let counts: &[usize] =
            if self.id() < 3 { &[0, 1] } else { &[0, 1, 1, 2, 2, 2, 3, 3, 4, 4] };
        let count = self.pick(counts);
        for _ in 0..3 * count {
            if self.class().bases.len() == count {
                return;
            }
            let Some(class) = self.earlier() else { return };
            let is_virtual = self.chance(self.style.virtual_bases);
            if self.class().bases.iter().any(|base| base.class == class) {
                continue;
            }
            self.class().bases.push(Base { class, is_virtual });
            // C++ cannot name a direct base that is also an indirect one, so keep those rare.
            let object = Object::new(&self.family, self.id());
            let is_hidden = |base: &Base| !object.has_one(base.class);
            if self.family[self.id()].bases.iter().any(is_hidden) && self.chance(94) {
                self.class().bases.pop();
            }
        }
    }

    fn add_fields(&mut self) {
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let member = self.earlier().filter(|_| self.chance(self.style.members));
            let may_align = self.chance(self.style.over_aligned);
            let value = self.pick(&VALUES[..VALUES.len() - usize::from(!may_align)]);
            let value = self.pick(&[value, value, "i8"]);
            self.class().fields.push(member.map_or(Field::Value(value), Field::Object));
        }
    }

    fn add_methods(&mut self) {
        let object = Object::new(&self.family, self.id());
        let inherited: Vec<Key> = object.inherited().map(|method| method.key).collect();
        let (ambiguous, pure): (Vec<Key>, Vec<Key>) =
            (object.ambiguous_keys().collect(), object.pure_keys().collect());
        if self.chance(self.style.with_methods) {
            for _ in 0..self.pick(&[1, 1, 2, 3, 4]) {
                let is_override = !inherited.is_empty() && self.chance(50);
                let key = if is_override { self.pick(&inherited) } else { self.new_key() };
                let dispatch = if !inherited.contains(&key) && self.chance(12) {
                    Dispatch::Static
                } else if self.id() + 2 < FAMILY_SIZE && self.chance(12) {
                    Dispatch::Pure
                } else {
                    Dispatch::Virtual
                };
                self.add_method(key, dispatch);
            }
        }
        // A destructor is the only way to see its level.
        if self.chance(40) {
            let is_virtual = inherited.contains(&Key::Destructor);
            let dispatch = if is_virtual { Dispatch::Virtual } else { Dispatch::Static };
            self.add_method(Key::Destructor, dispatch);
        }
        let becomes_concrete = self.chance(85);
        for key in ambiguous.into_iter().chain(pure.into_iter().filter(|_| becomes_concrete)) {
            self.add_method(key, Dispatch::Virtual);
        }
    }

    fn new_key(&mut self) -> Key {
        if self.chance(20) {
            return Key::Destructor;
        }
        let has_pointee = self.chance(self.style.pointer_results);
        let name = self.pick(&['f', 'f', 'g']);
        let keys = (0..SIGNATURES.len()).map(|signature| Key::Named(name, signature));
        self.pick(&keys.filter(|key| key.has_pointee() == has_pointee).collect::<Vec<_>>())
    }

    /// Adds it at a random position, if the class has none of that key and can have one.
    fn add_method(&mut self, key: Key, dispatch: Dispatch) {
        if self.class().find(key).is_some() {
            return;
        }
        let mut method = Method { key, dispatch, pointee: None, calls_base: None };
        let (family, id) = (&self.family, self.id());
        let object = Object::new(family, id);
        if key.has_pointee() {
            let is_unchanged = |class| {
                object.inherited().all(|theirs| theirs.key != key || theirs.pointee == Some(class))
            };
            // The class itself counts thrice: it is the usual choice, and may be under construction.
            let pointees: Vec<ClassId> = (family.ids().chain([id, id]))
                .filter(|&class| family.can_return(&object, key, class))
                .filter(|&class| !self.without.covariance || is_unchanged(class))
                .collect();
            if pointees.is_empty() {
                return;
            }
            method.pointee = Some(pick(&mut self.rng, &pointees));
        }
        let callable = (0..family[id].bases.len())
            .rfind(|&position| family.can_call_base(&object, &method, position));
        method.calls_base = callable.filter(|_| self.chance(40));
        let end = self.class().methods.len() as u32;
        let position = self.rng.u32(..=end) as usize;
        self.class().methods.insert(position, method);
    }

    fn choose_language(&mut self) {
        if self.chance(self.style.in_cpp) {
            self.class().kind = Kind::Cpp;
            if self.family.exports() && !self.style.exports {
                self.class().kind = Kind::Rust;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn families() -> impl Iterator<Item = Family> {
        (0..200).map(|seed| family(seed, Without::default()))
    }

    #[test]
    fn families_read_back_from_their_text() {
        for family in families() {
            assert_eq!(family.to_string().parse(), Ok(family));
        }
    }

    #[test]
    fn every_feature_is_common() {
        type Test = fn(&Family, &Class, &Object<'_>) -> bool;
        let features: [(&str, Test); 9] = [
            ("four bases", |_, class, _| class.bases.len() == 4),
            ("a repeated base", |family, _, it| family.ids().any(|id| it.all(id).count() > 1)),
            ("a diamond", |_, _, it| {
                it.subobjects.iter().flat_map(|it| &it.bases).count() >= it.subobjects.len()
            }),
            ("a POD base", |family, class, _| {
                class.bases.iter().any(|base| family[base.class].kind == Kind::Pod)
            }),
            ("an abstract class", |_, _, it| it.is_abstract()),
            ("a member with virtual bases", |family, class, _| {
                let mut members = class.parts().skip(class.bases.len());
                members.any(|member| Object::new(family, member).virtual_bases().count() > 0)
            }),
            ("a result covariant through a virtual base", |family, class, it| {
                class.virtuals().any(|own| {
                    let theirs = it.inherited().filter(|theirs| theirs.key == own.key);
                    let mut pairs = theirs.filter_map(|theirs| own.pointee.zip(theirs.pointee));
                    pairs.any(|(ours, base)| {
                        Object::new(family, ours).virtual_bases().any(|it| it == base)
                    })
                })
            }),
            ("Rust on C++ on Rust", |family, class, _| alternates(family, class, Kind::Rust, 2)),
            ("C++ on Rust on C++", |family, class, _| alternates(family, class, Kind::Cpp, 2)),
        ];
        let families: Vec<Family> = families().collect();
        for (feature, test) in features {
            let has_it = |it: &&Family| it.ids().any(|id| test(it, &it[id], &Object::new(it, id)));
            let count = families.iter().filter(has_it).count();
            assert!(count >= 10, "only {count} families have {feature}");
        }
    }

    fn alternates(family: &Family, class: &Class, kind: Kind, changes: usize) -> bool {
        let other = if kind == Kind::Rust { Kind::Cpp } else { Kind::Rust };
        let continues = |base: &Base| alternates(family, &family[base.class], other, changes - 1);
        class.kind == kind && (changes == 0 || class.bases.iter().any(continues))
    }
}
