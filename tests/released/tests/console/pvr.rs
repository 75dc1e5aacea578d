//! `dc-pvr`, as released.

use dc_boot::testing::observe;
use dc_hal::Peripherals;
use dc_hal::dma::Buffer;
use dc_pvr::vertex::{Dual, ShortUv};
use dc_pvr::{
    Affects, Blend, Cable, Clip, Color, ColorDepth, Combine, Config, Control, Cull, DepthTest, Error, Factor, Filter,
    Fog, FogTable, Frame, Framebuffer, Gpu, Image, Layout, PaletteFormat, PixelFormat, Resolution, Sorting, Sprite,
    Style, Television, Texture, Tiles, Vertex, Wrap, Yuv420, list,
};

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const SMALL: Config = Config::new().with_resolution(Resolution::Low).with_vertices(100).with_tile_entries(1000);

/// The tile in that column of the top row.
fn square(column: u32, color: Color) -> [Vertex; 4] {
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
        .map(|[u, v]| Vertex::new(32.0 * (column as f32 + u), 32.0 * v, 1.0).with_uv([u, v]).with_color(color))
}

/// Looks at the middle of each tile of a 320×240 picture's top row, where the simulator can.
#[track_caller]
fn assert_top_row(colors: &[Color]) {
    for (column, color) in colors.iter().enumerate() {
        if let Some(pixel) = observe(&alloc::format!("screen pixel {} 32", 64 * column + 32)) {
            assert_eq!(pixel, alloc::format!("{:06x}", color.0 & 0xFF_FFFF), "column {column}");
        }
    }
}

#[dc_boot::test(machine = "cable=vga")]
fn a_frame_shows_each_list(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, SMALL.with_color_depth(ColorDepth::Rgb888))?;
    let mode = gpu.mode();
    assert_eq!((mode.cable(), mode.television(), mode.refresh_rate()), (Cable::Vga, None, 60));
    assert_eq!((mode.width(), mode.height(), mode.is_interlaced()), (320, 240, false));
    gpu.set_background(BLUE);
    gpu.set_sorting(Sorting::AsDrawn);
    let indexed = Image::from_layout(Layout::twiddled(PixelFormat::Palette8, 8, 8)?, &[1; 64], &[[255; 4]; 2])?;
    let (texture, palette) = (gpu.load_texture(&indexed)?, gpu.create_palette(PixelFormat::Palette8, &[RED; 2])?);
    palette.set(1, &[GREEN]);

    let mut frame: Frame<'_, list::Opaque> = gpu.frame();
    frame.draw(&Style::new()).strip(&square(0, RED));
    frame.draw(&Style::new().with_cull(Cull::Clockwise)).strip(&square(1, RED));
    assert_eq!((frame.size(), frame.vertices_left()), ([320, 240], 92));
    let mut frame = frame.cut_out();
    let textured = Style::new().with_texture(&texture).with_palette(&palette).with_filter(Filter::Nearest);
    frame.sprites(&textured).sprite(&Sprite::new([64.0, 0.0], [32.0; 2], 1.0));
    let mut frame = frame.translucent();
    frame.draw(&Style::new().with_blend(Blend::Add)).strip(&square(3, RED));
    frame.commit()?;
    gpu.finish()?;
    gpu.wait_for_vblank()?;

    assert_top_row(&[RED, BLUE, GREEN, Color::rgb(255, 0, 255)]);
    let statistics = gpu.statistics();
    assert_eq!((statistics.frames, statistics.dropped, statistics.vertices), (1, 0, 16));
    assert!(gpu.is_finished() && gpu.vblanks() > 0);
    Ok(())
}

#[dc_boot::test]
fn textures_take_memory_and_mistakes_are_errors(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, SMALL)?;
    let (free, image) = (gpu.free_texture_memory(), Image::new(PixelFormat::Rgb565, 16, 8, &[0xFF; 256])?);
    let upload = gpu.start_load(Buffer::from_slice(&image.to_bytes()).unwrap()).map_err(|(error, _)| error)?;
    let (mut texture, _file): (Texture, Buffer) = upload.wait()?;
    assert_eq!((texture.width(), texture.height(), texture.format()), (16, 8, PixelFormat::Rgb565));
    assert_eq!((texture.uv_extent(), gpu.free_texture_memory()), ([1.0; 2], free - 256));
    gpu.update_texture(&mut texture, &[0; 256])?;
    assert!(matches!(gpu.update_texture(&mut texture, &[0; 32]), Err(Error::Unsuitable(_))));
    assert!(matches!(gpu.start_load(Buffer::default()), Err((Error::Format(_), _))));

    let largest = Layout::twiddled(PixelFormat::Rgb565, 1024, 1024)?;
    let [_kept @ .., last] = [(); 4].map(|()| gpu.create_texture(largest));
    assert!(matches!(last, Err(Error::OutOfVideoMemory { wanted: 0x20_0000, .. })));

    let mut frame = gpu.frame();
    frame.draw(&Style::new()).strip_with(&[(); 101], |()| Vertex::new(0.0, 0.0, 1.0));
    assert_eq!(frame.commit(), Err(Error::TooManyVertices { limit: gpu.vertex_limit() }));

    let (video, queues) = gpu.free();
    assert_eq!(Gpu::new(video, queues, Config::new().with_vertices(1 << 20)).err(), Some(Error::BuffersTooLarge));
    Ok(())
}

