//! What needs no engine: noise, operators, decals and the saved form.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::changes::{Changes, Move, Name, Saved};
use super::decal::Outline;
use super::heights::TILES;
use super::survey::{Atlas, Survey};
use super::*;
use crate::{Color, Error, Transform};

const SIZE: u32 = 48;
const RADIUS: f32 = 30.0;

fn plan(seed: u32) -> Plan {
    let mut plan = Plan::new(seed, SIZE);
    let towns = Clusters::new("town", 4, RADIUS).with_chance(0.8).with(Level::new(20.0)).with(Roads::new(5.0));
    let paint = Paint::new(|ground| Color::rgb((ground.normal.y * 255.0) as u8, ground.height as u8, 0));
    let operators: [&dyn WorldOperator; 3] = [&Terrain::hills(14.0, 128), &towns, &paint];
    operators.iter().for_each(|operator| operator.run(&mut plan).unwrap());
    plan
}

fn make(plan: &Plan, atlas: &mut Atlas, cell: Cell) -> Fragment {
    while atlas.drop_one(plan, cell) {}
    let mut survey = Survey::new(plan, cell);
    while survey.advance(plan, atlas).unwrap() {}
    survey.fragment
}

#[test]
fn noise_is_smooth_and_varied_at_any_distance() {
    let noise = Noise::new(64).with_octaves(3);
    for start in [-Spot::FURTHEST, -2000, Spot::FURTHEST - 4000] {
        let values: Vec<_> = (0..4000).map(|n| noise.at(3, Spot::new(start + n, start + n / 2))).collect();
        assert!(values.array_windows().all(|[a, b]| (a - b).abs() < 0.1 && a.abs() <= 1.0));
        assert!(values.iter().any(|&value| value > 0.35) && values.iter().any(|&value| value < -0.35));
    }
    let spot = Spot::new(5, 5);
    assert!(noise.at(3, spot) != noise.at(4, spot) && noise.at(3, spot) != noise.with_salt(1).at(3, spot));
}

#[test]
fn fragments_meet_their_neighbors_and_do_not_depend_on_the_order_of_visits() {
    let mut random = fastrand::Rng::with_seed(1);
    for start in [Cell::new(-4, -4), Cell::new(300_000, -300_000)] {
        let (plan, mut atlas) = (plan(random.u32(..)), Atlas::default());
        let cell = |n: usize| start.offset(n as i32 % 8, n as i32 / 8);
        let all: Vec<_> = (0..64).map(|n| make(&plan, &mut atlas, cell(n))).collect();
        for (n, own) in all.iter().enumerate().filter(|(n, _)| n % 8 < 7 && n / 8 < 7) {
            let point = |it: &Fragment, x, z| (it.heights.corner(x, z), it.heights.normal(x, z), it.colors[z * 17 + x]);
            for along in 0..=TILES {
                assert_eq!(point(own, TILES, along), point(&all[n + 1], 0, along));
                assert_eq!(point(own, along, TILES), point(&all[n + 8], along, 0));
            }
        }
        for _ in 0..40 {
            make(&plan, &mut atlas, cell(random.usize(..64)).offset(random.i32(-9..9), 0));
            let n = random.usize(..64);
            let again = make(&plan, &mut atlas, cell(n));
            assert!(again.heights.points == all[n].heights.points && again.colors == all[n].colors);
            assert!(atlas.clusters().count() <= 16);
        }
    }
}

#[test]
fn towns_are_level_and_roads_join_them_and_are_level_across() {
    let (plan, mut atlas) = (plan(5), Atlas::default());
    make(&plan, &mut atlas, Cell::default());
    let towns: Vec<_> = atlas.clusters().map(|town| (town.site(), town.roads().to_vec())).collect();
    let mut ground = |spot: Spot| {
        let fragment = make(&plan, &mut atlas, spot.cell(SIZE));
        (fragment.ground_at(spot).height, fragment.is_free(spot, 0.1))
    };
    let (mut shared, mut cut) = (0, 0.0_f32);
    for (site, roads) in &towns {
        for way in [Vec2::ZERO, Vec2::X, Vec2::NEG_Y] {
            let (height, is_free) = ground(site.center + way * (RADIUS - 5.0));
            assert!((height - site.level).abs() < 0.1 && !is_free);
        }
        for road in roads.iter().filter(|road| road.ends()[0] == site.center) {
            if let Some((_, others)) = towns.iter().find(|(other, _)| other.center == road.ends()[1]) {
                assert!(others.contains(road));
                shared += 1;
            }
            for along in (1..8).map(|n| road.length() * n as f32 / 8.0) {
                let (middle, way) = road.at(along);
                let [left, right] = [2.0, -2.0].map(|aside| ground(middle + way.perp() * aside));
                assert!((left.0 - right.0).abs() < 0.15 && !left.1 && !right.1, "{left:?} {right:?}");
                assert!((road.nearest(middle).0 - along).abs() < 0.05);
                cut = cut.max((left.0 - plan.height_at(middle)).abs());
            }
        }
    }
    assert!(shared >= 4 && cut > 1.0, "{shared} {cut}");
}

#[test]
fn parts_share_out_the_points_and_areas_keep_their_edges() {
    for parts in [1, 3, 7, 40] {
        let mut fragment = Fragment::new(Cell::new(-3, -1), 20, 0);
        for part in 0..parts {
            fragment.part = (part, parts);
            fragment.shape(fragment.band(), |_, height| height + 1.0);
            fragment.paint(fragment.band(), |ground| Color(ground.color.0 - 1));
        }
        assert!(fragment.heights.points.iter().all(|&height| height == 1.0));
        assert!(fragment.colors.iter().all(|color| color.0 == u32::MAX - 1));
    }
    let count = |area| {
        let mut count = 0;
        Fragment::new(Cell::default(), 16, 0).shape(area, |_, _| (count += 1, 0.0).1);
        count
    };
    let areas = [Area::ALL, Area::around(Spot::new(4, 4), 1.0), Area::around(Spot::new(-9, 4), 1.0)];
    assert_eq!(areas.map(count), [19 * 19, 9, 0]);
}

