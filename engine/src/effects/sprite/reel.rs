//! Finds a sprite or a view in an atlas, and steps through a view's frames.

use dc_formats::sprites::{Frame, Loop, Sheet};

/// What a name stands for, and how far it has played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reel {
    /// What is showing.
    pub frame: Frame,
    pub is_finished: bool,
    /// `None` for a single sprite.
    view: Option<usize>,
    first_loop: usize,
    this_loop: usize,
    index: usize,
    /// Milliseconds until the next frame.
    left: f32,
}

impl Reel {
    /// The name is a view's, a view's and a loop's as in `walk/left`, or a sprite's name or number. An empty one stands
    /// for the first view, or else the first sprite.
    pub fn find(sheet: &Sheet<'_>, name: &str) -> Option<Self> {
        let moving = sheet.views().enumerate().find_map(|(index, view)| {
            let rest = if name.is_empty() { "" } else { name.strip_prefix(view.name())? };
            let is_wanted = |found: &Loop<'_>| rest.is_empty() || rest.strip_prefix('/') == Some(found.name());
            let (place, found) = view.loops().enumerate().find(|(_, found)| is_wanted(found))?;
            Some(Self::new(found.frames()[0], Some(index), place))
        });
        moving.or_else(|| {
            let first = sheet.sprites().next().filter(|_| name.is_empty());
            let sprite = first.or_else(|| sheet.named(name)).or_else(|| sheet.get(name.parse().ok()?))?;
            Some(Self::new(Frame::new(sprite.number, 1), None, 0))
        })
    }

    fn new(frame: Frame, view: Option<usize>, first_loop: usize) -> Self {
        let left = frame.delay.into();
        Self { frame, is_finished: false, view, first_loop, this_loop: first_loop, index: 0, left }
    }

    /// Lets time pass, and says whether [`turn`](Self::turn) has work to do.
    pub fn wait(&mut self, milliseconds: f32) -> bool {
        if self.view.is_none() || self.is_finished {
            return false;
        }
        // The limit bounds the loop in `turn`, since every frame lasts a millisecond or more.
        self.left = (self.left - milliseconds.max(0.0)).max(-1000.0);
        self.left <= 0.0
    }

    /// Goes to the frame that is due, and gives the last event on the way, or 0.
    pub fn turn(&mut self, sheet: &Sheet<'_>, repeats: bool) -> u32 {
        let mut event = 0;
        let Some(view) = self.view.and_then(|index| sheet.views().nth(index)) else { return event };
        while let Some(current) = view.loops().nth(self.this_loop).filter(|_| self.left <= 0.0) {
            if self.index + 1 < current.frames().len() {
                self.index += 1;
            } else if current.continues() && self.this_loop + 1 < view.loops().len() {
                (self.this_loop, self.index) = (self.this_loop + 1, 0);
            } else if repeats {
                (self.this_loop, self.index) = (self.first_loop, 0);
            } else {
                self.is_finished = true;
                break;
            }
            self.frame = view.loops().nth(self.this_loop).map_or(self.frame, |next| next.frames()[self.index]);
            self.left += f32::from(self.frame.delay);
            event = if self.frame.event == 0 { event } else { self.frame.event };
        }
        event
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use dc_formats::Buffer;
    use dc_formats::sprites::{Builder, Sprite};

    use super::*;

    fn file() -> Buffer {
        let mut builder = Builder::new(&["page.dctex"]);
        for (number, name) in (0..).zip(["idle", "a", "b", "c"]) {
            builder.add_sprite(Sprite { number, name, size: [8, 8], region: Default::default() });
        }
        let mut step = Frame::new(2, 50);
        step.event = 9;
        let (left, right) = ([Frame::new(1, 100), step], [Frame::new(3, 100)]);
        builder.add_view("walk", [("left", true, &left[..]), ("right", false, &right[..])]);
        Buffer::from(&builder.finish().unwrap()[..])
    }

    #[test]
    fn names_find_views_loops_and_sprites() {
        let file = file();
        let sheet = Sheet::parse(&file).unwrap();
        let found = ["", "walk", "walk/right", "idle", "2", "walk/up", "walker", "9"]
            .map(|name| Reel::find(&sheet, name).map(|reel| reel.frame.sprite));
        assert_eq!(found, [Some(1), Some(1), Some(3), Some(0), Some(2), None, None, None]);
    }

    #[test]
    fn frames_keep_their_delays_through_loops_that_continue() {
        let file = file();
        let sheet = Sheet::parse(&file).unwrap();
        for (repeats, last) in [(true, 1), (false, 3)] {
            let mut reel = Reel::find(&sheet, "walk").unwrap();
            let shown = [(); 5].map(|()| {
                let event = if reel.wait(55.0) { reel.turn(&sheet, repeats) } else { 0 };
                (reel.frame.sprite, event)
            });
            assert_eq!((shown, reel.is_finished), ([(1, 0), (2, 9), (3, 0), (3, 0), (last, 0)], !repeats));
            for wild in [f32::INFINITY, f32::NAN] {
                reel.wait(wild);
                reel.turn(&sheet, repeats);
                assert!(reel.left.is_finite());
            }
        }
    }
}
