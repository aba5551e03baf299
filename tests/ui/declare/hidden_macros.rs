#[derive(vtable_rt::__private::Configure)]
struct Configured;

vtable_rt::__private::expand!(vtable_rt Other);

fn main() {
    let _ = <u8 as vtable_rt::__private::Storage>::RECORD;
}
