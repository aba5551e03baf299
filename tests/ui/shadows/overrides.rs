use vtable_rt::{prelude::*, shadow};

#[class]
struct Foe {}

#[methods]
impl Foe {
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn hit(&self, _damage: i32) {}
    #[virt]
    fn heal(&self) {}
    #[virt]
    fn rest(&self) {}
    #[virt]
    fn flee(&self) {}
    #[virt(final)]
    fn id(&self) {}
    #[virt]
    fn level(&self) -> &i32 {
        &1
    }
}

struct Armour(i32);

#[shadow(Foe)]
impl Armour {
    #[overrides]
    fn hti(&self, _: &Foe, _: i32) {}
    #[overrides]
    fn heal(&self) {}
    #[overrides]
    unsafe fn rest(&self, _: &Foe) {}
    fn flee(&self, _: &Foe) {}
    #[overrides]
    fn id(&self, _: &Foe) {}
    #[overrides]
    fn drop(&self) {}
    #[overrides]
    fn hit(&self, _: &Foe, _: u32) {}
}

struct Rank(i32);

// The state may be dropped while the caller has the result.
#[shadow(Foe)]
impl Rank {
    #[overrides]
    fn level(&self, _: &Foe) -> &i32 {
        &self.0
    }
}

fn main() {}
