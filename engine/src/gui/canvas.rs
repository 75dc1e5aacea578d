//! What is to be drawn over this frame, and how it is sent.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use dc_formats::font::Font;
use dc_pvr::list::Translucent;
use dc_pvr::{Batch, Color, Frame, Gpu, Style, Vertex, Wrap};
use glam::Affine2;

use super::Rect;
use super::font::{self, Pages};
use crate::cache::Handle;
use crate::math::{Vec2, length, sin_cos, vec2};
use crate::{Error, asset};

/// The hardware sorts translucent polygons by depth, so each shape is a step nearer than the one before.
const DEPTH: f32 = 1e4;
const DEPTH_STEP: f32 = 0.25;
/// More than a frame can take. It bounds the memory of a game that draws on the canvas and never shows it.
const MOST_PIECES: usize = 16_384;

/// Shapes, pictures and text for one frame. Each covers those before it, and all cover the world.
///
/// Draw on it after the steps: [`Engine::draw`](crate::Engine::draw) shows it, and clears it.
pub struct Canvas {
    runs: Vec<Run>,
    pub(super) quads: Vec<Quad>,
    pub(super) points: Vec<Point>,
    pub(super) transform: Affine2,
    pub(super) font: Font<'static>,
    /// Where text is formatted.
    pub(super) scratch: String,
    /// The frame's first mistake, which drawing reports.
    pub(super) error: Option<Error>,
    pages: Pages,
}

crate::describe::debug_with!(Canvas {});

#[derive(Clone, Copy)]
pub(super) struct Quad {
    pub rect: Rect,
    pub uv: [[f32; 2]; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Point(pub Vec2, pub Color);

#[derive(Clone)]
pub(super) enum Paint {
    /// At this scale.
    BuiltInFont(f32),
    Texture(Handle<asset::Texture>),
}

pub(super) enum Shape {
    Strip(Range<usize>),
    Quads { quads: Range<usize>, paint: Paint, color: Color, offset: f32 },
}

struct Run {
    shape: Shape,
    transform: Affine2,
}

impl Canvas {
    pub(super) fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        Ok(Self {
            runs: Vec::with_capacity(32),
            quads: Vec::with_capacity(256),
            points: Vec::with_capacity(128),
            transform: Affine2::IDENTITY,
            font: font::glyphs()?,
            scratch: String::with_capacity(128),
            error: None,
            pages: Pages::new(gpu)?,
        })
    }

    /// Whatever `draw` draws is scaled, and then turned clockwise, about `pivot`.
    pub fn transformed(&mut self, pivot: [f32; 2], radians: f32, scale: [f32; 2], draw: impl FnOnce(&mut Self)) {
        let outer = self.transform;
        self.transform = outer * about(pivot, radians, scale);
        draw(self);
        self.transform = outer;
    }

    /// The screen's units for each of those that are being drawn in.
    pub(super) fn zoom(&self) -> f32 {
        length(self.transform.matrix2.y_axis.extend(0.0))
    }

    pub(super) fn is_full(&self) -> bool {
        self.quads.len() + self.points.len() >= MOST_PIECES
    }

    pub(super) fn add(&mut self, shape: Shape) {
        self.runs.push(Run { shape, transform: self.transform });
    }

    /// Sends everything, and clears the canvas.
    pub(crate) fn draw(&mut self, frame: &mut Frame<'_, Translucent>) -> Result<(), Error> {
        self.send(frame);
        self.runs.clear();
        self.quads.clear();
        self.points.clear();
        self.error.take().map_or(Ok(()), Err)
    }

    fn send(&self, frame: &mut Frame<'_, Translucent>) {
        let zoom = frame.size()[0] as f32 * (1.0 / Rect::SCREEN.width);
        let mut depth = DEPTH;
        for run in &self.runs {
            let mut transform = Affine2::from_scale(Vec2::splat(zoom)) * run.transform;
            match &run.shape {
                Shape::Strip(points) => {
                    depth += DEPTH_STEP;
                    frame.draw(&Style::new()).strip_with(&self.points[points.clone()], |&Point(position, color)| {
                        let position = transform.transform_point2(position);
                        Vertex::new(position.x, position.y, depth).with_color(color).without_uv()
                    });
                }
                Shape::Quads { quads, paint, color, offset } => {
                    let uploaded;
                    let texture = match paint {
                        Paint::BuiltInFont(scale) => {
                            Some(self.pages.at(scale * length(transform.matrix2.x_axis.extend(0.0))))
                        }
                        Paint::Texture(handle) => {
                            uploaded = handle.prepare_in(frame);
                            uploaded.as_deref()
                        }
                    };
                    if texture.is_some() {
                        transform.translation += transform.transform_vector2(Vec2::splat(*offset));
                        let style = Style::new().with_texture(texture).with_wrap(Wrap::Clamp, Wrap::Clamp);
                        depth = send_quads(frame.draw(&style), &self.quads[quads.clone()], &transform, *color, depth);
                    }
                }
            }
        }
    }
}

fn send_quads(mut batch: Batch<'_>, quads: &[Quad], transform: &Affine2, color: Color, mut depth: f32) -> f32 {
    for &Quad { rect, uv: [[left, top], [right, bottom]] } in quads {
        depth += DEPTH_STEP;
        let corner = transform.transform_point2(vec2(rect.x, rect.y));
        let (across, down) = (transform.matrix2.x_axis * rect.width, transform.matrix2.y_axis * rect.height);
        let corners = [
            (corner, [left, top]),
            (corner + across, [right, top]),
            (corner + down, [left, bottom]),
            (corner + across + down, [right, bottom]),
        ];
        batch.strip_with(&corners, |&(at, uv)| Vertex::new(at.x, at.y, depth).with_uv(uv).with_color(color));
    }
    depth
}

/// Scales, and then turns clockwise, leaving `pivot` where it is.
pub(super) fn about(pivot: [f32; 2], radians: f32, [wide, high]: [f32; 2]) -> Affine2 {
    let (pivot, (sin, cos)) = (Vec2::from(pivot), if radians == 0.0 { (0.0, 1.0) } else { sin_cos(radians) });
    let (x_axis, y_axis) = (vec2(cos, sin) * wide, vec2(-sin, cos) * high);
    Affine2::from_cols(x_axis, y_axis, pivot - x_axis * pivot.x - y_axis * pivot.y)
}
