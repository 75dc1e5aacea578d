//! The policy, over files in memory.

extern crate std;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec};

use dc_formats::model::Material;
use dc_formats::sound::{self, Encoding, Format, Header};
use dc_formats::texture::{Image, PixelFormat};
use dc_formats::{binfnt, mesh, raw};
use dc_pvr::Color;

use super::*;
use crate::ErrorKind;
use crate::asset::{Data, Font, Model, Scene, Sound, Sprites, Texture};
use crate::files::{self, Contents, Host};
use crate::math::{Vec2, Vec3, vec2, vec3};

/// Files that count their reads, and fail on demand.
#[derive(Clone, Default)]
pub(crate) struct Disc {
    files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    bytes_read: Rc<Cell<usize>>,
    failures: Rc<Cell<u32>>,
}

struct Opened(Disc, Vec<u8>);

impl Disc {
    pub fn with<const N: usize>(files: [(&str, Vec<u8>); N]) -> Self {
        let disc = Self::default();
        files.into_iter().for_each(|(path, bytes)| disc.put(path, bytes));
        disc
    }

    pub fn cache(&self) -> Cache {
        Cache::new(Files::from_parts(None, Some(Rc::new(self.clone()))).unwrap())
    }

    fn put(&self, path: &str, bytes: Vec<u8>) {
        self.files.borrow_mut().insert(path.into(), bytes);
    }
}

impl Host for Disc {
    fn open(&self, path: &str) -> Result<Box<dyn Contents>, files::ErrorKind> {
        let bytes = self.files.borrow().get(path).cloned().ok_or(files::ErrorKind::NotFound)?;
        Ok(Box::new(Opened(self.clone(), bytes)))
    }
}

