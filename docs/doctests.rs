//! Makes the examples of each page doctests.

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("classes.md")]
mod classes {}

#[doc = include_str!("cpp.md")]
mod cpp {}

#[doc = include_str!("export.md")]
mod export {}

#[doc = include_str!("installation.md")]
mod installation {}

#[doc = include_str!("modding.md")]
mod modding {}

#[doc = include_str!("shadows.md")]
mod shadows {}

#[doc = include_str!("import.md")]
mod import {}

#[doc = include_str!("subclassing.md")]
mod subclassing {}

#[doc = include_str!("targets.md")]
mod targets {}

#[doc = include_str!("values.md")]
mod values {}

#[doc = include_str!("virtual.md")]
mod virtual_bases {}
