//! A family as C++.

use crate::text::{Text, list};
use conformance_harness::{
    family::{ClassId, Dispatch, Family, Field, Key, Kind, Method, Returns},
    object::Object,
    operation::{Operation, operations},
};

/// Defines `{namespace}_twin` and `{namespace}_cpp`, the drivers of each class.
///
/// Our classes take the names of their twins, so that the same machine code drives both. Exported
/// ones would clash with them, so such a family is written twice.
pub fn source(family: &Family, namespace: &str) -> String {
    let twin = if family.exports() { format!("{namespace}_all_cpp") } else { namespace.into() };
    let mut text = Text::default();
    edition(&mut text, family, &twin, true);
    if family.exports() {
        edition(&mut text, family, namespace, false);
    }
    for (table, scope) in [("twin", &*twin), ("cpp", namespace)] {
        let drivers = list(family.ids().map(|id| format!("{scope}::drive{id}")));
        text.line(format!("extern \"C\" const Driver {namespace}_{table}[] = {{{drivers}}};"));
    }
    text.finish()
}

/// A program that prints the size of each concrete class, and where its parts are built.
pub fn probe(family: &Family) -> String {
    let (mut text, mut main) = (Text::default(), String::new());
    text.line("#include \"probe.h\"");
    for id in family.ids() {
        declare(&mut text, family, id, "probe");
        if family[id].kind != Kind::Pod {
            define(&mut text, family, id);
        }
        if !Object::new(family, id).is_abstract() {
            main += &format!(" print_layout<C{id}>();");
        }
    }
    text.line(format!("int main() {{{main} }}"));
    text.finish()
}

fn edition(text: &mut Text, family: &Family, namespace: &str, defines_all: bool) {
    text.line(format!("namespace {namespace} {{"));
    for id in family.ids() {
        declare(text, family, id, namespace);
        if family[id].kind == Kind::Cpp || family[id].kind == Kind::Rust && defines_all {
            define(text, family, id);
        }
    }
    let types = list(family.ids().map(|id| format!("&typeid(C{id})")));
    text.line(format!("static const std::type_info* const types[] = {{{types}, nullptr}};"));
    for id in family.ids() {
        driver(text, family, id);
    }
    text.line("}");
}

fn declare(text: &mut Text, family: &Family, id: ClassId, namespace: &str) {
    let class = &family[id];
    let keyword = if class.is_struct || class.kind == Kind::Pod { "struct" } else { "class" };
    // `alignas` may not ask for less than the natural alignment, and Rust's `align` may.
    let align = class.align.map(|align| format!(" __attribute__((aligned({align})))"));
    let bases = list(class.bases.iter().map(|base| {
        format!("public {}C{}", if base.is_virtual { "virtual " } else { "" }, base.class)
    }));
    let colon = if bases.is_empty() { "" } else { " : " };
    text.open(format!("{keyword}{} C{id}{colon}{bases} {{ public:", align.unwrap_or_default()));
    if class.kind != Kind::Pod {
        text.line(format!("C{id}();"));
    }
    for method in &class.methods {
        let head = head(id, method, "");
        text.line(match method.dispatch {
            Dispatch::Static => format!("{head};"),
            Dispatch::Virtual if class.kind == Kind::Cpp && method.key != Key::Destructor => {
                format!("virtual {head} SYMBOL(\"{}\");", symbol(namespace, id, method.key))
            }
            Dispatch::Virtual => format!("virtual {head};"),
            Dispatch::Pure => format!("virtual {head} = 0;"),
        });
    }
    if has_unwritten_destructor(family, id) {
        text.line(format!("~C{id}();"));
    }
    for (index, field) in class.fields.iter().enumerate() {
        text.line(format!("{field} m{index};"));
    }
    text.close("};");
}

/// The symbol of a virtual method that C++ defines. Choosing it spares us mangling its name.
pub fn symbol(namespace: &str, id: ClassId, key: Key) -> String {
    format!("{namespace}_C{id}_{key}")
}

/// Rust exports a destructor whether or not the class has a `drop`, so C++ must declare one.
fn has_unwritten_destructor(family: &Family, id: ClassId) -> bool {
    family.exports() && family[id].kind == Kind::Rust && family[id].find(Key::Destructor).is_none()
}

fn head(id: ClassId, method: &Method, scope: &str) -> String {
    let Key::Named(name, _) = method.key else { return format!("{scope}~C{id}()") };
    let (signature, pointee) = (method.key.signature(), method.pointee.unwrap_or_default());
    let result = match signature.result {
        Returns::Nothing => "void".into(),
        Returns::Value(name) => name.into(),
        Returns::Pointer => format!("C{pointee}*"),
        Returns::ConstPointer => format!("const C{pointee}*"),
        Returns::Reference => format!("const C{pointee}&"),
    };
    let parameters =
        list(signature.parameters.iter().enumerate().map(|(at, name)| format!("{name} a{at}")));
    format!(
        "{result} {scope}{name}({parameters}){}",
        if signature.is_const { " const" } else { "" }
    )
}