impl Contents for Opened {
    fn size(&self) -> u32 {
        self.1.len() as u32
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), files::ErrorKind> {
        if self.0.failures.replace(self.0.failures.get().saturating_sub(1)) > 0 {
            return Err(files::ErrorKind::Host);
        }
        self.0.bytes_read.update(|count| count + buffer.len());
        buffer.copy_from_slice(&self.1[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

fn texture_file() -> Vec<u8> {
    Image::new(PixelFormat::Rgb565, 8, 8, &[0; 128]).unwrap().to_bytes()
}

fn model_file(texture: &str) -> Vec<u8> {
    let vertices = [Vec3::X, Vec3::Y, Vec3::Z].map(|position| ShapeVertex::new(position, Vec3::Y, Vec2::ZERO));
    let shape = Shape { material: Material::new("", u32::MAX, Some(texture)), ..Shape::new(&vertices, &[[0, 1, 2]]) };
    shape.build("", &Disc::default().cache()).unwrap().to_vec()
}

fn mesh_file() -> Vec<u8> {
    let corner = |[x, y]: [f32; 2]| mesh::Vertex { position: [x, y, 0.0], uv: [x, y], normal: [0.0, 0.0, 2.0] };
    mesh::write(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(corner)).unwrap()
}

fn sound_file(is_stream: bool, frames: u32) -> Vec<u8> {
    let header = Header::effect(Format { encoding: Encoding::Pcm8, channels: 1, rate: 8000 }, frames);
    Header { is_stream, ..header }.write(&[&vec![7; frames as usize]]).unwrap()
}

fn pass_frames(cache: &Cache, count: u32) {
    for _ in 0..count {
        while !cache.work() {}
        cache.end_frame().unwrap();
    }
}

#[test]
fn an_asset_is_read_once_however_it_is_spelt_and_goes_with_its_last_handle() {
    let disc = Disc::with([("art/a.dctex", texture_file())]);
    let cache = disc.cache();
    let first = cache.load_path::<Texture>("art/a.dctex").unwrap();
    let second = cache.load_path::<Texture>("./Art\\A.DCTEX").unwrap();
    assert!(first == second && disc.bytes_read.get() == 160);
    assert_ne!(cache.load_path::<Data>("art/a.dctex").unwrap().id(), first.id());
    drop(first);
    assert_eq!((cache.statistics().assets, cache.statistics().ram), (1, 160));
    drop(second);
    assert_eq!((cache.statistics().assets, cache.statistics().ram), (0, 0));
}

#[test]
fn a_model_is_filled_with_its_textures_and_shares_them() {
    let files = [("a.dcmesh", model_file("t.dctex")), ("b.dcmesh", model_file("t.dctex")), ("t.dctex", texture_file())];
    let cache = Disc::with(files).cache();
    let [a, b] = ["a.dcmesh", "b.dcmesh"].map(|path| cache.request_path::<Model>(path));
    assert!(a.stage() == Stage::Created && a.get().is_none() && cache.progress() == 0.0);
    cache.finish().unwrap();
    let [a, b] = [a, b].map(|model| model.get().unwrap().texture(0).unwrap().clone());
    assert!(a == b && a.stage() == Stage::Filled && cache.progress() == 1.0);
    assert_eq!(cache.statistics().assets, 1);
}

#[test]
fn an_error_names_the_asset_and_what_needed_it() {
    let disc = Disc::with([("a.dcmesh", model_file("t.dctex")), ("b.dcmesh", texture_file())]);
    let cache = disc.cache();
    let message = |path| cache.load_path::<Model>(path).unwrap_err().to_string();
    assert!(message("a.dcmesh").starts_with("a.dcmesh: t.dctex: no such file"));
    assert!(message("b.dcmesh").starts_with("b.dcmesh: not a dcmesh file"));
    assert_eq!(cache.statistics().assets, 0);

    // In the background, it is an error only once something tries to use it.
    let model = cache.request_path::<Model>("a.dcmesh");
    pass_frames(&cache, 2);
    assert!(model.stage() == Stage::Failed && model.get().is_none());
    assert_eq!(cache.end_frame().unwrap_err().subject(), "a.dcmesh: t.dctex");
    assert!(cache.finish().is_err() && cache.finish().is_ok());
    disc.put("t.dctex", texture_file());
    assert_eq!(model.wait().unwrap().model().triangle_count(), 1);
}

#[test]
fn reads_are_tried_again_within_a_limit() {
    let disc = Disc::with([("a", vec![5; 100_000])]);
    let cache = disc.cache();
    disc.failures.set(2);
    assert_eq!(cache.load_path::<Data>("a").unwrap().get().unwrap()[..], [5; 100_000]);
    assert_eq!(cache.statistics().retries, 2);
    disc.failures.set(1000);
    assert_eq!(cache.load_path::<Data>("a").unwrap_err().to_string(), "a: the host cannot read it");
    assert_eq!(disc.failures.get(), 997);
}

#[test]
fn the_longest_unused_makes_room_and_returns_when_it_is_wanted() {
    let cache = Disc::with([("a", vec![1; 1000]), ("b", vec![2; 1000]), ("c", vec![3; 1000])]).cache();
    cache.set_budget(Budget { ram: 2500, ..Budget::default() });
    let [a, b] = ["a", "b"].map(|path| cache.load_path::<Data>(path).unwrap());
    b.get();
    pass_frames(&cache, 1);
    a.get();
    pass_frames(&cache, 2);
    let c = cache.load_path::<Data>("c").unwrap();
    assert_eq!([&a, &b, &c].map(Handle::stage), [Stage::Filled, Stage::Unloaded, Stage::Filled]);

    let held = a.get();
    pass_frames(&cache, 3);
    assert!(c.get().is_some() && b.get().is_none());
    assert_eq!(cache.finish().unwrap_err(), Error::new("b", ErrorKind::OutOfMemory(1000)));
    drop(held);
    assert_eq!(b.wait().unwrap()[0], 2);
    assert_eq!((a.stage(), cache.statistics().unloads), (Stage::Unloaded, 2));
}

#[test]
fn the_books_balance_whatever_happens() {
    let disc = Disc::default();
    for index in 0..6 {
        disc.put(&format!("{index}.dcmesh"), model_file(&format!("{}.dctex", index % 4)));
        disc.put(&format!("{}.dctex", index % 3), texture_file());
    }
    let (cache, mut random, mut held) = (disc.cache(), fastrand::Rng::with_seed(1), Vec::<Handle<Model>>::new());
    cache.set_budget(Budget { ram: 1600, ..Budget::default() });
    for _ in 0..3000 {
        let before = (cache.progress(), cache.is_idle());
        match (random.u8(..8), random.choice(&held)) {
            (0, _) => held.push(cache.request_path(&format!("{}.dcmesh", random.u8(..7)))),
            (1, _) => held.retain(|_| random.u8(..6) > 0),
            (2, Some(model)) => drop(model.get()),
            (3, Some(model)) => drop(model.wait()),
            (4, _) => disc.failures.set(random.u32(..5) * random.u32(..2)),
            (5, _) => _ = cache.work(),
            _ => drop(cache.end_frame()),
        }
        let ram: usize = cache.assets().map(|stored| stored.record().held(memory::Memory::Ram)).sum();
        let pending = cache.assets().filter(|stored| stored.record().phase().is_pending()).count();
        assert_eq!((ram, pending), (cache.statistics().ram, cache.statistics().pending));
        assert!((before.1 || cache.progress() >= before.0) && cache.progress() <= 1.0);
    }
    held.clear();
    let Statistics { assets, pending, ram, unloads, .. } = cache.statistics();
    assert!((assets, pending, ram) == (0, 0, 0) && unloads > 20, "{:?}", cache.statistics());
}

#[test]
fn damaged_files_are_errors_that_name_them() {
    let glyph = binfnt::Glyph { id: b'A', x: 0, y: 0, width: 4, height: 8 };
    let picture = raw::write_rgb(8, 8, |_, _| [9; 3]).unwrap();
    let mut sheet = dc_formats::sprites::Builder::new(&["t.dctex"]);
    sheet.add_sprite(dc_formats::sprites::Sprite { number: 1, name: "a", size: [8; 2], region: Default::default() });
    let files = [
        ("x.dcmesh", model_file("t.dctex")),
        ("x.mesh", mesh_file()),
        ("x.dctex", texture_file()),
        ("x.raw", picture.clone()),
        ("f.binfnt", binfnt::write(&[glyph]).unwrap()),
        ("x.dcspr", sheet.finish().unwrap()),
        ("x.dcsnd", sound_file(false, 40)),
        ("x.dcscene", dc_formats::scene::Scene::default().to_bytes()),
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for (path, good) in files {
        let disc = Disc::with([("t.dctex", texture_file()), ("f.raw", picture.clone()), (path, good.clone())]);
        let cache = disc.cache();
        [Cache::register::<Model>, Cache::register::<Texture>, Cache::register::<Font>]
            .iter()
            .for_each(|it| it(&cache));
        [Cache::register::<Sprites>, Cache::register::<Sound>, Cache::register::<Scene>]
            .iter()
            .for_each(|it| it(&cache));
        cache.request_any(path).unwrap().wait().unwrap();
        let refusals = (0..150).filter(|_| {
            let mut bad = good.clone();
            (0..random.u8(..4)).for_each(|_| bad[random.usize(..good.len())] = random.u8(..));
            bad.truncate(random.usize(..3 * good.len()));
            disc.put(path, bad);
            cache.request_any(path).unwrap().wait().inspect_err(|it| assert!(it.subject().starts_with(path))).is_err()
        });
        assert!(refusals.count() > 20 && cache.statistics().assets == 0, "{path}");
    }
}

#[test]
fn only_the_header_of_a_stream_is_held() {
    let cache =
        Disc::with([("tune.dcsnd", sound_file(true, 200_000)), ("hit.dcsnd", sound_file(false, 50_000))]).cache();
    let tune = cache.load_path::<Sound>("tune.dcsnd").unwrap();
    assert_eq!((tune.header().unwrap().frames, cache.statistics().ram), (200_000, sound::HEADER_LEN));
    let hit = cache.load_path::<Sound>("hit.dcsnd").unwrap().get().unwrap();
    assert_eq!(hit.effect().unwrap().channels(), [[7; 50_000]]);
}

#[test]
fn a_shape_keeps_every_triangle_and_its_winding() {
    let (cache, mut random) = (Disc::default().cache(), fastrand::Rng::with_seed(3));
    for (side, is_shuffled) in [(1, false), (7, true), (40, false), (40, true)] {
        let at = |x: u16, y: u16| y * (side + 1) + x;
        let point = |index: u16| vec3((index % (side + 1)).into(), 0.0, (index / (side + 1)).into());
        let vertices: Vec<_> =
            (0..=at(side, side)).map(|it| ShapeVertex::new(point(it), Vec3::Y, Vec2::ZERO)).collect();
        let squares =
            (0..side).flat_map(|y| (0..side).map(move |x| [at(x, y), at(x, y + 1), at(x + 1, y), at(x + 1, y + 1)]));
        let mut triangles: Vec<_> = squares.flat_map(|[a, b, c, d]| [[a, b, c], [c, b, d]]).collect();
        if is_shuffled {
            random.shuffle(&mut triangles);
        }
        let data = cache.add_shape("floor", &Shape::new(&vertices, &triangles)).unwrap().get().unwrap();
        let (mesh, mut found, mut strips) = (data.model().mesh(0), Vec::new(), 0);
        for batch in mesh.parts().flat_map(|part| part.batches()) {
            let position = |index: u8| Vec3::from(mesh.grid().point(batch.vertices[usize::from(index)].position));
            let is_inside = |index: u8| position(index).distance(batch.bounds.center.into()) <= batch.bounds.radius;
            assert!(batch.triangles().flatten().all(is_inside));
            found.extend(
                batch.triangles().map(|it| it.map(|it| position(it).round()).map(|it| at(it.x as u16, it.z as u16))),
            );
            strips += batch.strips().count();
        }
        for list in [&mut found, &mut triangles] {
            list.iter_mut()
                .for_each(|it| *it = [*it, [it[1], it[2], it[0]], [it[2], it[0], it[1]]].into_iter().min().unwrap());
            list.sort_unstable();
        }
        assert_eq!(found, triangles);
        assert!(is_shuffled || strips <= 2 * usize::from(side), "{strips} strips");
    }
    let error = cache.add_shape("roof", &Shape::new(&[], &[[0, 1, 2]])).unwrap_err();
    assert_eq!(error.to_string(), "roof: a triangle's vertex does not exist");
}

#[test]
fn dreamcrawlers_files_are_turned_upright() {
    let picture = raw::write_rgb(8, 4, |x, y| if (x, y) == (1, 0) { [255; 3] } else { [0; 3] }).unwrap();
    let glyphs = binfnt::write(&[binfnt::Glyph { id: b'A', x: 1, y: 0, width: 2, height: 4 }]).unwrap();
    let typed = raw::write_texture(&Image::parse(&texture_file()).unwrap());
    let cache =
        Disc::with([("a.mesh", mesh_file()), ("a.raw", picture), ("a.binfnt", glyphs), ("b.raw", typed)]).cache();
    let color = |texture: &Handle<Texture>, x, y| texture.wait().unwrap().with_image(|image| image.color(0, x, y));

    let model = cache.load(Asset::<crate::asset::Mesh>::new("a.mesh")).unwrap();
    let data = model.get().unwrap();
    let texture = data.texture(0).unwrap();
    assert_eq!([color(texture, 1, 1), color(texture, 1, 7)], [[255; 4], [0, 0, 0, 255]]);
    let batch = data.model().mesh(0).parts().next().unwrap().batches().next().unwrap();
    assert_eq!((batch.vertices.len(), batch.strips().count()), (4, 1));
    assert!(Vec2::from(batch.uv_grid.point(batch.vertices[0].uv)).abs_diff_eq(vec2(0.0, 1.0), 1e-4));

    let (other, before) = (cache.load_path::<Texture>("b.raw").unwrap(), cache.statistics().ram);
    assert_eq!(other.region().uv().corners(), [[0.0, 1.0], [1.0, 0.0]]);
    let dressed = model.with_texture(&other).unwrap();
    assert_eq!((dressed.get().unwrap().texture(0), cache.statistics().ram), (Some(&other), before));
    assert_eq!(model.with_texture(&other).unwrap(), dressed);

    let font = cache.load_path::<Font>("a.binfnt").unwrap().get().unwrap();
    assert_eq!(font.font().glyph('A').unwrap().region().uv, [[0.125, 0.0], [0.375, 1.0]]);
    assert_eq!(font.font().measure("A A"), [7, 4]);
    assert_eq!([color(&font.pages()[0], 1, 0)[3], color(&font.pages()[0], 2, 0)[3]], [255, 0]);
}

#[test]
fn dreamcrawlers_own_files_load() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/dreamcrawler");
    let Ok(entries) = folder.read_dir() else { return std::eprintln!("skipped: {} is absent", folder.display()) };
    let disc = Disc::default();
    for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        disc.put(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    let cache = disc.cache();
    for (path, triangles) in [("Room1.mesh", 124), ("Corridor1.mesh", 42), ("TurretDock.mesh", 38), ("box.mesh", 12)] {
        let data = cache.load_path::<Model>(path).unwrap().get().unwrap();
        assert_eq!((data.model().triangle_count(), data.texture(0).is_some()), (triangles, path.starts_with("Turret")));
    }
    assert_eq!(cache.load_path::<Font>("Arial.binfnt").unwrap().get().unwrap().font().glyphs().len(), 78);
}

#[test]
fn a_canvas_is_padded_and_its_regions_allow_for_that() {
    let cache = Disc::default().cache();
    let canvas = cache.add_canvas("map", 48, 20, PixelFormat::Rgb565).unwrap();
    canvas.draw(|pixels| {
        pixels.fill_rect([40, -5], [u32::MAX; 2], Color::WHITE);
        pixels.set(48, 0, Color::BLACK);
        assert_eq!([39, 40, 48].map(|x| pixels.get(x, 19)), [Some(Color::BLACK), Some(Color::WHITE), None]);
    });
    assert_eq!(canvas.texture().get().unwrap().with_image(|image| image.color(0, 48, 20)), [255; 4]);
    let cell = canvas.texture().region().cell(2, 2, 3);
    assert_eq!((cell.size(), cell.uv().corners()), ([24.0, 10.0], [[0.375, 0.3125], [0.75, 0.625]]));
    assert_eq!(cache.add_canvas("huge", 2000, 1, PixelFormat::Rgb565).unwrap_err().subject(), "huge");
}

#[test]
fn a_handle_refuses_another_thread() {
    let handle = Disc::with([("a", vec![1])]).cache().load_path::<Data>("a").unwrap();
    assert!(std::thread::scope(|scope| scope.spawn(|| handle.get().is_some()).join()).is_err());
}
