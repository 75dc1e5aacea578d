//! Shapes in plain colours.

use dc_pvr::Color;

use super::canvas::{Point, Shape};
use super::{Canvas, Rect};
use crate::color::mix;
use crate::math::{Vec2, normalize, vec2};

/// A quarter of a circle, as how far each point is from the two sides of its corner.
const ARC: [[f32; 2]; 5] = [[1.0, 0.0], [0.6173, 0.0761], [0.2929, 0.2929], [0.0761, 0.6173], [0.0, 1.0]];

impl Canvas {
    /// Fills a rectangle. What is behind shows through a colour that is not opaque.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.fill(rect, 0.0, color, color);
    }

    /// Fills a rectangle that fades from top to bottom.
    pub fn gradient(&mut self, rect: Rect, top: Color, bottom: Color) {
        self.fill(rect, 0.0, top, bottom);
    }

    /// Fills a rectangle with round corners.
    pub fn rounded(&mut self, rect: Rect, radius: f32, color: Color) {
        self.fill(rect, radius, color, color);
    }

    /// Draws a border just inside a rectangle.
    pub fn outline(&mut self, rect: Rect, width: f32, color: Color) {
        self.border(rect, 0.0, width, color);
    }

    /// Fills a share of a rectangle, from 0 to 1 and from the left, over a background.
    pub fn bar(&mut self, rect: Rect, share: f32, fill: Color, background: Color) {
        self.rect(rect, background);
        self.rect(Rect { width: rect.width * share.clamp(0.0, 1.0), ..rect }, fill);
    }

    /// Draws a straight line. One that is under 2 wide flickers on a television.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], width: f32, color: Color) {
        let (from, to) = (Vec2::from(from), Vec2::from(to));
        let side = normalize((to - from).perp().extend(0.0)).truncate() * (width * 0.5);
        if side.is_finite() && side != Vec2::ZERO {
            self.strip(&mut [from - side, from + side, to - side, to + side].into_iter().map(|at| Point(at, color)));
        }
    }

    pub(super) fn fill(&mut self, rect: Rect, radius: f32, top: Color, bottom: Color) {
        if !rect.is_drawable() || is_clear(top) && is_clear(bottom) {
            return;
        }
        let radius = fitted(radius, rect);
        let arc = arc(radius).iter().map(|[side, end]| [side * radius, end * radius]);
        let rows = arc.clone().chain(arc.rev().map(|[side, end]| [side, rect.height - end]));
        self.strip(&mut rows.flat_map(|[side, down]| {
            let color = if top == bottom { top } else { mix(top, bottom, down / rect.height) };
            [rect.x + side, rect.right() - side].map(|x| Point(vec2(x, rect.y + down), color))
        }));
    }

    pub(crate) fn border(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        let (radius, width) = (fitted(radius, rect), fitted(width, rect));
        if !rect.is_drawable() || is_clear(color) || width == 0.0 {
            return;
        }
        let edges = [(rect, radius), (rect.inset(width), (radius - width).max(0.0))];
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].into_iter().flat_map(|[across, down]| {
            arc(radius).iter().flat_map(move |&[side, end]| {
                // Going anticlockwise, every other corner meets its arc from the far end.
                let inward = if across == down { vec2(side, end) } else { vec2(end, side) };
                let inward = inward * (1.0 - 2.0 * vec2(across, down));
                edges.map(|(rect, radius)| Point(Vec2::from(rect.at([across, down])) + inward * radius, color))
            })
        });
        self.strip(&mut corners.clone().chain(corners.take(2)));
    }

    fn strip(&mut self, points: &mut dyn Iterator<Item = Point>) {
        if !self.is_full() {
            let start = self.points.len();
            points.for_each(|point| self.points.push(point));
            self.add(Shape::Strip(start..self.points.len()));
        }
    }
}

impl Rect {
    /// The hardware must not be sent what is not a number.
    pub(super) fn is_drawable(self) -> bool {
        self.width > 0.0 && self.height > 0.0 && (self.right() + self.bottom()).is_finite()
    }
}

fn arc(radius: f32) -> &'static [[f32; 2]] {
    &ARC[..if radius > 0.0 { ARC.len() } else { 1 }]
}

fn fitted(length: f32, rect: Rect) -> f32 {
    length.max(0.0).min(rect.width.min(rect.height) * 0.5)
}

pub(super) fn is_clear(color: Color) -> bool {
    color.0 >> 24 == 0
}

/// The same colour, with its alpha scaled by a share from 0 to 1.
pub(super) fn faded(color: Color, share: f32) -> Color {
    mix(Color(color.0 & 0x00FF_FFFF), color, share)
}
