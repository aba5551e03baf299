//! The subobjects of an object that Rust made.

use super::request::Request;
use crate::{
    rtti::{Routed, Subobject},
    storage::route::Route,
    tables::{
        info::{BaseInfo, ClassInfo},
        instance_of,
    },
};
use core::{any::TypeId, ops::ControlFlow, ptr};

#[inline(always)]
pub(super) fn is_same(one: &ClassInfo, other: &ClassInfo) -> bool {
    one.key == other.key && (ptr::eq(one, other) || have_one_name(one, other))
}

#[cold]
fn have_one_name(one: &ClassInfo, other: &ClassInfo) -> bool {
    one.cpp_type_name.is_some() && one.cpp_type_name == other.cpp_type_name
}

#[derive(Clone, Copy)]
pub(super) struct Ours<'a> {
    info: &'a BaseInfo,
    address: *const u8,
}

impl<'a> Ours<'a> {
    /// Describes the whole object. It has its type arguments only if the request asks for them.
    ///
    /// # Safety
    /// The most derived object at `top` must be of that `class`.
    #[inline(always)]
    pub(super) unsafe fn whole(
        class: &'static ClassInfo,
        top: *const u8,
        request: &Request,
    ) -> BaseInfo {
        let mut instance = None;
        if ptr::eq(class, request.target) && request.instance.is_some() {
            // SAFETY: the dynamic class is a generic cast target.
            instance = unsafe { instance_of(top, class, class.table_end(0)) };
        }
        BaseInfo { class, instance, route: Route::HERE }
    }

    /// # Safety
    /// `whole` must describe the live object at `top`, for as long as the result is used.
    #[inline(always)]
    pub(super) unsafe fn at(whole: &'a BaseInfo, top: *const u8) -> Self {
        Self { info: whole, address: top }
    }

    /// One of the bases that its class lists.
    #[inline(always)]
    fn base(self, info: &'a BaseInfo) -> Self {
        // SAFETY: the subobject is alive.
        Self { info, address: unsafe { info.route.follow(self.address) } }
    }

    /// Visits it and its non-virtual bases. Single inheritance takes no call.
    #[inline(always)]
    fn each_fixed(
        mut self,
        visit: &mut impl FnMut(Self, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            visit(self, true)?;
            match self.info.class.bases {
                [only] if !only.route.is_virtual() => self = self.base(only),
                [] | [_] => return ControlFlow::Continue(()),
                _ => return self.each_fork(visit),
            }
        }
    }

    #[inline(never)]
    fn each_fork(self, visit: &mut impl FnMut(Self, bool) -> ControlFlow<()>) -> ControlFlow<()> {
        for base in self.info.class.bases {
            if !base.route.is_virtual() {
                self.base(base).each_fixed(visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn each_fixed_route(self, route: Route, visit: &mut dyn FnMut(Self, Route)) {
        visit(self, route);
        for base in self.info.class.bases.iter().filter(|base| !base.route.is_virtual()) {
            let offset = route.offset + base.route.offset;
            self.base(base).each_fixed_route(Route { offset, ..route }, visit);
        }
    }
}

impl Routed for Ours<'_> {
    #[inline]
    fn each_route(self, route: Route, visit: &mut dyn FnMut(Self, Route)) {
        self.each_fixed_route(route, visit);
        for base in self.info.class.virtual_bases {
            self.base(base).each_fixed_route(base.route, visit);
        }
    }
}

impl Subobject for Ours<'_> {
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(Self, bool) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        let (mut root, mut others) = (self, self.info.class.virtual_bases.iter());
        loop {
            let end = root.each_fixed(&mut visit);
            match others.next() {
                Some(next) if end.is_continue() => root = self.base(next),
                _ => return Some(end),
            }
        }
    }

    #[inline]
    fn shared(self) -> Option<*const u8> {
        self.info.route.is_virtual().then(|| ptr::from_ref(self.info.class).cast())
    }

    #[inline(always)]
    fn address(self) -> *const u8 {
        self.address
    }

    #[inline(always)]
    fn is(self, class: &ClassInfo) -> bool {
        is_same(self.info.class, class)
    }

    #[inline(always)]
    fn instance(self) -> Option<&'static TypeId> {
        self.info.instance
    }

    #[inline]
    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        self.info.class.bases.iter().map(move |base| (self.base(base), true))
    }
}
