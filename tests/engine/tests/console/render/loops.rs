//! The assembly loops against the plain ones, on random batches.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use dc_engine::formats::model::{Grid, Vertex};
use dc_engine::hal::cache;
use dc_engine::hal::math::Matrix;
use dc_engine::prelude::*;
use dc_engine::render::loops::{Bone, Daylight, FULL_LIGHT, Lens, Prefetch, Record, Records, fast, plain};

const ROUNDS: u32 = if crate::pads::IS_SOAK { 2000 } else { 24 };
const MARKED: Record = Record { control: 1, position: [2.0; 3], uv: [3.0; 2], color: 4, highlight: 5 };

/// The shortest and the longest batches come first.
fn batches(seed: u32, mut check: impl FnMut(&mut Random, &[Vertex])) {
    let mut random = Random::new(seed);
    for round in 0..ROUNDS {
        let count = [1, 2, 3, 256].get(round as usize).copied().unwrap_or(1 + random.below(60));
        let vertex = |_| {
            let normal = (random.direction() * Vertex::NORMAL_SCALE).to_array().map(|n| n as i16);
            Vertex { position: from_fn(|_| random.bits() as i16), normal, uv: from_fn(|_| random.bits() as i16) }
        };
        let vertices: Vec<_> = (0..count).map(vertex).collect();
        check(&mut random, &vertices);
    }
}

/// Runs both loops on copies of the same records, and gives their results in pairs.
fn both(start: &[Record], run: impl Fn(bool, &mut Records<'_>)) -> impl Iterator<Item = (Record, Record)> {
    let [ours, theirs] = [true, false].map(|is_fast| {
        let fence = [MARKED; Records::MARGIN + 1];
        let mut all = [&fence, start, &fence].concat();
        let end = all.len() - 1;
        let mut records = Records::new(&mut all[1..end]);
        run(is_fast, &mut records);
        let result = records.to_vec();
        assert_eq!([all[0], all[end]], [MARKED; 2], "it wrote beyond the margins");
        result
    });
    ours.into_iter().zip(theirs)
}

#[track_caller]
fn assert_near<const N: usize>(ours: [f32; N], theirs: [f32; N], tolerance: f32) {
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance), "{ours:?} is not {theirs:?}");
}

fn lit(random: &mut Random, count: usize, most: f32) -> Vec<Record> {
    let record = |_| {
        let [control, color, highlight] = from_fn(|_| random.between(0.0, most).to_bits());
        Record { control, color, highlight, ..MARKED }
    };
    (0..count).map(record).collect()
}

#[dc_engine::test]
fn projection_agrees() {
    batches(1, |random, vertices| {
        for is_textured in [false, true] {
            let mut matrix = Matrix(from_fn(|_| from_fn(|_| random.between(-1e-4, 1e-4))));
            matrix.0[3] = [3.0, -2.0, 1.0, if random.chance(0.5) { 11.0 } else { -11.0 }];
            let uv = Grid { origin: [random.unit(), random.unit()], step: [1e-4, -3e-5] };
            let (uv, shade) = (is_textured.then_some(&uv), from_fn(|_| random.bits()));
            let run = |is_fast, records: &mut Records<'_>| {
                let project = if is_fast { fast::project } else { plain::project };
                project(vertices, Prefetch::new(vertices, 19), &Lens::new(matrix), uv, shade, records);
            };
            for ((ours, theirs), vertex) in both(&vec![MARKED; vertices.len()], run).zip(vertices) {
                let [x, y, z, w] = matrix.transform(Vec3::from(vertex.position.map(f32::from)).extend(1.0).into());
                assert_near(ours.position, [x / w, y / w, z / w], 1e-4);
                assert_near(ours.position, theirs.position, 1e-4);
                assert_eq!(ours.shade(), shade);
                if let Some(uv) = uv {
                    assert_near([ours.uv[0]], [theirs.uv[0]], 1e-6);
                    assert_near([ours.uv[1]], [theirs.uv[1]], uv.step[1].abs() + 1e-6);
                }
            }
        }
    });
}

#[dc_engine::test]
fn shading_agrees_and_clamps() {
    let (mut full, mut dark) = (0, 0);
    batches(6, |random, vertices| {
        let colors: Vec<_> = vertices.iter().map(|_| random.bits()).collect();
        let mut channels = |most: f32| from_fn(|_| random.between(-0.2, most).max(0.0) * FULL_LIGHT);
        let light = Daylight { ambient: channels(0.6), sun: channels(3.0), towards: random.direction().into() };
        for colors in [&colors[..], &[]] {
            let run = |is_fast, records: &mut Records<'_>| {
                (if is_fast { fast::shade } else { plain::shade })(vertices, colors, &light, records);
            };
            for (ours, theirs) in both(&lit(random, vertices.len(), 1.0), run) {
                let [[alpha, ours_rgb @ ..], [same, theirs_rgb @ ..]] = [ours, theirs].map(|it| it.color.to_be_bytes());
                assert_near(ours_rgb.map(f32::from), theirs_rgb.map(f32::from), 1.0);
                assert_eq!((alpha, Record { color: theirs.color, ..ours }), (same, theirs));
                (full, dark) = (full + u32::from(ours_rgb.contains(&255)), dark + u32::from(ours_rgb.contains(&0)));
            }
        }
    });
    assert!(full > 100 && dark > 100, "only {full} vertices were clamped, and {dark} unlit");
}

