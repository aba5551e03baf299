//! The output of every single-file example but `snappy` and `leveldb`.
//!
//! Each but `com` and `tour` has a twin in `cpp` that prints the same report about the same classes,
//! from what the target's C++ compiler made of them. The two must be equal, which checks all that
//! depends on the ABI. The lines spelled out here are what the lesson teaches.

#[macro_use]
mod transcript;

#[path = "../../../examples/com.rs"]
mod com;
#[path = "../../../examples/diamond.rs"]
mod diamond;
#[path = "../../../examples/lifecycle.rs"]
mod lifecycle;
#[path = "../../../examples/multiple_tables.rs"]
mod multiple_tables;
#[path = "../../../examples/plain_inheritance.rs"]
mod plain_inheritance;
#[path = "../../../examples/point.rs"]
mod point;
#[path = "../../../examples/same_index.rs"]
mod same_index;
#[path = "../../../examples/single_table.rs"]
mod single_table;
#[path = "../../../examples/tour.rs"]
mod tour;

use transcript::assert_shows;

unsafe extern "C" {
    safe fn plain_inheritance_twin();
    safe fn lifecycle_twin();
    safe fn single_table_twin();
    safe fn multiple_tables_twin();
    safe fn same_index_twin();
    safe fn point_twin();
    safe fn diamond_twin();
}

/// The transcript that a lesson and its twin agree on.
#[track_caller]
fn agreed(lesson: fn(), twin: extern "C" fn()) -> String {
    let (rust, cpp) = (transcript::of(lesson), transcript::of(|| twin()));
    assert!(rust == cpp, "Rust printed:\n{rust}\nC++ printed:\n{cpp}");
    rust
}

#[test]
fn plain_inheritance_is_a_first_member() {
    assert_shows(
        &agreed(plain_inheritance::main, plain_inheritance_twin),
        "CChild: size 8, align 4
         0 |   number: *
         4 | number_child: *
         number = 23, number_child = 24
         CChild at @child: no vptr
         bytes of CChild:  [23, 0, 0, 0, 24, 0, 0, 0]
         bytes of CHolder: [23, 0, 0, 0, 24, 0, 0, 0]",
    );
}

#[test]
fn diamond_shares_its_virtual_base() {
    let rust = transcript::of(diamond::main);
    assert_shows(&rust, transcript::of(|| diamond_twin()).trim_end());
    assert_eq!(rust.matches("~Device()").count(), 2);
}

#[test]
fn lifecycle_sets_the_vptr_at_each_level() {
    assert_shows(
        &agreed(lifecycle::main, lifecycle_twin),
        "Base()      vptr = @base, the table of Base
         Son()       vptr = @son, the table of Son
         Base()      vptr = @base, the table of Base
         Daughter()  vptr = @daughter, the table of Daughter
         Son::print
         Daughter::print
         ~Son()      vptr = @son, the table of Son
         ~Base()     vptr = @base, the table of Base
         Base::print
         ~Daughter() vptr = @daughter, the table of Daughter
         ~Base()     vptr = @base, the table of Base
         Base::print",
    );
}

#[test]
fn single_table_replaces_keeps_and_adds_a_slot() {
    assert_shows(
        &agreed(single_table::main, single_table_twin),
        "Dynamic binding *: Nio::test1
         Static binding *: *Car::test1
         [0]:@original->Car::test1
         [1]:@inherited->Car::test2, 4 wheels
         [0]:@override->Nio::test1
         [1]:@inherited->Car::test2, 4 wheels
         [2]:@added->Nio::test3, 75 kWh",
    );
}

#[test]
fn multiple_tables_shifts_the_pointer_and_a_thunk_shifts_it_back() {
    assert_shows(
        &agreed(multiple_tables::main, multiple_tables_twin),
        "Nea at @nea
         vptr at offset 0 (Nea, Nio) -> @first
         [0] @override Nea::test1
         [2] @added Nea::test3
         vptr at offset * (Xpeng) -> @second
         [0] @thunk Nea::test1 [thunk: this -*]
         &Nio = @nea, shifted by 0
         Nea::test1, this = @nea
         &Xpeng = @xpeng, shifted by *
         Nea::test1, this = @nea
         Xpeng::test2, this = @xpeng, 700 km",
    );
}

#[test]
fn same_index_leads_through_two_tables() {
    assert_shows(
        &agreed(same_index::main, same_index_twin),
        "table @parent, index 1: @original->Parent::speak
         table @child, index 1: @override->Child::speak",
    );
}

#[test]
fn point_holds_a_vptr_and_a_float() {
    let transcript = agreed(point::main, point_twin);
    assert_shows(
        &transcript,
        "The count is at @count, and is 2.
         Point at @first
         vptr at offset 0 (Point) -> @table
         [-1] @rtti *
         [*] @delete Point::~Point (*deleting)
         Point at @second
         vptr at offset 0 (Point) -> @table
         Point::~Point, x = 1.5
         The count is 1.
         Point::~Point, x = 2.5
         The count is 0.",
    );
    if cfg!(all(target_env = "msvc", target_arch = "x86")) {
        assert_shows(
            &transcript,
            "Point: size 8, align 4
             0 | vptr
             4 | x: f32
             [-1] @locator complete object locator
             [0] @delete Point::~Point (scalar deleting)
             [1] @print Point::print",
        );
    }
}

#[test]
fn tour_crosses_in_both_directions() {
    assert_shows(
        &transcript::of(tour::main),
        r#"Square at *
           [*] * Square::area
           vptr at offset * (tour::Named) -> @square_table
           [0] * Square::name*
           C++:  shape->area() is 9.00
           C++:  dynamic_cast<Named*> finds "square"
           C++:  dynamic_cast<Circle*> finds nothing
           C++:  delete shape
           Rust: ~Square()
           C++ object of type *Circle* at *
           [*] * tour::Circle::area
           vptr at offset * (tour::Named) -> @circle_table
           [0] * tour::Circle::name*
           Rust: shape.area() is 12.57
           Rust: dynamic_cast::<Circle> finds radius 2.00
           Rust: dynamic_cast::<Named> finds "circle"
           Rust: dynamic_cast::<Square> finds nothing
           Rust: drop(shape)
           C++:  ~Circle()"#,
    );
}

#[test]
fn com_keeps_its_identity_and_dies_at_the_last_release() {
    assert_shows(
        &transcript::of(com::main),
        "Register at @register
         vptr at offset * (com::IReader, com::IUnknown) -> @table
         [2] @thunk Register::release [thunk: this -*]
         C++:  QueryInterface(IWriter) finds @register
         C++:  QueryInterface(IReader) finds @reader
         C++:  QueryInterface(IUnknown) finds @register
         C++:  QueryInterface(IDispatch) fails with 80004002
         C++:  QueryInterface without a result pointer fails with 80004003
         C++:  Read() returns 42 after Write(42)
         C++:  AddRef() returns 5
         C++:  Release() returns 4
         C++:  Release() returns 3
         C++:  Release() returns 2
         C++:  Release() returns 1
         Rust: ~Register(), holding 42
         C++:  Release() returns 0",
    );
}