#[test]
fn mistaken_clusters_are_refused_by_name() {
    let twice = Clusters::new("town", 4, 9.0).with_site(Spot::new(1, 1)).with_site(Spot::new(90, 90));
    for kind in
        [Clusters::new("town", 0, 9.0), Clusters::new("town", 4, f32::NAN), Clusters::new("town", 2, 40.0), twice]
    {
        assert!(kind.run(&mut Plan::new(0, SIZE)).unwrap_err().to_string().starts_with("town: "));
    }
    let mut plan = Plan::new(0, SIZE);
    Clusters::new("camp", 2, 9.0).with(|_: &mut Cluster| Err(Error::new("tent", "no"))).run(&mut plan).unwrap();
    let (mut survey, mut atlas) = (Survey::new(&plan, Cell::default()), Atlas::default());
    let error = (0..9).find_map(|_| survey.advance(&plan, &mut atlas).err());
    assert_eq!(error.unwrap().to_string(), "camp: tent: no");
}

#[test]
fn a_decal_is_cut_into_upward_pieces_that_cover_it() {
    let area = |corners: &[Vec2]| {
        (0..corners.len()).map(|n| corners[(n + 1) % corners.len()].perp_dot(corners[n])).sum::<f32>() / 2.0
    };
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let (center, sides) = (vec2(random.f32(), random.f32()) * 20.0 + 14.0, random.usize(3..=8));
        let (radius, phase, way) = (1.0 + 12.0 * random.f32(), random.f32(), if random.bool() { 1.0 } else { -1.0 });
        let corner =
            |n| center + Vec2::from_angle(phase + way * n as f32 * core::f32::consts::TAU / sides as f32) * radius;
        let corners: Vec<_> = (0..sides).map(corner).collect();
        let mut covered = 0.0;
        Outline::new(corners.iter().copied().collect()).cut(3.0, &mut |piece, [x, z]| {
            let middle = vec2(x as f32 + 0.5, z as f32 + 0.5) * 3.0;
            assert!(area(piece) > -1e-3 && piece.iter().all(|&it| (it - middle).abs().max_element() < 1.501));
            covered += area(piece);
        });
        assert!((covered - area(&corners).abs()).abs() < 0.02, "{covered} {corners:?}");
    }
}

fn some_changes(random: &mut fastrand::Rng, count: usize, moves: u16) -> Saved {
    let mut changes = Changes::default();
    let name = |n: usize| Name { cell: Cell::new(-70_000 + n as i32 / 4, 9), thing: n as u16 % 4, member: 0 };
    for n in 0..count {
        if random.bool() { changes.take(name(n)) } else { changes.set_mark(name(n), random.u16(1..100)) }.unwrap();
    }
    for thing in 0..moves {
        let name = Name { cell: Cell::new(random.i32(-50..50), 2), thing, member: thing % 2 };
        let lodging = (name.member == 0).then(|| (Cell::new(random.i32(-50..50), 0), "crate.dcprefab".into()));
        let pose = Transform::at(vec3(random.f32(), 2.0, 3.0)).with_scale(Vec3::splat(f32::from(1 + thing % 3)));
        changes.add_move(Move { name, lodging, pose }).unwrap();
    }
    Saved { seed: Some(random.u32(..)), origin: Cell::new(random.i32(..), 4), changes }
}

#[test]
fn changes_are_saved_compactly_and_damage_is_refused_or_harmless() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut full = some_changes(&mut random, Land::MAX_CHANGES, Land::MAX_MOVES as u16);
    let bytes = postcard::to_allocvec(&full).unwrap();
    assert_eq!(postcard::from_bytes::<Saved>(&bytes).unwrap(), full);
    assert!(bytes.len() < 4 * Land::MAX_CHANGES + 40 * Land::MAX_MOVES, "{}", bytes.len());

    let (name, before) = (Name { cell: Cell::new(1, 1), thing: 0, member: 0 }, full.changes.clone());
    assert!(full.changes.take(name).is_err() && full.changes.set_mark(name, 1).is_err());
    assert!(full.changes.add_move(Move { name, lodging: None, pose: Transform::IDENTITY }).is_err());
    assert_eq!(full.changes, before);

    let bytes = postcard::to_allocvec(&some_changes(&mut random, 12, 4)).unwrap();
    assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Saved>(&bytes[..end]).is_err()));
    for _ in 0..3000 {
        let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
        damaged[at] ^= random.u8(1..);
        if let Ok(saved) = postcard::from_bytes::<Saved>(&damaged) {
            assert!(saved.changes.moves.iter().all(|moved| moved.pose.is_sound()));
        }
    }
}

#[test]
fn taking_a_root_forgets_what_was_done_to_its_members() {
    let mut changes = Changes::default();
    let name = |thing, member| Name { cell: Cell::default(), thing, member };
    for (thing, member) in [(0, 0), (0, 2), (1, 2)] {
        changes.set_mark(name(thing, member), 7).unwrap();
    }
    changes.take(name(0, 0)).unwrap();
    assert!(changes.counts() == (2, 0) && !changes.is_at_home(name(0, 0)) && changes.mark(name(1, 2)) == 7);
    changes.set_mark(name(1, 2), 0).unwrap();
    assert!(changes.counts() == (1, 0) && changes.is_at_home(name(1, 0)));
}
