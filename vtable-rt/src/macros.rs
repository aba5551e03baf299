//! The function-like macros.

/// Makes a [`Ctor`](crate::Ctor) from one entry per base and field.
///
/// A base, and a field whose type is a class, takes a constructor; any other field takes a value.
/// The entries are evaluated when the object is built, in the order of the struct, and may use `?`.
/// `virtual Top: …` builds an indirect virtual base. Virtual bases come first, and their entries
/// are skipped unless the class is the most derived. Like a `move` closure, the constructor takes
/// the variables that they mention, except that an entry such as `&name` borrows at once.
///
/// ```
/// # use vtable_rt::prelude::*;
/// #[class]
/// struct Counter {
///     start: u32,
/// }
///
/// #[methods]
/// impl Counter {
///     fn new(start: u32) -> impl Ctor<Self> {
///         ctor!(Self { start }).then(|this| assert!(this.start < 100))
///     }
/// }
///
/// assert_eq!(Owned::new(Counter::new(7)).start, 7);
/// ```
#[macro_export]
macro_rules! ctor {
    // `#[methods]` inserts the class's members, so that the entries can be sorted.
    ($(@members $members:tt)? $class:path { $($(#$attr:tt)* $name:ident $($base:path)? $(: $value:expr)?),* $(,)? }) => {
        $crate::__private::expand_ctor!($crate $($members)? ($class) $({ $(#$attr)* $name ($($base)?) $($value)? })*)
    };
}

/// Calls a virtual method's body without the table, like C++'s `Base::method()`.
///
/// ```
/// # use vtable_rt::prelude::*;
/// #[class]
/// struct Shape {}
///
/// #[methods]
/// impl Shape {
///     #[virt]
///     fn sides(&self) -> u32 { 1 }
/// }
///
/// #[class]
/// struct Square {
///     #[base]
///     shape: Shape,
/// }
///
/// #[methods]
/// impl Square {
///     #[overrides]
///     fn sides(&self) -> u32 { direct!(self.shape.sides()) + 3 }
/// }
///
/// stack!(let square = ctor!(Square { shape: ctor!(Shape {}) }));
/// assert_eq!((square.shape.sides(), direct!(square.shape.sides())), (4, 1));
/// ```
#[macro_export]
macro_rules! direct {
    ($($call:tt)*) => {
        $crate::__private::expand_direct!($($call)*)
    };
}

/// In a [`#[shadow]`](macro@crate::shadow) block, calls what one of its overrides replaced: the next
/// shadow down, or else the object's own method. [`Shadow`](crate::Shadow) has an example.
#[cfg(feature = "std")]
#[macro_export]
macro_rules! original {
    ($($call:tt)*) => {
        $crate::__private::expand_original!($($call)*)
    };
}

/// Builds an object on the stack and binds a reference to it. The object is destroyed at the end of
/// the enclosing block.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class]
/// # struct Counter { start: u32 }
/// # #[methods]
/// # impl Counter { fn new(start: u32) -> impl Ctor<Self> { ctor!(Self { start }) } }
/// stack!(let counter = Counter::new(7));
/// assert_eq!(counter.start, 7);
/// ```
#[macro_export]
macro_rules! stack {
    (let $name:tt $(: $type:ty)? = $ctor:expr $(;)?) => {
        // SAFETY: hygiene keeps `room` from the caller, so nothing moves, forgets or reuses it.
        let mut room = unsafe { $crate::__private::Stack::new() };
        let $name $(: $type)? = $crate::__private::Stack::build(&mut room, $ctor);
    };
}

/// As [`stack!`], for a constructor that can fail: binds a `Result<&T, E>`.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class]
/// # struct Port { number: u16 }
/// # #[methods]
/// # impl Port {
/// #     fn parse(text: &str) -> impl Ctor<Self, std::num::ParseIntError> {
/// #         ctor!(Self { number: text.parse()? })
/// #     }
/// # }
/// try_stack!(let port = Port::parse("http"));
/// assert!(port.is_err());
/// ```
#[macro_export]
macro_rules! try_stack {
    (let $name:tt $(: $type:ty)? = $ctor:expr $(;)?) => {
        // SAFETY: hygiene keeps `room` from the caller, so nothing moves, forgets or reuses it.
        let mut room = unsafe { $crate::__private::Stack::new() };
        let $name $(: $type)? = $crate::__private::Stack::try_build(&mut room, $ctor);
    };
}
