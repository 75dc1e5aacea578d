//! Finds the manifolds of active bodies, and wakes what they reach.

use alloc::vec::Vec;
use core::mem;

use super::manifold::{Draft, Point};
use super::{Body, Id, Kind, MARGIN, Space};
use crate::math::{Vec3, length};
use crate::physics::geometry::{Convex, Gap, Triangle, best, contact_points, face_points, gap, lesser, sweep};

/// Normals whose dot product is above this are the same.
const SAME_WAY: f32 = 0.999;
/// A piece that stands out of a plane by no more than this is flush with it.
const FLUSH: f32 = 0.005;

/// A piece of another body that is near enough to matter.
struct Patch {
    other: Id,
    piece: Convex,
    gap: Gap,
    /// How far the first body goes, as the other sees it, before the gap is as given.
    lead: Vec3,
    /// Points further off than this are of no use.
    margin: f32,
}

#[derive(Default)]
pub(super) struct NarrowPhase {
    triangles: Vec<Triangle>,
    patches: Vec<Patch>,
    drafts: Vec<Draft>,
    /// The surfaces that are known to hold the body off.
    planes: Vec<Plane>,
}

struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    fn before(piece: &Convex, normal: Vec3) -> Self {
        Self { normal, offset: piece.span(normal).1 }
    }

    fn is_over(&self, point: Vec3) -> bool {
        point.dot(self.normal) < self.offset + FLUSH
    }

    fn screens(&self, piece: &Convex) -> bool {
        piece.span(self.normal).1 < self.offset + FLUSH
    }
}

impl Patch {
    fn distance(&self) -> f32 {
        self.gap.distance - self.gap.normal.dot(self.lead)
    }

    fn screens(&self, other: &Self) -> bool {
        Plane::before(&self.piece, self.gap.normal).screens(&other.piece)
    }
}

impl Body {
    /// Up to this travel in a step, contacts are found by looking further off. Beyond it the body is swept.
    pub(super) fn creep(&self) -> f32 {
        lesser(self.inner_radius * 0.5, 0.1)
    }

    /// The most that turning moves any part of it in a step, as far as contacts look ahead.
    fn swing(&self, delta: f32) -> f32 {
        lesser(length(self.spin) * self.outer_radius * delta, 0.25)
    }
}

impl NarrowPhase {
    pub fn reserve(&mut self) {
        self.triangles.reserve(64);
        self.patches.reserve(32);
        self.drafts.reserve(16);
        self.planes.reserve(16);
    }

    /// Adds the pieces of the second body that the first, which is dynamic, may reach in this step.
    #[inline(never)]
    fn gather(&mut self, space: &Space, bodies: [Id; 2], shape: &Convex, delta: f32) {
        let (body, other) = (&space.bodies[bodies[0]], &space.bodies[bodies[1]]);
        let travel = (body.velocity - other.velocity) * delta;
        let (distance, creep) = (length(travel), body.creep());
        let margin = MARGIN + lesser(distance, creep) + body.swing(delta) + other.swing(delta);
        // A fast body is swept against still things once its true velocity is known.
        let looks_ahead = distance > creep && other.is_moving();
        let region = shape.bounds().grown(margin);
        let patch = |shape: &Convex, piece: &Convex, lead| {
            Some(Patch { other: bodies[1], gap: gap(shape, piece, margin)?, piece: *piece, lead, margin })
        };
        if looks_ahead {
            return other.form.pieces(&region.swept(travel), &mut |piece| {
                self.patches.extend(patch(shape, piece, Vec3::ZERO).or_else(|| {
                    let lead = travel * sweep(shape, travel, piece, 0.0)?.time;
                    patch(&shape.shifted(lead), piece, lead)
                }));
            });
        }
        other.form.pieces(&region, &mut |piece| match (shape, piece) {
            (Convex::Cuboid(_), Convex::Triangle(triangle)) => self.triangles.push(*triangle),
            _ => self.patches.extend(patch(shape, piece, Vec3::ZERO)),
        });
        let mut uneven = Vec3::ZERO;
        while let Some(&triangle) = self.triangles.last() {
            let (piece, height) =
                (Convex::Triangle(triangle), (shape.center() - triangle.corners[0]).dot(triangle.normal));
            let normal = if height < 0.0 { -triangle.normal } else { triangle.normal };
            let plane = Plane { normal, offset: normal.dot(triangle.corners[0]) };
            let distance = shape.span(normal).0 - plane.offset;
            if (-MARGIN..=margin).contains(&distance) && normal.dot(uneven) < SAME_WAY {
                if self.stand(bodies, other.pose.center, shape, plane, margin) {
                    continue;
                }
                uneven = normal;
            }
            self.triangles.pop();
            if distance <= margin {
                self.patches.extend(patch(shape, &piece, Vec3::ZERO));
            }
        }
    }

