//! The instructions of a story.

/// The largest operand.
pub const MAX_OPERAND: u32 = 0xFF_FFFF;

/// The bits of [`Code::Choice`]'s operand.
pub mod choice {
    /// A condition is on top of the stack.
    pub const HAS_CONDITION: u32 = 1;
    /// The text that is also printed after choosing is on the stack, lowest.
    pub const HAS_START: u32 = 2;
    /// The text that only the choice shows is on the stack.
    pub const HAS_OWN_TEXT: u32 = 4;
    /// It is not shown, and is taken if no other is offered.
    pub const IS_FALLBACK: u32 = 8;
}

macro_rules! numbered {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

numbered! {
    /// What an instruction does.
    Code {
        /// Prints the operand's string, which has no line break.
        Text,
        /// Ends the line, unless glue undoes that.
        Newline,
        /// Joins what is before to what follows.
        Glue,
        /// Pops a value, and prints it.
        Print,
        /// Begins a tag.
        BeginTag,
        /// Ends it.
        EndTag,
        /// Begins to gather what is printed.
        BeginString,
        /// Pushes what has been gathered.
        EndString,
        /// Pushes the operand's number as an integer.
        Int,
        /// Pushes it as a float.
        Float,
        /// Pushes whether the operand is other than 0.
        Bool,
        /// Pushes the operand's string.
        String,
        /// Pushes the operand's place.
        Target,
        /// Pushes a list of the operand's item.
        Item,
        /// Pushes an empty list that belongs to the operand's list, or with [`MAX_OPERAND`] to none.
        Empty,
        /// Pushes what a function without a result gives.
        Void,
        /// Pushes the top value again.
        Duplicate,
        /// Drops it.
        Pop,
        /// Applies the operand's [`Operator`].
        Apply,
        /// Pushes a global variable.
        Global,
        /// Pops into one.
        SetGlobal,
        /// Pushes a reference to one.
        GlobalReference,
        /// Pushes a temporary variable, or what it refers to.
        Temporary,
        /// Pops into one, or into what it refers to.
        SetTemporary,
        /// Pushes a reference to one.
        TemporaryReference,
        /// Pops into a new one.
        Declare,
        /// Goes to an address.
        Jump,
        /// Pops a value, and goes there if it is false.
        JumpUnless,
        /// Pops a place, and goes there.
        JumpToValue,
        /// Begins a function's frame, which returns to the operand.
        Function,
        /// Begins a tunnel's frame, which returns to the operand.
        Tunnel,
        /// Begins a thread. The present one goes on at the operand when that is done.
        Thread,
        /// Leaves a function, whose result is on the stack.
        Return,
        /// Leaves a tunnel. It pops where to go instead of back, or nothing.
        Onwards,
        /// Calls the operand's function of the game.
        External,
        /// Ends the thread.
        Done,
        /// Ends every thread, and drops the choices.
        End,
        /// The content has run out.
        RunOut,
        /// Offers the choice that begins after the next instruction, which jumps past it. The operand has [`choice`]'s bits.
        Choice,
        /// Counts a visit in the operand's counter.
        Visit,
        /// Pushes its count.
        Visits,
        /// Pops a length and an index, and pushes that element of a shuffle. The operand is the shuffle's counter.
        Shuffle,
    }
}

numbered! {
    /// What [`Code::Apply`] does: one of ink's operators or built-in functions.
    #[allow(missing_docs)]
    Operator {
        Add, Subtract, Multiply, Divide, Remainder, Equal, Unequal, Less, Greater, AtMost, AtLeast, And, Or, Has, HasNot,
        Intersect, Min, Max, Power, Random, ListItem,
        Negate, Not, Floor, Ceiling, ToInt, ToFloat, ListMin, ListMax, ListAll, ListCount, ListValue, ListInvert,
        ListRandom, SeedRandom, TurnsSince, ReadCount,
        ChoiceCount, Turns,
        ListRange,
    }
}

impl Operator {
    /// How many values it pops.
    pub fn arity(self) -> usize {
        match self {
            Self::ListRange => 3,
            Self::ChoiceCount | Self::Turns => 0,
            _ if self as u8 >= Self::Negate as u8 => 1,
            _ => 2,
        }
    }
}

/// An instruction: a [`Code`] in the low byte, and an operand above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Op(u32);

impl Op {
    /// The operand is at most [`MAX_OPERAND`].
    pub const fn new(code: Code, operand: u32) -> Self {
        Self(code as u32 | operand << 8)
    }

    /// What it does, if that is known.
    pub fn code(self) -> Option<Code> {
        Code::ALL.get(usize::from(self.0 as u8)).copied()
    }

    /// What it does that to.
    pub const fn operand(self) -> u32 {
        self.0 >> 8
    }
}
