//! Which widget the pad works, and where a direction takes the focus.

use alloc::vec::Vec;

use super::layout::Layout;
use crate::Entity;
use crate::gui::{Anchor, Rect};
use crate::world::World;

/// Menus within menus to remember.
const MOST_REMEMBERED: usize = 8;
/// How much further a widget seems for lying off to the side.
const SIDEWAYS_COST: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Left,
    Right,
    Up,
    Down,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub fn is_across(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub fn sign(self) -> isize {
        if matches!(self, Self::Left | Self::Up) { -1 } else { 1 }
    }
}

#[derive(Default)]
pub(super) struct Focus {
    pub current: Option<Entity>,
    /// A widget, or something above one, that is to take it.
    pub wanted: Option<Entity>,
    /// Where it was taken from, to go back to when the taker closes.
    earlier: Vec<Entity>,
}

impl Focus {
    /// Puts the focus on a widget that can have it, if there is one.
    pub fn settle(&mut self, layout: &Layout, world: &World) {
        let candidates = || layout.nodes.iter().filter(|node| node.can_focus).map(|node| node.entity);
        let is_candidate = |entity: &Entity| candidates().any(|candidate| candidate == *entity);
        let wanted = self.wanted.take().and_then(|wanted| {
            candidates().find(|&entity| entity == wanted || world.ancestors(entity).any(|above| above == wanted))
        });
        let next = wanted.or(self.current.filter(is_candidate));
        let next = next.or_else(|| self.earlier.iter().copied().rfind(is_candidate)).or_else(|| candidates().next());
        if let Some(old) = self.current.filter(|_| next != self.current) {
            self.earlier.retain(|&entity| entity != old && world.contains(entity));
            if self.earlier.len() == MOST_REMEMBERED {
                self.earlier.remove(0);
            }
            self.earlier.push(old);
        }
        self.current = next;
    }

    pub fn go(&mut self, layout: &Layout, way: Way) {
        if let Some(from) = self.current.and_then(|entity| layout.find(entity)) {
            let others = layout.nodes.iter().filter(|node| node.can_focus && node.entity != from.entity);
            self.current =
                nearest(from.bounds(), way, others.map(|node| (node.entity, node.bounds()))).or(self.current);
        }
    }
}

/// The nearest that lies wholly or mostly that way; or else, wrapping round, the furthest the other way.
fn nearest<T>(from: Rect, way: Way, others: impl Iterator<Item = (T, Rect)>) -> Option<T> {
    let (along, side) = if way.is_across() { (0, 1) } else { (1, 0) };
    let half = |rect: Rect, axis: usize| [rect.width, rect.height][axis] * 0.5;
    let costs = others.filter_map(|(other, rect)| {
        let apart = |axis: usize| rect.point(Anchor::Center)[axis] - from.point(Anchor::Center)[axis];
        let ahead = apart(along) * way.sign() as f32;
        let aside = (apart(side).abs() - half(rect, side) - half(from, side)).max(0.0) + apart(side).abs() * 0.01;
        let is_in_line = ahead.abs() < half(rect, along).max(half(from, along)) * 0.5;
        (!is_in_line).then_some((other, (ahead < 0.0, ahead + SIDEWAYS_COST * aside)))
    });
    costs.reduce(|best, next| if next.1 < best.1 { next } else { best }).map(|(other, _)| other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grid_is_walked_by_rows_and_columns_and_wraps() {
        for (columns, rows) in [(1, 1), (1, 5), (4, 1), (3, 4)] {
            let cell = |[x, y]: [isize; 2]| Rect::new(x as f32 * 110.0, y as f32 * 48.0, 100.0, 40.0);
            let all = (0..columns).flat_map(|x| (0..rows).map(move |y| [x, y]));
            for (from, way) in all.clone().flat_map(|from| Way::ALL.map(|way| (from, way))) {
                let others = all.clone().filter(|&other| other != from).map(|other| (other, cell(other)));
                let (mut expected, axis) = (from, usize::from(!way.is_across()));
                expected[axis] = (from[axis] + way.sign()).rem_euclid([columns, rows][axis]);
                assert_eq!(nearest(cell(from), way, others).unwrap_or(from), expected, "{way:?} from {from:?}");
            }
        }
    }
}
