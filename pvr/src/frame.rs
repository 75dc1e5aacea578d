//! A frame while it is being filled.

use core::marker::PhantomData;

use dc_hal::store_queue::Writer;

use crate::accelerator::{self, END_OF_LIST};
use crate::batch::Allowance;
use crate::header::{Place, SHADOWED, SHORT_UV, TEXTURED, TWO_VOLUMES};
use crate::list::{self, Before, Kind, List, Opaque, Polygons, Volumes};
use crate::renderer::Needs;
use crate::target::Target;
use crate::vertex::{Dual, Encode, StripVertex};
use crate::{Affects, Batch, Clip, Error, Gpu, Image, Sprites, Style, Texture, Vertex, volume};

/// A picture in the making, with the list `L` open.
///
/// The hardware takes each list once, so a frame moves through [the lists](crate::list) in order, skipping any, and
/// cannot go back:
///
/// ```compile_fail,E0277
/// # fn draw(gpu: &mut dc_pvr::Gpu) {
/// gpu.frame().translucent().cut_out();
/// # }
/// ```
///
/// A frame that is dropped without [`commit`](Self::commit) is never shown.
#[derive(Debug)]
#[must_use = "a frame is shown only if it is committed"]
pub struct Frame<'g, L: List = Opaque> {
    lists: Lists<'g>,
    open: PhantomData<L>,
}

impl<'g> Frame<'g, Opaque> {
    /// The accelerator must have begun.
    pub(crate) fn new(gpu: &'g mut Gpu, target: Target) -> Self {
        let (allowance, needs) = (Allowance::new(gpu.vertex_limit()), Needs::default());
        let lists = Lists { gpu, target, open: Some(Kind::Opaque), has_header: false, clip_mode: 0, allowance, needs };
        Self { lists, open: PhantomData }
    }

    /// Darkens the whole frame, from 0 for not at all to 255 for black. Call it before drawing.
    ///
    /// A translucent cover would cost the PowerVR 3 ms. This is free, because it is black [fog](crate::Fog) on every
    /// polygon, but the frame can have no other.
    pub fn darken(&mut self, darkness: u8) {
        self.lists.needs.darkness = darkness;
    }
}

impl<'g, L: List> Frame<'g, L> {
    /// Closes the open list and opens the cut-out one.
    pub fn cut_out(self) -> Frame<'g, list::CutOut>
    where
        L: Before<list::CutOut>,
    {
        self.advance()
    }

    /// Closes the open list and opens that of the volumes for opaque and cut-out polygons.
    pub fn opaque_volumes(self) -> Frame<'g, list::OpaqueVolumes>
    where
        L: Before<list::OpaqueVolumes>,
    {
        self.advance()
    }

    /// Closes the open list and opens the translucent one.
    pub fn translucent(self) -> Frame<'g, list::Translucent>
    where
        L: Before<list::Translucent>,
    {
        self.advance()
    }

    /// Closes the open list and opens that of the volumes for translucent polygons.
    pub fn translucent_volumes(self) -> Frame<'g, list::TranslucentVolumes>
    where
        L: Before<list::TranslucentVolumes>,
    {
        self.advance()
    }

    /// The width and height, in pixels, of the screen or texture that it is for.
    pub fn size(&self) -> [u32; 2] {
        self.lists.target.size
    }

    /// How many more vertices it has room for.
    pub fn vertices_left(&self) -> usize {
        self.lists.allowance.left().unwrap_or(0)
    }

    /// Confines what is drawn from now on, in this list and later ones.
    pub fn set_clip(&mut self, clip: Clip) {
        let (mode, rectangle) = clip.encode();
        let (place, mut input, ..) = self.lists.open(L::KIND);
        // The accelerator lists a polygon only when the next header comes, and in that header's mode.
        place.send_blank(&mut input);
        if let Some(rectangle) = rectangle {
            input.send_words(rectangle);
        }
        self.lists.clip_mode = mode;
    }

    /// [`Gpu::load_texture`], for a texture that turns out to be needed in the middle of a frame.
    pub fn load_texture(&mut self, image: &Image<'_>) -> Result<Texture, Error> {
        self.lists.gpu.load_texture(image)
    }

    /// Sleeps until the previous frame is on the screen, starts to render this one, and returns.
    ///
    /// A loop that commits frames therefore runs once for each vertical blank, if it is quick enough. A frame for a
    /// texture waits only for the renderer. After an error this frame is dropped, the screen keeps its picture, and the
    /// next frame starts afresh.
    pub fn commit(mut self) -> Result<(), Error> {
        let lists = &mut self.lists;
        lists.close_until(None);
        lists.gpu.commit(&lists.target, &lists.needs, lists.allowance.left())
    }

    fn advance<Next: List>(mut self) -> Frame<'g, Next> {
        self.lists.close_until(Some(Next::KIND));
        Frame { lists: self.lists, open: PhantomData }
    }
}

