//! Moves textures to video memory and sounds to sound memory, when they are first used.

use alloc::rc::Rc;
use core::any::Any;

use dc_aica::{Aica, Effect};
use dc_pvr::list::List;
use dc_pvr::{Frame, Gpu, Image, Layout};

use super::memory::{KEPT_FRAMES, Memory};
use super::record::{Slot, Stored};
use super::{Cache, Handle};
use crate::Error;
use crate::asset::{Sound, Texture};

type Loader<'a> = &'a mut dyn FnMut(&Image<'_>) -> Result<dc_pvr::Texture, dc_pvr::Error>;

impl Handle<Texture> {
    /// Gives the texture to draw with, which it uploads if that is new, unloaded or stale. Call it between frames.
    ///
    /// `None` means that it cannot be drawn in this frame, but soon can. Drop the result when the frame is committed.
    #[inline]
    pub fn prepare(&self, gpu: &mut Gpu) -> Result<Option<Rc<dc_pvr::Texture>>, Error> {
        let slot = self.slot();
        slot.current().map_or_else(|| slot.upload_making_room(gpu), |texture| Ok(Some(texture)))
    }

    /// The same within a frame. If others must make room first, that is left to the next [`Cache::update`].
    #[inline]
    pub fn prepare_in<L: List>(&self, frame: &mut Frame<'_, L>) -> Option<Rc<dc_pvr::Texture>> {
        let slot = self.slot();
        slot.current().or_else(|| slot.upload_if_room(&mut |image| frame.load_texture(image)))
    }

    /// The texture as it is in video memory. If it is absent or stale, the next [`Cache::update`] uploads it.
    #[inline]
    pub fn uploaded(&self) -> Option<Rc<dc_pvr::Texture>> {
        let slot = self.slot();
        slot.current().or_else(|| slot.postpone())
    }

    /// Says that it is about to be drawn, so that the next [`Cache::update`] uploads it.
    #[inline]
    pub fn want(&self) {
        self.uploaded();
    }
}

impl Slot<Texture> {
    #[inline]
    fn current(&self) -> Option<Rc<dc_pvr::Texture>> {
        self.record.want();
        if self.device.is_stale.get() { None } else { self.device.texture.borrow().clone() }
    }

    #[cold]
    fn postpone(&self) -> Option<Rc<dc_pvr::Texture>> {
        self.device.is_due.set(true);
        self.record.cache.0.has_due_upload.set(true);
        self.device.texture.borrow().clone()
    }

    #[cold]
    fn upload_if_room(&self, load: Loader<'_>) -> Option<Rc<dc_pvr::Texture>> {
        self.upload(load).ok().flatten().or_else(|| self.postpone())
    }

    #[cold]
    fn upload_making_room(&self, gpu: &mut Gpu) -> Result<Option<Rc<dc_pvr::Texture>>, Error> {
        let (record, cache) = (&self.record, &self.record.cache);
        if self.data.borrow().is_none() {
            let outcome = record.check();
            record.request_bytes();
            return outcome.map(|()| None);
        }
        let cause = loop {
            let Err(cause) = self.upload(&mut |image| gpu.load_texture(image)) else { return Ok(self.current()) };
            let has_more_room = match cause {
                dc_pvr::Error::OutOfVideoMemory { .. } | dc_pvr::Error::OutOfPalettes
                    if record.held(Memory::Video) > 0 =>
                {
                    self.unload(Memory::Video);
                    true
                }
                dc_pvr::Error::OutOfVideoMemory { .. } => cache.unload_oldest(Memory::Video),
                dc_pvr::Error::OutOfPalettes => cache.unload_oldest_of(Memory::Video, &has_palette),
                _ => return Err(Error::new(&record.path, cause)),
            };
            if !has_more_room {
                break cause;
            }
        };
        // When the view has just changed, the last frame's textures are about to become free to unload.
        let frame = cache.0.frame.get();
        let first_refusal = self.device.first_refusal.get().unwrap_or(frame);
        let may_free = |stored: Rc<dyn Stored>| stored.record().held(Memory::Video) > 0 && stored.record().age() == 1;
        let waits = frame.wrapping_sub(first_refusal) < KEPT_FRAMES && cache.assets().any(may_free);
        self.device.first_refusal.set(waits.then_some(first_refusal));
        if waits { Ok(None) } else { Err(Error::new(&record.path, cause)) }
    }

    fn upload(&self, load: Loader<'_>) -> Result<Option<Rc<dc_pvr::Texture>>, dc_pvr::Error> {
        let Some(data) = self.data.borrow().clone() else { return Ok(None) };
        let needed = data.layout.data_len();
        let spare = self.record.cache.spare(Memory::Video).saturating_add(self.record.held(Memory::Video));
        if spare < needed {
            return Err(dc_pvr::Error::OutOfVideoMemory { wanted: needed, largest_free: spare });
        }
        let texture = data.with_image(|image| load(image))?;
        let mut place = self.device.texture.borrow_mut();
        // Reusing the `Rc` spares a canvas that changes in every frame an allocation.
        match place.as_mut().and_then(Rc::get_mut) {
            Some(old) => *old = texture,
            None => *place = Some(Rc::new(texture)),
        }
        self.device.is_stale.set(false);
        self.device.first_refusal.set(None);
        self.record.hold(Memory::Video, needed);
        if self.record.has_file {
            self.unload(Memory::Ram);
        }
        Ok(place.clone())
    }
}

fn as_texture(stored: &dyn Stored) -> Option<&Slot<Texture>> {
    <dyn Any>::downcast_ref(stored)
}

fn has_palette(stored: &dyn Stored) -> bool {
    as_texture(stored).and_then(|slot| slot.device.info.get()).is_some_and(|info| info.format.palette_len() > 0)
}

impl Cache {
    /// Makes a texture that is no asset's, for which assets make room.
    pub(crate) fn create_texture(&self, gpu: &mut Gpu, layout: Layout) -> Result<dc_pvr::Texture, dc_pvr::Error> {
        loop {
            match gpu.create_texture(layout) {
                Err(dc_pvr::Error::OutOfVideoMemory { .. }) if self.unload_oldest(Memory::Video) => {}
                outcome => return outcome,
            }
        }
    }

    pub(super) fn upload_due(&self, gpu: &mut Gpu) {
        if !self.0.has_due_upload.take() {
            return;
        }
        for stored in self.assets() {
            let Some(slot) = as_texture(&*stored).filter(|slot| slot.device.is_due.take()) else { continue };
            if slot.current().is_none()
                && let Err(error) = slot.upload_making_room(gpu)
            {
                self.report(error);
            }
        }
    }
}

impl Handle<Sound> {
    /// Gives an effect to play, which it uploads if need be. `None` while it is being filled.
    pub(crate) fn upload(&self, aica: &mut Aica) -> Result<Option<dc_aica::Sound>, Error> {
        let slot = self.slot();
        let (record, about) = (&slot.record, |cause: dc_aica::Error| Error::new(self.path(), cause));
        record.want();
        if let Some(sound) = &*slot.device.sound.borrow() {
            return Ok(Some(sound.clone()));
        }
        let Some(data) = self.get() else { return Ok(None) };
        let effect = Effect::parse(&data.file).map_err(|cause| about(cause.into()))?;
        let wanted = data.file.len();
        if !record.cache.fit_budget(Memory::Sound, wanted) {
            return Err(about(dc_aica::Error::OutOfMemory { wanted, largest_free: record.cache.spare(Memory::Sound) }));
        }
        let sound = record.cache.with_sound_memory(&mut || aica.load(&effect)).map_err(about)?;
        slot.device.sound.replace(Some(sound.clone()));
        record.hold(Memory::Sound, wanted);
        slot.unload(Memory::Ram);
        Ok(Some(sound))
    }

    /// Keeps it from being unloaded in this frame and the next.
    pub(crate) fn keep(&self) {
        self.slot().record.want();
    }
}

impl Cache {
    /// Repeats something that needs sound memory, for as long as an effect can make room for it.
    pub(crate) fn with_sound_memory<T>(
        &self,
        attempt: &mut dyn FnMut() -> Result<T, dc_aica::Error>,
    ) -> Result<T, dc_aica::Error> {
        loop {
            match attempt() {
                Err(dc_aica::Error::OutOfMemory { .. }) if self.unload_oldest(Memory::Sound) => {}
                outcome => return outcome,
            }
        }
    }
}
