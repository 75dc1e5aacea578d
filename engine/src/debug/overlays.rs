//! The views that are drawn in the world.

use dc_formats::scene::LightKind;
use dc_pvr::{DepthTest, Frame, Style, list};

use super::pen::Pen;
use super::{Grid, Line, colliders, figures};
use crate::color::faded;
use crate::gui::{Rect, TextStyle};
use crate::math::{Affine3, Vec3, length, normalize, round, vec3};
use crate::render::{Light, Stage, Visual};
use crate::scene::SpawnZone;
use crate::world::{Placement, World};
use crate::{Color, Engine, Entity, Error};

const YELLOW: Color = Color::rgb(255, 230, 60);
const AXIS_COLORS: [Color; 3] = [Color::rgb(255, 70, 70), Color::rgb(70, 255, 70), Color::rgb(80, 130, 255)];
/// The grid has no more lines of each weight than this on each side of the camera.
const GRID_LINES: i32 = 20;

/// Markers, which are seen through walls. Only the opaque list can do without the depth test.
pub(super) fn draw_in_front(stage: &mut Stage<'_>, frame: &mut Frame<'_, list::Opaque>) -> Result<(), Error> {
    let Stage { world, view, blend, ref mut debug, .. } = *stage;
    let pen = &mut Pen::new(frame, &Style::new().with_depth_test(DepthTest::Always), view);
    for &Line([from, to], color) in debug.lines.iter().flatten() {
        pen.line(from, to, color);
    }
    debug.lines[0].clear();
    if debug.hierarchy {
        hierarchy(world, blend, pen);
    }
    if debug.lights {
        for (light, placement) in world.query::<(&Light, &Placement)>().iter() {
            mark_light(light, &placement.drawn(blend), pen);
        }
    }
    if let Some(entity) = debug.selected.filter(|_| debug.selection) {
        mark_selection(world, entity, blend, pen);
    }
    Ok(())
}

/// Shapes, which walls hide.
pub(super) fn draw_among(stage: &mut Stage<'_>, frame: &mut Frame<'_, list::Translucent>) -> Result<(), Error> {
    let pen = &mut Pen::new(frame, &Style::new(), stage.view);
    if stage.debug.grid {
        grid(&stage.debug.grid_style, pen);
    }
    if stage.debug.spawn_zones {
        for (zone, placement) in
            stage.world.query::<(&SpawnZone, &Placement)>().iter().filter(|(zone, _)| zone.is_drawn)
        {
            mark_zone(zone, &placement.drawn(stage.blend), pen);
        }
    }
    if let Some(style) = stage.debug.colliders {
        colliders::draw(stage.physics, style, pen);
    }
    Ok(())
}

fn axes(matrix: &Affine3, size: f32, pen: &mut Pen<'_, '_>) {
    for (axis, color) in Vec3::AXES.into_iter().zip(AXIS_COLORS) {
        pen.line(matrix.translation, matrix.translation + normalize(matrix.transform_vector3(axis)) * size, color);
    }
}

fn hierarchy(world: &World, blend: f32, pen: &mut Pen<'_, '_>) {
    for (entity, placement) in world.query::<(Entity, &Placement)>().iter() {
        let matrix = placement.drawn(blend);
        if let Some(parent) = world.parent(entity).and_then(|parent| world.get::<Placement>(parent)) {
            pen.line(parent.drawn_position(blend), matrix.translation, Color::WHITE);
        }
        axes(&matrix, 0.3, pen);
    }
}

fn mark_light(light: &Light, matrix: &Affine3, pen: &mut Pen<'_, '_>) {
    let (position, forward) = (matrix.translation, normalize(-matrix.matrix3.z_axis));
    if !pen.view.sees_sphere(position, light.radius.max(2.0)) {
        return;
    }
    let color = if light.intensity > 0.0 { light.color } else { Color::rgb(90, 90, 90) };
    let stroke = &mut |from, to| pen.line(from, to, color);
    figures::star(position, 0.2, stroke);
    match light.kind {
        LightKind::Point => figures::sphere(position, light.radius, stroke),
        LightKind::Spot => figures::cone(position, forward, light.radius, light.outer_angle, stroke),
        LightKind::Directional => figures::arrow(position, position + forward * 2.0, stroke),
    }
}

