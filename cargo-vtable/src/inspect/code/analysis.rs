//! Remembers each function's summary, and follows calls to `operator delete`.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Summary, Target, summarize};
use crate::inspect::image::Image;

/// How many short functions may lie between a destructor and `free`.
const MOST_WRAPPERS: usize = 5;
const LONGEST_WRAPPER: usize = 24;
const MOST_NAMES: usize = 8;

pub struct Analysis<'i, 'a> {
    image: &'i Image<'a>,
    summaries: HashMap<(u64, bool), Summary<'a>>,
    /// The functions that are known to free their argument without a symbol to say so.
    deallocators: HashSet<u64>,
}

impl<'i, 'a> Analysis<'i, 'a> {
    pub fn new(image: &'i Image<'a>) -> Self {
        Self { image, summaries: HashMap::new(), deallocators: HashSet::new() }
    }

    pub fn method(&mut self, address: u64) -> Result<Summary<'a>> {
        self.summary(address, true)
    }

    /// Whether the method passes its object to `operator delete`.
    pub fn frees(&mut self, method: Summary<'a>) -> Result<bool> {
        let is_delete =
            |name: &str| name == "free" || name.starts_with("_ZdlPv") || name.starts_with("??3");
        Ok(self.callees(method)?.into_iter().any(|callee| match callee {
            Target::Import(name) => is_delete(name),
            Target::Local(address) => {
                self.deallocators.contains(&address)
                    || self
                        .image
                        .symbols_at(address)
                        .iter()
                        .take(MOST_NAMES)
                        .any(|it| is_delete(it.name))
            }
        }))
    }

    /// Finds `operator delete` in a static runtime. `slot` has a `type_info`'s deleting destructor.
    pub fn learn_from_destructor(&mut self, slot: u64) -> Result<()> {
        let Some(address) = self.image.pointer(slot).filter(|&it| self.image.is_code(it)) else {
            return Ok(());
        };
        let destructor = self.method(address)?;
        for callee in self.callees(destructor)? {
            if let Target::Local(address) = callee {
                self.deallocators.insert(address);
            }
        }
        Ok(())
    }

    /// The last function that the method passes its object to, and those that it only wraps.
    fn callees(&mut self, method: Summary<'a>) -> Result<Vec<Target<'a>>> {
        let mut callees = Vec::from_iter(method.last_call_on_this.map(|call| call.target));
        while let Some(&Target::Local(address)) = callees.last()
            && callees.len() <= MOST_WRAPPERS
        {
            let callee = self.summary(address, false)?;
            match callee.last_call_on_this {
                Some(call) if callee.instructions <= LONGEST_WRAPPER => callees.push(call.target),
                _ => break,
            }
        }
        Ok(callees)
    }

    fn summary(&mut self, address: u64, is_member: bool) -> Result<Summary<'a>> {
        if let Some(&summary) = self.summaries.get(&(address, is_member)) {
            return Ok(summary);
        }
        let summary = summarize(self.image, address, is_member);
        self.image.spend(summary.instructions)?;
        self.summaries.insert((address, is_member), summary);
        Ok(summary)
    }
}
