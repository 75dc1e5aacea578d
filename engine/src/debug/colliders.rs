//! Draws what physics sees.

use super::pen::Pen;
use super::{ColliderStyle, figures};
use crate::Color;
use crate::math::{Affine3, Vec3, length};
use crate::physics::{Figure, Physics, State};

pub(super) fn draw(physics: &Physics, style: ColliderStyle, pen: &mut Pen<'_, '_>) {
    let (has_edges, has_faces) = (style != ColliderStyle::Solid, style != ColliderStyle::Wire);
    // Meshes come last, since one can use up all the room that the frame has.
    for meshes in [false, true] {
        for outline in physics.outlines().filter(|outline| matches!(outline.figure, Figure::Mesh { .. }) == meshes) {
            let color = match outline.state {
                State::Static => Color::rgb(60, 230, 90),
                State::Moving => Color::rgb(255, 150, 40),
                State::Sleeping => Color::rgb(110, 140, 255),
                State::Character => Color::rgb(60, 230, 255),
                State::Trigger => Color::rgb(255, 90, 230),
            };
            match outline.figure {
                Figure::Cuboid { center, axes, half_size } if pen.view.sees_sphere(center, length(half_size)) => {
                    let corners = figures::corners(&Affine3::from_mat3_translation(axes, center), half_size * 2.0);
                    if has_faces {
                        figures::cuboid_faces(&corners, &mut |face| pen.face(face, color));
                    }
                    if has_edges {
                        figures::cuboid(&corners, &mut |from, to| pen.line(from, to, color));
                    }
                }
                Figure::Capsule { ends, radius }
                    if pen.view.sees_sphere(ends[0], radius + length(ends[1] - ends[0])) =>
                {
                    if has_faces {
                        figures::capsule_faces(ends, radius, &mut |face| pen.face(face, color));
                    }
                    if has_edges {
                        figures::capsule(ends, radius, &mut |from, to| pen.line(from, to, color));
                    }
                }
                Figure::Mesh { mesh, placement } => {
                    for triangle in mesh.triangles() {
                        let [a, b, c]: [Vec3; 3] = triangle.map(|corner| placement.transform_point3(corner));
                        if pen.is_spent() {
                            return;
                        } else if !pen.view.sees_sphere(a, length(b - a).max(length(c - a))) {
                            continue;
                        }
                        if has_faces {
                            pen.face(&[a, b, c], color);
                        }
                        if has_edges {
                            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| pen.line(from, to, color));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
