//! The hash by which a cast finds its target among the classes of an object. No C++ ABI has it, but
//! the macros, which choose one for each class, and the runtime must agree on it.

/// The size of a bucket in bytes.
pub const BUCKET_SIZE: usize = 16;

/// Maps the keys of classes to buckets.
#[derive(Clone, Copy, Debug)]
pub struct CastHash {
    /// An odd number.
    pub multiplier: u32,
    /// The offset of the last bucket.
    mask: u32,
}

impl CastHash {
    /// For a table of that many `buckets`, a power of two.
    pub const fn new(multiplier: u32, buckets: usize) -> Self {
        Self { multiplier, mask: ((buckets - 1) * BUCKET_SIZE) as u32 }
    }

    /// How many buckets the table has.
    pub const fn buckets(self) -> usize {
        self.mask as usize / BUCKET_SIZE + 1
    }

    /// The offset in bytes of a key's bucket.
    #[inline(always)]
    pub const fn offset(self, key: u32) -> usize {
        ((key.wrapping_mul(self.multiplier) >> 12) & self.mask) as usize
    }

    /// A small table in which each of these distinct keys has a bucket to itself. Beyond about 80
    /// keys some may share one, which keeps the size linear.
    #[cfg(feature = "alloc")]
    pub fn for_keys(keys: &[u32]) -> Self {
        const ATTEMPTS: u32 = 250;
        const MOST_BUCKETS_PER_KEY: usize = 8;
        let mut buckets = keys.len().next_power_of_two();
        loop {
            let mut hash = Self::new(0x9e37_79b1, buckets);
            let mut last_filled_in = alloc::vec![0; buckets];
            for attempt in 1..=ATTEMPTS {
                let fill = |&key: &u32| {
                    let bucket = &mut last_filled_in[hash.offset(key) / BUCKET_SIZE];
                    core::mem::replace(bucket, attempt) != attempt
                };
                if keys.iter().all(fill) {
                    return hash;
                }
                hash.multiplier =
                    hash.multiplier.wrapping_mul(0x2c92_77b5).wrapping_add(0x6c07_8966);
            }
            if buckets >= MOST_BUCKETS_PER_KEY * keys.len() {
                return hash;
            }
            buckets *= 2;
        }
    }
}
