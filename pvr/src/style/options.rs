//! The choices in a [`Style`](super::Style). The values are the hardware's.

/// Which triangles to leave out, by the way they turn on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// Draw both sides.
    None = 0,
    /// Leave out those that run anticlockwise.
    CounterClockwise = 2,
    /// Leave out those that run clockwise: the backs of a converted mesh.
    Clockwise = 3,
}

/// When a pixel replaces the one already there. Cut-out and sorted translucent polygons always use `NearerOrEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthTest {
    /// Under no condition.
    Never = 0,
    /// If it is further away.
    Further = 1,
    /// If it has just the same depth.
    Equal = 2,
    /// If it is not nearer.
    FurtherOrEqual = 3,
    /// If it is nearer.
    Nearer = 4,
    /// If it has another depth.
    NotEqual = 5,
    /// If it is not further away.
    NearerOrEqual = 6,
    /// Whatever its depth.
    Always = 7,
}

/// What a colour is multiplied by in a [`Blend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// Nothing of it is left.
    Zero = 0,
    /// It stays as it is.
    One = 1,
    /// The other of the two colours.
    OtherColor = 2,
    /// One less the other colour.
    InverseOtherColor = 3,
    /// The new pixel's alpha.
    SourceAlpha = 4,
    /// One less the new pixel's alpha.
    InverseSourceAlpha = 5,
    /// The alpha of what lies behind.
    DestinationAlpha = 6,
    /// One less the alpha of what lies behind.
    InverseDestinationAlpha = 7,
}

/// How a translucent pixel is mixed with what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// It covers that in proportion to its alpha, like glass.
    Alpha,
    /// It is added in proportion to its alpha, like fire.
    Add,
    /// It multiplies that, like a shadow.
    Multiply,
    /// The new pixel times the first factor is added to what lies behind times the second.
    Factors(Factor, Factor),
}

impl Blend {
    #[inline]
    pub(super) const fn bits(self) -> u32 {
        let (source, destination) = match self {
            Self::Alpha => (Factor::SourceAlpha, Factor::InverseSourceAlpha),
            Self::Add => (Factor::SourceAlpha, Factor::One),
            Self::Multiply => (Factor::OtherColor, Factor::Zero),
            Self::Factors(source, destination) => (source, destination),
        };
        (source as u32) << 29 | (destination as u32) << 26
    }
}

/// How a texture is read between its texels. A texture with mipmaps uses the nearest of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel is used.
    Nearest = 0,
    /// The nearest four are mixed.
    Bilinear = 1,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    Repeat = 0,
    /// Its mirror image.
    Mirror = 4,
    /// The edge's texels.
    Clamp = 1,
}

/// What a texel does to the vertices' colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// It takes that colour's place.
    Replace = 0,
    /// It covers that colour in proportion to its alpha, like a sticker. The vertices' alpha is kept.
    Decal = 2,
    /// It multiplies that colour and its alpha.
    Multiply = 3,
}

/// How much of [the fog's colour](crate::Gpu::set_fog_color) a pixel takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fog {
    /// What [the table](crate::Gpu::set_fog_table) gives for its distance.
    Table = 0,
    /// The alpha of the vertices' [highlight](crate::Vertex::highlight). This needs a texture, and turns highlights on.
    Vertex = 1,
    /// None of it.
    None = 2,
}
