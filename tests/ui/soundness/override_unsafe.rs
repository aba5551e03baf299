use vtable_rt::prelude::*;

#[class]
struct Device {}
#[methods]
impl Device {
    #[virt]
    fn safe(&self) {}
    #[virt]
    unsafe fn risky(&self) {}
}

#[class]
struct Disk {
    #[base]
    device: Device,
}
#[methods]
impl Disk {
    #[overrides]
    unsafe fn safe(&self) {}
    #[overrides]
    fn risky(&self) {}
}

fn call(device: &Device) {
    device.risky();
    direct!(device.risky());
}

fn main() {}