fn define(text: &mut Text, family: &Family, id: ClassId) {
    let (class, object) = (&family[id], Object::new(family, id));
    let direct = class.bases.iter().filter(|base| !base.is_virtual).map(|base| base.class);
    let is_filled = |&it: &ClassId| family[it].kind == Kind::Pod && !family[it].fields.is_empty();
    // Field by field, because clang-cl would copy the padding of an over-aligned base over the vbptr.
    let bases = object.virtual_bases().chain(direct).filter(is_filled).map(|base| {
        let fields = (0..family[base].fields.len()).map(|at| format!("make<C{base}>({id}).m{at}"));
        format!("C{base}{{{}}}", list(fields))
    });
    let fields = class.fields.iter().enumerate().filter_map(|(index, field)| match *field {
        Field::Object(member) if family[member].kind != Kind::Pod => None,
        _ => Some(format!("m{index}(make<{field}>(next_seed()))")),
    });
    let entries = list(bases.chain(fields));
    let colon = if entries.is_empty() { "" } else { " : " };
    text.line(format!("C{id}::C{id}(){colon}{entries} {{ constructing({id}, (size_t)this); }}"));
    if has_unwritten_destructor(family, id) {
        text.line(format!("C{id}::~C{id}() {{}}"));
    }
    for (position, method) in class.methods.iter().enumerate() {
        let body = match method.key {
            Key::Destructor => format!("destroying({id}, (size_t)this);"),
            Key::Named(..) if method.dispatch != Dispatch::Virtual => continue,
            Key::Named(name, _) => body(family, &object, position, name),
        };
        text.line(format!("{} {{ {body} }}", head(id, method, &format!("C{id}::"))));
    }
}

fn body(family: &Family, object: &Object<'_>, position: usize, name: char) -> String {
    let id = object.subobjects[0].class;
    let method = &family[id].methods[position];
    let arguments = || (0..method.key.signature().parameters.len()).map(|at| format!("a{at}"));
    let mut body = format!("running({id}, {position}, (size_t)this);");
    body.extend(arguments().map(|argument| format!(" see({argument});")));
    if let Some(base) = method.calls_base {
        body += &format!(" C{}::{name}({});", family[id].bases[base].class, list(arguments()));
    }
    let pointee = method.pointee.unwrap_or_default();
    let address = if object.has_one(pointee) {
        format!("(size_t)static_cast<const C{pointee}*>(this)")
    } else {
        format!("specimen({pointee})")
    };
    body + &match method.key.signature().result {
        Returns::Nothing => String::new(),
        Returns::Value(name) => format!(" return make<{name}>({id});"),
        Returns::Reference => format!(" return *(C{pointee}*){address};"),
        _ => format!(" return (C{pointee}*)or_null({address});"),
    }
}

fn driver(text: &mut Text, family: &Family, id: ClassId) {
    text.open(format!("static size_t drive{id}(size_t address, size_t operation) {{"));
    text.line(format!("C{id}* self = (C{id}*)address;"));
    text.line("switch (operation) {");
    for (index, operation) in operations(family, id).into_iter().enumerate() {
        let upcast = |base| format!("(size_t)static_cast<C{base}*>(self)");
        let value = match operation {
            Operation::New => format!("(size_t)new C{id}"),
            Operation::Delete => "delete self, 0".into(),
            Operation::Size => format!("sizeof(C{id})"),
            Operation::Align => format!("alignof(C{id})"),
            Operation::Base(position) => upcast(family[id].bases[position].class),
            Operation::Upcast(base) => upcast(base),
            Operation::Field(field) => format!("(size_t)&self->m{field}"),
            Operation::Call(key) => call(id, key),
            Operation::Cast(target) => format!("(size_t)dynamic_cast<C{target}*>(self)"),
            Operation::Top => "(size_t)dynamic_cast<void*>(self)".into(),
            Operation::Type => "position_of(typeid(*self), types)".into(),
        };
        text.line(format!("case {index}: return {value};"));
    }
    text.line("}");
    text.line("__builtin_trap();");
    text.close("}");
}

fn call(id: ClassId, key: Key) -> String {
    let Key::Named(name, _) = key else { unreachable!("destructors are reached by `delete`") };
    let signature = key.signature();
    let object = if signature.is_const { format!("((const C{id}*)self)") } else { "self".into() };
    let arguments = signature.parameters.iter().enumerate();
    let arguments = list(arguments.map(|(seed, name)| format!("make<{name}>({seed})")));
    let call = format!("{object}->{name}({arguments})");
    match signature.result {
        Returns::Nothing => format!("{call}, 0"),
        Returns::Value(_) => format!("see({call}), 0"),
        Returns::Reference => format!("(size_t)&{call}"),
        _ => format!("(size_t){call}"),
    }
}
