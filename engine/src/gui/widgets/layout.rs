//! Places the controls that are shown, from the back to the front.

use alloc::vec::Vec;

use dc_formats::scene::WidgetKind;
use glam::Affine2;

use super::{Control, Widget};
use crate::Entity;
use crate::gui::canvas::about;
use crate::gui::{Anchor, Rect, TextStyle};
use crate::math::Vec2;
use crate::world::World;

/// The width and height of text that is wrapped at a width.
pub(super) type Measure<'a> = &'a mut dyn FnMut(&TextStyle, f32, &str) -> [f32; 2];

/// A control that is shown.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub entity: Entity,
    pub rect: Rect,
    /// From that rectangle's space to the screen.
    pub transform: Affine2,
    pub can_focus: bool,
    /// The nearest modal control at or above it.
    modal: Option<Entity>,
    /// The screen, in the space of its root.
    screen: Rect,
}

impl Node {
    /// The upright rectangle round it on the screen.
    pub fn bounds(&self) -> Rect {
        let (half, axes) = (Vec2::new(self.rect.width, self.rect.height) * 0.5, self.transform.matrix2);
        let reach = axes.x_axis.abs() * half.x + axes.y_axis.abs() * half.y;
        let corner = self.transform.transform_point2(self.rect.point(Anchor::Center).into()) - reach;
        Rect::new(corner.x, corner.y, 2.0 * reach.x, 2.0 * reach.y)
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub nodes: Vec<Node>,
    /// Controls still to place, with the hindmost last.
    waiting: Vec<Waiting>,
}

struct Waiting {
    entity: Entity,
    parent: Option<usize>,
    order: (i32, u32),
}

impl Layout {
    pub fn update(&mut self, world: &World, measure: Measure<'_>) {
        self.nodes.clear();
        for (entity, control) in world.routine::<(Entity, &Control)>().query().iter() {
            if control.is_active && !world.ancestors(entity).any(|above| world.has::<Control>(above)) {
                self.wait(0, Waiting { entity, parent: None, order: (control.z_order, control.age) });
            }
        }
        let mut front_modal = None;
        while let Some(Waiting { entity, parent, .. }) = self.waiting.pop() {
            let node = place(world, entity, parent.map(|parent| &self.nodes[parent]), measure);
            if node.modal == Some(entity) {
                front_modal = node.modal;
            }
            let (parent, floor) = (Some(self.nodes.len()), self.waiting.len());
            self.nodes.push(node);
            for (child, index) in world.children(entity).zip(0..) {
                // An entity without a control, such as a prefab's root, passes its parent's rectangle on.
                let (is_active, z_order) =
                    world.get::<Control>(child).map_or((true, 0), |it| (it.is_active, it.z_order));
                if is_active {
                    self.wait(floor, Waiting { entity: child, parent, order: (z_order, index) });
                }
            }
        }
        self.nodes.iter_mut().for_each(|node| node.can_focus &= node.modal == front_modal);
    }

    /// Its siblings are those from `floor` on.
    fn wait(&mut self, floor: usize, waiting: Waiting) {
        let place = floor + self.waiting[floor..].partition_point(|sibling| sibling.order > waiting.order);
        self.waiting.insert(place, waiting);
    }

