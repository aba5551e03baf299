//! Writes a program as C++, with probes that make clang's decisions visible in its IR.

use crate::program::{Class, Program, Type, field_name, result};
use vtable_abi::{ClassId, DESTRUCTOR, Dispatch, Method};

const PRELUDE: &str = "namespace std { class type_info {}; }\n";

/// The function that the body of a member calls with `this`. It identifies the body in the IR
/// without relying on any mangled name.
pub fn body_probe(class: ClassId, method: Option<usize>) -> String {
    match method {
        Some(method) => format!("probe_body_{class}_{method}"),
        None => format!("probe_body_{class}_constructor"),
    }
}

/// The function that makes a virtual call. An implicit destructor follows the declared methods.
pub fn call_probe(class: ClassId, method: usize) -> String {
    format!("probe_call_{class}_{method}")
}

/// The variable that holds the address of the class's `type_info`.
pub fn type_probe(class: ClassId) -> String {
    format!("probe_type_{class}")
}

/// The function that makes an object of a class whose constructor is implicit.
pub fn object_probe(class: ClassId) -> String {
    format!("probe_object_{class}")
}

/// Makes diagnostics give the class's number as their file.
fn marker(id: ClassId) -> String {
    format!("#line 1 \"{id}\"\n")
}

/// The classes with their bodies and probes.
pub fn definitions(program: &Program, classes: impl Iterator<Item = ClassId>) -> String {
    let classes = classes.map(|id| marker(id) + &definition(program, id) + &probes(program, id));
    [PRELUDE.into()].into_iter().chain(classes).collect()
}

/// The classes without bodies, each used so that it is laid out.
pub fn declarations(program: &Program) -> String {
    let used = |id| {
        let (marker, class) = (marker(id), bare_declaration(program, id));
        format!("{marker}{class}static_assert(sizeof(::{}));\n", program[id].qualified())
    };
    program.ids().map(used).collect()
}

/// The program for a person to read.
pub fn listing(program: &Program) -> String {
    program.ids().map(|id| bare_declaration(program, id)).collect()
}

fn bare_declaration(program: &Program, id: ClassId) -> String {
    let ending = |method: &Method, _| inline_or_declared(&program[id], method, "{}".into());
    in_namespace(&program[id], &declaration(program, id, ending))
}

fn in_namespace(class: &Class, code: &str) -> String {
    match &class.path[..class.path.len() - 1] {
        [] => format!("{code}\n"),
        scopes => format!("namespace {} {{ {code} }}\n", scopes.join("::")),
    }
}

/// Unlike `alignas`, this spelling may ask for less than the natural alignment.
fn alignment(min_align: Option<usize>) -> String {
    min_align.map(|bytes| format!("[[gnu::aligned({bytes})]] ")).unwrap_or_default()
}

/// The method as clang prints it, without its result and with `scope` before its name.
pub fn declarator(class: &Class, method: &Method, scope: &str) -> String {
    match &*method.key {
        DESTRUCTOR => format!("{scope}~{}()", class.name()),
        key => format!("{scope}{key}"),
    }
}

fn signature(program: &Program, class: &Class, method: &Method, scope: &str) -> String {
    let result = match result(method) {
        Some(pointee) => format!("::{}* ", program[pointee].qualified()),
        None if method.key == DESTRUCTOR => String::new(),
        None => "void ".into(),
    };
    result + &declarator(class, method, scope)
}

fn is_defined_inline(class: &Class, method: &Method) -> bool {
    class.is_inline && method.dispatch == Dispatch::Virtual
}

fn inline_or_declared(class: &Class, method: &Method, body: String) -> String {
    match method.dispatch {
        _ if is_defined_inline(class, method) => format!(" {body}"),
        Dispatch::Pure => " = 0;".into(),
        _ => ";".into(),
    }
}

fn declaration(
    program: &Program,
    id: ClassId,
    ending: impl Fn(&Method, usize) -> String,
) -> String {
    let class = &program[id];
    let (keyword, access) = if class.is_struct { ("struct", "") } else { ("class", " public:") };
    let mut code = format!("{keyword} {}{}", alignment(class.min_align), class.name());
    for (index, base) in class.bases.iter().enumerate() {
        let separator = if index == 0 { " :" } else { "," };
        let specifier = if base.is_virtual { "virtual " } else { "" };
        code += &format!("{separator} {specifier}public ::{}", program[base.class].qualified());
    }
    code += &format!(" {{{access}");
    if class.declares_constructor() {
        code += &format!(" {}();", class.name());
    }
    for (index, method) in class.methods.iter().enumerate() {
        let specifier = if method.dispatch == Dispatch::Static { "" } else { "virtual " };
        code += &format!(
            " {specifier}{}{}",
            signature(program, class, method, ""),
            ending(method, index)
        );
    }
    for (index, field) in class.fields.iter().enumerate() {
        let element = match field.element {
            Type::Scalar(name) => name.into(),
            Type::Class(member) => format!("::{}", program[member].qualified()),
        };
        let bound = field.array_length.map(|length| format!("[{length}]")).unwrap_or_default();
        code += &format!(" {}{element} {}{bound};", alignment(field.min_align), field_name(index));
    }
    code + " };"
}

/// The class with a body for every member, so that clang emits its tables and RTTI.
fn definition(program: &Program, id: ClassId) -> String {
    let class = &program[id];
    let body = |method: Option<usize>| {
        let value = method.and_then(|at| result(&class.methods[at])).map_or("", |_| " nullptr");
        format!("{{ {}(this); return{value}; }}", body_probe(id, method))
    };
    let scope = format!("{}::", class.name());
    let mut code = declaration(program, id, |method, index| {
        // Nothing else calls the inline destructor of an abstract class.
        inline_or_declared(class, method, format!("__attribute__((used)) {}", body(Some(index))))
    });
    if class.declares_constructor() {
        code += &format!("\n{scope}{}() {}", class.name(), body(None));
    }
    for (index, method) in class.methods.iter().enumerate() {
        if !is_defined_inline(class, method) {
            code +=
                &format!("\n{} {}", signature(program, class, method, &scope), body(Some(index)));
        }
    }
    let members = (0..class.methods.len()).map(Some).chain([None]);
    let declare = |method| format!("extern \"C\" void {}(const void*);\n", body_probe(id, method));
    members.map(declare).chain([in_namespace(class, &code)]).collect()
}

fn probes(program: &Program, id: ClassId) -> String {
    let class = &program[id];
    let mut code = format!(
        "using T{id} = ::{}; static_assert(sizeof(T{id}));\n\
         extern \"C\" const void* const {} = &typeid(T{id});\n",
        class.qualified(),
        type_probe(id),
    );
    if class.omits_constructor {
        code += &format!("extern \"C\" void {}() {{ T{id} object; }}\n", object_probe(id));
    }
    let implicit = program.has_implicit_virtual_destructor(id).then_some(DESTRUCTOR);
    let keys = class.methods.iter().map(|method| &*method.key).chain(implicit);
    for (index, key) in keys.enumerate() {
        let (key, qualifier) = key.strip_suffix(" const").map_or((key, ""), |key| (key, "const "));
        let call = match key.split_once('(') {
            None => format!("~T{id}()"),
            Some((_, ")")) => key.into(),
            Some(_) => key.replace(')', "())"),
        };
        let probe = call_probe(id, index);
        code += &format!("extern \"C\" void {probe}({qualifier}T{id}* p) {{ p->{call}; }}\n");
    }
    code
}
