//! What the output says, and that it compiles as it is.

use std::collections::BTreeSet;

use vtable_test_support::{fails, run};

use crate::{Project, assert_has};

#[test]
fn simple_inline_bodies_need_no_shim_in_any_edition() {
    let project = Project::new(
        "struct Part { virtual ~Part() {} int weight = 2; };
         class Task : public Part {
         public:
             virtual int run(const int& input) = 0;
             virtual bool ready() const { return true; }
             virtual void finish(int code) { (void)code; }
         };",
    );
    project.import("a.h --class Task -o task.rs --shim shim.cpp");
    assert_eq!(project.read("shim.cpp"), "// No imported member needs a shim.\n");
    let program = r#"
        include!("task.rs");
        use vtable_rt::prelude::*;
        #[class] struct Double { #[base] task: Task }
        #[methods] impl Double {
            #[overrides] fn run(&self, input: &i32) -> i32 { input * self.weight.get() }
        }
        fn main() {
            let task = Owned::upcast::<Task>(Owned::new(ctor!(Double { task: Task::new() })));
            task.finish(0);
            println!("{} {}", task.run(&21), task.ready());
        }"#;
    for edition in ["2021", "2024"] {
        run(&mut project.rust("rustc", edition, program));
        assert_eq!(run(&mut project.command(project.path("main"))), "42 true\n");
    }
}

#[test]
fn gcc_and_clang_emit_every_symbol_of_the_shim_when_they_optimise() {
    let project = Project::new(include_str!("../../../tests/imported/cpp/sdk.h"));
    let rust = project.import("a.h --class sdk::* --shim shim.cpp");
    let marked =
        rust.lines().filter_map(|line| line.strip_suffix("\"] // shim")?.split('"').nth(1));
    let marked: Vec<_> = marked.collect();
    assert!(marked.len() > 10 && !project.read("shim.cpp").contains("::dot"));
    for compiler in ["g++", "clang++-19"] {
        run(project.command(compiler).args(["-O2", "-c", "shim.cpp"]));
        let symbols = run(project.command("nm").args(["--defined-only", "shim.o"]));
        assert_has(&symbols, &marked);
    }
}

