//! What an entity looks like.

use alloc::boxed::Box;

use dc_pvr::Color;

use crate::asset::{Model, Texture};
use crate::cache::{Handle, Region};

/// A component that shows a model at its entity. An [`Animator`](crate::animation::Animator) beside it poses the model.
#[derive(Clone, Debug)]
#[must_use]
pub struct Visual {
    /// What it shows. Nothing is drawn while that is loading.
    pub model: Handle<Model>,
    /// Multiplies its colours. An alpha below 255 makes it translucent.
    pub tint: Color,
    /// Is added to its colours whatever the light, as for the flash of a hit.
    pub emission: Color,
    /// Whether it is drawn.
    pub is_visible: bool,
    /// Whether lights leave it as it is.
    pub is_unlit: bool,
    /// Whether it has a shadow. If so, no shadow darkens it, so that its own cannot.
    pub casts_shadow: bool,
    /// The one node of the model whose mesh it shows, with the entity standing in for that node.
    pub node: Option<u16>,
    pub(super) overrides: Option<Box<Overrides>>,
}

/// Few entities have any, and a small component is quicker to cull.
#[derive(Clone, Debug, Default)]
pub(super) struct Overrides {
    pub texture: Option<Region>,
    pub material: Option<Material>,
}

impl Visual {
    /// Shows a whole model as it is.
    pub fn new(model: Handle<Model>) -> Self {
        Self {
            model,
            tint: Color::WHITE,
            emission: Color::BLACK,
            is_visible: true,
            is_unlit: false,
            casts_shadow: false,
            node: None,
            overrides: None,
        }
    }

    /// Sets [`tint`](Self::tint).
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`emission`](Self::emission).
    pub fn with_emission(self, emission: Color) -> Self {
        Self { emission, ..self }
    }

    /// Sets [`is_unlit`](Self::is_unlit).
    pub fn unlit(self) -> Self {
        Self { is_unlit: true, ..self }
    }

    /// Sets [`node`](Self::node).
    pub fn with_node(self, node: u16) -> Self {
        Self { node: Some(node), ..self }
    }

    /// Gives every part a texture, or a region of an atlas, in place of its own.
    pub fn with_texture(mut self, texture: impl Into<Region>) -> Self {
        self.set_texture(Some(texture.into()));
        self
    }

    /// Gives every part one material in place of its own.
    pub fn with_material(mut self, material: Material) -> Self {
        self.set_material(Some(material));
        self
    }

    /// Changes what [`with_texture`](Self::with_texture) sets. `None` brings back the materials' own.
    pub fn set_texture(&mut self, texture: Option<Region>) {
        self.overrides.get_or_insert_default().texture = texture;
    }

    /// Changes what [`with_material`](Self::with_material) sets. `None` brings back the model's own.
    pub fn set_material(&mut self, material: Option<Material>) {
        self.overrides.get_or_insert_default().material = material;
    }
}

/// What a surface looks like. The default is white, opaque, lit and one-sided.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Multiplies the texture and the vertices' colours.
    pub color: Color,
    /// Is added whatever the light.
    pub emission: Color,
    /// It repeats beyond its edges.
    pub texture: Option<Handle<Texture>>,
    /// How much shows through it.
    pub surface: Surface,
    /// Whether its back is drawn too.
    pub is_double_sided: bool,
    /// Whether lights leave it as it is.
    pub is_unlit: bool,
    /// Whether its texture is drawn without filtering.
    pub is_pixelated: bool,
}

impl Material {
    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`emission`](Self::emission).
    #[must_use]
    pub fn with_emission(self, emission: Color) -> Self {
        Self { emission, ..self }
    }

    /// Sets [`texture`](Self::texture).
    #[must_use]
    pub fn with_texture(self, texture: Handle<Texture>) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Sets [`surface`](Self::surface).
    #[must_use]
    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// Sets [`is_double_sided`](Self::is_double_sided).
    #[must_use]
    pub fn double_sided(self) -> Self {
        Self { is_double_sided: true, ..self }
    }

    /// Sets [`is_unlit`](Self::is_unlit).
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { is_unlit: true, ..self }
    }

    /// Sets [`is_pixelated`](Self::is_pixelated).
    #[must_use]
    pub fn pixelated(self) -> Self {
        Self { is_pixelated: true, ..self }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            emission: Color::BLACK,
            texture: None,
            surface: Surface::Opaque,
            is_double_sided: false,
            is_unlit: false,
            is_pixelated: false,
        }
    }
}

/// How much shows through a [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Surface {
    /// Nothing, whatever its alpha.
    Opaque,
    /// Everything where its alpha is below one half, and nothing elsewhere.
    CutOut,
    /// As much as its alpha says, like glass.
    Translucent,
    /// Everything, with its own colour added, like fire.
    Additive,
}
