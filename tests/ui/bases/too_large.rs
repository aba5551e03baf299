use vtable_rt::prelude::*;

#[class]
struct D0 {
    byte: u8,
}
#[methods]
impl D0 {}

macro_rules! diamonds {
    ($($top:ident $side:ident $bottom:ident,)*) => {$(
        #[class] struct $side { #[base] top: $top } #[methods] impl $side {}
        #[class] struct $bottom { #[base] side: $side, #[base] other: $top } #[methods] impl $bottom {}
    )*};
}

diamonds! {
    D0 S0 D1,
    D1 S1 D2,
    D2 S2 D3,
    D3 S3 D4,
    D4 S4 D5,
    D5 S5 D6,
    D6 S6 D7,
    D7 S7 D8,
    D8 S8 D9,
    D9 S9 D10,
    D10 S10 D11,
}

fn main() {}
