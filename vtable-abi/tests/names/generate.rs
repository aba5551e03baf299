//! Random types, written as text without the help of the code under test.

use fastrand::Rng;
use vtable_abi::{
    Convention,
    names::{Access, Member, MemberKind, MemberName, Signature, Variant},
};

pub const PRELUDE: &str = r#"
namespace std {
class type_info;
using size_t = __SIZE_TYPE__; using ptrdiff_t = __PTRDIFF_TYPE__; using nullptr_t = decltype(nullptr);
using int64_t = __INT64_TYPE__; using uint64_t = __UINT64_TYPE__; using uintptr_t = __UINTPTR_TYPE__;
template<class> struct char_traits {};
template<class> class allocator {};
template<class, class, class> class basic_string {};
template<class, class> class basic_istream {};
template<class, class> class basic_ostream {};
template<class, class> class basic_iostream {};
inline namespace __cxx11 __attribute__((abi_tag("cxx11"))) { template<class> class list {}; }
}
using std::size_t, std::ptrdiff_t, std::int64_t, std::uint64_t, std::uintptr_t;
class A {}; struct B {}; union U {}; enum E : int {};
class __attribute__((abi_tag("v2", "new"))) Tagged {};
template<class> class One {};
namespace ns {
class A {}; class ns_ {}; enum class E : short {};
namespace ns { class ns {}; }
inline namespace v1 { struct B {}; }
template<class, class> struct Two { class Inner {}; };
template<class> class __attribute__((abi_tag("v2"))) Marked {};
template<class, int> class Box {};
template<size_t, bool, E, long long> class Values {};
template<class, class...> class Pack {};
template<template<class> class> class Higher {};
}
"#;

const LEAVES: &str = "bool,char,signed char,unsigned char,short int,unsigned short,int,unsigned,\
    long,long unsigned int,long long,unsigned long long,float,double,long double,wchar_t,char8_t,\
    char16_t,char32_t,size_t,std::ptrdiff_t,std::int64_t,std::uint64_t,std::uintptr_t,\
    std::nullptr_t,::A,struct ::B,union U,enum ::E,Tagged[abi:v2][abi:new],::ns::A,::ns::ns_,\
    enum ::ns::E,::ns::ns::ns,struct ::ns::v1::B,::ns::Higher<One>,::ns::Higher<std::allocator>";
/// `#` stands for any type.
const TEMPLATES: [&str; 16] = [
    "One<#>",
    "struct ::ns::Two<#, #>",
    "::ns::Two<#,#>::Inner",
    "::ns::Marked[abi:v2]<#>",
    "::ns::Box<#, -11>",
    "::ns::Box<#, 0x10>",
    "::ns::Values<0uz, true, (enum ::ns::E)10, 5000000000LL>",
    "::ns::Pack<#, ...>",
    "::ns::Pack<#, ... #, #>",
    "std::allocator<#>",
    "std::__cxx11::list<#>",
    "std::basic_string<char, std::char_traits<char>, std::allocator<char> >",
    "std::basic_string<#, std::char_traits<char>, std::allocator<char>>",
    "std::basic_istream<char, std::char_traits<char>>",
    "std::basic_ostream<char, std::char_traits<char>>",
    "std::basic_iostream<char, std::char_traits<char>>",
];
const UNARY: &str = "! * ++ -- - + & ~ () ->";
const BINARY: &str = "= >> << == != [] * - + & ->* / % < <= > >= , () ^ | && || *= += -= /= %= \
    >>= <<= &= |= ^= <=>";

/// A class with one member function.
pub struct Case {
    pub class: String,
    /// `None` for a constructor or destructor.
    pub name: Option<String>,
    pub signature: String,
    pub member: Member<'static>,
    pub source: String,
}

/// Removes what only our notation has.
pub fn cpp(text: &str) -> String {
    let untagged = text.replace("[abi:v2]", "").replace("[abi:new]", "");
    untagged.replace(", ...>", ">").replace("... ", "")
}

fn pick<'a>(random: &mut Rng, choices: &'a str, separator: char) -> &'a str {
    random.choice(choices.split(separator).collect::<Vec<_>>()).unwrap()
}

fn fill(random: &mut Rng, pattern: &str, depth: u32, inner: fn(&mut Rng, u32) -> String) -> String {
    let piece = |letter| if letter == '#' { inner(random, depth) } else { String::from(letter) };
    pattern.chars().map(piece).collect()
}

