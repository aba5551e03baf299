//! Members that need care: in the shim, in their signature, or by being left out.

use vtable_test_support::run;

use crate::{Project, assert_has};

#[test]
fn trivial_abi_keeps_a_class_from_crossing_by_value() {
    let project = Project::new(
        "struct [[clang::trivial_abi]] Handle { long v; Handle(const Handle&); ~Handle(); };
         template <class T> struct __attribute__((trivial_abi)) Box { T* v; ~Box(); };
         struct Derived : Handle {};
         struct Holder { Handle handles[1]; };
         struct Owner { Handle handle; ~Owner(); };
         struct Api {
             virtual void take(Handle); virtual Derived derived(); virtual void boxed(Box<int>);
             Holder holder(); void own(Owner owner);
         };",
    );
    let rust = project.import("a.h --class Api Box<int>");
    assert_has(
        &rust,
        &[
            "keeps the slot of `take(Handle)`: Rust cannot pass `Handle` as `trivial_abi`",
            "keeps the slot of `derived()`",
            "keeps the slot of `boxed(Box<int>)`",
            "`holder()` is left out",
            "owner: ByValue<Owner>",
        ],
    );
    run(&mut project.check(&rust));
}

#[test]
fn the_shim_names_hidden_members_and_types() {
    let project = Project::new(
        "struct info { int size; }; int info(int);
         enum class mode { on }; int mode(int);
         typedef struct { int x; } Unnamed;
         class A {
             struct Secret { int x; };
         protected:
             enum Kind { one };
             A& operator=(const A&) { return *this; }
             int keep() { return n + 1; }
         public:
             A(Kind kind) : n(kind) {}
             virtual int tell(Secret secret) { return secret.x + 1; }
             int size(const struct info& it, enum mode, Unnamed*) { return it.size + 1; }
             int kind(Kind kind) { return kind + 1; }
             int hide(Secret secret) { return secret.x + 1; }
             int n;
         };",
    );
    let rust = project.import("a.h --class A --shim shim.cpp");
    assert_has(&rust, &["is left out: it is inline, and no shim may name `A::Secret`"]);
    run(&mut project.check(&rust));
    for compiler in ["g++", "clang++-19"] {
        run(project.command(compiler).args(["-O2", "-c", "shim.cpp"]));
        let symbols = run(project.command("nm").args(["-C", "--defined-only", "shim.o"]));
        assert_has(&symbols, &["A::operator=(", "A::keep(", "A::size(", "A::kind(", "A::A("]);
    }
}

#[test]
fn a_release_that_is_not_virtual_is_unsafe_too() {
    let project = Project::new(
        "struct Node { virtual ~Node(); void Release(); }; struct Plain { int n; void destroy(); };",
    );
    let rust = project.import("a.h --class Node Plain");
    assert_has(&rust, &["unsafe fn release(this: *mut Self)", "unsafe fn destroy(&mut self)"]);
    run(&mut project.check(&rust));
}

#[test]
fn static_data_without_a_symbol_is_named() {
    let project = Project::new(
        "struct A {
             virtual ~A(); static constexpr const char* magic = \"x\"; static inline int count = 0;
             static constexpr long double huge = 1; static thread_local int own; static int& other;
         };",
    );
    let rust = project.import("a.h --class A");
    for name in ["magic", "count", "huge", "own", "other"] {
        assert_has(&rust, &[&format!("`{name}` is left out")]);
    }
}

