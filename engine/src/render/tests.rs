//! Clipping against a plain clipper, and views against geometry.

extern crate std;

use alloc::vec::Vec;
use core::array::from_fn;

use bytemuck::Zeroable;
use dc_pvr::Color;
use fastrand::Rng;

use super::clip::{GUARD, Outline, Unclipped, zigzag};
use super::instance::stretch;
use super::loops::Record;
use super::strips::{self, Pieces, Verdict};
use super::view::Sight;
use super::{Camera, Fog, View};
use crate::Transform;
use crate::math::{self, Affine3, Mat3, Vec2, Vec3, vec2, vec3};

const SIZE: Vec2 = vec2(640.0, 480.0);

/// x, y, depth and u of each corner.
type Triangle = [[f64; 4]; 3];

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + random.f32() * (most - least)
}

fn point(random: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from(from_fn(|_| between(random, -reach, reach)))
}

fn level_view(camera: Camera) -> View {
    View::new(&camera.with_range(0.5, 100.0), &Affine3::IDENTITY, SIZE, None)
}

fn random_view(random: &mut Rng) -> View {
    let camera = match random.bool() {
        true => Camera::perspective(between(random, 0.2, 2.5)),
        false => Camera::orthographic(between(random, 1.0, 40.0)),
    };
    let placement = Transform::at(point(random, 10.0)).looking_at(point(random, 10.0)).to_affine();
    let fog = Fog { color: Color::BLACK, start: 5.0, end: 20.0 };
    let size = if random.bool() { SIZE } else { SIZE * 0.5 };
    View::new(&camera.with_range(between(random, 0.05, 2.0), 30.0), &placement, size, random.bool().then_some(&fog))
}

fn triangles_of_strip(corners: &[[f64; 4]]) -> impl Iterator<Item = Triangle> {
    corners.array_windows().enumerate().map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

/// What the renderer sends for one strip, whose vertices have their index as u.
fn sent(view: &View, points: &[Vec3]) -> Vec<Triangle> {
    let unclipped = |index: u8| {
        let position = view.matrix.transform(points[usize::from(index)].extend(1.0).into());
        Unclipped { position, uv: [index.into(), 0.0], color: Color::WHITE }
    };
    let indices = 0..points.len() as u8;
    let record = |Unclipped { position: [x, y, z, w], uv, .. }| Record {
        position: [x / w, y / w, z / w],
        uv,
        ..Record::zeroed()
    };
    let records: Vec<_> = indices.clone().map(unclipped).map(record).collect();
    let whole: Vec<u8> = [indices.end].into_iter().chain(indices).collect();

    let mut pieces = Pieces::default();
    if pieces.find(&whole, &records, &view.limits) == Verdict::Send {
        pieces.kept = whole;
    }
    let Pieces { kept, cut } = pieces;
    let corner = |[x, y, depth]: [f32; 3], u: f32| {
        assert!(x.abs() <= GUARD && y.abs() <= GUARD && depth > 0.0 && depth <= view.limits.nearest, "{x} {y} {depth}");
        [x, y, depth, u].map(f64::from)
    };
    let (mut triangles, mut rest) = (Vec::new(), &kept[..]);
    while let Some(strip) = strips::next(&mut rest) {
        assert!(strip.len() >= 3);
        let records = strip.iter().map(|&index| records[usize::from(index)]);
        triangles.extend(triangles_of_strip(&records.map(|at| corner(at.position, at.uv[0])).collect::<Vec<_>>()));
    }
    assert!(rest.is_empty());
    for indices in cut {
        let mut outline = Outline::new();
        view.limits.clip(&indices.map(unclipped), &mut outline);
        let vertices = outline.vertices();
        let strip = (0..vertices.len()).map(|place| vertices[zigzag(place, vertices.len())]);
        triangles
            .extend(triangles_of_strip(&strip.map(|at| corner([at.x, at.y, at.depth], at.uv[0])).collect::<Vec<_>>()));
    }
    triangles
}

/// The same strip, with each triangle cut at the near plane in the world, in double precision.
fn reference(view: &View, points: &[Vec3]) -> Vec<Triangle> {
    let corners: Vec<_> =
        (0..).zip(points).map(|(u, at): (u8, _)| [at.x, at.y, at.z, u.into()].map(f64::from)).collect();
    let clearance = |at: [f64; 4]| {
        let ahead = |n: usize| (at[n] - f64::from(view.eye[n])) * f64::from(view.forward[n]);
        ahead(0) + ahead(1) + ahead(2) - f64::from(view.near)
    };
    let project = |[x, y, z, u]: [f64; 4]| {
        let row =
            |row: usize| view.matrix.0.iter().zip([x, y, z, 1.0]).map(|(column, n)| f64::from(column[row]) * n).sum();
        let [x, y, z, w]: [f64; 4] = from_fn(row);
        [x / w, y / w, z / w, u]
    };
    let mut triangles = Vec::new();
    for triangle in triangles_of_strip(&corners) {
        let mut polygon = Vec::new();
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (triangle[from], triangle[to])) {
            if clearance(from) >= 0.0 {
                polygon.push(project(from));
            }
            if (clearance(from) >= 0.0) != (clearance(to) >= 0.0) {
                let share = clearance(from) / (clearance(from) - clearance(to));
                polygon.push(project(from_fn(|n| from[n] + (to[n] - from[n]) * share)));
            }
        }
        triangles.extend((2..polygon.len()).map(|n| [polygon[0], polygon[n - 1], polygon[n]]));
    }
    triangles
}

