//! What playing, changing scenes and running short do to memory.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_engine::ErrorKind;
use dc_engine::asset::Asset;
use dc_engine::boot::{allocation_count, free_heap_memory};
use dc_engine::prelude::*;
use dc_engine::pvr::{Layout, PixelFormat};

use crate::assets::core as assets;
use crate::rooms::{self, Turret, play};

/// Each block and each gap has a header, and gaps come and go. A hundred changes that each lost a byte would lose more.
const HEAP_SLACK: usize = 96;

fn free_memory(engine: &Engine) -> [usize; 3] {
    [free_heap_memory(), engine.gpu.free_texture_memory(), engine.audio.statistics().memory_free]
}

fn visit_both_rooms(engine: &mut Engine) -> Result<[[usize; 3]; 2], Error> {
    let mut free = [[0; 3]; 2];
    for (room, free) in [assets::CELLAR_CHSCENE, assets::HALL_CHSCENE].into_iter().zip(&mut free) {
        engine.go_to(room);
        // The last room's sounds take six frames to fade.
        play(engine, 9)?;
        *free = free_memory(engine);
    }
    Ok(free)
}

#[dc_engine::test(timeout = 120)]
fn scene_changes_leave_memory_as_it_was_and_a_steady_frame_allocates_nothing(
    console: Peripherals,
) -> Result<(), Error> {
    let changes = if crate::pads::IS_SOAK { 100 } else { 2 };
    let mut engine = rooms::start(console)?;
    // Lists keep the room that they have grown to.
    visit_both_rooms(&mut engine)?;
    visit_both_rooms(&mut engine)?;
    let [cellar, before] = visit_both_rooms(&mut engine)?;
    assert!(cellar[1] != before[1] && cellar[2] != before[2], "the rooms' assets come and go: {cellar:?}, {before:?}");
    let mut after = before;
    for _ in 0..changes / 2 {
        [_, after] = visit_both_rooms(&mut engine)?;
    }
    println!("free RAM, video and sound memory: {before:?}, and after {changes} changes {after:?}");
    assert_eq!(after[1..], before[1..]);
    assert!(after[0].abs_diff(before[0]) <= HEAP_SLACK);

    let guard = engine.world.find("guard").unwrap();
    let frame = |engine: &mut Engine| {
        let frames = engine.clock.frames();
        engine.gui.text([40.0, 40.0], format_args!("frame {frames}"));
        engine.draw()
    };
    (0..4).try_for_each(|_| frame(&mut engine))?;
    let (allocations, fired) = (allocation_count(), engine.world.behavior_mut::<Turret>(guard).unwrap().fired);
    (0..8).try_for_each(|_| frame(&mut engine))?;
    assert_eq!(allocation_count(), allocations);
    assert!(allocations > 0 && engine.world.behavior_mut::<Turret>(guard).unwrap().fired > fired);
    Ok(())
}

#[dc_engine::test]
fn a_missing_asset_or_exhausted_memory_names_the_asset(console: Peripherals) -> Result<(), Error> {
    let mut engine = rooms::start(console)?;
    let bystander = engine.world.spawn(());
    let error = engine.load_scene(Asset::new("core/attic.dcscene")).unwrap_err().to_string();
    assert!(error.starts_with("core/attic.dcscene: no such file"), "{error}");
    assert!(engine.world.contains(bystander));

    // Beyond the 256 KiB that assets never take, this leaves plenty for all but the texture, which has 128 KiB.
    let mut ballast: Vec<Vec<u8>> = Vec::with_capacity(256);
    let margin: Vec<u8> = Vec::with_capacity((256 + 96) << 10);
    for size in [1 << 20, 16 << 10] {
        ballast.extend(core::iter::from_fn(|| {
            let mut block = Vec::new();
            block.try_reserve_exact(size).ok().map(|()| block)
        }));
    }
    drop(core::hint::black_box(margin));
    let error = engine.load_scene(assets::GALLERY_CHSCENE).unwrap_err();
    assert_eq!(error.subject(), "core/gallery.dcscene: core/large.dctex", "{error}");
    assert!(matches!(error.kind(), ErrorKind::OutOfMemory(_)), "{error}");
    drop(ballast);

    engine.load_scene(assets::GALLERY_CHSCENE)?;
    let layout = Layout::rows(PixelFormat::Rgb565, 128, 128).unwrap();
    let ballast: Vec<_> = core::iter::from_fn(|| engine.gpu.create_texture(layout).ok()).collect();
    let error = play(&mut engine, 3).unwrap_err().to_string();
    assert!(error.starts_with("core/large.dctex: a texture needs"), "{error}");
    drop(ballast);
    Ok(())
}
