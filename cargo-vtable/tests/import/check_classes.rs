//! `--check` on what a class is, and on what its declaration leaves out.

use vtable_test_support::run;

use crate::{PRELUDE, Project, assert_has};

#[test]
fn each_base_is_the_class_that_cpp_has() {
    let header = "struct Draw { virtual int draw(); }; struct Save { virtual int save(); };
        struct Other { virtual int other(); }; struct Shared { int a; }; struct Twin { int a; };
        template <class T> struct Box { virtual T get(); };
        namespace geo { struct Size { int n; }; struct Area { int n; }; }
        struct Doc : Draw, Save, virtual Shared, Box<unsigned long>, geo::Size {};";
    // The check cannot see into a macro, just as it cannot into another crate.
    let rust = r#"
        macro_rules! elsewhere { ($($all:tt)*) => { $($all)* } }
        elsewhere! {
            #[class(unsafe(extern), struct, name = "Draw")] pub struct Draw {}
            #[methods] impl Draw { #[virt] fn draw(&self) -> i32; }
            #[class(unsafe(extern), struct)] pub struct Save {}
            #[methods] impl Save { #[virt(pure)] fn save(&self) -> i32; }
            #[class(unsafe(extern), struct, name = "Shared")] pub struct Shared { a: Cell<i32> }
            #[methods] impl Shared {}
            #[class(unsafe(extern), struct, name = "Box<std::size_t>")] pub struct Boxed {}
            #[methods] impl Boxed { #[virt] fn get(&self) -> usize; }
            #[derive(CppType)] #[repr(C)] #[cpp(name = "geo::Size")] pub struct Size { n: i32 }
        }
        use Draw as Canvas;
        #[class(unsafe(extern), struct, name = "Doc")]
        pub struct Doc {
            #[base] draw: Canvas, #[base] save: Save, #[base(virtual)] shared: Shared,
            #[base] boxed: Boxed, #[base] size: Size,
        }
        #[methods] impl Doc {}"#;
    Project::notices(
        header,
        rust,
        &[
            (
                "Draw, Save",
                "Save, Draw",
                "the class of `Doc::draw` is `Save` in C++, but `Draw` in",
            ),
            ("Draw, Save", "Draw, Other", "`Other` in C++, but `Save` in Rust; if they are one"),
            ("virtual Shared", "virtual Twin", "`Doc::shared` is `Twin` in C++"),
            ("Box<unsigned long>", "Box<double>", "`Doc::boxed` is `Box<double>` in C++"),
            ("geo::Size {}", "geo::Area {}", "`geo::Area` in C++, but `geo::Size` in Rust"),
        ],
    );
}

#[test]
fn a_name_is_the_one_in_rtti() {
    let header = "namespace net { struct Port { virtual void open(); }; }";
    let rust = r#"#[class(unsafe(extern), name = "net::Port")] pub struct Port {}
        #[methods] impl Port { #[virt] fn open(&self); }"#;
    Project::notices(
        header,
        rust,
        &[
            ("\"net::Port\"", "\"Port\"", "its name in C++ is `net::Port`"),
            ("net {", "net::inline v2 {", "its name in C++ is `net::v2::Port`"),
            ("struct Port { v", "struct [[gnu::abi_tag(\"x\")]] Port { v", "is `net::Port[abi:x]`"),
            ("struct Port { v", "struct Real; using Port = Real; struct Real { v", "`net::Real`"),
        ],
    );
    let errors = Project::new(header).verdict(rust, "--target x86_64-pc-windows-msvc");
    assert_has(&errors.unwrap_err(), &["C++ declares it with `struct`; add the option `struct`"]);
}

const LEVELS: &str = "struct Top { Top(); virtual ~Top(); virtual int a(); virtual int b() = 0; };
    struct Mid : Top { Mid(); int b() override; /**/ };";

fn levels(options: &str) -> String {
    format!(
        r#"#[class(unsafe(extern), struct, name = "Top")] pub struct Top {{}}
        #[methods] impl Top {{
            pub fn new() -> impl Ctor<Self>;
            #[virt] fn drop(&self);
            #[virt] pub fn a(&self) -> i32;
            #[virt(pure)] pub fn b(&self) -> i32;
        }}
        #[class(unsafe(extern), struct, name = "Mid", {options})] pub struct Mid {{ #[base] top: Top }}
        #[methods] impl Mid {{ #[overrides] pub fn b(&self) -> i32; /* more */ }}"#
    )
}

