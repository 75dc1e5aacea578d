//! Every format, every way of filling a texture, and rendering to one.

use alloc::{vec, vec::Vec};
use core::f32::consts::{FRAC_PI_2, PI};

use dc_formats::texture::{pack_bump, pack_yuv};
use dc_hal::{Peripherals, dma::Buffer};
use dc_pvr::PixelFormat::*;
use dc_pvr::{Color, Error, Gpu, Image, Layout, PaletteFormat, Sprite, Style, Texture, Vertex, Yuv420};

use crate::card::*;

fn yuv(color: Color) -> [u16; 2] {
    let [red, green, blue, _] = color.to_rgba();
    pack_yuv([[red, green, blue]; 2])
}

/// A `.dctex` file of [`QUARTERS`], compressed if `codes` is not 0.
fn file(layout: Layout, codes: usize) -> Vec<u8> {
    let format = layout.format();
    let data = arrange(layout, |quarter, x| match format {
        Palette4 | Palette8 => (format.palette_len() - 4 + quarter) as u16,
        Yuv422 => yuv(QUARTERS[quarter])[x as usize % 2],
        _ => format.pack(QUARTERS[quarter].to_rgba()),
    });
    let palette: Vec<_> = (0..format.palette_len()).map(|index| QUARTERS[index % 4].to_rgba()).collect();
    if codes == 0 {
        return Image::from_layout(layout, &data, &palette).unwrap().to_bytes();
    }
    let blocks = &data.as_chunks::<8>().0[..layout.blocks()];
    let mut codebook = blocks.to_vec();
    codebook.sort_unstable();
    codebook.dedup();
    let indices: Vec<_> =
        blocks.iter().map(|block| (256 - codes + codebook.binary_search(block).unwrap()) as u8).collect();
    codebook.resize(codes, [0; 8]);
    let data = [codebook.as_flattened(), &indices].concat();
    Image::from_layout(layout.compressed(codes).unwrap(), &data, &palette).unwrap().to_bytes()
}

fn load(gpu: &mut Gpu, file: &[u8]) -> Texture {
    gpu.load_texture(&Image::parse(file).unwrap()).unwrap()
}

fn whole(number: usize, texture: &Texture) -> [Vertex; 4] {
    let [right, bottom] = texture.uv_extent();
    square(number, 1.0, WHITE).map(|vertex| vertex.with_uv([vertex.uv[0] * right, vertex.uv[1] * bottom]))
}

fn show<'t>(gpu: &mut Gpu, textures: impl IntoIterator<Item = &'t Texture>) -> Result<(), Error> {
    let mut frame = gpu.frame();
    for (number, texture) in textures.into_iter().enumerate() {
        frame.draw(&textured(texture)).strip(&whole(number, texture));
    }
    frame.commit()
}

#[dc_boot::test]
fn every_layout_looks_the_same_by_store_queue_and_by_dma(console: Peripherals) {
    let mut gpu = start(console);
    let layouts = [
        (Layout::twiddled(Rgb565, 64, 8), 0),
        (Layout::twiddled(Argb1555, 8, 32), 0),
        (Layout::twiddled(Yuv422, 16, 16), 0),
        (Layout::twiddled(Palette4, 32, 16), 0),
        (Layout::twiddled(Palette8, 16, 32), 0),
        (Layout::rows(Argb4444, 16, 4), 0),
        (Layout::rows(Rgb565, 96, 32), 0),
        (Layout::rows(Yuv422, 96, 16), 0),
        (Layout::twiddled(Rgb565, 32, 16), 256),
        (Layout::twiddled(Argb4444, 16, 16), 5),
        (Layout::twiddled(Palette4, 16, 16), 4),
        (Layout::twiddled(Palette8, 16, 16), 8),
        (Layout::mipmapped(Rgb565, 64), 0),
        (Layout::mipmapped(Rgb565, 64), 16),
        (Layout::mipmapped(Palette4, 64), 0),
        (Layout::mipmapped(Yuv422, 64), 0),
    ];
    let files = layouts.map(|(layout, codes)| file(layout.unwrap(), codes));
    let mut textures: Vec<_> = files.iter().map(|file| load(&mut gpu, file)).collect();
    show(&mut gpu, &textures).unwrap();
    check_pixels(&mut gpu, &[QUARTERS; 16]);

    // In the other order, so that none finds its own texels already there.
    textures.clear();
    let uploads: Vec<_> =
        files.iter().rev().map(|file| gpu.start_load(Buffer::from_slice(file).unwrap()).unwrap()).collect();
    assert!(uploads[..15].iter().all(|upload| upload.is_done()));
    textures.extend(uploads.into_iter().rev().map(|upload| upload.wait().unwrap().0));
    show(&mut gpu, &textures).unwrap();
    check(&mut gpu, "layouts", &[QUARTERS; 16]);
}

