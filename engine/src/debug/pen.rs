//! Draws lines and faces for as long as the frame has room.

use dc_pvr::{Batch, Frame, Style, list::Polygons};

use crate::Color;
use crate::color::faded;
use crate::effects::SPARE_VERTICES;
use crate::math::{Vec3, normalize};
use crate::render::{Corner, View};

/// The most vertices that a clipped line or face of four corners can have.
const MOST_VERTICES: usize = 10;
/// For the bars and the legend, which are drawn later.
const PANEL_VERTICES: usize = 2500;
const LINE_PIXELS: f32 = 1.5;
/// The share of its distance by which a point is brought forward, so that it shows on the surface that it outlines.
const LIFT: f32 = 0.004;

pub(super) struct Pen<'f, 'v> {
    pub view: &'v View,
    batch: Batch<'f>,
    /// How many more vertices are sure to fit.
    room: usize,
}

impl<'f, 'v> Pen<'f, 'v> {
    pub fn new<L: Polygons>(frame: &'f mut Frame<'_, L>, style: &Style<'_>, view: &'v View) -> Self {
        let room = frame.vertices_left().saturating_sub(SPARE_VERTICES + PANEL_VERTICES);
        Self { view, batch: frame.draw(style), room }
    }

    pub fn is_spent(&self) -> bool {
        self.room < MOST_VERTICES
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if self.spend(&[from, to], 4) {
            let (from, to) = (self.lift(from, 2.0 * LIFT), self.lift(to, 2.0 * LIFT));
            self.view.line(&mut self.batch, from, to, LINE_PIXELS, color);
        }
    }

    /// Three or four corners. The face is see-through, and shaded by its slope so that its neighbours stand apart.
    pub fn face(&mut self, corners: &[Vec3], color: Color) {
        if self.spend(corners, corners.len()) {
            let normal = normalize((corners[2] - corners[0]).cross(corners[corners.len() - 1] - corners[1]));
            let color = faded(color, 0.16 + 0.12 * normal.abs().dot(Vec3::new(0.1, 1.0, 0.55)));
            let corner = |&point| Corner { position: self.lift(point, LIFT), uv: [0.0; 2], color };
            let corners: heapless::Vec<_, 4> = corners.iter().map(corner).collect();
            self.view.polygon(&mut self.batch, &corners);
        }
    }

    /// What needs no clipping takes just its own vertices.
    fn spend(&mut self, points: &[Vec3], vertices: usize) -> bool {
        let has_room = !self.is_spent();
        if has_room {
            let is_whole = points.iter().all(|&point| self.view.sees_sphere(point, 0.0));
            self.room -= if is_whole { vertices } else { MOST_VERTICES };
        }
        has_room
    }

    fn lift(&self, point: Vec3, share: f32) -> Vec3 {
        let offset = point - self.view.eye;
        point - share * if self.view.is_flat { self.view.forward * offset.dot(self.view.forward).abs() } else { offset }
    }
}