    /// If every corner of a box that is near a plane is over one of the triangles in it, those corners are its contacts.
    /// This is how a box usually lies, and saves testing and clipping each triangle.
    fn stand(&mut self, bodies: [Id; 2], other_center: Vec3, shape: &Convex, plane: Plane, margin: f32) -> bool {
        let (center, normal) = (shape.center(), plane.normal);
        let mut points = heapless::Vec::<Point, 4>::new();
        for &corner in &shape.face(-normal).corners {
            let distance = corner.dot(normal) - plane.offset;
            if distance <= margin {
                // A little way in, or the corners on the floor would be below the wall that it stands against.
                let inner = corner.lerp(center, 0.02);
                let foot = inner - normal * (inner.dot(normal) - plane.offset);
                let is_under = |triangle: &Triangle| {
                    triangle.normal.dot(normal).abs() > SAME_WAY
                        && triangle.covers(foot)
                        && (foot - triangle.corners[0]).dot(triangle.normal).abs() < FLUSH
                };
                if !self.triangles.iter().any(is_under) {
                    return false;
                }
                let arms = [corner - center, corner - normal * distance - other_center];
                points.push(Point { arms, distance, impulse: 0.0 }).ok();
            }
        }
        let index = self.draft_for(bodies, normal);
        points.iter().for_each(|point| self.drafts[index].add(*point));
        self.triangles.pop();
        self.triangles.retain(|triangle| triangle.corners.iter().any(|corner| !plane.is_over(*corner)));
        self.planes.push(plane);
        true
    }

    fn draft_for(&mut self, bodies: [Id; 2], normal: Vec3) -> usize {
        let found = self.drafts.iter().position(|draft| draft.bodies == bodies && draft.normal.dot(normal) > SAME_WAY);
        found.unwrap_or_else(|| {
            self.drafts.push(Draft::new(bodies, normal));
            self.drafts.len() - 1
        })
    }

    /// The nearest patch, unless one that is all but as near screens it.
    fn take_nearest(&mut self) -> Patch {
        let index = best(&self.patches, |patch| -patch.distance());
        let nearest = &self.patches[index];
        let rival = self.patches.iter().position(|rival| {
            rival.distance() < nearest.distance() + FLUSH
                && rival.gap.normal.dot(nearest.gap.normal) < SAME_WAY
                && rival.screens(nearest)
                && !nearest.screens(rival)
        });
        self.patches.swap_remove(rival.unwrap_or(index))
    }

    /// Turns the patches into drafts, nearest first.
    ///
    /// A piece that lies wholly behind a surface that already holds the body off cannot be struck from the side. That
    /// is what keeps bodies from catching on the seams between triangles, or between neighbouring boxes.
    #[inline(never)]
    fn draft(&mut self, space: &Space, id: Id, shape: &Convex) {
        let is_sphere = matches!(shape, Convex::Capsule(capsule) if capsule.is_sphere());
        while !self.patches.is_empty() {
            let Patch { other, piece, gap, lead, margin } = self.take_nearest();
            let screen = self.planes.iter().find(|plane| plane.screens(&piece)).map(|plane| plane.normal);
            let normal = screen.unwrap_or(gap.normal);
            let index = self.draft_for([id, other], normal);
            let shape = shape.shifted(lead);
            let centers = [shape.center(), space.bodies[other].pose.center];
            let mut holds = false;
            let mut report = |point: Vec3, distance: f32| {
                if distance <= margin {
                    holds = true;
                    let arms = [point + normal * distance - centers[0], point - centers[1]];
                    self.drafts[index].add(Point { arms, distance: distance - normal.dot(lead), impulse: 0.0 });
                }
            };
            if screen.is_none() {
                contact_points(&shape, &piece, &gap, &mut report);
                if holds && !self.patches.is_empty() {
                    self.planes.push(Plane::before(&piece, normal));
                }
            } else if !is_sphere {
                face_points(&shape, &piece, normal, &mut report);
            }
        }
        self.planes.clear();
    }
}