impl<L: Polygons> Frame<'_, L> {
    /// Starts strips of one style, and of one [kind of vertex](crate::vertex), in the open list.
    #[inline(always)]
    pub fn draw<C, U>(&mut self, style: &Style<'_>) -> Batch<'_, Vertex<C, U>>
    where
        Vertex<C, U>: StripVertex,
    {
        self.start_strips([style; 2])
    }

    /// Starts strips that have a second style where a [volume](Self::volume) affects them.
    ///
    /// That changes the texture, its sampling, the colour, fog and blending; the rest comes from `plain`. Both are
    /// textured if `plain` is, with its texture if `affected` has none. A frame cannot have both these and
    /// [shadows](Style::with_shadows).
    #[inline(always)]
    pub fn draw_dual<C, U>(&mut self, plain: &Style<'_>, affected: &Style<'_>) -> Batch<'_, Dual<C, U>>
    where
        Dual<C, U>: StripVertex,
    {
        self.start_strips([plain, &affected.with_texture(affected.texture().or(plain.texture()))])
    }

    /// Starts sprites of one style in the open list.
    #[inline(always)]
    pub fn sprites(&mut self, style: &Style<'_>) -> Sprites<'_> {
        let flags = style.flags(TEXTURED | SHORT_UV);
        let (place, input, allowance, needs) = self.lists.open(L::KIND);
        note_needs(needs, flags, style);
        let mut sprites = Sprites { input, allowance, header: place.sprite_header(flags, style) };
        sprites.set_color(style.color);
        sprites
    }

    #[inline(always)]
    fn start_strips<V: Encode>(&mut self, styles: [&Style<'_>; 2]) -> Batch<'_, V> {
        let flags = styles[0].flags(V::FLAGS);
        let (place, mut input, allowance, needs) = self.lists.open(L::KIND);
        note_needs(needs, flags, styles[0]);
        if V::FLAGS & TWO_VOLUMES != 0 {
            note_needs(needs, flags, styles[1]);
        }
        place.send_strips(flags, styles, &mut input);
        Batch::new(input, allowance, flags & TEXTURED != 0)
    }
}

impl<L: Volumes> Frame<'_, L> {
    /// Adds a closed shape, whose triangles have an x, y and depth for each corner, and may face either way.
    ///
    /// It darkens polygons [with shadows](Style::with_shadows), or gives [dual](Self::draw_dual) ones their second
    /// style. A point is inside if an odd number of the triangles lie in front of it. Each counts as three vertices.
    pub fn volume(&mut self, affects: Affects, triangles: &[[[f32; 3]; 3]]) {
        self.volume_with(affects, triangles, |&triangle| triangle);
    }

    /// The same, with a triangle for each item.
    #[inline(always)]
    pub fn volume_with<T>(&mut self, affects: Affects, items: &[T], triangle: impl FnMut(&T) -> [[f32; 3]; 3]) {
        if !items.is_empty() && self.lists.allowance.take(items.len(), 3) {
            let (place, mut input, ..) = self.lists.open(L::KIND);
            volume::send(place, affects, items, triangle, &mut input);
        }
    }
}

#[inline(always)]
fn note_needs(needs: &mut Needs, flags: u32, style: &Style<'_>) {
    if flags & TWO_VOLUMES != 0 {
        needs.two_volumes = true;
    } else if flags & SHADOWED != 0 {
        needs.shadows = true;
    }
    if let Some(texture) = style.texture().filter(|_| flags & TEXTURED != 0) {
        needs.strides |= texture.stride_bit();
    }
}

#[derive(Debug)]
struct Lists<'g> {
    gpu: &'g mut Gpu,
    target: Target,
    open: Option<Kind>,
    has_header: bool,
    clip_mode: u32,
    allowance: Allowance,
    needs: Needs,
}

impl Lists<'_> {
    /// The caller must send a header.
    #[inline(always)]
    fn open(&mut self, list: Kind) -> (Place, Writer<'_>, &mut Allowance, &mut Needs) {
        self.has_header = true;
        // SAFETY: the accelerator has begun, and an allowance that fits in video memory is under 7 MiB of records.
        let input = unsafe { accelerator::input(self.gpu.store_queues()) };
        (
            Place { list, clip_mode: self.clip_mode, is_darkened: self.needs.darkness != 0 },
            input,
            &mut self.allowance,
            &mut self.needs,
        )
    }

    fn close_until(&mut self, wanted: Option<Kind>) {
        // SAFETY: the accelerator has begun, and this sends ten records at most.
        let mut input = unsafe { accelerator::input(self.gpu.store_queues()) };
        while let Some(list) = self.open.filter(|_| self.open != wanted) {
            // Only a header opens a list, and ending one that is not open raises no event.
            if !self.has_header {
                Place { list, clip_mode: self.clip_mode, is_darkened: false }.send_blank(&mut input);
            }
            input.send_words(END_OF_LIST);
            (self.open, self.has_header) = (list.next(), false);
        }
    }
}

impl Drop for Lists<'_> {
    fn drop(&mut self) {
        if self.open.is_some() {
            self.close_until(None);
            // An error means only that the frame cannot be shown, and nobody wants it shown.
            _ = self.gpu.end_lists();
        }
    }
}