#[test]
fn a_constant_object_refuses_a_shadow() {
    let project = Project::new("struct Cat { virtual int id() const; };");
    project.import("a.h --class Cat -o cat.rs");
    project.write(
        "a.cpp",
        "#include \"a.h\"
         int Cat::id() const { return 1; }
         static constexpr Cat constant{};
         static Cat variable;
         extern \"C\" const Cat* cat(bool is_constant) { return is_constant ? &constant : &variable; }",
    );
    run(project.command("g++").args(["-fPIC", "-c", "a.cpp"]));
    let program = r#"
        include!("cat.rs");
        unsafe extern "C" { fn cat(is_constant: bool) -> *const std::ffi::c_void; }
        struct Two;
        #[vtable_rt::shadow(Cat)]
        impl Two { #[overrides] fn id(&self, _cat: &Cat) -> i32 { 2 } }
        fn main() {
            for is_constant in [true, false] {
                let cat = unsafe { &*cat(is_constant).cast::<Cat>() };
                let guard = unsafe { vtable_rt::Shadow::attach(cat, Two) };
                println!("{} {}", cat.id(), matches!(guard, Err(vtable_rt::ShadowError::ReadOnly { .. })));
            }
        }"#;
    run(project.rust("rustc", "2024", program).args(["-Clink-arg=a.o", "-Clink-arg=-lstdc++"]));
    assert_eq!(run(&mut project.command(project.path("main"))), "1 true\n2 false\n");
}

#[test]
fn the_shim_emits_what_is_always_inlined_or_silently_noexcept() {
    let project = Project::new(
        "#define FORCE inline __attribute__((always_inline))
         struct A {
             FORCE A(int n) : n(n) {}
             [[gnu::always_inline]] virtual int next() { return n + 1; }
             static void operator delete(void* memory) { __builtin_free(memory); }
             int n;
         };",
    );
    project.import("a.h --class A --shim shim.cpp");
    for compiler in ["g++", "clang++-19"] {
        run(project.command(compiler).args(["-O2", "-c", "shim.cpp"]));
        let symbols = run(project.command("nm").args(["-C", "--defined-only", "shim.o"]));
        assert_has(&symbols, &["A::A(int)", "A::next()", "A::operator delete("]);
    }
}

#[test]
fn safe_code_can_neither_forge_a_pointer_nor_have_one_reset() {
    let project = Project::new(
        "#include <memory>
         struct Handle { int size() const; protected: int* data; };
         struct Open { int size() const; int* data; };
         struct Tree : Handle, Open {
             virtual ~Tree();
             Handle root() const;
             void steal(std::unique_ptr<Tree>& tree);
             void look(const std::shared_ptr<Tree>& tree);
         };",
    );
    let rust = project.import("a.h --class Tree");
    let of = |name: &str| rust.split(&format!("pub struct {name} ")).nth(1).unwrap();
    let of = |name: &str| of(name).split("expect::<").next().unwrap();
    assert_has(of("Handle"), &["  data: Cell<", "pub fn size("]);
    assert_has(of("Open"), &["pub data: UnsafeCell<", "pub unsafe fn size("]);
    assert_has(of("Tree"), &["pub unsafe fn root(", "pub unsafe fn steal(", "pub fn look("]);
    assert_has(of("Open"), &["/// The pointers in the structs that it takes must be valid."]);
    assert_has(of("Tree"), &["/// The result holds a pointer", "/// It may reset the smart"]);
    run(&mut project.check(&rust));
}

#[test]
fn a_trivial_constructor_needs_no_symbol_behind_a_template() {
    let project = Project::new(
        "template <class T> struct Inner { T value; };
         template <class T> struct Outer : Inner<T> { Outer() = default; Outer(const Outer&) = delete; };
         struct Lazy { Outer<int> state; };",
    );
    let rust = project.import("a.h --class Lazy --shim shim.cpp");
    assert_eq!(project.read("shim.cpp"), "// No imported member needs a shim.\n");
    assert_has(&rust, &["pub fn new()"]);
    run(&mut project.check(&rust));
}

#[test]
fn covariant_results_are_adjusted_however_they_are_spelled() {
    let project = Project::new(
        "struct Front { virtual void pad() {} };
         struct Tag { virtual ~Tag() {} int id = 1; };
         struct File { typedef Tag* Ptr; typedef Tag Own; virtual Ptr tag() = 0; virtual const Own& own() = 0; };
         namespace mp3 {
             struct Tag : Front, ::Tag {};
             struct File : ::File { typedef Tag* Ptr; typedef Tag Own; Ptr tag(); const Own& own(); Tag held; };
             namespace v2 {
                 struct Tag : mp3::Tag {};
                 struct File : mp3::File { Tag* tag() = 0; };
             }
         }",
    );
    project.import("a.h --class mp3::v2::File -o a.rs --shim shim.cpp");
    let bodies = "mp3::Tag* mp3::File::tag() { return &held; }
                  const mp3::Tag& mp3::File::own() { return held; }
                  extern \"C\" int id(File* file) { return file->tag()->id + file->own().id; }";
    project.write("shim.cpp", project.read("shim.cpp") + bodies);
    run(project.command("g++").args(["-fPIC", "-c", "shim.cpp"]));
    let program = r#"
        include!("a.rs");
        use vtable_rt::prelude::*;
        unsafe extern "C" { fn id(file: *const std::ffi::c_void) -> i32; }
        #[class] struct Mine { #[base] file: mp3::v2::File, new: mp3::v2::Tag }
        #[methods] impl Mine {
            #[overrides] unsafe fn tag(&self) -> *mut mp3::v2::mp3_v2_Tag { (&raw const self.new).cast_mut() }
        }
        fn main() {
            stack!(let mine = ctor!(Mine { file: mp3::v2::File::new(), new: mp3::v2::Tag::new() }));
            mine.new.upcast::<Tag>().id.set(20);
            println!("{}", unsafe { id(std::ptr::from_ref(mine.upcast::<File>()).cast()) });
        }"#;
    run(project.rust("rustc", "2024", program).args(["-Clink-arg=shim.o", "-Clink-arg=-lstdc++"]));
    assert_eq!(run(&mut project.command(project.path("main"))), "21\n");
}