#[test]
fn a_class_that_rust_can_subclass_has_all_that_the_subclass_needs() {
    Project::notices(
        LEVELS,
        &levels(""),
        &[
            ("/**/", "int a() override;", "the override `a()` is missing, so a subclass would"),
            ("/**/", "private: int a() override = 0;", "declare it with `#[overrides(pure)]`"),
            ("/**/", "~Mid();", "declare `#[overrides] fn drop(&self);`"),
            ("/**/", "~Mid() { a(); }", "the destructor is missing"),
            ("/**/", "~Mid() override {}", ""),
            ("/**/", "~Mid() = default;", ""),
            ("/**/ };", "~Mid(); }; inline Mid::~Mid() {}", ""),
            ("/**/ };", "~Mid(); }; inline Mid::~Mid() = default;", ""),
            ("/**/ };", "~Mid(); }; inline Mid::~Mid() { a(); }", "the destructor is missing"),
            ("/**/", "void operator delete(void*);", "declare `operator_delete`"),
            ("/**/", "void* operator new(unsigned long, int arena);", ""),
            ("Mid : Top", "Mid final : Top", "it is final in C++; add `final`"),
            ("b() override", "b() final", "`b` is final in C++; add `final`"),
            (
                "#[overrides] pub",
                "#[overrides] #[link_name = \"_ZN3Top1bEv\"] pub",
                "`b` has the symbol of `Top::b()`",
            ),
        ],
    );
    let rust = levels("").replace("#[overrides] pub fn b(&self) -> i32;", "");
    assert_eq!(Project::new(LEVELS.replace("override", "override = 0")).verdict(&rust, ""), Ok(()));
}

#[test]
fn a_final_class_needs_its_overrides_only_if_rust_builds_it() {
    let missing = "the override `a()` is missing, so an object from `ctor!`";
    Project::notices(
        &LEVELS.replace("/**/", "int a() override; ~Mid();"),
        &levels("final"),
        &[
            ("#[base] top", "#[base] pub top", missing),
            (
                "/* more */",
                "fn new() -> impl Ctor<Self> { ctor!(Self { top: Top::new() }) }",
                missing,
            ),
            ("/* more */", "} fn f() { ctor!(Mid { top: Top::new() });", missing),
            ("/* more */", "fn new() -> impl Ctor<Self>;", "the destructor is missing"),
            ("i32; /* more */", "i32 { 1 }", "`b` is not final in C++"),
        ],
    );
}

/// The check must refuse exactly those declarations with which Rust prints what C++ does not.
#[test]
fn a_subclass_that_passes_behaves_as_one_in_cpp() {
    let project = Project::new(LEVELS.replace("/**/", "int a() override; ~Mid();"));
    let bodies = r#"#include "a.h"
        #include <cstdio>
        Top::Top() {} Top::~Top() { puts("~Top"); } int Top::a() { return 1; }
        Mid::Mid() {} Mid::~Mid() { puts("~Mid"); } int Mid::a() { return 20; } int Mid::b() { return 0; }
        extern "C" void show(Top* top) { printf("%d\n", top->a()); }"#;
    project.write("a.cpp", bodies);
    project.write("b.cpp", format!("{bodies} int main() {{ struct : Mid {{}} low; show(&low); }}"));
    run(project.command("g++").args(["-fPIC", "-c", "a.cpp"]));
    run(project.command("g++").args(["b.cpp", "-o", "oracle"]));
    let oracle = run(&mut project.command(project.path("oracle")));
    let program = r#"#[class] struct Low { #[base] mid: Mid } #[methods] impl Low {}
        unsafe extern "C" { fn show(top: *const c_void); }
        fn main() {
            stack!(let low = ctor!(Low { mid: Mid::new() }));
            unsafe { show(std::ptr::from_ref(low.upcast::<Top>()).cast()) }
        }"#;
    let (a, drop) = ("#[overrides] pub fn a(&self) -> i32;", "#[overrides] fn drop(&self);");
    for (options, more, is_right) in [
        ("", format!("{a}{drop}"), true),
        ("", a.into(), false),
        ("", drop.into(), false),
        ("size = 8, slots = 4", String::new(), true),
    ] {
        let rust =
            levels(options).replace("/* more */", &(more + "pub fn new() -> impl Ctor<Self>;"));
        assert_eq!(project.verdict(&rust, "").is_ok(), is_right, "{rust}");
        let mut rustc = project.rust("rustc", "2024", &format!("{PRELUDE}{rust}{program}"));
        run(rustc.args(["-Aunused", "-Clink-arg=a.o", "-Clink-arg=-lstdc++"]));
        assert_eq!(run(&mut project.command(project.path("main"))) == oracle, is_right, "{rust}");
    }
}

#[test]
fn an_override_is_told_from_its_overloads() {
    Project::notices(
        "struct A { virtual int Get() const; virtual int Get(); };
         struct B : A { int Get() override; int Get() const override; };",
        r#"#[class(unsafe(extern), struct, name = "A")] pub struct A {}
           #[methods] impl A { #[virt(const, name = "Get")] fn peek(&self) -> i32; #[virt] fn get(&self) -> i32; }
           #[class(unsafe(extern), struct, name = "B")] pub struct B { #[base] a: A }
           #[methods] impl B { #[overrides] fn peek(&self) -> i32; #[overrides] fn get(&self) -> i32; }"#,
        &[("#[overrides] fn peek(&self) -> i32;", "", "the override `Get() const` is missing")],
    );
}

