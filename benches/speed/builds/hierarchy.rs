//! Generated hierarchies, and the same program for each in several notations.

use std::{fmt::Write, ops::Range};

/// Class `n` is called `Cn`, and method `n` is called `mn`.
#[derive(Default)]
pub struct Hierarchy {
    classes: Vec<Class>,
    /// The classes that the program builds and calls.
    used: Range<usize>,
}

#[derive(Default)]
struct Class {
    bases: Vec<usize>,
    are_bases_virtual: bool,
    indirect_virtual_bases: Vec<usize>,
    declares: Range<usize>,
    overrides: Range<usize>,
}

impl Class {
    fn methods(&self) -> impl Iterator<Item = usize> {
        self.declares.clone().chain(self.overrides.clone())
    }

    fn bodies(&self) -> String {
        each(self.methods(), |it| {
            format!("extern \"C\" fn m{it}(&self, a: i32) -> i32 {{ self.v + a }}")
        })
    }
}

impl Hierarchy {
    /// Chains of five classes. The first declares ten methods, and each other overrides them all.
    pub fn chains(count: usize) -> Self {
        let class = |index: usize| match index % 5 {
            0 => Class { declares: 0..10, ..Class::default() },
            _ => Class { bases: vec![index - 1], overrides: 0..10, ..Class::default() },
        };
        Self { classes: (0..count).map(class).collect(), used: 0..count }
    }

    /// One chain, in which each class adds a method and overrides the first.
    pub fn deep(depth: usize) -> Self {
        Self::using_last((0..depth).map(|index| Class {
            bases: index.checked_sub(1).into_iter().collect(),
            declares: index..index + 1,
            overrides: 0..index.min(1),
            ..Class::default()
        }))
    }

    /// A class with so many methods, and a subclass that overrides them all.
    pub fn wide(methods: usize) -> Self {
        Self::using_last([
            Class { declares: 0..methods, ..Class::default() },
            Class { bases: vec![0], overrides: 0..methods, ..Class::default() },
        ])
    }

    /// A class that overrides a method of each of its bases.
    pub fn joined(bases: usize) -> Self {
        let base = |index| Class { declares: index..index + 1, ..Class::default() };
        let joined = Class { bases: (0..bases).collect(), overrides: 0..bases, ..Class::default() };
        Self::using_last((0..bases).map(base).chain([joined]))
    }

    /// Virtual diamonds, the bottom of each the top of the next.
    pub fn diamonds(count: usize) -> Self {
        let tops = |end: usize| (0..end).step_by(3).collect();
        let class = |index: usize| match (index, index % 3) {
            (0, _) => Class { declares: 0..1, ..Class::default() },
            (_, 0) => Class {
                bases: vec![index - 2, index - 1],
                indirect_virtual_bases: tops(index),
                overrides: 0..1,
                ..Class::default()
            },
            (_, side) => Class {
                bases: vec![index - side],
                are_bases_virtual: true,
                indirect_virtual_bases: tops(index - side),
                declares: index..index + 1,
                ..Class::default()
            },
        };
        Self::using_last((0..=3 * count).map(class))
    }

    fn using_last(classes: impl IntoIterator<Item = Class>) -> Self {
        let classes: Vec<_> = classes.into_iter().collect();
        Self { used: classes.len() - 1..classes.len(), classes }
    }