#[test]
fn overloads_keep_their_names_in_any_order() {
    let mut members = [
        "virtual void put(int);",
        "virtual void put(float);",
        "virtual void put(const char*);",
        "virtual void put(char*);",
        "void put();",
        "void put() const;",
        "static void OK();",
        "void ok();",
        "A(int);",
        "A();",
        "A(const A&);",
        "void operator++(int);",
        "void operator++();",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    let mut names = || {
        random.shuffle(&mut members);
        let rust =
            Project::new(format!("struct A {{ {} }};", members.concat())).import("a.h --class A");
        let lines: Vec<_> = rust.lines().map(str::trim).collect();
        let linked = lines.windows(2).filter(|pair| pair[0].starts_with("#[link_name"));
        linked.map(|pair| pair.concat()).collect::<BTreeSet<_>>()
    };
    let first = names();
    let expected = [
        "fn put_int(",
        "fn put(",
        "fn put_mut(",
        "fn OK(",
        "fn ok(",
        "fn new_int(",
        "fn new_copy<",
        "fn operator_post_inc(",
    ];
    assert_has(&first.iter().cloned().collect::<String>(), &expected);
    assert_eq!((first.len(), names(), names()), (13, first.clone(), first));
}

#[test]
fn comments_stay_text() {
    let project = Project::new(
        "/** Uses <b>[brackets] and Vec<T>.
          *
          *     indented();
          *
          * - item
          *
          *       nested();
          * >     quoted();
          * ```rust
          * fenced(); ````
          * ```
          * ~~~
          * \u{202e} never closed */
         struct A {
             // */ \"]
             // @code
             //   doxygen();
             // @endcode
             virtual void f() = 0; ///< ``` after
         };",
    );
    let rust = project.import("a.h --class A");
    assert_has(&rust, &["Uses \\<b>\\[brackets\\]", "indented();", "fenced();", "never closed"]);
    assert_has(&run(project.rust("rustdoc", "2024", &rust).arg("--test")), &["running 0 tests"]);
    run(&mut project.check(&rust));
}

#[test]
fn awkward_declarations_compile() {
    let project = Project::new(
        "#include <cstdarg>
         #include <functional>
         #include <map>
         #include <memory>
         #include <optional>
         #include <string>
         #include <tuple>
         #include <vector>
         typedef unsigned u32;
         typedef struct { int x; } Anonymous;
         typedef struct Same { Same* next; mutable int hits; } Same;
         enum result { Self, None };
         struct Empty {};
         struct Debug { virtual ~Debug(); };
         template <class T> struct Counted { virtual T* self() = 0; };
         template <class Base> struct Mixin : Base { virtual void mixed(Base&) {} };
         namespace core { class methods { public: virtual void type(int self, int this_, int) = 0; }; }
         struct All : Counted<All>, Mixin<Debug>, core::methods, private Empty {
             All(const std::string& name, const Same& same);
             virtual std::string name(std::string_view, std::string&, std::string) const;
             virtual std::unique_ptr<Debug> own(std::shared_ptr<Debug>, std::unique_ptr<int>);
             virtual std::vector<int> list(const std::map<int, int>&, std::function<void(int)>);
             virtual std::optional<int> maybe(std::pair<int, float>);
             virtual std::tuple<int, char> both();
             virtual result log(u32 result, const char* format, ...);
             virtual void log(va_list, Anonymous, int matrix[2][3], void (&callback)(Same*));
             virtual __int128 huge(Empty);
             virtual void gone() = delete;
             virtual All& operator=(All&&) &;
             virtual operator const char*() const volatile;
             std::vector<int> numbers;
             std::string text;
             const int& reference;
             [[no_unique_address]] Empty nothing;
             int (All::*member)();
             static constexpr double ratio = 1e100;
             static const char* const label;
             char rest[];
         };",
    );
    let rust = project.import("a.h --class All --shim shim.cpp");
    assert_has(
        &rust,
        &["impl Ctor<CppString>", "UniquePtr<Debug>", "keeps the slot of `huge(Empty)`"],
    );
    for edition in ["2021", "2024"] {
        run(project.rust("rustc", edition, &rust).args(["--crate-type=lib", "--emit=metadata"]));
    }
    run(project.command("g++").args(["-fsyntax-only", "shim.cpp"]));
}

#[test]
fn the_assertions_catch_an_edit() {
    let project = Project::new("struct A { virtual void f(); virtual void g(); int x, y; };");
    let rust = project.import("a.h --class A");
    let first_slot = "#[virt]\n        #[link_name = \"_ZN1A1fEv\"]";
    for (from, to, message) in [
        (
            first_slot,
            "#[link_name = \"f\"]",
            "the slot of `A::f` is 0 in C++, but Rust declares none",
        ),
        ("x: Cell<i32>", "x: Cell<i16>", "the size of `A::x` is 4 in C++, but 2 in Rust"),
        ("y: Cell<i32>", "y: Cell<i64>", "the size of `A` is 16 in C++, but 24 in Rust"),
    ] {
        assert_has(&fails(&mut project.check(&rust.replace(from, to))), &[message]);
    }
}

#[test]
fn signatures_keep_what_a_reader_needs() {
    let project = Project::new(
        "struct ConfigurationOfWriting; struct ConfigurationOfReading; struct HandleOfAColumnFamily;
         const unsigned fast = 1 << 4;
         struct A {
             virtual void skip(int /*count*/, unsigned flags = fast, bool all = true);
             void put(ConfigurationOfWriting*, HandleOfAColumnFamily*, int);
             void put(ConfigurationOfWriting*, HandleOfAColumnFamily*, int, char);
             void put(ConfigurationOfWriting*, HandleOfAColumnFamily*, int, float);
             ConfigurationOfReading reading();
         };",
    );
    assert_has(
        &project.import("a.h --class A"),
        &[
            "Defaults in C++: `flags = fast` (16), `all = true`.",
            "fn skip(&self, count: i32,",
            "fn put_3(",
            "fn put_4_char(",
            "fn put_4_float(",
            "only declared. Add the header that defines it",
            "`reading()` is left out: `ConfigurationOfReading` is only declared; add its header",
        ],
    );
}