#[dc_boot::test]
fn distance_and_bias_choose_the_mipmap_and_light_shapes_a_bump_map(console: Peripherals) {
    let mut gpu = start(console);
    let layout = Layout::mipmapped(Rgb565, 64).unwrap();
    let mut levels = gpu.create_texture(layout).unwrap();
    let data = layout.arrange(|level, _, _| Rgb565.pack(QUARTERS[level as usize % 4].to_rgba()));
    gpu.update_texture(&mut levels, &data).unwrap();
    let layout = Layout::twiddled(Bump, 8, 8).unwrap();
    let normals = [(FRAC_PI_2, 0.0), (0.0, 0.0), (0.0, PI), (0.0, FRAC_PI_2)].map(|(up, round)| pack_bump(up, round));
    let bumps =
        gpu.load_texture(&Image::new(Bump, 8, 8, &arrange(layout, |quarter, _| normals[quarter])).unwrap()).unwrap();

    let mut frame = gpu.frame();
    let style = Style::new().with_texture(&levels);
    for (number, (repeats, bias)) in [(1.0, 1.0), (2.0, 1.0), (4.0, 1.0), (4.0, 0.25)].into_iter().enumerate() {
        let repeat = |vertex: &Vertex| vertex.with_uv(vertex.uv.map(|along| along * repeats));
        frame.draw(&style.with_mipmap_bias(bias)).strip_with(&square(number, 1.0, WHITE), repeat);
    }
    frame.draw(&Style::new()).strip(&square(4, 0.5, BLACK));
    let light = Color::bump_light(0.75, PI / 6.0, 0.0);
    let mut frame = frame.translucent();
    frame.draw(&textured(&bumps)).strip_with(&square(4, 1.0, WHITE), |vertex| vertex.with_highlight(light));
    frame.commit().unwrap();
    let lit = [159, 229, 0, 64].map(|level| Color::rgb(level, level, level));
    check(&mut gpu, "mipmaps", &[[RED; 4], [GREEN; 4], [BLUE; 4], [RED; 4], lit]);
}

#[dc_boot::test]
fn palettes_are_swapped_changed_and_given_back(console: Peripherals) {
    let mut gpu = start_with(console, CONFIG.with_palette_format(PaletteFormat::Argb1555));
    let texture = load(&mut gpu, &file(Layout::twiddled(Palette4, 8, 8).unwrap(), 0));
    let other = gpu.create_palette(Palette4, &[BLUE; 16]).unwrap();
    let mut large: Vec<_> = core::iter::from_fn(|| gpu.create_palette(Palette8, &[]).ok()).collect();
    assert_eq!((large.len(), gpu.create_palette(Palette8, &[]).unwrap_err()), (3, Error::OutOfPalettes));
    large.pop();
    gpu.create_palette(Palette8, &[]).unwrap();
    assert!(matches!(gpu.create_palette(Palette4, &[RED; 17]), Err(Error::Unsuitable(_))));

    texture.palette().unwrap().set(15, &[BLACK]);
    let mut frame = gpu.frame();
    frame.draw(&textured(&texture)).strip(&square(0, 1.0, WHITE));
    frame.draw(&textured(&texture).with_palette(&other)).strip(&square(1, 1.0, WHITE));
    drop(other);
    let late = frame.load_texture(&Image::parse(&file(texture.layout(), 0)).unwrap()).unwrap();
    frame.draw(&textured(&late)).strip(&square(2, 1.0, WHITE));
    frame.commit().unwrap();
    texture.palette().unwrap().set(12, &[GREY; 4]);
    check(&mut gpu, "palettes", &[[RED, GREEN, BLUE, BLACK], [BLUE; 4], QUARTERS]);
}

