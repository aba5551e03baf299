//! Links two definitions of one table symbol.

fn main() {
    drop((third::last::Twin::create(), fourth::last::Twin::create()));
}