/// The facing, depth and u of each triangle over a pixel, or `None` if it is too near an edge to tell.
fn covering(triangles: &[Triangle], [x, y]: [f64; 2]) -> Option<Vec<(bool, f64, f64)>> {
    let mut layers = Vec::new();
    for &[a, b, c] in triangles.iter().filter(|[a, b, c]| a != b && b != c && c != a) {
        let edges = [(b, c), (c, a), (a, b)];
        let areas = edges.map(|(p, q)| (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]));
        if areas.iter().zip(edges).any(|(area, (p, q))| area.abs() < 0.25 * (q[0] - p[0]).hypot(q[1] - p[1])) {
            return None;
        }
        if areas.iter().all(|&area| (area > 0.0) == (areas[0] > 0.0)) {
            let mean = |value: fn([f64; 4]) -> f64| {
                (areas[0] * value(a) + areas[1] * value(b) + areas[2] * value(c)) / areas.iter().sum::<f64>()
            };
            let depth = mean(|corner| corner[2]);
            layers.push((areas[0] > 0.0, depth, mean(|corner| corner[3] * corner[2]) / depth));
        }
    }
    Some(layers)
}

/// Says how many layers it compared.
fn compare(view: &View, points: &[Vec3], random: &mut Rng) -> usize {
    let (ours, theirs, mut compared) = (sent(view, points), reference(view, points), 0);
    // The hardware corrects for perspective even where there is none, and so u depends a little on the diagonals.
    let tolerance = if view.is_flat { 0.1 } else { 0.01 };
    for _ in 0..100 {
        let pixel = [random.f32() * view.size.x, random.f32() * view.size.y].map(f64::from);
        let (Some(mut ours), Some(theirs)) = (covering(&ours, pixel), covering(&theirs, pixel)) else { continue };
        assert_eq!(ours.len(), theirs.len(), "{points:?} at {pixel:?}");
        for (facing, depth, u) in theirs {
            let is_same = |ours: &(bool, f64, f64)| {
                ours.0 == facing && (ours.1 / depth - 1.0).abs() < 0.01 && (ours.2 - u).abs() < tolerance
            };
            let found = ours.iter().position(is_same);
            ours.swap_remove(
                found.unwrap_or_else(|| panic!("{points:?} at {pixel:?}: no {facing} {depth} {u} in {ours:?}")),
            );
            compared += 1;
        }
    }
    compared
}

#[test]
fn every_pattern_of_a_five_vertex_strip_is_clipped_as_by_a_plain_clipper() {
    let mut random = Rng::with_seed(7);
    for view in [Camera::perspective(2.0), Camera::orthographic(4.0)].map(level_view) {
        for pattern in 0..32 {
            let points: [Vec3; 5] = from_fn(|n| {
                let z = if pattern >> n & 1 == 1 { -3.0 } else { 0.2 };
                vec3(n as f32 - 2.0, if n % 2 == 0 { 1.2 } else { -1.1 }, z + n as f32 * 0.05)
            });
            let compared = compare(&view, &points, &mut random);
            assert_eq!(compared > 0, pattern != 0, "{pattern:05b}");
        }
    }
}

#[test]
fn random_strips_are_clipped_as_by_a_plain_clipper() {
    let (mut random, mut compared) = (Rng::with_seed(8), 0);
    for _ in 0..if crate::is_soak() { 50_000 } else { 500 } {
        let (view, reach) = (random_view(&mut random), between(&mut random, 2.0, 60.0));
        let points: Vec<_> = (0..random.usize(3..12)).map(|_| view.eye + point(&mut random, reach)).collect();
        compared += compare(&view, &points, &mut random);
    }
    assert!(compared > 5000, "{compared}");
}

