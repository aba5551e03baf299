//! `--check` on enums, unions, fields and the types in signatures.

use crate::Project;

#[test]
fn an_enum_has_the_size_and_values_of_cpp() {
    let header = "namespace ui { struct Pen { enum class Color : int { kRed = 1, kDarkRed = 2, kType = -4 }; }; }
        typedef enum { OFF, ON, DEFAULT = OFF, ALL = 0xffffffff } Power;";
    let rust = r#"
        #[derive(CppType)] #[repr(i32)] #[cpp(name = "ui::Pen::Color")]
        pub enum Color { DarkRed = 1 << 1, Red = 1 << 0, r#type = -4 }
        mod inner {
            #[derive(vtable_rt::CppType)] #[repr(i32)] #[cpp(name = "Power")]
            pub enum Power { Asleep, Awake, All = -1 }
        }"#;
    Project::notices(
        header,
        rust,
        &[
            (": int", ": short", "the size of `Color` is 2 in C++, but 4 in Rust"),
            ("= 1, kDarkRed = 2", "= 2, kDarkRed = 1", "`Color::DarkRed` is 1 in C++, but 2 in"),
            ("-4 }; }", "-15 }; }", "the value of `Color::type` is -15 in C++, but -4 in Rust"),
            ("kRed = 1,", "kRed = 1, kBlue = 8,", "it has no variant named for `kBlue = 8`"),
            ("kRed = 1,", "kRed = 1, kFirst = 1,", ""),
            ("kRed = 1,", "", "C++ has no enumerator named for `Red`"),
            ("ON,", "ON = 7,", "`inner::Power::Awake` is 0 or 7 in C++, but 1 in Rust"),
            ("class Color", "class Colour", "no class or enum `ui::Pen::Color`; did you mean"),
            ("\"Power\"", "\"ui::Pen\"", "it is no enum in C++"),
        ],
    );
}

#[test]
fn an_enum_in_a_template_instance_is_compared() {
    for keyword in ["enum", "enum class"] {
        Project::notices(
            &format!("template <class T> struct Box {{ {keyword} Kind {{ Open = sizeof(T) }}; }};"),
            r#"#[derive(CppType)] #[repr(C)] #[cpp(name = "Box<int>::Kind")] pub enum Kind { Open = 4 }"#,
            &[("sizeof(T)", "2 * sizeof(T)", "the value of `Kind::Open` is 8 in C++")],
        );
    }
}

#[test]
fn a_wrapper_has_the_values_that_it_names() {
    let header = "enum Mode : unsigned { MODE_READ = 1, MODE_WRITE = 2 };";
    let rust = r#"#[derive(CppType)] #[repr(transparent)] #[cpp(name = "Mode")] pub struct Mode(pub u32);
        impl Mode { pub const READ: Self = Self(1); const WRITE: Mode = Mode(2); pub const BOTH: Self = Self(3); }"#;
    Project::notices(
        header,
        rust,
        &[
            ("WRITE = 2", "WRITE = 4", "the value of `Mode::WRITE` is 4 in C++, but 2 in Rust"),
            ("WRITE = 2", "WRITE = 2, MODE_NEW = 4", ""),
            ("unsigned", "unsigned char", "its underlying type in C++ is `unsigned char`"),
            ("transparent", "C", "it is an enum in C++"),
        ],
    );
}

#[test]
fn unions_and_structs_of_every_form_are_compared() {
    let header = "union Value { double real; float parts[2]; };
        struct View { const int* to; }; struct Couple { int first; float second; };
        struct __attribute__((packed)) Wire { char kind; int length; };";
    let rust = r#"
        #[derive(CppType)] #[repr(C)] #[cpp(name = "Value")] pub union Value { parts: [f32; 2], real: f64 }
        #[derive(CppType)] #[repr(C)] #[cpp(name = "Couple")] pub struct Couple(pub i32, pub(crate) f32);
        #[derive(CppType)] #[repr(C)] #[cpp(name = "View")] pub struct View<'a> { to: &'a i32 }
        #[derive(CppType)] #[repr(C, packed)] #[cpp(name = "Wire")] pub struct Wire { kind: u8, length: i32 }"#;
    Project::notices(
        header,
        rust,
        &[
            ("parts[2]", "parts[8]", "the size of `Value` is 32 in C++, but 8 in Rust"),
            ("double real", "long real", "`real` has the type `long` in C++"),
            ("double real;", "double real; int whole;", "the field `whole` is missing"),
            ("union Value { d", "union Other { d", "the header has no class or enum `Value`"),
            (
                "int first; float second",
                "float second; int first",
                "`0` has the type `float` in C++",
            ),
            ("int first;", "~Couple(); int first;", "it is not trivially copyable in C++"),
            ("char kind; int length", "int length; char kind", "the offset of `Wire::"),
        ],
    );
}

const PARTS: &str = r#"
    #[derive(CppType, Clone, Copy)] #[repr(C)] #[cpp(name = "Point")] pub struct Point { x: f32 }
    #[derive(CppType, Clone, Copy)] #[repr(i32)] #[cpp(name = "Side")] pub enum Side { Left }
    type Real = f32;"#;
const CPP_PARTS: &str =
    "struct Point { float x; }; struct Size { float x; }; enum Side { Left }; enum Turn { Back };";

#[test]
fn fields_have_the_types_of_cpp() {
    let header =
        "struct Body { virtual void f(); double* data; void* user; float scale; float mass;
        short cells[2][2]; Point at; Side side; int count; bool on; /**/ };";
    let rust = r#"#[class(unsafe(extern), struct, name = "Body")]
        pub struct Body {
            data: Cell<Option<std::ptr::NonNull<f64>>>, user: Cell<*mut c_void>, scale: Cell<f32>,
            mass: UnsafeCell<Real>, cells: [Cell<i16>; 4], at: Cell<Point>, side: Cell<Side>,
            count: std::sync::atomic::AtomicI32, on: Cell<bool>,
        }
        #[methods] impl Body { #[virt] fn f(&self); }"#;
    Project::notices(
        &format!("{CPP_PARTS}{header}"),
        &format!("{PARTS}{rust}"),
        &[
            ("scale: Cell<f32>", "scale: Cell<i32>", "`scale` has the type `float` in C++"),
            ("float scale", "int renamed", "`scale` has the type `int` in C++"),
            ("float mass", "int mass", "`mass` has the type `int` in C++"),
            ("double* data", "float* data", "`data` has the type `float *` in C++"),
            ("void* user", "double user", "`user` has the type `double` in C++"),
            ("short cells[2][2]", "float cells[2]", "`cells` has the type `float[2]` in C++"),
            ("Point at", "Size at", "`at` has the type `Size` in C++"),
            ("Side side", "Turn side", "`side` has the type `Turn` in C++"),
            ("int count", "float count", "`count` has the type `float` in C++"),
            ("bool on", "char on", "`on` has the type `char` in C++"),
            ("int count", "int count : 30", "`count` is a bit-field in C++"),
            (
                "/**/",
                "char added;",
                "the offset of `Body::added` is 53 in C++, but Rust declares none",
            ),
            ("scale: Cell<f32>", "scale: Cell<[u8; 4]>", ""),
            ("user: Cell<*mut c_void>", "user: Cell<usize>", ""),
            ("void* user", "unsigned long user", ""),
            ("at: Cell<Point>", "at: Cell<u32>", ""),
            ("Side side", "int side", ""),
            ("scale: Cell<f32>,\n            mass: UnsafeCell<Real>", "hidden: Cell<u64>", ""),
        ],
    );
}