#[dc_boot::test]
fn the_yuv_converter_takes_planes_and_macroblocks(console: Peripherals) {
    let mut gpu = start(console);
    let layout = Layout::rows(Yuv422, 96, 16).unwrap();
    // Plane 0 is U, 1 is V and 2 is Y. The edges between the quarters run through macroblocks.
    let sample = |plane: usize, x: usize, y: usize| {
        let texels = yuv(QUARTERS[2 * (y / 8) + usize::from(x >= 40)]);
        if plane == 2 { (texels[0] >> 8) as u8 } else { texels[plane] as u8 }
    };
    let mut textures = Vec::new();
    for (offset, stride) in [(0, 96), (1, 102)] {
        let [u, v, y] = [(0, 2), (1, 2), (2, 1)].map(|(plane, step)| {
            let row = |y| (0..stride).step_by(step).map(move |x| sample(plane, x, y));
            vec![0; offset].into_iter().chain((0..16).step_by(step).flat_map(row)).collect::<Vec<_>>()
        });
        let mut texture = gpu.create_texture(layout).unwrap();
        let picture = Yuv420 { y: &y[offset..], u: &u[offset..], v: &v[offset..], stride };
        assert!(matches!(gpu.update_yuv(&mut texture, &Yuv420 { u: &u[..99], ..picture }), Err(Error::Unsuitable(_))));
        gpu.update_yuv(&mut texture, &picture).unwrap();
        textures.push(texture);
    }
    let mut macroblocks = Buffer::new(6 * 384).unwrap();
    for (index, byte) in macroblocks.iter_mut().enumerate() {
        let (left, block, x, y) = (index / 384 * 16, index / 64 % 6, index % 8, index / 8 % 8);
        *byte = match block {
            0 | 1 => sample(block, left + 2 * x, 2 * y),
            _ => sample(2, left + block % 2 * 8 + x, block / 4 * 8 + y),
        };
    }
    let texture = gpu.create_texture(layout).unwrap();
    textures.push(gpu.start_yuv_update(texture, macroblocks).unwrap().wait().unwrap().0);
    show(&mut gpu, &textures).unwrap();
    check(&mut gpu, "yuv", &[QUARTERS; 3]);
}

#[dc_boot::test]
fn frames_are_rendered_into_textures(console: Peripherals) {
    let mut gpu = start(console);
    gpu.set_background(Color::CLEAR);
    let sizes = [(Rgb565, 512, 512), (Argb1555, 64, 32), (Argb4444, 16, 16), (Rgb565, 96, 48)];
    let textures = sizes.map(|(format, width, height)| {
        let mut texture = gpu.create_texture(Layout::rows(format, width, height).unwrap()).unwrap();
        let mut frame = gpu.frame_to(&mut texture).unwrap();
        let [width, height] = frame.size().map(|side| side as f32 / 2.0);
        for (color, corner) in [(RED, [0.0, 0.0]), (GREEN, [width, 0.0]), (BLUE, [0.0, height])] {
            frame.sprites(&Style::new().with_color(color)).sprite(&Sprite::new(corner, [width, height], 1.0));
        }
        frame.commit().unwrap();
        texture
    });
    gpu.set_background(GREY);
    let mut frame = gpu.frame().translucent();
    for (number, texture) in textures.iter().enumerate() {
        frame.draw(&textured(texture)).strip(&whole(number, texture));
    }
    frame.commit().unwrap();
    check(&mut gpu, "targets", &[BLACK, GREY, GREY, BLACK].map(|behind| [RED, GREEN, BLUE, behind]));
}

#[dc_boot::test]
fn unsuitable_textures_and_data_are_refused(console: Peripherals) {
    let mut gpu = start(console);
    for layout in [
        Layout::twiddled(Rgb565, 8, 8),
        Layout::rows(Yuv422, 8, 8),
        Layout::rows(Rgb565, 8, 513),
        Layout::rows(Rgb565, 1024, 320),
    ] {
        let mut texture = gpu.create_texture(layout.unwrap()).unwrap();
        assert!(matches!(gpu.frame_to(&mut texture), Err(Error::Unsuitable(_))));
        assert!(matches!(gpu.update_texture(&mut texture, &[0; 160]), Err(Error::Unsuitable(_))));
        assert!(matches!(gpu.start_yuv_update(texture, Buffer::new(384).unwrap()), Err((Error::Unsuitable(_), ..))));
    }
    let (error, file) = gpu.start_load(Buffer::from_slice(b"DCTX").unwrap()).unwrap_err();
    assert_eq!((error, &file[..]), (Error::Format(dc_formats::Error::Truncated), &b"DCTX"[..]));

    let mut strides = [96, 160].map(|width| quarters(&mut gpu, Layout::rows(Rgb565, width, 8).unwrap()));
    assert_eq!(show(&mut gpu, &strides), Err(Error::MixedStrides));
    assert_eq!(show(&mut gpu, &strides[1..]), Ok(()));

    let (video, queues) = gpu.free();
    let mut gpu = Gpu::new(video, queues, CONFIG).unwrap();
    assert!(matches!(gpu.frame_to(&mut strides[0]), Err(Error::Unsuitable(_))));
}