#[test]
fn the_shim_reaches_a_class_that_only_a_typedef_makes_public() {
    let project = Project::new(
        "template <class T> struct Final : T { Final() { this->n = 2; } Final& self() { return *this; } };
         namespace crypto {
             class Rijndael {
                 struct Enc { virtual ~Enc() { n = 0; } Enc* next(Enc& e) { return &e + n; } int n; };
             protected:
                 struct Encore { virtual int twice(int n) { return 2 * n; } int n; };
             public:
                 typedef Final<Enc> Encryption;
                 typedef Final<Encore> Again;
             };
             typedef Rijndael Aes;
         }",
    );
    let rust = project.import("a.h --class Aes::Encryption Rijndael::Again --shim shim.cpp");
    assert_has(&rust, &[" as Encryption;"]);
    run(&mut project.check(&rust));
    for compiler in ["g++", "clang++-19"] {
        run(project.command(compiler).args(["-O2", "-Werror", "-c", "shim.cpp"]));
        let symbols = run(project.command("nm").args(["-C", "--defined-only", "shim.o"]));
        assert_has(&symbols, &["Enc>::Final()", "Enc>::self()", "Enc::next(", "Encore::twice("]);
    }
    project.import("a.h --class Aes::Encryption --shim shim.cpp --target x86_64-pc-windows-msvc");
    project.write("new", "inline void* operator new(decltype(sizeof 0), void* at) { return at; }");
    let mut clang = project.command("clang++-19");
    run(clang.args(["--target=x86_64-pc-windows-msvc", "-I.", "-c", "shim.cpp"]));
}

#[test]
fn a_bit_field_aligns_a_class_beyond_its_packed_base() {
    let project = Project::new(
        "#pragma pack(push, 2)
         struct Packed { virtual int f(); char c; };
         #pragma pack(pop)
         struct Long : Packed { long long bits : 2; };
         struct Int : Packed { int bits : 2; };
         struct Char : Packed { char bits : 2; };",
    );
    run(&mut project.check(&project.import("a.h --class Long Int Char")));
}

#[test]
fn an_empty_class_in_a_private_field_moves_a_base() {
    let project = Project::new(
        "struct Mem {}; struct Props : Mem { Props(); ~Props(); long x; };
         template <class T> class Settings { Props p; };
         struct Fmt : Settings<Fmt>, Mem { void f(); };
         struct Later : Mem, Settings<int> {};
         struct Shared : virtual Mem { int n; }; struct Wide : Mem {}; struct Below : Fmt {};
         struct Plain : Mem { long x; }; struct OnPlain : Plain, Mem { ~OnPlain(); };
         struct Seen : Props, Wide, Shared {};",
    );
    let opaque = |classes: &str| {
        let rust = project.import(&format!("a.h --class {classes}"));
        run(&mut project.check(&rust));
        let notes = rust.lines().filter_map(|line| line.split_once("` is opaque: "));
        notes
            .map(|(name, _)| name.trim_start_matches([' ', '/', '`']))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(opaque("Fmt Later Below OnPlain"), "Fmt Later Below OnPlain");
    assert_eq!(opaque("Fmt Later Below Props Seen"), "");
}

#[test]
fn a_private_field_decides_whether_microsoft_parts_two_bases() {
    let project = Project::new(
        "struct Mem {}; struct Other {}; struct Full { ~Full(); int n; };
         class EndsEmpty { Mem m; }; class EndsFull : Mem { Full f; }; class Same { Full f; };
         struct A : EndsEmpty, Other {}; struct B : EndsFull, Other {}; struct C : Same, Other {};",
    );
    let import =
        |classes| project.import(&format!("a.h --target x86_64-pc-windows-msvc -c {classes}"));
    assert_has(&import("A C"), &["m: Mem,", "pub same: Same,", "f: Opaque<4, 4>,"]);
    assert_has(&import("B"), &["`B` is opaque: the place of a base"]);
    assert_has(&import("B Full"), &["f: Full,", "pub struct B {"]);
}

#[test]
fn the_byte_between_empty_microsoft_bases_is_no_padding_field() {
    let project = Project::new("struct A {}; struct B {}; struct C : A, B { ~C(); char c; };");
    let rust = project.import("a.h --class C --target x86_64-pc-windows-msvc");
    assert_has(&rust, &[".field(\"c\", 1..2)"]);
    assert!(!rust.contains("padding"), "{rust}");
}