impl Space {
    pub(super) fn find_contacts(&mut self, delta: f32) {
        mem::swap(&mut self.manifolds, &mut self.earlier);
        // What the game has woken since the last step is in there.
        self.earlier.append(&mut self.manifolds);
        for slot in 0..self.active.len() {
            self.look_ahead(self.active[slot], delta);
        }
        // The list grows as bodies wake.
        let (mut slot, mut narrow) = (0, mem::take(&mut self.narrow_phase));
        while let Some(&id) = self.active.get(slot) {
            let body = &self.bodies[id];
            if !body.is_trigger && body.kind != Kind::Character {
                self.list_near(id, MARGIN);
                if self.bodies[id].kind == Kind::Dynamic {
                    self.collide(&mut narrow, id, delta);
                } else {
                    self.wake_near(id, delta);
                }
            }
            slot += 1;
        }
        self.narrow_phase = narrow;
        self.inherit_impulses();
    }

    /// Widens a body's bounds to all that it may reach.
    fn look_ahead(&mut self, id: Id, delta: f32) {
        let body = &mut self.bodies[id];
        if body.is_moving() {
            body.bounds = body.bounds.swept(body.velocity * delta).grown(body.swing(delta));
            self.refit(id);
        }
    }

    /// Lists in `near` the solid bodies that this one collides with, and whose bounds are within `reach` of its own.
    fn list_near(&mut self, id: Id, reach: f32) {
        let body = &self.bodies[id];
        let region = body.bounds.grown(reach);
        self.near.clear();
        self.solids.overlapping(&region, &mut |other_id| {
            let other = &self.bodies[other_id];
            if body.collides_with(other) && other.bounds.overlaps(&region) {
                self.near.push(other_id);
            }
        });
    }

    /// Wakes what scenery has moved against, or may strike in this step.
    fn wake_near(&mut self, id: Id, delta: f32) {
        for index in 0..self.near.len() {
            let (body, other) = (&self.bodies[id], &self.bodies[self.near[index]]);
            let reach = MARGIN + length(body.velocity) * delta + body.swing(delta);
            if other.is_asleep && other.form.convex().is_some_and(|shape| body.form.is_within(reach, shape)) {
                self.activate(self.near[index]);
            }
        }
    }

    fn collide(&mut self, narrow: &mut NarrowPhase, id: Id, delta: f32) {
        let body = &self.bodies[id];
        for &other_id in &self.near {
            let other = &self.bodies[other_id];
            // Of two dynamic bodies that are awake, the earlier in the list finds their contact.
            if other.kind == Kind::Dynamic && !(other.is_active && other.slot < body.slot) {
                // In one order always, so that the manifold is recognised in the next step.
                let (first_id, second_id) = (id.min(other_id), id.max(other_id));
                let first = &self.bodies[first_id];
                let Some(shape) = first.form.convex() else { continue };
                narrow.gather(self, [first_id, second_id], shape, delta);
                narrow.draft(self, first_id, shape);
            }
        }
        if let Some(shape) = body.form.convex() {
            for &other in self.near.iter().filter(|&&other| self.bodies[other].kind != Kind::Dynamic) {
                narrow.gather(self, [id, other], shape, delta);
            }
            narrow.draft(self, id, shape);
        }

        let (mut is_squeezed, too_deep) = (false, -0.25 * body.inner_radius);
        for manifold in narrow.drafts.iter().filter_map(Draft::finish) {
            if self.bodies[manifold.bodies[1]].kind == Kind::Dynamic {
                manifold.bodies.iter().for_each(|&id| self.activate(id));
            } else {
                is_squeezed |= manifold.deepest().distance < too_deep;
            }
            self.manifolds.push(manifold);
        }
        self.bodies[id].is_squeezed = is_squeezed;
        narrow.drafts.clear();
    }

    /// Bodies keep their order from step to step, so each search starts where the last one ended.
    fn inherit_impulses(&mut self) {
        let mut next = 0;
        for manifold in &mut self.manifolds {
            let matches = |&index: &usize| {
                let old = &self.earlier[index];
                old.bodies == manifold.bodies && old.normal.dot(manifold.normal) > 0.98
            };
            if let Some(index) = (next..self.earlier.len()).chain(0..next).find(matches) {
                manifold.inherit(&self.earlier[index]);
                // No other manifold may have the same impulses.
                self.earlier[index].normal = Vec3::ZERO;
                next = index + 1;
            }
        }
        self.earlier.clear();
    }
}
