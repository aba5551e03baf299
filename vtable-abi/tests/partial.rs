//! A class whose fields are hidden at random keeps the layout that it has when they are declared.
//! The `clang` test checks that layout against the compiler.

use vtable_abi::{
    Abi,
    layout::{Field, Metrics, Parts, Record, Shape, Stated, place, place_partial},
};

fn parts<'p>(fields: &'p mut [Field<'static>]) -> Parts<'p, 'static> {
    Parts { bases: &mut [], virtual_bases: &mut [], fields }
}

fn record<'a>(metrics: Metrics, fields: &'a [Field<'a>]) -> Record<'a> {
    Record { name: "", id: 0, metrics, bases: &[], virtual_bases: &[], fields }
}

/// Lays the fields out at these offsets, and says whether every check passes.
fn accepts(shape: Shape, fields: &[Field<'static>], offsets: &[usize], size: usize) -> bool {
    let (mut fields, stated) = (fields.to_vec(), Vec::from_iter(offsets.iter().copied().map(Some)));
    let stated = Stated { bases: &[], fields: &stated, size: Some(size) };
    let metrics = place_partial(shape, parts(&mut fields), stated);
    let class = record(metrics, &fields);
    let is_accepted = class.check_size(size).is_ok()
        && offsets.iter().enumerate().all(|(index, &at)| class.check_field(index, at).is_ok());
    if is_accepted {
        assert_eq!(Vec::from_iter(fields.iter().map(|field| field.offset)), offsets);
        assert_eq!(metrics.size, size);
    }
    is_accepted
}

/// The same verdict, byte by byte.
fn is_possible(shape: Shape, fields: &[Field<'_>], offsets: &[usize], size: usize) -> bool {
    let mut is_used = vec![false; size];
    let vptr = shape.has_vptr.then_some((0, shape.pointer_size, shape.pointer_size));
    let members = fields.iter().zip(offsets).map(|(field, &at)| (at, field.size, field.align));
    offsets.is_sorted()
        && vptr.into_iter().chain(members).all(|(at, len, align)| {
            let is_free =
                |byte| is_used.get_mut(byte).is_some_and(|it| !std::mem::replace(it, true));
            at % align == 0 && size.is_multiple_of(align) && (at..at + len).all(is_free)
        })
}

#[test]
fn true_offsets_are_accepted_and_impossible_ones_refused() {
    let mut refused = 0;
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let shape = Shape {
            abi: [Abi::Itanium, Abi::Microsoft][random.usize(..2)],
            pointer_size: 4 << random.usize(..2),
            has_vptr: random.bool(),
            is_empty: false,
            is_pod: false,
            min_align: 1,
            packing: None,
        };
        let field = |_| {
            let align = 1 << random.usize(..4);
            let size = align * random.usize(1..4);
            Field { name: "", type_name: "", size, align, record: None, instance: 0, offset: 0 }
        };
        let mut fields: Vec<_> = (0..8).map(field).collect();
        let size = place(shape, parts(&mut fields)).size;
        fields.retain(|_| random.bool());
        let mut offsets: Vec<_> = fields.iter().map(|field| field.offset).collect();
        assert!(accepts(shape, &fields, &offsets, size), "seed {seed}");

        if let Some(moved) = random.choice(0..offsets.len()) {
            offsets[moved] = random.usize(..size + 8);
        }
        let expected = is_possible(shape, &fields, &offsets, size);
        assert_eq!(accepts(shape, &fields, &offsets, size), expected, "seed {seed}");
        refused += usize::from(!expected);
    }
    assert!((1000..2900).contains(&refused), "{refused}");
}