fn simple(random: &mut Rng, depth: u32) -> String {
    if depth == 0 || random.bool() {
        return pick(random, LEAVES, ',').into();
    }
    let template = random.choice(TEMPLATES).unwrap();
    fill(random, template, depth - 1, argument)
}

fn result(random: &mut Rng, depth: u32) -> String {
    let pattern = pick(random, "#;#;#;const #;#*;const #&;#&&;# const volatile* const*;void*", ';');
    fill(random, pattern, depth, simple)
}

fn parameter(random: &mut Rng, depth: u32) -> String {
    let patterns = "#* const;#(*)(#, #*, #* const);void(&)();#(*)(#,...);const #(*)[2][30]";
    let pattern = pick(random, patterns, ';');
    if random.u8(..5) == 0 { fill(random, pattern, depth, simple) } else { result(random, depth) }
}

fn argument(random: &mut Rng, depth: u32) -> String {
    let pattern = pick(random, "void;#[3];#(#);volatile #", ';');
    if random.u8(..8) == 0 {
        fill(random, pattern, depth, simple)
    } else {
        parameter(random, depth)
    }
}

fn case(random: &mut Rng, number: u64) -> Case {
    let scope = pick(random, "ns,std,ns::ns,other", ',');
    let argument = argument(random, 2);
    let class = format!("{scope}::C{number}<{argument}>");
    // Drawing from a few types makes them recur.
    let pool: Vec<_> = (0..random.usize(1..14)).map(|_| parameter(random, 1)).collect();
    let mut result = result(random, 2);
    let (mut special, mut count) = (MemberName::Conversion, random.usize(..16));
    let mut kind = random.choice([MemberKind::Plain, MemberKind::Virtual]).unwrap();
    let name = match random.u8(..10) {
        0 => {
            count = 0;
            Some(format!("operator{}", pick(random, UNARY, ' ')))
        }
        1 | 2 => {
            count = 1;
            Some(format!("operator {}", pick(random, BINARY, ' ')))
        }
        3 => {
            count = 0;
            Some(format!("operator {result}"))
        }
        4 => {
            (special, kind) = (MemberName::Constructor(Variant::Base), MemberKind::Plain);
            None
        }
        5 => {
            (special, count) = (MemberName::Destructor(Variant::Base), 0);
            None
        }
        6 => {
            kind = MemberKind::Static;
            Some("make".into())
        }
        _ => Some(pick(random, "f,ns,Inner", ',').into()),
    };
    let mut parameters: Vec<_> = (0..count).map(|_| &*pool[random.usize(..pool.len())]).collect();
    parameters.extend((count > 1 && random.u8(..8) == 0).then_some("..."));
    let parameters = parameters.join(", ");
    let is_const = name.is_some() && kind != MemberKind::Static && random.bool();
    let (access, label) = random
        .choice([
            (Access::Public, "public"),
            (Access::Protected, "protected"),
            (Access::Private, "private"),
        ])
        .unwrap();

    let head = match (&name, special) {
        (Some(name), _) if name.ends_with(&result) => name.clone(),
        (Some(name), _) => format!("{result} {name}"),
        (None, MemberName::Constructor(_)) => format!("C{number}"),
        (None, _) => format!("~C{number}"),
    };
    if name.is_none() {
        result = "void".into();
    }
    let specifier = match kind {
        MemberKind::Plain => "",
        MemberKind::Static => "static",
        MemberKind::Virtual => "virtual",
    };
    let constness = if is_const { "const" } else { "" };
    let source = format!(
        "namespace {scope} {{ template<class> class C{number} {{ {label}: \
         {specifier} {head}({parameters}) {constness} {{ __builtin_trap(); }} }}; }}\n\
         template class {class};\nauto* probe{number} = &typeid({class});\n"
    );
    let convention = Convention::default();
    let member = Member { name: special, signature: &EMPTY, kind, access, is_const, convention };
    Case { class, name, signature: format!("{result}({parameters})"), member, source: cpp(&source) }
}

static EMPTY: Signature = Signature::EMPTY;

pub fn cases(seed: u64, count: u64) -> Vec<Case> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(|number| case(&mut random, number)).collect()
}
