//! What an entity in the world can have.

use super::codec::{choices, records};
use super::{BLACK, Color, Control, Object, UiAction, WHITE, Widget};

choices! {
    /// One aspect of an entity.
    #[non_exhaustive]
    pub enum Component<'a> {
        /// It shows a model.
        Model(Model<'a>) = 0,
        /// It shows a simple shape.
        Primitive(Primitive<'a>) = 1,
        /// It shows a flat picture.
        Sprite(Sprite<'a>) = 2,
        /// Its model moves.
        Animation(Animation<'a>) = 3,
        /// The scene can be seen from it.
        Camera(Camera<'a>) = 4,
        /// It lights its surroundings.
        Light(Light) = 5,
        /// Things can touch it.
        Collider(Collider<'a>) = 6,
        /// Physics moves it, or it moves other bodies.
        RigidBody(RigidBody) = 7,
        /// It makes a sound.
        Audio(Audio<'a>) = 8,
        /// Things appear at it.
        Spawn(Spawn<'a>) = 9,
        /// The player steers it.
        Player(Player) = 10,
        /// It leads to another scene.
        Transition(Transition<'a>) = 11,
        /// It has a place on the screen.
        Control(Control) = 12,
        /// What is drawn in that place.
        Widget(Widget<'a>) = 13,
        /// What pressing that does.
        UiAction(UiAction<'a>) = 14,
        /// Code of the game's that runs for it, with the settings for that code.
        Behavior(Object<'a>) = 15,
        /// A component that the game defines.
        Custom(Object<'a>) = 16,
    }

    /// The form of a [`Primitive`].
    #[non_exhaustive]
    pub enum Shape {
        /// A box, of `dimensions`.
        Cube = 1,
        /// Of `radius`.
        Sphere = 2,
        /// Facing up, of the X and Z of `dimensions`.
        Plane = 3,
        /// Upright, of `radius` and `height`.
        Cylinder = 4,
        /// Pointing up, of `radius` and `height`.
        Cone = 5,
        /// A ring of `radius`, whose tube has `inner_radius`.
        Torus = 6,
        /// A trefoil of `radius`, whose tube has `inner_radius`.
        Knot = 7,
        /// A dome of `radius`.
        Hemisphere = 8,
    }

    /// How a [`Camera`] flattens the world.
    pub enum Projection {
        /// Far things look smaller.
        Perspective = 0,
        /// They do not.
        Orthographic = 1,
    }

    /// What moves a [`Camera`].
    #[non_exhaustive]
    pub enum CameraMode {
        /// Its entity's transform.
        Fixed = 0,
        /// The player, around the target.
        Orbit = 1,
        /// The target, which it stays behind.
        Follow = 2,
    }

    /// How a [`Light`] spreads.
    pub enum LightKind {
        /// Every way from its entity.
        Point = 0,
        /// In a cone, the way that its entity faces.
        Spot = 1,
        /// The way that its entity faces, everywhere.
        Directional = 2,
    }

    /// The form of a [`Collider`].
    #[non_exhaustive]
    pub enum ColliderShape {
        /// Of `size`.
        Box = 0,
        /// Of `radius`.
        Sphere = 1,
        /// Upright, of `radius` and `height`.
        Capsule = 2,
        /// The triangles of `model`, or else of the entity's primitive.
        Mesh = 3,
    }

    /// What moves a [`RigidBody`].
    pub enum BodyKind {
        /// Nothing.
        Static = 0,
        /// Forces and contacts.
        Dynamic = 1,
        /// The game.
        Kinematic = 2,
    }
}

records! {
    /// Shows a model.
    pub struct Model<'a> {
        /// Its file.
        path: &'a str,
        /// Multiplies its colours.
        tint: Color = WHITE,
        /// Whether it casts a shadow.
        casts_shadow: bool,
    }

    /// Shows a simple shape, centred on the entity.
    pub struct Primitive<'a> {
        /// Which, and so which of the sizes apply.
        shape: Shape = Shape::Cube,
        /// The full extent along each axis.
        dimensions: [f32; 3] = [1.0; 3],
        /// From the centre.
        radius: f32 = 0.5,
        /// Of a tube.
        inner_radius: f32 = 0.2,
        /// From end to end.
        height: f32 = 1.0,
        /// Divisions around.
        slices: u32 = 16,
        /// Divisions along.
        stacks: u32 = 16,
        /// Its texture.
        texture: Option<&'a str>,
        /// How often that repeats, across and down.
        tiling: [f32; 2] = [1.0; 2],
        /// Multiplies the texture.
        color: Color = WHITE,
        /// Is added, whatever the light.
        emissive: Color = BLACK,
        /// Whether it is blended with what is behind it.
        is_translucent: bool,
    }

    /// Shows a flat picture.
    pub struct Sprite<'a> {
        /// A texture or an atlas.
        path: &'a str,
        /// The name of a sprite or a view in the atlas; may be empty.
        view: &'a str,
        /// Its width and height in the world.
        size: [f32; 2] = [1.0; 2],
        /// Multiplies its colours.
        tint: Color = WHITE,
        /// Mirrors it left to right.
        flip_x: bool,
        /// Mirrors it top to bottom.
        flip_y: bool,
        /// Whether it turns to face the camera.
        is_billboard: bool,
        /// Higher is in front.
        z_order: i32,
    }

    /// Plays an animation of the entity's model.
    pub struct Animation<'a> {
        /// Its name, or empty for the model's first.
        clip: &'a str,
        /// 1 is as it was made.
        speed: f32 = 1.0,
        /// The time taken to fade from one clip to the next.
        blend_duration: f32 = 0.25,
        /// Whether it repeats.
        loops: bool = true,
        /// Whether it starts with the scene.
        plays_on_start: bool = true,
    }

    /// A point of view.
    pub struct Camera<'a> {
        /// Whether the scene may start with it.
        is_primary: bool = true,
        /// How it flattens the world.
        projection: Projection = Projection::Perspective,
        /// The angle from the top of a perspective picture to the bottom.
        field_of_view: f32 = core::f32::consts::FRAC_PI_3,
        /// The height that an orthographic picture covers.
        orthographic_size: f32 = 10.0,
        /// Nothing nearer is drawn.
        near: f32 = 0.1,
        /// Nothing further is drawn.
        far: f32 = 1000.0,
        /// What moves it.
        mode: CameraMode = CameraMode::Fixed,
        /// The tag or name of its target, which may appear only later.
        target: &'a str = "Player",
        /// From the target.
        distance: f32 = 10.0,
        /// Around the target.
        yaw: f32,
        /// Above the target.
        pitch: f32 = 20f32.to_radians(),
        /// Scales the player's turning of it.
        look_sensitivity: f32 = 0.9,
    }

    /// Lights its surroundings.
    pub struct Light {
        /// How it spreads.
        kind: LightKind = LightKind::Point,
        /// Its colour.
        color: Color = WHITE,
        /// Multiplies that.
        intensity: f32 = 1.0,
        /// How far it reaches.
        radius: f32 = 10.0,
        /// The angle from a spot's axis at which it starts to fade.
        inner_cutoff: f32 = 15f32.to_radians(),
        /// The angle at which it has gone.
        outer_cutoff: f32 = 20f32.to_radians(),
        /// Whether things cast shadows in it.
        casts_shadows: bool,
    }

    /// What can be touched. The entity's scale multiplies its sizes.
    pub struct Collider<'a> {
        /// Its form, and so which of the sizes apply.
        shape: ColliderShape = ColliderShape::Box,
        /// The full extent along each axis.
        size: [f32; 3] = [1.0; 3],
        /// Its centre, from the entity.
        offset: [f32; 3],
        /// From the centre, or from the axis.
        radius: f32 = 0.5,
        /// From end to end.
        height: f32 = 1.0,
        /// The model that gives its triangles or its bounds.
        model: Option<&'a str>,
        /// Whether the sizes and the offset are to be taken from the bounds of `model`, or else of the primitive.
        fits_model: bool,
        /// 0 is ice.
        friction: f32 = 0.5,
        /// 0 does not bounce, and 1 loses nothing.
        restitution: f32,
        /// Whether it only reports contacts, and stops nothing.
        is_trigger: bool,
        /// Whether it starts switched on.
        is_enabled: bool = true,
    }

    /// Takes part in physics.
    pub struct RigidBody {
        /// What moves it.
        kind: BodyKind = BodyKind::Dynamic,
        /// Its mass.
        mass: f32 = 1.0,
        /// The share of its speed that it loses in a second.
        linear_damping: f32 = 0.01,
        /// The same for its spin.
        angular_damping: f32 = 0.05,
        /// Whether it falls.
        uses_gravity: bool = true,
        /// Whether it never turns.
        has_fixed_rotation: bool,
    }

    /// A source of sound.
    pub struct Audio<'a> {
        /// Its file.
        path: &'a str,
        /// 1 is as recorded.
        volume: f32 = 1.0,
        /// 2 is an octave up.
        pitch: f32 = 1.0,
        /// Whether it repeats.
        loops: bool,
        /// Whether it starts with the scene.
        plays_on_start: bool = true,
        /// Whether it is heard from where it is.
        is_positional: bool,
        /// Where that is, from the entity.
        offset: [f32; 3],
        /// It is at full volume within this distance.
        min_distance: f32 = 1.0,
        /// It is silent beyond this one.
        max_distance: f32 = 100.0,
    }

    /// A zone in which the player or other things appear.
    pub struct Spawn<'a> {
        /// Whether it starts switched on.
        is_active: bool = true,
        /// Whether the player returns here, once it has been entered.
        is_checkpoint: bool = true,
        /// Where the player appears, from the entity.
        point: [f32; 3],
        /// Its full extent along each axis.
        size: [f32; 3] = [1.0; 3],
        /// What it keeps itself stocked with.
        prefab: Option<&'a str>,
        /// The behaviour by which those are counted; may be empty.
        behavior: &'a str,
        /// The fewest that it should hold.
        least: u32 = 1,
        /// The most.
        most: u32 = 1,
        /// Whether the debug view draws it.
        is_drawn: bool = true,
    }

    /// Marks what the player steers.
    pub struct Player {
        /// Its top speed.
        movement_speed: f32 = 15.0,
        /// The strength of its jump.
        jump_force: f32 = 10.0,
        /// Scales its turning.
        look_sensitivity: f32 = 0.9,
    }

    /// Leads to another scene, when the entity's button is pressed or its trigger is entered.
    pub struct Transition<'a> {
        /// That scene's file.
        scene: &'a str,
        /// The name of the entity there at which the player arrives; may be empty.
        arrival: &'a str,
        /// The time taken to fade out.
        fade: f32,
        /// Whether it happens at once.
        is_triggered: bool,
    }
}
