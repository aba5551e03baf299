//! The text of the header, apart from the members of classes.

use std::collections::BTreeSet;

use vtable_abi::names::{Argument, Keyword, Name, Part, Type, is_keyword};

use super::class;
use super::description::Line;
use super::plan::{Definition, Plan, field_type, is_standard};

const STANDARD_HEADERS: [(&str, &str); 8] = [
    ("basic_istream", "istream"),
    ("basic_ostream", "ostream"),
    ("basic_streambuf", "streambuf"),
    ("basic_string", "string"),
    ("basic_string_view", "string_view"),
    ("shared_ptr", "memory"),
    ("unique_ptr", "memory"),
    ("vector", "vector"),
];

/// The warnings are about what Rust's classes may do and C++'s rarely mean to. clang-cl's `-Wall`
/// also turns on those of the second list.
const WARNINGS_OFF: &str = r#"
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winaccessible-base"
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#pragma GCC diagnostic ignored "-Wnon-virtual-dtor"
#pragma GCC diagnostic ignored "-Woverloaded-virtual"
#endif
#if defined(__clang__) && defined(_MSC_VER)
#pragma GCC diagnostic ignored "-Wc++98-compat-pedantic"
#pragma GCC diagnostic ignored "-Wdocumentation"
#pragma GCC diagnostic ignored "-Wdocumentation-pedantic"
#pragma GCC diagnostic ignored "-Wpadded"
#pragma GCC diagnostic ignored "-Wshadow-field"
#pragma GCC diagnostic ignored "-Wzero-length-array"
#endif
"#;
const WARNINGS_ON: &str = "
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
";

pub struct Printer {
    text: String,
    namespace: String,
    /// The identifiers that could hide a name of the global namespace.
    inner_names: BTreeSet<String>,
}

pub fn header(plan: &Plan<'_>, crate_name: &str, includes: &[String]) -> String {
    let scoped = plan.mentioned.values().flat_map(|name| &name.path[1..]).map(|it| &*it.identifier);
    let lines = plan.definitions.iter().flat_map(|it| &it.description.members);
    let inner_names = scoped.chain(lines.map(|line| line.text("name"))).map(Into::into).collect();
    let mut out = Printer { text: String::new(), namespace: String::new(), inner_names };
    out.line(format!("// The classes of the Rust crate `{crate_name}`. Written by `cargo vtable header`; do not edit."));
    out.line("#pragma once\n\n#include <stddef.h>\n#include <stdint.h>");
    let standard = plan.mentioned.values().filter(|name| is_standard(name));
    let standard = standard
        .filter_map(|name| STANDARD_HEADERS.iter().find(|it| it.0 == last(name).identifier));
    for header in standard.map(|it| it.1).collect::<BTreeSet<_>>() {
        out.line(format!("#include <{header}>"));
    }
    for header in includes {
        out.line(format!("#include \"{header}\""));
    }
    out.line(WARNINGS_OFF);
    out.line("template <class> struct vtable_layout;\n");

    let (enums, records): (Vec<_>, Vec<_>) =
        plan.definitions.iter().partition(|it| it.description.name.keyword == Keyword::Enum);
    enums.iter().for_each(|definition| out.enumeration(definition));
    let mut declared: Vec<_> = plan
        .mentioned
        .values()
        .filter(|name| name.keyword != Keyword::Enum && plan.declares(name))
        .collect();
    // The arguments of an instance have shorter names than it has.
    declared.sort_by_key(|name| last(name).arguments.as_ref().map(|_| name.to_string().len()));
    declared.iter().for_each(|name| out.forward(name));
    for definition in &records {
        out.line("");
        out.enter(&definition.description.name);
        out.doc(&definition.description.head, "");
        match definition.description.is_class() {
            true => class::write(&mut out, definition),
            false => out.record(definition),
        }
    }
    out.enter_namespace(String::new());
    records.iter().for_each(|definition| out.assertions(definition));
    out.text + WARNINGS_ON
}

pub fn last(name: &Name) -> &Part {
    name.path.last().expect("a name has a part")
}

/// A Rust name that C++ accepts.
pub fn identifier(name: &str) -> String {
    if is_keyword(name) { format!("{name}_") } else { name.into() }
}

/// The same for a name that is in no symbol, and so can also avoid the usual macros.
pub fn data_identifier(name: &str) -> String {
    const MACROS: [&str; 10] =
        ["NULL", "EOF", "WEOF", "errno", "stdin", "stdout", "stderr", "unix", "linux", "i386"];
    if MACROS.contains(&name) { format!("{name}_") } else { identifier(name) }
}

impl Printer {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    pub fn doc(&mut self, line: &Line, indent: &str) {
        for text in line.doc() {
            let is_direction = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            let text = text.strip_prefix(' ').unwrap_or(text).replace(is_direction, "\u{fffd}");
            // Otherwise the comment would swallow the next line.
            let joins = ["\\", "??/"].iter().any(|end| text.trim_end().ends_with(end));
            self.line(format!("{indent}/// {text}{}", if joins { " ." } else { "" }).trim_end());
        }
    }

    fn enter(&mut self, name: &Name) {
        let scopes: Vec<_> = name.path.iter().map(|part| &*part.identifier).collect();
        self.enter_namespace(scopes[..scopes.len() - 1].join("::"));
    }

    fn enter_namespace(&mut self, namespace: String) {
        if namespace != self.namespace {
            let has_gap = self.text.ends_with("\n\n");
            self.text.truncate(self.text.len() - usize::from(has_gap));
            if !self.namespace.is_empty() {
                self.line(format!("}}  // namespace {}", self.namespace));
            }
            self.text += if has_gap { "\n" } else { "" };
            if !namespace.is_empty() {
                self.line(format!("namespace {namespace} {{"));
            }
            self.namespace = namespace;
        }
    }

