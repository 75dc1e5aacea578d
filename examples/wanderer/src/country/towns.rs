//! Towns, and the roads between them.

use core::f32::consts::TAU;

use dc_engine::asset::Texture;
use dc_engine::land::{Area, Buildings, Cluster, Clusters, Fragment, Level, Piece, Place, Plan, Prop, Roads, Within};
use dc_engine::prelude::*;

use super::{HOME, MARKET, wilds};
use crate::assets::{prefabs, scenery, textures};

pub const RADIUS: f32 = 34.0;
/// Of the cobbled square.
pub const SQUARE_RADIUS: f32 = 11.5;
const ROAD_WIDTH: f32 = 5.5;
const PLOT_RADIUS: f32 = 4.4;
/// Above those of the roads.
const SQUARE_LAYER: u8 = 4;
const FURNITURE_RADIUS: f32 = 1.6;

pub fn add(engine: &mut Engine) -> Result<(), Error> {
    let [cottage, house, barn, lodge] =
        [prefabs::COTTAGE_CHPREFAB, prefabs::HOUSE_CHPREFAB, prefabs::BARN_CHPREFAB, prefabs::LODGE_CHPREFAB]
            .map(|prefab| engine.load_prefab(prefab));
    let cache = &engine.cache;
    let well = Prop::solid(&cache.load(scenery::WELL_GLB)?, &Collider::capsule(1.1, 2.0))?;
    let stall = Prop::solid(&cache.load(scenery::STALL_GLB)?, &Collider::cuboid(vec3(2.4, 2.0, 1.1)))?;
    let furniture = [well, stall.clone(), stall].map(Piece::from);
    let cobbles = cache.load(textures::COBBLES_PNG)?;

    let towns = Clusters::new("town", 4, RADIUS).with_chance(0.8).with_lowest(wilds::WATER + 1.5);
    let towns = (towns.with_site(HOME).with_site(MARKET))
        .with(Level::new(24.0))
        .with(Roads::new(ROAD_WIDTH).with_texture(cache.load(textures::ROAD_PNG)?))
        .with(move |town: &mut Cluster| lay_square(town, &cobbles, &furniture))
        .with(Buildings::new([cottage?, house?, barn?, lodge?], 12, PLOT_RADIUS));
    engine.land.add(towns);
    engine.land.add(|plan: &mut Plan| {
        plan.add(Within(Area::between(HOME, MARKET).grown(4.0), |fragment: &mut Fragment| {
            fragment.reserve(HOME, MARKET, 4.0);
            Ok(())
        }));
        Ok(())
    });
    Ok(())
}

/// Cobbles the middle of a town, and stands a well and some stalls round the edge of that.
fn lay_square(town: &mut Cluster, cobbles: &Handle<Texture>, furniture: &[Piece]) -> Result<(), Error> {
    let (center, cobbles) = (town.site().center, cobbles.clone());
    let way = |turns: f32| Vec2::from(math::sin_cos(turns * TAU));
    let corners = core::array::from_fn::<_, 8, _>(|n| way((n as f32 + 0.5) / 8.0) * SQUARE_RADIUS);
    let corners = corners.map(|corner| (center + corner, corner * 0.25));
    town.add(Within(Area::around(center, SQUARE_RADIUS), move |fragment: &mut Fragment| {
        fragment.drape(&cobbles, SQUARE_LAYER, &corners)
    }));

    let (first, mut pieces) = (town.random.below(4), furniture.iter());
    for quarter in first..first + 4 {
        let way = way((quarter as f32 + 0.5) / 4.0);
        let spot = center + way * (SQUARE_RADIUS - 2.8);
        if town.is_free(spot, FURNITURE_RADIUS)
            && let Some(piece) = pieces.next()
        {
            town.add(Place::new(piece.clone(), spot).facing(-way));
        }
    }
    town.reserve(center, SQUARE_RADIUS - 0.5);
    Ok(())
}
