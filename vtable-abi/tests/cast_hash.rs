//! The hashes that are chosen for random sets of keys.

use std::collections::BTreeSet;
use vtable_abi::cast_hash::{BUCKET_SIZE, CastHash};

#[test]
fn tables_stay_linear_and_ordinary_hierarchies_share_no_bucket() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (1..=50).cycle().take(500).chain([200, 1000]) {
        let keys: Vec<_> = (0..count).map(|_| random.u32(..)).collect();
        let hash = CastHash::for_keys(&keys);
        let used: BTreeSet<_> = keys.iter().map(|&key| hash.offset(key)).collect();
        assert!(used.iter().all(|at| at % BUCKET_SIZE == 0 && at / BUCKET_SIZE < hash.buckets()));
        assert!(hash.buckets() < 16 * count, "{} buckets for {count} keys", hash.buckets());
        assert!(used.len() == count || count > 50, "{keys:?}");
    }
}