    /// The classes alone. Those that are `named` go in a header.
    pub fn declarations(&self, named: bool) -> String {
        let classes = each(self.classes.iter().enumerate(), |(index, class)| {
            let options = if named { format!("(name = \"C{index}\")") } else { String::new() };
            let kind = if class.are_bases_virtual { "(virtual)" } else { "" };
            let bases = each(&class.bases, |base| format!("#[base{kind}] b{base}: C{base},"));
            let indirect =
                each(&class.indirect_virtual_bases, |it| format!("virtual C{it}: C{it}::new(),"));
            let direct = each(&class.bases, |base| format!("b{base}: C{base}::new(),"));
            let destructor = if class.bases.is_empty() { "#[virt] fn drop(&self) {}" } else { "" };
            let methods = each(class.methods(), |method| {
                let kind = if class.declares.contains(&method) { "virt" } else { "overrides" };
                format!("#[{kind}] pub fn m{method}(&self, a: i32) -> i32 {{ self.v + a }}")
            });
            format!(
                "#[class{options}] pub struct C{index} {{ {bases} v: i32 }}
                #[methods] impl C{index} {{
                    pub fn new() -> impl Ctor<Self> {{ ctor!(Self {{ {indirect} {direct} v: 1 }}) }}
                    {destructor} {methods}
                }}"
            )
        });
        format!("use vtable_rt::prelude::*;\n{classes}")
    }

    pub fn program(&self) -> String {
        self.declarations(false) + &self.main(|index| format!("Owned::new(C{index}::new()).m0(1)"))
    }

    /// vtable-rs has tables but no classes, so a subclass is a struct that repeats its base's fields
    /// and implements its trait. It can express only [`Self::chains`].
    pub fn vtable_rs_program(&self) -> String {
        let classes = each(self.classes.iter().enumerate(), |(index, class)| {
            let root = index - index % 5;
            let declared =
                each(class.declares.clone(), |it| format!("fn m{it}(&self, a: i32) -> i32;"));
            let destructors = "fn destroy(&mut self) {} fn delete(&mut self) {}";
            let table = match index == root {
                true => format!("#[vtable] pub trait T{root} {{ {destructors} {declared} }}"),
                false => String::new(),
            };
            let fields = each(root..index, |level| format!("pub v{level}: i32,"));
            let methods = class.bodies();
            format!(
                "{table} #[derive(Default)] #[repr(C)]
                pub struct C{index} {{ table: VPtr<dyn T{root}, Self>, {fields} v: i32 }}
                impl T{root} for C{index} {{ {methods} }}"
            )
        });
        let main = self.main(|index| {
            format!("{{ let it = Box::<C{index}>::default(); (it.table.m0)(&it, 1) }}")
        });
        format!("use vtable_rs::{{VPtr, vtable}};\n{classes}{main}")
    }

    /// The method bodies and a table of them, with no library: the least that any could cost.
    pub fn bare_program(&self) -> String {
        let classes = each(self.classes.iter().enumerate(), |(index, class)| {
            let (methods, slots) =
                (class.bodies(), each(class.methods(), |it| format!("C{index}::m{it},")));
            format!(
                "pub struct C{index} {{ v: i32 }} impl C{index} {{ {methods} }}
                static T{index}: &[extern \"C\" fn(&C{index}, i32) -> i32] = &[{slots}];"
            )
        });
        classes + &self.main(|index| format!("T{index}[0](&Box::new(C{index} {{ v: 1 }}), 1)"))
    }

    fn main(&self, call: impl Fn(usize) -> String) -> String {
        let users = each(self.used.clone(), |it| format!("fn use{it}() -> i32 {{ {} }}", call(it)));
        let calls = each(self.used.clone(), |index| format!("total += use{index}();"));
        format!("{users} fn main() {{ let mut total = 0; {calls} println!(\"{{total}}\"); }}")
    }

    pub fn cpp_program(&self) -> String {
        let classes = each(self.classes.iter().enumerate(), |(index, class)| {
            let kind = if class.are_bases_virtual { "virtual " } else { "" };
            let bases: Vec<_> = class.bases.iter().map(|base| format!("{kind}C{base}")).collect();
            let colon = if bases.is_empty() { "" } else { ":" };
            let methods =
                each(class.methods(), |it| format!("virtual int m{it}(int a) {{ return v + a; }}"));
            let bases = bases.join(", ");
            format!(
                "struct C{index} {colon} {bases} {{ int v = 1; virtual ~C{index}() {{}} {methods} }};"
            )
        });
        let users = each(self.used.clone(), |index| {
            format!(
                "int use{index}() {{ auto* it = new C{index}; int result = it->m0(1); delete it; return result; }}"
            )
        });
        format!("{classes}{users} int main() {{}}")
    }
}

/// A line for each item.
fn each<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().fold(String::new(), |mut text, item| {
        let _ = writeln!(text, "{}", line(item));
        text
    })
}
