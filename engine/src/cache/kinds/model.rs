//! Models, which bring their materials' textures.

use alloc::rc::Rc;
use alloc::vec::Vec;
use alloc::{format, vec};

use dc_formats::mesh;
use dc_formats::model::{self, Affine, Material, Model, Transform};
use self_cell::self_cell;

use super::{Kind, about};
use crate::Error;
use crate::asset::{self, Texture};
use crate::cache::{Cache, Handle, dreamcrawler, has_extension};
use crate::files::Buffer;

struct Tables<'a> {
    model: Model<'a>,
    materials: Vec<Material<'a>>,
    rest: Vec<Affine>,
}

self_cell!(
    struct Geometry {
        owner: Buffer,
        #[covariant]
        dependent: Tables,
    }
);

/// A model in RAM.
pub struct ModelData {
    geometry: Rc<Geometry>,
    /// The materials' textures, and for each material the place of its own among them.
    textures: Vec<Handle<Texture>>,
    places: Vec<Option<usize>>,
    /// The model whose geometry it shares, which must not be unloaded and read a second time.
    original: Option<(Handle<asset::Model>, Rc<ModelData>)>,
}

crate::describe::debug_with!(ModelData {});

impl ModelData {
    fn new(file: Buffer, path: &str, cache: &Cache) -> Result<Self, Error> {
        let geometry = Geometry::try_new(file, |file| {
            let model = Model::parse(file).map_err(about(path))?;
            let mut batches = model.meshes().flat_map(|mesh| mesh.parts()).flat_map(|part| part.batches());
            // The renderer reads vertices as words.
            if batches.any(|batch| !batch.vertices.as_ptr().addr().is_multiple_of(4)) {
                return Err(Error::new(path, "a batch's vertices are misaligned; convert the model again"));
            }
            let for_nodes = model.nodes().len() * (size_of::<Transform>() + size_of::<Affine>());
            cache.reserve(path, for_nodes + model.materials().len() * size_of::<Material<'_>>())?;
            let pose: Vec<_> = model.nodes().map(|node| node.rest()).collect();
            let mut rest = vec![Affine::IDENTITY; pose.len()];
            model.place(&pose, &mut rest);
            Ok::<_, Error>(Tables { model, materials: model.materials().collect(), rest })
        })?;
        let mut textures = Vec::new();
        let mut request = |path| {
            textures.push(cache.request_path(path));
            textures.len() - 1
        };
        let places = geometry.borrow_dependent().materials.iter().map(|it| it.texture.map(&mut request)).collect();
        Ok(Self { geometry: Rc::new(geometry), textures, places, original: None })
    }

    /// Its nodes, meshes and animations.
    #[inline]
    pub fn model(&self) -> &Model<'_> {
        &self.geometry.borrow_dependent().model
    }

    /// Its materials.
    #[inline]
    pub fn materials(&self) -> &[Material<'_>] {
        &self.geometry.borrow_dependent().materials
    }

    /// The texture of one of its materials.
    #[inline]
    pub fn texture(&self, material: usize) -> Option<&Handle<Texture>> {
        self.textures.get((*self.places.get(material)?)?)
    }

    /// Where each node is within the model while no animation moves it.
    #[inline]
    pub fn rest(&self) -> &[Affine] {
        &self.geometry.borrow_dependent().rest
    }
}

impl Kind for asset::Model {
    type Data = ModelData;
    type Device = ();
    const EXTENSIONS: &'static [&'static str] = &[model::EXTENSION, mesh::EXTENSION];

    fn decode(file: Buffer, path: &str, cache: &Cache) -> Result<ModelData, Error> {
        let file = if has_extension(path, mesh::EXTENSION) { dreamcrawler::model(&file, path, cache)? } else { file };
        ModelData::new(file, path, cache)
    }

    fn size(data: &ModelData) -> usize {
        if data.original.is_some() { 0 } else { data.geometry.borrow_owner().len() }
    }

    fn textures(data: &ModelData) -> &[Handle<Texture>] {
        &data.textures
    }
}

impl Cache {
    /// Adds a model that [`Builder`](dc_formats::model::Builder) made. It stays in RAM until its last handle goes.
    pub fn add_model(&self, name: &str, file: dc_formats::Buffer) -> Result<Handle<asset::Model>, Error> {
        Ok(self.add(name, ModelData::new(self.allocate_copy(name, &file)?, name, self)?))
    }
}

impl Handle<asset::Model> {
    /// The same model with one texture on all its materials. It waits for the model, whose geometry the two share.
    pub fn with_texture(&self, texture: &Handle<Texture>) -> Result<Self, Error> {
        let (cache, name) = (&self.slot().record.cache, format!("{} with {}", self.path(), texture.path()));
        if let Some(found) = cache.find::<asset::Model>(&name)
            && found.get().is_some_and(|data| data.texture(0) == Some(texture))
        {
            return Ok(found);
        }
        let original = self.wait()?;
        texture.erase().wait()?;
        let data = ModelData {
            geometry: Rc::clone(&original.geometry),
            textures: vec![texture.clone()],
            places: vec![Some(0); original.places.len()],
            original: Some((self.clone(), original)),
        };
        Ok(cache.add(&name, data))
    }
}