#[dc_boot::test(machine = "cable=vga")]
fn a_framebuffer_shows_what_the_processor_draws(console: Peripherals) -> Result<(), Error> {
    let mut screen = Framebuffer::new(console.video, console.store_queues, SMALL.with_color_depth(ColorDepth::Rgb888))?;
    screen.clear(BLUE);
    screen.fill([0, 0], [32, 32], RED);
    screen.set_pixel([48, 16], GREEN);
    screen.draw([80, 16], 1, &[Color::WHITE]);
    assert!(screen.copy_page(&[0; 4]).is_err());
    screen.flip()?;
    assert_top_row(&[RED, GREEN, Color::WHITE, BLUE]);
    Ok(())
}

#[test]
fn colors_and_coordinates_are_packed() {
    assert_eq!((Color::rgba(1, 2, 3, 4), Color(0x0401_0203).to_rgba()), (Color(0x0401_0203), [1, 2, 3, 4]));
    assert_eq!([Color::BLACK, Color::WHITE, Color::CLEAR].map(|color| color.0), [0xFF00_0000, u32::MAX, 0]);
    assert_eq!(ShortUv::new([1.0, 0.5]), ShortUv(0x3F80_3F00));
}

/// `graphics-tests` looks at what these draw.
#[test]
fn the_rest_compiles() {
    fn draw(gpu: &mut Gpu, texture: &mut Texture, planes: &[u8]) -> Result<(), Error> {
        dc_pvr::enable_crash_screen();
        let _ = Config::default().with_television(Television::Pal60).with_palette_format(PaletteFormat::Argb1555);
        gpu.set_television(Television::of_console())?;
        gpu.set_fog_color(BLUE);
        for table in [FogTable::linear(1.0, 9.0), FogTable::exponential(4.0), FogTable::from_fn(9.0, |_| 0.5)] {
            gpu.set_fog_table(table);
        }
        gpu.set_shadow_brightness(0.25);
        gpu.set_cut_out_threshold(1);
        gpu.update_yuv(texture, &Yuv420 { y: planes, u: planes, v: planes, stride: 16 })?;
        gpu.frame_to(texture)?.commit()?;

        let style = Style::default()
            .with_texture(&*texture)
            .with_wrap(Wrap::Clamp, Wrap::Mirror)
            .with_mipmap_bias(0.5)
            .with_combine(Combine::Decal)
            .with_highlights(true)
            .with_flat_shading(true)
            .with_color(RED)
            .with_highlight_color(Color::bump_light(1.0, 0.5, 0.0))
            .with_cull(Cull::CounterClockwise)
            .with_depth_test(DepthTest::Always)
            .with_depth_write(false)
            .with_blend(Blend::Factors(Factor::One, Factor::InverseSourceAlpha))
            .with_fog(Fog::Table)
            .with_shadows(true);
        let vertex = Vertex::new(0.0, 0.0, Vertex::BACKGROUND_DEPTH).with_highlight(GREEN);
        let mut frame = gpu.frame();
        frame.darken(128);
        frame.set_clip(Clip::Inside(Tiles { first: [0, 0], last: [3, 3] }));
        frame.draw(&style).strip(&[vertex.with_float_color([1.0; 4]).without_uv(); 3]);
        frame.draw(&style).strip(&[vertex.with_intensity(0.5).with_short_uv(ShortUv::new([0.0; 2])); 3]);
        frame.draw_dual(&style, &Style::new()).strip(&[Dual { plain: vertex, affected: vertex }; 3]);
        if let Some(mut room) = frame.draw(&style).reserve(3) {
            // SAFETY: this is one whole strip of three.
            unsafe { [Control::More, Control::More, Control::Last].into_iter().for_each(|it| room.send(it, vertex)) };
        }
        let mut sprites = frame.sprites(&style);
        sprites.set_color(GREEN);
        sprites.sprite(&Sprite::from_corners([[1.0; 3]; 3]).with_uv([0.0; 2], [0.5; 2]));
        let mut frame = frame.opaque_volumes();
        frame.volume(Affects::Inside, &[[[1.0; 3]; 3]]);
        let mut frame = frame.translucent_volumes();
        frame.volume_with(Affects::Outside, &[1.0], |&depth| [[depth; 3]; 3]);
        frame.commit()
    }

    let _: fn(&mut Gpu, &mut Texture, &[u8]) -> _ = draw;
}