#[test]
fn a_partial_class_needs_only_the_overrides_with_a_second_slot() {
    let header = "struct A { virtual ~A(); virtual void a(); }; struct B { virtual void b(); virtual void c(); void stop(); };
        struct C : A, B { void a() override; void b() override; void c() override; };
        struct D : A { void a() override; ~D(); };";
    let rust = r#"
        #[class(unsafe(extern), struct, name = "A", size = 8, slots = 3)] pub struct A {}
        #[methods] impl A { #[virt(slot = 0)] fn drop(&self); #[virt] pub fn a(&self); }
        #[class(unsafe(extern), struct, name = "B", size = 8, slots = 2)] pub struct B {}
        #[methods] impl B { #[virt(slot = 0)] pub fn b(&self); }
        #[class(unsafe(extern), struct, name = "C", size = 16, slots = 5)]
        pub struct C { #[base] #[at(0)] a: A, #[base] #[at(8)] b: B }
        #[methods] impl C { #[overrides(slot = 3)] pub fn b(&self); }
        #[class(unsafe(extern), struct, name = "D")] pub struct D { #[base] a: A }
        #[methods] impl D {}"#;
    let (own, fix) = ("#[overrides(slot = 3)] pub fn b(&self);", "with `#[overrides(slot = 3)]`");
    let stop = format!("{own} #[link_name = \"_ZN1B4stopEv\"] fn stop(&self);");
    Project::notices(
        header,
        rust,
        &[
            (own, "", fix),
            ("overrides(slot = 3)", "overrides", fix),
            (own, &stop, "`stop` belongs to `B`, which has another address"),
        ],
    );
}

#[test]
fn a_destructor_is_needed_for_the_fields_that_rust_cannot_destroy() {
    Project::notices(
        "struct Part { ~Part(); int n; }; struct Whole { Part part; };",
        r#"#[class(unsafe(extern), struct, name = "Part")] pub struct Part { n: Cell<i32> }
           #[methods] impl Part { fn drop(&self); }
           #[class(unsafe(extern), struct, name = "Whole")] pub struct Whole { part: Part }
           #[methods] impl Whole {}"#,
        &[
            ("fn drop(&self);", "", "`Part`: the destructor is missing"),
            ("part: Part", "part: Cell<i32>", "`Whole`: the destructor is missing"),
            (
                "name = \"Whole\")] pub struct Whole { part: Part",
                "final, name = \"Whole\")] pub struct Whole { bytes: vtable_rt::imported::Opaque<4, 4>",
                "`Whole`: the destructor is missing",
            ),
        ],
    );
}

#[test]
fn conventions_are_compared_where_a_target_has_several() {
    let project = Project::new("struct Com { virtual void __stdcall add(); virtual void own(); };");
    for (class, add, own, message) in [
        ("stdcall", "", "thiscall", None),
        ("", "stdcall", "", None),
        ("", "", "", Some("`add` is `stdcall` in C++")),
        ("stdcall", "", "", Some("`own` is `thiscall` in C++")),
    ] {
        let source = format!(
            r#"#[class(unsafe(extern), struct, name = "Com", {class})] struct Com {{}}
            #[methods] impl Com {{ #[virt({add})] pub fn add(&self); #[virt({own})] pub fn own(&self); }}"#
        );
        project.write("main.rs", source);
        let arguments = "a.h --check main.rs --target i686-pc-windows-msvc";
        match message {
            Some(message) => assert_has(&project.refusal(arguments), &[message]),
            None => _ = project.import(arguments),
        }
    }
}

#[test]
fn an_override_follows_its_origin_among_overloads_that_fit_alike() {
    Project::notices(
        "struct A { virtual void z(int); virtual void z(unsigned); }; struct Mid : A {};
         struct B : Mid { void z(unsigned) override; void z(int) override; };",
        r#"mod below { use super::*;
               #[class(unsafe(extern), struct, name = "B")] pub struct B { #[base] mid: Mid }
               #[methods] impl B { #[overrides] fn z(&self, a: i32); #[overrides] fn zu(&self, a: u32); }
           }
           #[class(unsafe(extern), struct, name = "A")] pub struct A {}
           #[methods] impl A { #[virt] fn z(&self, a: i32); #[virt(name = "z")] fn zu(&self, a: u32); }
           #[class(unsafe(extern), struct, name = "Mid")] pub struct Mid { #[base] a: A }
           #[methods] impl Mid {}"#,
        &[("#[overrides] fn z(&self, a: i32);", "", "the override `z(int)` is missing")],
    );
}

#[test]
fn a_stated_slot_chooses_among_overloads_that_fit_alike() {
    Project::notices(
        "struct X; struct Y; struct A { virtual void z(X*); virtual void z(Y*); virtual void z(int); };",
        r#"#[class(unsafe(extern), struct, name = "A", partial)] pub struct A {}
           #[methods] impl A { #[virt(slot = 1)] fn z(&self, a: *mut c_void); }"#,
        &[("slot = 1", "slot = 2", "the slot of `z` in C++ is 0")],
    );
}