fn mark_selection(world: &World, entity: Entity, blend: f32, pen: &mut Pen<'_, '_>) {
    let Some(matrix) = world.get::<Placement>(entity).map(|placement| placement.drawn(blend)) else { return };
    let bounds = world.get::<Visual>(entity).and_then(|visual| crate::effects::bounds_of(&visual));
    let (center, size) = bounds.unwrap_or((Vec3::ZERO, Vec3::splat(0.5)));
    let corners = figures::corners(&(matrix * Affine3::from_translation(center)), size);
    figures::cuboid(&corners, &mut |from, to| pen.line(from, to, YELLOW));
    axes(&matrix, 1.0, pen);
}

pub(super) fn label_selection(engine: &mut Engine) {
    let Some(entity) = engine.debug.selected.filter(|_| engine.debug.selection) else { return };
    let Some(position) = engine.world.position(entity) else { return };
    let [x, y, z] = position.to_array().map(super::bars::Tenths);
    let (style, name) = (TextStyle::new().with_size(16.0).with_color(YELLOW), engine.world.name(entity));
    let text = format_args!("#{} {name} at {x}, {y}, {z}", entity.id());
    engine.gui.text_in(Rect::new(32.0, 32.0, 400.0, 40.0), &style, text);
}

fn mark_zone(zone: &SpawnZone, matrix: &Affine3, pen: &mut Pen<'_, '_>) {
    let color = match (zone.is_active, zone.is_checkpoint) {
        (false, _) => Color::rgb(140, 140, 140),
        (true, true) => YELLOW,
        (true, false) => Color::rgb(255, 80, 60),
    };
    let corners = figures::corners(matrix, zone.size);
    figures::cuboid_faces(&corners, &mut |face| pen.face(face, faded(color, 0.5)));
    let stroke = &mut |from, to| pen.line(from, to, color);
    figures::cuboid(&corners, stroke);
    figures::star(matrix.transform_point3(zone.point), 0.25, stroke);
}

/// Each weight of line covers a patch round what the camera looks at, since far lines would only shimmer.
fn grid(grid: &Grid, pen: &mut Pen<'_, '_>) {
    let (half, view) = (grid.size * 0.5, pen.view);
    for (spacing, color) in [(grid.spacing, faded(grid.color, 0.5)), (grid.major_spacing, grid.color)] {
        if !(spacing > 0.0 && half > 0.0) {
            continue;
        }
        let span = spacing * GRID_LINES as f32;
        let level = view.forward.with_y(0.0);
        let ahead = (view.eye.y.abs() / view.forward.y.abs().max(1e-3)).min(span * 0.75 / length(level).max(1e-3));
        let middle = (view.eye + level * ahead).map(|n| round(n / spacing) * spacing);
        let [least, most] =
            [middle - span, middle + span].map(|corner| corner.clamp(Vec3::splat(-half), Vec3::splat(half)));
        for line in -GRID_LINES..=GRID_LINES {
            let Vec3 { x, z, .. } = middle + line as f32 * spacing;
            if x.abs() <= half {
                pen.line(vec3(x, 0.0, least.z), vec3(x, 0.0, most.z), color);
            }
            if z.abs() <= half {
                pen.line(vec3(least.x, 0.0, z), vec3(most.x, 0.0, z), color);
            }
        }
    }
    pen.line(Vec3::ZERO, Vec3::X * half, AXIS_COLORS[0]);
    pen.line(Vec3::ZERO, Vec3::Z * half, AXIS_COLORS[2]);
}