    pub fn find(&self, entity: Entity) -> Option<&Node> {
        self.nodes.iter().find(|node| node.entity == entity)
    }
}

fn place(world: &World, entity: Entity, parent: Option<&Node>, measure: Measure<'_>) -> Node {
    let control = world.get::<Control>(entity);
    let outer = parent.copied().unwrap_or_else(|| {
        let (zoom, is_safe) = control.as_ref().map_or((1.0, false), |control| (control.zoom, control.uses_safe_area));
        let [screen, safe] = [Rect::SCREEN, Rect::SAFE]
            .map(|rect| Rect::new(rect.x / zoom, rect.y / zoom, rect.width / zoom, rect.height / zoom));
        let (rect, transform) = (if is_safe { safe } else { screen }, Affine2::from_scale(Vec2::splat(zoom)));
        Node { entity, rect, transform, can_focus: false, modal: None, screen }
    });
    let mut node = Node { entity, can_focus: false, ..outer };
    let Some(control) = control else { return node };
    node.rect = control.rect_in(outer.rect);
    node.modal = if control.is_modal { Some(entity) } else { outer.modal };
    let mut swell = 1.0;
    if let Some(widget) = world.get::<Widget>(entity) {
        if widget.is_full_screen {
            node.rect = outer.screen;
        } else if widget.fits_text {
            let ([width, height], [x, y]) =
                (fitted_size(&widget, outer.screen.width, measure), node.rect.at(control.pivot));
            node.rect = Rect::new(x - width * control.pivot[0], y - height * control.pivot[1], width, height);
        }
        node.can_focus = widget.is_worked() && widget.is_interactable;
        swell += (widget.box_style.focused_scale - 1.0) * widget.looks[0];
        swell += (widget.box_style.pressed_scale - swell) * widget.looks[1];
    }
    if control.rotation != 0.0 || control.scale != [1.0; 2] {
        node.transform *= about(node.rect.at(control.pivot), control.rotation, control.scale);
    }
    if swell != 1.0 {
        node.transform *= about(node.rect.point(Anchor::Center), 0.0, [swell; 2]);
    }
    node
}

fn fitted_size(widget: &Widget, screen_width: f32, measure: Measure<'_>) -> [f32; 2] {
    let (style, padding) = (&widget.text_style, 2.0 * widget.box_style.padding);
    let room = screen_width * (Rect::SAFE.width / Rect::SCREEN.width) - padding;
    let [mut width, mut height] =
        measure(style, room, if widget.text.is_empty() { &widget.placeholder } else { &widget.text });
    match widget.kind {
        WidgetKind::Checkbox => width += style.size + widget.box_style.padding,
        WidgetKind::Slider => width = 2.0 * width.max(2.0 * style.size),
        WidgetKind::List => {
            let widest = widget.items.iter().map(|item| measure(style, room, item)[0]).fold(width, f32::max);
            let rows = widget.items.len() + usize::from(!widget.text.is_empty());
            [width, height] = [widest + 2.0 * style.size, rows.max(1) as f32 * widget.row_height()];
        }
        _ => {}
    }
    [width + padding, height + padding]
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;

    fn lay_out(world: &World) -> Layout {
        let mut layout = Layout::default();
        layout.update(world, &mut |style, _, text| [10.0 * text.len() as f32, style.size]);
        layout
    }

    #[test]
    fn anchors_zoom_turns_and_text_decide_the_bounds() {
        let mut world = World::new();
        let corner = world.spawn((Control::anchored(Anchor::BottomRight, [100.0, 40.0]),));
        let group = world.spawn_child(corner, ());
        let turned = world.spawn_child(group, (Control { rotation: 90f32.to_radians(), ..Control::filling(10.0) },));
        let zoomed = world.spawn((Control { zoom: 0.5, uses_safe_area: false, ..Control::row(1, 100.0) },));
        let label = Widget { fits_text: true, ..Widget::label("four") };
        let fitted = world.spawn((Control::anchored(Anchor::TopRight, [5.0; 2]), label));
        let cover =
            world.spawn_child(corner, (Control::filling(0.0), Widget { is_full_screen: true, ..Widget::panel() }));
        let layout = lay_out(&world);
        let bounds = |entity| layout.find(entity).unwrap().bounds();
        let corners = |entity| [bounds(entity).x, bounds(entity).y, bounds(entity).right(), bounds(entity).bottom()];
        let expected = [
            [508.0, 416.0, 608.0, 456.0],
            [548.0, 396.0, 568.0, 476.0],
            [4.0, 58.0, 636.0, 108.0],
            [552.0, 24.0, 608.0, 64.0],
            [0.0, 0.0, 640.0, 480.0],
        ];
        assert_eq!([corner, turned, zoomed, fitted, cover].map(|entity| corners(entity).map(f32::round)), expected);
    }

    #[test]
    fn any_tree_shows_what_is_active_in_order_and_within_its_parents() {
        for seed in 0..200 {
            let (mut random, mut world, mut all) = (fastrand::Rng::with_seed(seed), World::new(), Vec::new());
            for _ in 0..random.usize(..30) {
                let [left, top] = [(); 2].map(|()| random.f32() * 0.5);
                let mut control = Control::new([[left, top], [left + 0.5, top + 0.5]], [[0.0; 2]; 2]);
                (control.z_order, control.is_active) = (random.i32(-1..2), random.u8(..8) > 0);
                let entity = world.spawn((control, Widget::button("")));
                world.set_parent(entity, all.get(random.usize(..=all.len() + 2)).copied()).unwrap();
                all.push(entity);
            }
            let layout = lay_out(&world);
            // Sorting by the way down from the root puts parents first, and keeps each subtree together.
            let path = |entity| -> Vec<_> {
                let upwards = [entity].into_iter().chain(world.ancestors(entity));
                let controls: Vec<_> = upwards.map(|entity| *world.get::<Control>(entity).unwrap()).collect();
                controls.iter().rev().map(|control| (control.z_order, control.age, control.is_active)).collect()
            };
            all.retain(|&entity| path(entity).iter().all(|step| step.2));
            all.sort_by_key(|&entity| path(entity));
            assert_eq!(layout.nodes.iter().map(|node| node.entity).collect::<Vec<_>>(), all, "seed {seed}");
            for node in &layout.nodes {
                let outer = world.parent(node.entity).map_or(Rect::SAFE, |parent| layout.find(parent).unwrap().rect);
                let (rect, room) = (node.rect, outer.inset(-0.01));
                assert!(rect.x >= room.x && rect.y >= room.y && rect.right() <= room.right(), "seed {seed}");
                assert!((rect.height - outer.height * 0.5).abs() < 0.01 && node.can_focus, "seed {seed}");
            }
        }
    }
}
