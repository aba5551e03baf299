//! Itanium C++ ABI, section 2.5.2.

use super::{Builder, Role};
use crate::DESTRUCTOR;

/// Every virtual method gets a slot in the primary table, in declaration order, unless it has one
/// there from the primary base. That includes overrides of the other bases' methods.
pub(super) fn append_slots(builder: &mut Builder<'_>) {
    for (index, method) in builder.virtuals() {
        if builder.result.call_sites[index].is_some_and(|site| site.table == 0) {
            continue;
        }
        let roles: &[Role] = match &*method.key {
            DESTRUCTOR => &[Role::CompleteDestructor, Role::DeletingDestructor],
            _ => &[Role::Method],
        };
        builder.append(index, roles);
    }
}
