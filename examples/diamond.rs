//! Lesson 7: a virtual base is shared, and only the object knows where it is.
//!
//! `Device` lies at one distance from the `Reader` of a plain `Reader`, and at another from the
//! `Reader` in a `Modem`. So the most derived class builds it, and everyone else asks a table.

use std::ptr;
use vtable_rt::prelude::*;

#[class]
struct Device {
    port: i32,
}

#[methods]
impl Device {
    fn new(port: i32) -> impl Ctor<Self> {
        ctor!(Self { port }).then(|this| println!("Device({})", this.port))
    }

    #[virt]
    fn read(&self) {
        println!("Device::read");
    }

    #[virt]
    fn drop(&self) {
        println!("~Device()");
    }
}

#[class]
struct Reader {
    #[base(virtual)]
    device: Device,
    received: i32,
}

#[methods]
impl Reader {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { device: Device::new(1), received: 0 })
            .then(|this| println!("Reader(): Device is {} bytes on", distance(this, &this.device)))
    }

    /// Dominates `Device::read` on the path through `Writer` too.
    #[overrides]
    fn read(&self) {
        println!("Reader::read, port {}, {} received", self.port, self.received);
    }

    #[overrides]
    fn drop(&self) {
        println!("~Reader()");
    }
}

#[class]
struct Writer {
    #[base(virtual)]
    device: Device,
    sent: i32,
}

#[methods]
impl Writer {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { device: Device::new(2), sent: 0 })
            .then(|this| println!("Writer(): Device is {} bytes on", distance(this, &this.device)))
    }

    #[overrides]
    fn drop(&self) {
        println!("~Writer(), {} sent", self.sent);
    }
}

#[class]
struct Modem {
    #[base]
    reader: Reader,
    #[base]
    writer: Writer,
}

#[methods]
impl Modem {
    /// The ports that `Reader` and `Writer` would choose are ignored.
    fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Device: Device::new(3), reader: Reader::new(), writer: Writer::new() })
    }
}

pub(crate) fn main() {
    drop(Owned::new(Reader::new()));
    println!("---");

    let modem = Owned::new(Modem::new());
    println!("\n{}\n\n{}\n", layout::<Modem>(), dump(&modem));
    modem.writer.read();
    let device = Owned::upcast::<Device>(modem);
    let writer = device.dynamic_cast::<Writer>().expect("a Modem has a Writer");
    println!("cast to Writer, {} bytes back", distance(writer, &device));
}

fn distance<T>(from: &T, to: &Device) -> usize {
    ptr::from_ref(to).addr() - ptr::from_ref(from).addr()
}
