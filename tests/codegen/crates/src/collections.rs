//! Hash tables, small vectors and an entity store.

use alloc::{format, string::String, vec::Vec};
use core::hash::BuildHasherDefault;

use dc_test_report::{Noise, Report};

type Hasher = BuildHasherDefault<siphasher::sip::SipHasher13>;

pub fn hashbrown(report: &mut Report) {
    let mut noise = Noise::new(14);
    let mut map = hashbrown::HashMap::<u64, f32, Hasher>::default();
    for step in 0..2000 {
        let key = (noise.below(500) as u64) << 29;
        match noise.below(4) {
            0 => report.put(map.remove(&key)),
            1 => report.put(map.get(&key)),
            _ => *map.entry(key).or_default() += noise.float(),
        }
        if step % 700 == 0 {
            map.retain(|_, value| *value > -8.0);
            map.shrink_to_fit();
        }
    }
    // The order in the table depends on the width of the host's vector registers.
    let mut entries: Vec<_> = map.into_iter().collect();
    entries.sort_unstable_by_key(|entry| entry.0);
    report.check("churn", entries.as_slice());
}

pub fn indexmap(report: &mut Report) {
    let mut noise = Noise::new(15);
    let mut map = indexmap::IndexMap::<String, i16, Hasher>::default();
    for _ in 0..600 {
        let key = format!("key {}", noise.below(90));
        match noise.below(5) {
            0 => report.put(map.swap_remove(&key)),
            1 => report.put(map.shift_remove(&key)),
            _ => report.put(map.insert_full(key, noise.word() as i16)),
        }
    }
    map.sort_by(|_, a, _, b| a.cmp(b));
    for (key, value) in &map {
        report.put((key.as_str(), value, map.get_index_of(key)));
    }
    report.line("churn");
}

pub fn smallvec(report: &mut Report) {
    let mut noise = Noise::new(16);
    let mut list = smallvec::SmallVec::<[(u8, f64); 4]>::new();
    for _ in 0..300 {
        let place = noise.below(list.len() + 1);
        match noise.below(6) {
            0 => list.drain(place..).for_each(|item| report.put(item)),
            1 => list.retain(|item| item.1 > -10.0),
            2 => list.shrink_to_fit(),
            3 => list.insert_from_slice(place, &[(1, 0.5), (2, -20.0)]),
            _ => list.insert(place, (place as u8, noise.float().into())),
        }
        report.put((list.spilled(), list.as_slice()));
    }
    report.line("churn");
}

pub fn hecs(report: &mut Report) {
    use hecs::{Entity, World};

    struct Position([f32; 2]);
    struct Velocity([f32; 2]);
    struct Health(i8);
    #[repr(align(32))]
    struct Name(String);

    let mut noise = Noise::new(17);
    let mut world = World::new();
    let mut entities = Vec::new();
    for frame in 0..40 {
        for _ in 0..3 {
            let position = Position([noise.float(), noise.float()]);
            entities.push(world.spawn((position, Health(noise.below(30) as i8))));
        }
        let mut chosen = || entities[noise.below(entities.len())];
        report.put(world.insert_one(chosen(), Velocity([0.1, frame as f32])).is_ok());
        report.put(world.insert_one(chosen(), Name(format!("born in {frame}"))).is_ok());
        report.put(world.remove_one::<Health>(chosen()).ok().map(|health| health.0));

        for (position, velocity) in world.query::<(&mut Position, &Velocity)>().iter() {
            position.0 = [0, 1].map(|axis| position.0[axis] + velocity.0[axis] / 60.0);
        }
        let mut dead = Vec::new();
        for (entity, health) in world.query_mut::<(Entity, &mut Health)>() {
            health.0 -= 1;
            if health.0 < 0 {
                dead.push(entity);
            }
        }
        dead.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    }
    for (entity, position, name) in world.query_mut::<(Entity, &Position, Option<&Name>)>() {
        report.put((entity.to_bits().get(), position.0, name.map(|name| name.0.as_str())));
    }
    report.check("frames", world.len());
}
