//! Virtual bases, covariant results, generics and construction that can fail.

#![forbid(unsafe_code)]

use crate::runtime::{Cast, Ctor, class, ctor, direct, methods, stack, try_stack};
use ::core::{
    assert, assert_eq,
    fmt::Debug,
    marker::{Copy, Sync},
    num::ParseIntError,
    ptr,
};

/// What a [`Reader`] and a [`Writer`] share.
#[class(crate = crate::runtime, name = "io::Device", send, sync)]
#[derive(Debug)]
pub struct Device {
    /// Its number.
    pub port: u16,
}

#[methods]
impl Device {
    /// Makes one.
    pub fn new(port: u16) -> impl Ctor<Self> {
        ctor!(Self { port })
    }
    /// Makes one from a number as text.
    pub fn parse(text: &'static str) -> impl Ctor<Self, ParseIntError> {
        ctor!(Self { port: text.parse()? })
    }
    #[virt]
    fn drop(&self) {}
    /// The next byte.
    #[virt(pure)]
    #[must_use]
    pub fn read(&self) -> u8 {
        1
    }
    /// The object, as the class of the caller.
    #[virt]
    pub fn itself(&self) -> &Device {
        self
    }
}

/// The left side.
#[class(crate = crate::runtime)]
#[derive(Debug)]
pub struct Reader {
    #[base(virtual)]
    device: Device,
}

#[methods]
impl Reader {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { device: Device::new(1) })
    }
    #[overrides]
    pub(crate) fn read(&self) -> u8 {
        direct!(self.device.read()) + 6
    }
    /// The reader.
    #[overrides]
    pub fn itself(&self) -> &Self {
        self
    }
}

/// The right side.
#[class(crate = crate::runtime)]
pub struct Writer {
    #[base(virtual)]
    device: Device,
}

#[methods]
impl Writer {
    /// Sends a byte.
    #[virt(pure)]
    pub fn write(&self, byte: u8) -> bool;
}

/// Both sides.
#[class(crate = crate::runtime, final)]
pub struct Modem {
    #[base]
    reader: Reader,
    #[base]
    writer: Writer,
}

#[methods]
impl Modem {
    /// Makes one.
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Device: Device::new(3), reader: Reader::new(), writer: ctor!(Writer {}) })
    }
    /// Takes any byte but 0.
    #[overrides]
    pub fn write(&self, byte: u8) -> bool {
        byte != 0
    }
}

/// Has every kind of parameter.
#[class(crate = crate::runtime)]
#[derive(Debug)]
pub struct Buffer<'a, T: Copy + Sync, const N: usize> {
    #[base]
    device: Device,
    values: &'a [T; N],
}

#[methods]
impl<T: Copy + Sync, const N: usize> Buffer<'_, T, N> {
    /// The first value.
    #[virt(rust)]
    pub fn first(&self) -> T {
        self.values[0]
    }
    #[overrides]
    fn read(&self) -> u8 {
        2
    }
}

pub(super) fn check() {
    stack!(let modem = Modem::new());
    let device = modem.upcast::<Device>();
    assert_eq!((device.port, device.read()), (3, 7));
    assert!(ptr::eq(device.itself(), device) && device.dynamic_cast::<Writer>().unwrap().write(1));

    try_stack!(let buffer = ctor!(Buffer::<'_, u8, 2> { device: Device::parse("80"), values: &[4, 5] }));
    let buffer: ::core::result::Result<_, ParseIntError> = buffer;
    assert_eq!(buffer.unwrap().first(), 4);

    #[cfg(feature = "alloc")]
    {
        use crate::runtime::Owned;
        assert_eq!(Owned::upcast::<Device>(Owned::new(Modem::new())).read(), 7);
    }
}