    /// Declares `declarator`, with `::` before each name that something could hide.
    pub fn declare(&self, ty: &Type, declarator: &str) -> String {
        let mut ty = ty.clone();
        ty.change_names(&mut |name| {
            if self.inner_names.contains(&name.path[0].identifier) {
                name.path[0].identifier.insert_str(0, "::");
            }
        });
        ty.declare(declarator)
    }

    /// What starts a declaration, such as `template <> class alignas(8) Box<int>`.
    pub fn head(&self, name: &Name, alignment: u64) -> String {
        let Part { identifier, tags, arguments } = last(name);
        let mut words = vec![name.keyword.spelling().to_owned()];
        words.extend(tags.iter().map(|tag| format!("[[gnu::abi_tag(\"{tag}\")]]")));
        words.extend((alignment > 1).then(|| format!("alignas({alignment})")));
        if arguments.is_none() {
            return format!("{} {identifier}", words.join(" "));
        }
        let mut path = vec![last(name).clone()];
        path[0].identifier.clear();
        let arguments = self.declare(&Type::Named(Name { path, ..name.clone() }), "");
        format!("template <> {} {identifier}{}", words.join(" "), arguments.trim_start_matches(':'))
    }

    fn forward(&mut self, name: &Name) {
        self.enter(name);
        if let Some(arguments) = &last(name).arguments {
            let parameters: Vec<_> = arguments.iter().map(|it| self.parameter_for(it)).collect();
            let path = vec![Part { arguments: None, ..last(name).clone() }];
            let template = self.head(&Name { path, ..name.clone() }, 1);
            self.line(format!("template <{}> {template};", parameters.join(", ")));
        }
        self.line(format!("{};", self.head(name, 1)));
    }

    fn parameter_for(&self, argument: &Argument) -> String {
        match argument {
            Argument::Type(_) => "class".into(),
            Argument::Value(ty, _) => self.declare(ty, ""),
            Argument::Pack(pack) => {
                format!("{}...", pack.first().map_or("class".into(), |it| self.parameter_for(it)))
            }
        }
    }

    fn enumeration(&mut self, Definition { description, wraps, .. }: &Definition<'_>) {
        let (head, name) = (&description.head, &description.name);
        let values = || description.members("variant").map(|it| it.number("value") as i64);
        let is_signed = match reprs(head).find(|it| it.starts_with(['i', 'u'])) {
            Some(integer) => integer.starts_with('i'),
            None => values().all(|value| value <= i32::MAX.into()),
        };
        let sized = format!("{}int{}_t", if is_signed { "" } else { "u" }, 8 * head.number("size"));
        let integer = wraps.as_ref().map_or(sized, |ty| self.declare(ty, ""));
        self.enter(name);
        self.doc(head, "");
        self.line(format!("enum class {} : {integer} {{", last(name).identifier));
        for (variant, value) in description.members("variant").zip(values()) {
            self.doc(variant, "    ");
            let value = match value {
                i64::MIN if is_signed => "INT64_MIN".into(),
                ..0 if !is_signed => format!("{}u", value as u64),
                _ => value.to_string(),
            };
            self.line(format!("    {} = {value},", data_identifier(variant.text("name"))));
        }
        self.line("};\n");
    }

    /// A `CppType` struct or union.
    fn record(&mut self, definition: &Definition<'_>) {
        let head = &definition.description.head;
        let packing = reprs(head).any(|it| it.starts_with("packed")).then(|| head.number("align"));
        let is_aligned = reprs(head).any(|it| it.starts_with("align"));
        if let Some(bytes) = packing {
            self.line(format!("#pragma pack(push, {bytes})"));
        }
        let alignment = if is_aligned { head.number("align") } else { 1 };
        self.line(format!("{} {{", self.head(&definition.description.name, alignment)));
        for ((line, ty), name) in definition.fields().zip(definition.field_names()) {
            let ty = field_type(line, ty.as_ref().unwrap_or(&Type::VOID), false);
            self.doc(line, "    ");
            self.line(format!("    {};", self.declare(&ty, &name)));
        }
        self.line(if packing.is_some() { "};\n#pragma pack(pop)" } else { "};" });
    }

    fn assertions(&mut self, definition: &Definition<'_>) {
        let head = &definition.description.head;
        let name = self.declare(&Type::Named(definition.description.name.clone()), "");
        let (size, align) = (head.number("size").max(1), head.number("align"));
        self.line(format!(
            "\ntemplate <> struct vtable_layout<{name}> {{\n    using vtable_type = {name};"
        ));
        self.line(format!(
            "    static_assert(sizeof(vtable_type) == {size} && alignof(vtable_type) == {align});"
        ));
        for ((line, _), field) in definition.fields().zip(definition.field_names()) {
            let offset = line.number("offset");
            self.line(format!("    static_assert(offsetof(vtable_type, {field}) == {offset});"));
        }
        self.line("};");
    }
}

fn reprs(head: &Line) -> impl Iterator<Item = &str> {
    head.text("repr").split(',').map(str::trim)
}

impl<'a> Definition<'a> {
    pub fn fields(&self) -> impl Iterator<Item = &(&'a Line, Option<Type>)> {
        self.members.iter().filter(|(line, _)| line.kind == "field")
    }

    /// In Rust a field can have the name of a method or of its type.
    pub fn field_names(&self) -> Vec<String> {
        let (class, mut names) = (&last(&self.description.name).identifier, Vec::new());
        for (line, _) in self.fields() {
            let mut name = data_identifier(line.text("name"));
            while self.method_names.contains(&*name) || names.contains(&name) || name == *class {
                name.push('_');
            }
            names.push(name);
        }
        names
    }
}
