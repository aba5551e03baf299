//! A header of random classes: bases, fields, bit-fields, packing, overloads and overrides.

use fastrand::Rng;
use std::collections::BTreeSet;

const SCALARS: [&str; 9] =
    ["char", "bool", "short", "int", "long long", "float", "double", "void*", "long double"];
const BIT_FIELDS: [(&str, u32); 4] =
    [("unsigned char", 8), ("short", 16), ("unsigned", 32), ("long long", 64)];
const METHODS: [&str; 9] = [
    "f()",
    "f() const",
    "f(int)",
    "f(double)",
    "F(int)",
    "g(const char*)",
    "g(char*)",
    "operator[](int)",
    "h(long double)",
];

#[derive(Default)]
struct Class {
    /// Itself and its direct and indirect bases.
    family: BTreeSet<usize>,
    /// The methods that are virtual in it.
    virtuals: BTreeSet<&'static str>,
}

pub fn header(seed: u64, count: u64) -> String {
    let (mut random, mut classes) = (Rng::with_seed(seed), Vec::new());
    (0..count).map(|_| add_class(&mut random, &mut classes)).collect()
}

fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

fn add_class(random: &mut Rng, classes: &mut Vec<Class>) -> String {
    let id = classes.len();
    let mut class = Class { family: [id].into(), ..Class::default() };
    let is_packed = random.u8(..6) == 0;
    let mut bases = Vec::new();
    for _ in 0..if id == 0 || is_packed { 0 } else { pick(random, &[0, 0, 1, 1, 2, 3]) } {
        let (base, is_virtual) = (random.usize(..id), random.u8(..6) == 0);
        let known = &classes[base];
        if known.family.len() < 5 && known.family.is_disjoint(&class.family) {
            class.family.extend(&known.family);
            class.virtuals.extend(&known.virtuals);
            let access = pick(random, &["public", "public", "protected"]);
            bases.push(format!("{}{access} C{base}", if is_virtual { "virtual " } else { "" }));
        }
    }
    let mut body =
        pick(random, &["", "", "", "{0}();", "{0}() {}", "virtual ~{0}();", "~{0}() {}"])
            .replace("{0}", &format!("C{id}"));
    for field in 0..pick(random, &[0, 1, 2, 3, 5]) {
        body += pick(random, &["\npublic: ", "\npublic: ", "\npublic: ", "\nprivate: "]);
        body += &field_declaration(random, classes, field, is_packed);
    }
    let mut methods = METHODS;
    random.shuffle(&mut methods);
    for &method in &methods[..pick(random, &[0, 0, 0, 2, 4, 6])] {
        let is_virtual = class.virtuals.contains(method) || random.u8(..4) > 0;
        class.virtuals.extend(is_virtual.then_some(method));
        let access = pick(random, &["public", "public", "protected", "private"]);
        let end = pick(random, &[";", ";", " { return 1; }", " { return 1 + 1; }"]);
        body +=
            &format!("\n{access}: {}int {method}{end}", if is_virtual { "virtual " } else { "" });
    }
    classes.push(class);

    let bases = if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) };
    let align = if is_packed { "" } else { pick(random, &["", "", "", "", "", "alignas(32) "]) };
    let definition = format!("struct {align}C{id}{bases} {{\n{body}\n}};\n");
    match is_packed.then(|| pick(random, &[1, 2, 4])) {
        Some(packing) => format!("#pragma pack(push, {packing})\n{definition}#pragma pack(pop)\n"),
        None => definition,
    }
}

fn field_declaration(random: &mut Rng, classes: &[Class], index: usize, is_packed: bool) -> String {
    let (scalar, (unit, bits)) = (pick(random, &SCALARS), pick(random, &BIT_FIELDS));
    match random.u8(..12) {
        0..4 => format!("{unit} m{index} : {};", random.u32(1..=bits)),
        4 => format!("{scalar} m{index}[3];"),
        5 if !is_packed => format!("alignas(16) {scalar} m{index};"),
        6 if !classes.is_empty() && !is_packed => {
            format!("::C{} m{index};", random.usize(..classes.len()))
        }
        7 => format!("union {{ {scalar} m{index}; char n{index}[5]; }};"),
        _ => format!("{scalar} m{index};"),
    }
}
