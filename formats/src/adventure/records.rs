//! The table's records, in the order of their bytes.

use crate::scene::codec::{choices, records};
use crate::scene::{Color, List, Value};

choices! {
    /// What a [`Thing`] is.
    pub enum Sort {
        /// A scene that the player visits.
        Room = 0,
        /// Someone who can be talked to, and can carry items.
        Character = 1,
        /// Something that can be used, and perhaps carried.
        Item = 2,
    }

    /// What can happen to a [`Thing`].
    #[non_exhaustive]
    pub enum Verb {
        /// The player has come into a room, or within reach of a character or an item.
        Enter = 0,
        /// The player is about to leave a room, or has gone out of reach.
        Leave = 1,
        /// It is used.
        Use = 2,
        /// It is talked to.
        Talk = 3,
        /// An item is used on it.
        UseItem = 4,
        /// An item has been picked up.
        Take = 5,
        /// The player has come into a room for the first time. `Enter` follows.
        FirstEnter = 6,
        /// A room's scene has been loaded, be it for a saved game.
        Load = 7,
    }

    /// What an event runs.
    pub enum Script<'a> {
        /// A knot of the story, or a stitch as `knot.stitch`.
        Knot(&'a str) = 0,
        /// A function that the game has bound to this name.
        Function(&'a str) = 1,
    }
}

records! {
    /// A `.dcadv` file.
    pub struct Table<'a> {
        /// What holds for the whole game.
        options: Options<'a>,
        /// The rooms, characters and items.
        things: List<'a, Thing<'a>>,
        /// The animations.
        views: List<'a, View<'a>>,
        /// The marks that show what can be done.
        cursors: List<'a, Cursor<'a>>,
        /// The rules of the clip types that differ from the engine's.
        clip_types: List<'a, ClipRules>,
        /// The game's own properties.
        properties: List<'a, Property<'a>>,
    }

    /// What holds for a whole adventure.
    pub struct Options<'a> {
        /// The game's name.
        title: &'a str,
        /// The character that is played.
        player: u32,
        /// The room in which a new game begins.
        start_room: Option<u32>,
        /// How near the player must be to talk to or use something.
        reach: f32 = 2.5,
        /// The seconds of the fade between rooms.
        fade: f32 = 0.3,
        /// Whether the engine reads the pad for interacting and for the inventory.
        has_controls: bool = true,
        /// That of the cursors and the inventory.
        font: Option<&'a str>,
        /// The inventory's heading.
        inventory_title: &'a str = "Inventory",
        /// The line at its foot.
        inventory_help: &'a str = "Ⓐ Use   Ⓧ Hold   Ⓑ Close",
        /// What runs when talking or using has no handler.
        unhandled: Option<Script<'a>>,
    }

    /// A room, a character or an item.
    pub struct Thing<'a> {
        /// What code and ink call it. The converter gives no two the same.
        name: &'a str,
        /// Which it is.
        sort: Sort = Sort::Item,
        /// What the player sees it called.
        title: &'a str,
        /// What the inventory says of it.
        description: &'a str,
        /// That of its title.
        color: Color = [255; 4],
        /// A room's scene.
        scene: Option<&'a str>,
        /// A room's music.
        music: Option<&'a str>,
        /// Whether the player comes back to a room where it last stood, unless an arrival is named.
        keeps_place: bool,
        /// The room in which it starts.
        room: Option<u32>,
        /// The entity of that room's scene at which it starts; may be empty.
        at: &'a str,
        /// Or else its position there.
        position: Option<[f32; 3]>,
        /// With that, its turn about Y.
        facing: f32,
        /// What is spawned for it, unless an entity plays it already.
        prefab: Option<&'a str>,
        /// An item's picture in the inventory.
        icon: Option<Picture<'a>>,
        /// Whether an item is picked up, and not used where it lies.
        is_portable: bool,
        /// The cursor that marks it, in place of its event's.
        cursor: Option<u32>,
        /// What it shows while it stands, walks and talks.
        views: [Option<u32>; 3],
        /// What a character starts with.
        inventory: List<'a, Held>,
        /// The properties in which it differs from their defaults.
        settings: List<'a, Setting<'a>>,
        /// Its events.
        handlers: List<'a, Handler<'a>>,
    }

    /// A texture, or something from a sprite sheet.
    pub struct Picture<'a> {
        /// The texture's or the sheet's.
        path: &'a str,
        /// The sprite or the view, if it is a sheet.
        name: Option<&'a str>,
    }

    /// Some of one item.
    pub struct Held {
        /// Which.
        item: u32,
        /// How many.
        count: u32 = 1,
    }

    /// One thing's value of one property.
    pub struct Setting<'a> {
        /// Which property.
        property: u32,
        /// Of the type of its default.
        value: Value<'a> = Value::Null,
    }

    /// Binds an event.
    pub struct Handler<'a> {
        /// The event.
        verb: Verb = Verb::Use,
        /// For [`Verb::UseItem`], the item, or else any.
        item: Option<u32>,
        /// What runs.
        script: Script<'a> = Script::Knot(""),
    }

    /// An animation: a view of a sprite sheet, or a clip of the entity's model.
    pub struct View<'a> {
        /// What code calls it.
        name: &'a str,
        /// The sheet, if it is not a clip.
        sprites: Option<&'a str>,
        /// The name of the sheet's view, or of the clip.
        animation: &'a str,
        /// 1 is as it was made.
        speed: f32 = 1.0,
        /// A sprite's width and height in the world.
        size: [f32; 2] = [1.0; 2],
        /// What is played at each frame that has an event, or at each lap of a clip.
        sound: Option<&'a str>,
    }

    /// A mark that shows what can be done.
    pub struct Cursor<'a> {
        /// `talk`, `use`, `take` and `item` are the engine's.
        name: &'a str,
        /// Its picture.
        icon: Option<Picture<'a>>,
        /// The picture's size on the screen.
        size: [f32; 2] = [32.0; 2],
        /// The point of the picture that is on the target, from (0, 0) at the top left to (1, 1).
        hotspot: [f32; 2] = [0.5, 1.0],
        /// How far above the target's origin that is.
        height: f32 = 1.0,
        /// The prompt, in which `{name}` and `{item}` stand for the target and the item in hand.
        text: &'a str,
    }

    /// How the sounds of one type share their channels. What is absent is left as it is.
    pub struct ClipRules {
        /// A [`ClipType`](crate::sound::ClipType)'s number.
        clip_type: u8,
        /// How many may play at once.
        channels: Option<u8>,
        /// Whether one more replaces the oldest.
        replaces: Option<bool>,
        /// The seconds of the fade from one to the next.
        crossfade: Option<f32>,
        /// From 0 to 1.
        volume: Option<f32>,
        /// Whether they are held while the game is paused.
        pauses_with_game: Option<bool>,
    }

    /// A value that things have, and that the game may change.
    pub struct Property<'a> {
        /// What code and ink call it.
        name: &'a str,
        /// A flag, a whole number that fits 32 bits, another number, or text.
        default: Value<'a> = Value::Bool(false),
        /// Whether rooms, characters and items have it, in the order of [`Sort`].
        applies: [bool; 3] = [true; 3],
    }
}