#[test]
fn no_numbers_give_a_vertex_that_the_hardware_refuses() {
    let (mut random, mut count) = (Rng::with_seed(9), 0);
    let odd = [0.0, -0.5, 1e-30, 1e9, -1e9, 1e20, -1e37, f32::MAX, f32::INFINITY, f32::NAN];
    for _ in 0..5000 {
        let mut number =
            || if random.u8(..4) == 0 { odd[random.usize(..odd.len())] } else { between(&mut random, -5.0, 5.0) };
        let points: [Vec3; 5] = from_fn(|_| vec3(number(), number(), number()));
        let lens = if number() > 0.0 { Camera::perspective(number()) } else { Camera::orthographic(number()) };
        let fog = Fog { color: Color::BLACK, start: number(), end: number() };
        let view =
            View::new(&lens.with_range(number(), number()), &Affine3::IDENTITY, SIZE, (number() > 0.0).then_some(&fog));
        assert!(view.limits.nearest < 1e4, "{view:?}");
        count += sent(&view, &points).len();
    }
    assert!(count > 1000, "{count}");
}

#[test]
fn splitting_leaves_the_strips_around_a_cut_one_as_they_were() {
    let record = |depth| Record { position: [0.0, 0.0, depth], ..Record::zeroed() };
    let (records, mut pieces) = ([1.0, 1.0, 1.0, 1.0, -1.0].map(record), Pieces::default());
    let strips = [&[3, 0, 1, 2][..], &[3, 1, 2, 3], &[4, 4, 0, 1, 2], &[3, 4, 4, 4], &[4, 3, 2, 1, 0]];
    assert_eq!(pieces.find(&strips.concat(), &records, &level_view(Camera::default()).limits), Verdict::Split);
    assert_eq!(pieces.kept, [strips[0], strips[1], &[4, 0, 0, 1, 2], strips[4]].concat());
    assert_eq!(pieces.cut, [[4, 0, 1]]);
}

#[test]
fn the_longest_strip_still_fits_its_length_when_it_is_split() {
    let mut points: Vec<_> = (0..255).map(|n| vec3(n as f32 * 0.01 - 1.0, (n % 2) as f32, -3.0)).collect();
    points[0].z = 1.0;
    assert!(compare(&level_view(Camera::default()), &points, &mut Rng::with_seed(1)) > 0);
}

#[test]
fn a_spheres_sight_holds_for_every_point_in_it() {
    let (mut random, mut seen) = (Rng::with_seed(10), [0; 4]);
    for _ in 0..4000 {
        let view = random_view(&mut random);
        let (center, radius) =
            (view.eye + view.forward * 8.0 + point(&mut random, 12.0), between(&mut random, 0.1, 5.0));
        let sight = view.sight(center, radius);
        seen[sight as usize] += 1;
        for _ in 0..20 {
            let at = center + math::normalize(point(&mut random, 1.0)) * radius * 0.999;
            let is_on_screen = view.to_screen(at).is_some_and(|pixel| pixel == pixel.clamp(Vec2::ZERO, SIZE));
            let is_shown = is_on_screen && (at - view.eye).dot(view.forward) < view.far;
            match sight {
                Sight::Hidden => assert!(!is_shown),
                Sight::Whole => assert!(is_shown),
                Sight::Partial => assert!(view.project(at).is_some()),
                Sight::Crossing => {}
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn a_ray_leads_back_to_its_pixel_and_further_is_deeper() {
    let mut random = Rng::with_seed(11);
    for _ in 0..500 {
        let (view, pixel) = (random_view(&mut random), vec2(random.f32(), random.f32()) * SIZE);
        let (origin, direction) = view.ray(pixel);
        let [nearer, further] = [15.0, 15.01].map(|distance| origin + direction * distance);
        assert!(view.to_screen(nearer).unwrap().distance(pixel) < 0.05);
        assert!(view.project(nearer).unwrap().depth > view.project(further).unwrap().depth);
        assert_eq!(view.to_screen(origin - direction), None);
    }
}

#[test]
fn lenses_have_the_size_that_they_state() {
    let wide = level_view(Camera::perspective(core::f32::consts::FRAC_PI_2));
    assert!(wide.to_screen(vec3(3.0, 3.0, -3.0)).unwrap().distance(vec2(560.0, 0.0)) < 0.1);
    let flat = level_view(Camera::orthographic(12.0));
    assert!(flat.to_screen(vec3(-8.0, -6.0, -70.0)).unwrap().distance(vec2(0.0, 480.0)) < 0.01);
}

#[test]
fn no_matrix_lengthens_a_vector_by_more_than_its_stretch() {
    let mut random = Rng::with_seed(12);
    for _ in 0..2000 {
        let [x, y, z, vector] = from_fn(|_| point(&mut random, 3.0));
        let matrix = Mat3::from_cols(x, y, z);
        assert!((matrix * vector).length() <= stretch(&matrix) * vector.length() * 1.0001);
    }
    assert!((stretch(&(Mat3::from_rotation_y(1.0) * 2.0)) - 2.0).abs() < 1e-5);
}
