//! What a pad has, and the names that a game gives to its parts.

use core::fmt;

use bitflags::bitflags;
use dc_maple::Buttons;

bitflags! {
    /// A button, a trigger or one way of a stick; or a set of them, of which any will do.
    ///
    /// A trigger or a stick is down from half way, and up again below a third.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Button: u32 {
        /// C, on arcade sticks.
        const C = Buttons::C.bits() as u32;
        /// B.
        const B = Buttons::B.bits() as u32;
        /// A.
        const A = Buttons::A.bits() as u32;
        /// Start.
        const START = Buttons::START.bits() as u32;
        /// Up on the direction pad.
        const UP = Buttons::UP.bits() as u32;
        /// Down on the direction pad.
        const DOWN = Buttons::DOWN.bits() as u32;
        /// Left on the direction pad.
        const LEFT = Buttons::LEFT.bits() as u32;
        /// Right on the direction pad.
        const RIGHT = Buttons::RIGHT.bits() as u32;
        /// Z, on arcade sticks.
        const Z = Buttons::Z.bits() as u32;
        /// Y.
        const Y = Buttons::Y.bits() as u32;
        /// X.
        const X = Buttons::X.bits() as u32;
        /// D, on the Twin Stick.
        const D = Buttons::D.bits() as u32;
        /// Up on the second direction pad.
        const SECOND_UP = Buttons::SECOND_UP.bits() as u32;
        /// Down on the second direction pad.
        const SECOND_DOWN = Buttons::SECOND_DOWN.bits() as u32;
        /// Left on the second direction pad.
        const SECOND_LEFT = Buttons::SECOND_LEFT.bits() as u32;
        /// Right on the second direction pad.
        const SECOND_RIGHT = Buttons::SECOND_RIGHT.bits() as u32;
        /// The left trigger.
        const LEFT_TRIGGER = 1 << 16;
        /// The right trigger.
        const RIGHT_TRIGGER = 1 << 17;
        /// The stick, pushed left.
        const STICK_LEFT = 1 << 18;
        /// The stick, pushed right.
        const STICK_RIGHT = 1 << 19;
        /// The stick, pushed up.
        const STICK_UP = 1 << 20;
        /// The stick, pushed down.
        const STICK_DOWN = 1 << 21;
        /// The second stick, which the standard pad lacks, pushed left.
        const SECOND_STICK_LEFT = 1 << 22;
        /// The second stick, pushed right.
        const SECOND_STICK_RIGHT = 1 << 23;
        /// The second stick, pushed up.
        const SECOND_STICK_UP = 1 << 24;
        /// The second stick, pushed down.
        const SECOND_STICK_DOWN = 1 << 25;
    }
}

impl Button {
    pub(super) const FIRST_ANALOG: usize = 16;
    pub(super) const ANALOG_COUNT: usize = 10;
}

/// For the player to read: `A`, or `X or Right trigger`.
impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        for (index, (name, _)) in self.iter_names().enumerate() {
            f.write_str(if index == 0 { "" } else { " or " })?;
            name.chars().enumerate().try_for_each(|(place, letter)| match letter {
                '_' => f.write_char(' '),
                _ if place == 0 => f.write_char(letter),
                _ => f.write_char(letter.to_ascii_lowercase()),
            })?;
        }
        Ok(())
    }
}

/// Something that a player can do, with the buttons that do it until they are [bound](super::Player::bind) afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action {
    pub(super) name: &'static str,
    pub(super) buttons: Button,
}

impl Action {
    /// A. The built-in player controls jump by it.
    pub const JUMP: Self = Self::new("jump", Button::A);
    /// A. It presses the widget that has the focus.
    pub const CONFIRM: Self = Self::new("confirm", Button::A);
    /// B. It backs out of a menu.
    pub const CANCEL: Self = Self::new("cancel", Button::B);
    /// Start.
    pub const PAUSE: Self = Self::new("pause", Button::START);

    /// Actions of one name share their binding.
    pub const fn new(name: &'static str, buttons: Button) -> Self {
        Self { name, buttons }
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    const fn fixed(buttons: Button) -> Self {
        Self::new("", buttons)
    }
}

/// An action with no name, which cannot be bound to anything else.
impl From<Button> for Action {
    fn from(buttons: Button) -> Self {
        Self::fixed(buttons)
    }
}

/// Four actions that steer together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    /// Towards −X.
    pub left: Action,
    /// Towards +X.
    pub right: Action,
    /// Towards +Y.
    pub up: Action,
    /// Towards −Y.
    pub down: Action,
}

impl Direction {
    /// The stick or the direction pad. Its actions can be bound.
    pub const MOVE: Self = Self::new(
        Action::new("move left", Button::LEFT.union(Button::STICK_LEFT)),
        Action::new("move right", Button::RIGHT.union(Button::STICK_RIGHT)),
        Action::new("move up", Button::UP.union(Button::STICK_UP)),
        Action::new("move down", Button::DOWN.union(Button::STICK_DOWN)),
    );
    /// The stick or the direction pad, whatever [`MOVE`](Self::MOVE) is bound to. Menus use it.
    pub const MENU: Self = Self::fixed([
        Self::MOVE.left.buttons,
        Self::MOVE.right.buttons,
        Self::MOVE.up.buttons,
        Self::MOVE.down.buttons,
    ]);
    /// The direction pad.
    pub const PAD: Self = Self::fixed([Button::LEFT, Button::RIGHT, Button::UP, Button::DOWN]);
    /// The stick.
    pub const STICK: Self =
        Self::fixed([Button::STICK_LEFT, Button::STICK_RIGHT, Button::STICK_UP, Button::STICK_DOWN]);
    /// The second stick, which the standard pad lacks.
    pub const SECOND_STICK: Self = Self::fixed([
        Button::SECOND_STICK_LEFT,
        Button::SECOND_STICK_RIGHT,
        Button::SECOND_STICK_UP,
        Button::SECOND_STICK_DOWN,
    ]);

    /// From its four actions.
    pub const fn new(left: Action, right: Action, up: Action, down: Action) -> Self {
        Self { left, right, up, down }
    }

    const fn fixed([left, right, up, down]: [Button; 4]) -> Self {
        Self::new(Action::fixed(left), Action::fixed(right), Action::fixed(up), Action::fixed(down))
    }
}