#[test]
fn signatures_have_the_types_of_cpp() {
    let header = "struct Text { ~Text(); char c; }; struct Corner : Point {};
        struct Api { virtual void fill(int* out); virtual void move(const Point& to); virtual Side turn(Point by);
            virtual void log(const char* format); virtual void say(Text text); virtual Unnamed get(); static int total; };";
    let rust = r#"#[derive(CppType)] #[repr(C)] pub struct Unnamed { c: u8 }
        #[class(unsafe(extern), struct, custom_copy)] pub struct Text { c: u8 }
        #[methods] impl Text { fn drop(&self) {} }
        #[class(unsafe(extern), struct, name = "Api")] pub struct Api {}
        #[methods] impl Api {
            #[virt] pub unsafe fn fill(&self, out: *mut c_int);
            #[virt] pub fn r#move(&self, to: &Point);
            #[virt] pub fn turn(&self, by: Point) -> Side;
            #[virt] pub unsafe fn log(&self, format: *const u8);
            #[virt] pub fn say(&self, text: ByValue<Text>);
            #[virt] pub fn get(&self) -> Unnamed;
            #[method(data)] #[link_name = "_ZN3Api5totalE"] fn total() -> *mut i32;
        }"#;
    Project::notices(
        &format!("{CPP_PARTS} struct Unnamed {{ char u; }}; {header}"),
        &format!("{PARTS}{rust}"),
        &[
            ("int* out", "double* out", "`fill` has other parameters"),
            ("int* out", "void* out", ""),
            ("int* out", "int out[4]", ""),
            ("const Point& to", "const Size& to", "`move` has other parameters"),
            ("const Point& to", "const Corner& to", ""),
            ("Point by", "Size by", "`turn` has other parameters"),
            ("Side turn", "Turn turn", "`turn` returns `Turn` in C++"),
            ("* format)", "* format, ...)", "`log` has other parameters"),
            ("~Text();", "", "`say` has other parameters"),
            ("char u;", "~Unnamed(); char u;", "`get` returns `Unnamed` in C++"),
            ("int total", "float total", "`total` has the type `float` in C++"),
        ],
    );
}

#[test]
fn an_enum_over_bool_is_a_bool() {
    Project::notices(
        "enum class B : bool { no, yes }; struct S { B on; };",
        r#"#[derive(CppType)] #[repr(transparent)] #[cpp(name = "B")] struct B(pub bool);
           impl B { const YES: Self = Self(true); }
           #[derive(CppType)] #[repr(C)] #[cpp(name = "S")] struct S { on: bool }"#,
        &[
            (": bool {", ": char {", "its underlying type in C++ is `char`"),
            (": bool {", ": char {", "`on` has the type `B` in C++"),
        ],
    );
}
