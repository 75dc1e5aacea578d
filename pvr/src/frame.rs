//! A frame while it is being filled.

use core::marker::PhantomData;

use crate::accelerator::{self, END_OF_LIST};
use crate::batch::Allowance;
use crate::list::{CutOut, Kind, List, Opaque, Translucent};
use crate::{Batch, Error, Gpu, Style};

/// A picture in the making, with the list `L` open.
///
/// The hardware takes each list once, so a frame moves from [`Opaque`] to [`CutOut`] to [`Translucent`], skipping any,
/// and cannot go back:
///
/// ```compile_fail,E0382
/// # fn draw(gpu: &mut dc_pvr::Gpu, style: &dc_pvr::Style) {
/// let mut opaque = gpu.frame();
/// let translucent = opaque.translucent();
/// opaque.draw(style);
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
    pub(crate) fn new(gpu: &'g mut Gpu, vertices: usize) -> Self {
        let lists = Lists { gpu, open: Some(Kind::Opaque), has_header: false, allowance: Allowance::new(vertices) };
        Self { lists, open: PhantomData }
    }

    /// Closes the opaque list and opens the cut-out one.
    pub fn cut_out(self) -> Frame<'g, CutOut> {
        self.advance()
    }

    /// Closes the opaque list and opens the translucent one.
    pub fn translucent(self) -> Frame<'g, Translucent> {
        self.advance()
    }
}

impl<'g> Frame<'g, CutOut> {
    /// Closes the cut-out list and opens the translucent one.
    pub fn translucent(self) -> Frame<'g, Translucent> {
        self.advance()
    }
}

impl<'g, L: List> Frame<'g, L> {
    /// Starts polygons of one style in the open list.
    #[inline(always)]
    pub fn draw(&mut self, style: &Style<'_>) -> Batch<'_> {
        let header = style.header(L::KIND);
        self.lists.has_header = true;
        // SAFETY: the accelerator has begun, and an allowance that fits in video memory is under 4 MiB of records.
        let input = unsafe { accelerator::input(self.lists.gpu.store_queues()) };
        Batch::new(input, header, &mut self.lists.allowance)
    }

    /// Sleeps until the previous frame is on the screen, starts to render this one, and returns.
    ///
    /// A loop that commits frames therefore runs once for each vertical blank, if it is quick enough. After an error
    /// this frame is dropped, the screen keeps its picture, and the next frame starts afresh.
    pub fn commit(mut self) -> Result<(), Error> {
        self.lists.close_until(None);
        self.lists.gpu.end_lists()?;
        if self.lists.allowance.is_exceeded() {
            return Err(Error::TooManyVertices { limit: self.lists.gpu.vertex_limit() });
        }
        self.lists.gpu.render()
    }

    fn advance<Next: List>(mut self) -> Frame<'g, Next> {
        self.lists.close_until(Some(Next::KIND));
        Frame { lists: self.lists, open: PhantomData }
    }
}

#[derive(Debug)]
struct Lists<'g> {
    gpu: &'g mut Gpu,
    open: Option<Kind>,
    has_header: bool,
    allowance: Allowance,
}

impl Lists<'_> {
    fn close_until(&mut self, wanted: Option<Kind>) {
        // SAFETY: the accelerator has begun, and this sends six records at most.
        let mut input = unsafe { accelerator::input(self.gpu.store_queues()) };
        while let Some(list) = self.open.filter(|_| self.open != wanted) {
            // Only a header opens a list, and ending one that is not open raises no event.
            if !self.has_header {
                input.send_words(Style::new().header(list));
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