#[dc_engine::test]
fn lights_agree() {
    let mut changed = 0;
    batches(2, |random, vertices| {
        let (towards, color) = (random.direction().to_array(), from_fn(|_| random.unit() / Vertex::NORMAL_SCALE));
        let mut to_light = Matrix([[0.0; 4]; 4]);
        (0..3).for_each(|axis| to_light.0[axis][axis] = random.between(-3e-5, 0.0));
        to_light.0[3] = (random.direction() * 0.4).extend(1e-3).into();
        for is_point in [false, true] {
            let run = |is_fast, records: &mut Records<'_>| match (is_point, is_fast) {
                (false, true) => fast::add_directional(vertices, towards, color, records),
                (false, false) => plain::add_directional(vertices, towards, color, records),
                (true, true) => fast::add_point(vertices, &to_light, color, records),
                (true, false) => plain::add_point(vertices, &to_light, color, records),
            };
            let start = lit(random, vertices.len(), 1.0);
            for ((ours, theirs), before) in both(&start, run).zip(&start) {
                assert_near(ours.shade().map(f32::from_bits), theirs.shade().map(f32::from_bits), 1e-4);
                assert_eq!((ours.position, ours.uv), (MARKED.position, MARKED.uv));
                changed += usize::from(is_point && ours != *before);
            }
        }
    });
    assert!(changed > 100, "only {changed} vertices were in a point light");
}

#[dc_engine::test]
fn packing_agrees_and_clamps() {
    batches(3, |random, vertices| {
        let colors: Vec<_> = vertices.iter().map(|_| random.bits()).collect();
        for (colors, full) in [(&colors[..], FULL_LIGHT / 255.0), (&[], FULL_LIGHT)] {
            let (alpha, highlight) = (random.bits() as u8, random.bits());
            let run = |is_fast, records: &mut Records<'_>| {
                (if is_fast { fast::pack } else { plain::pack })(colors, alpha, highlight, records);
            };
            both(&lit(random, vertices.len(), 2.0 * full), run).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
        }
    });
}

#[dc_engine::test]
fn skinning_agrees() {
    batches(4, |random, vertices| {
        let weights: Vec<_> = vertices.iter().map(|_| random.bits() as u8).collect();
        let [first, second] = [1.0, 1.0 / 255.0].map(|scale: f32| Bone {
            matrix: Matrix(from_fn(|column| {
                let (length, w) = if column == 3 { (900.0, 1.0) } else { (0.3, 0.0) };
                ((random.direction() * length).extend(w) * scale).into()
            })),
            normal_scale: from_fn(|_| random.between(0.5, 1.5)),
        });
        for is_pulled in [false, true] {
            let spare = Vertex { position: [1; 3], normal: [2; 3], uv: [3; 2] };
            let [ours, theirs] = [true, false].map(|is_fast| {
                let mut posed = vec![spare; vertices.len() + 2];
                let room = &mut posed[..=vertices.len()];
                (if is_fast { fast::place } else { plain::place })(vertices, &first, room);
                if is_pulled {
                    (if is_fast { fast::pull } else { plain::pull })(vertices, &weights, &second, room);
                }
                posed
            });
            assert_eq!([ours[0], ours[vertices.len() + 1]], [spare; 2]);
            for (ours, theirs) in ours.iter().zip(theirs) {
                // These bones can take a sum out of range, where it wraps.
                for (ours, theirs) in [(ours.position, theirs.position), (ours.normal, theirs.normal)] {
                    assert_near(from_fn(|axis| ours[axis].wrapping_sub(theirs[axis]).into()), [0.0; 3], 4.0);
                }
                assert_eq!(ours.uv, theirs.uv);
            }
        }
    });
}

#[dc_engine::test]
fn sending_agrees(mut console: Peripherals) {
    batches(5, |random, vertices| {
        let records = lit(random, vertices.len(), 1.0);
        let mut strips = Vec::new();
        for _ in 0..vertices.len().min(6) {
            let len = if random.chance(0.05) { 255 } else { 3 + random.below(6) };
            strips.push(len as u8);
            strips.extend((0..len).map(|_| random.below(vertices.len() as u32) as u8));
        }
        let [mut ours, mut theirs] = from_fn(|_| vec![MARKED; strips.len() + 1]);
        cache::flush(&ours[..]);
        // SAFETY: the strips are well formed, both buffers have room, and the cache does not hold the queues' one.
        let counts = unsafe {
            console.store_queues.writer(ours.as_mut_ptr().cast());
            let queue = 0xE000_0000 | ours.as_mut_ptr().expose_provenance() & 0x03FF_FFFF;
            (fast::send(&records, &strips, queue as *mut Record), plain::send(&records, &strips, theirs.as_mut_ptr()))
        };
        console.store_queues.wait();
        // A read past the end of the strips may have brought in a line of the buffer.
        cache::flush(&ours[..]);
        assert_eq!((counts.0, ours), (counts.1, theirs));
    });
}
