//! COLLADA's materials, effects and images.

use std::collections::BTreeMap;

use dc_formats::model::Wrap;

use super::Reader;
use super::xml::{Element, child, children, descendant, text};
use crate::Result;
use crate::model::material::{Material, Picture};

/// For each name that a geometry gives its materials: the scene's material, and the set of texture coordinates.
pub(super) type Bindings<'a> = BTreeMap<&'a str, (usize, Option<&'a str>)>;

impl<'a> Reader<'a> {
    pub(super) fn bindings(&mut self, instance: Element<'a>) -> Result<Bindings<'a>> {
        let mut bindings = Bindings::new();
        for binding in instance.descendants().filter(|element| element.tag_name().name() == "instance_material") {
            let Some(material) = self.material(binding.attribute("target").unwrap_or_default())? else { continue };
            let uv_set = child(binding, "bind_vertex_input").and_then(|input| input.attribute("input_set"));
            bindings.insert(binding.attribute("symbol").unwrap_or_default(), (material, uv_set));
        }
        Ok(bindings)
    }

    pub(super) fn material(&mut self, reference: &str) -> Result<Option<usize>> {
        let Some(source) = self.xml.find(reference, "material") else { return Ok(None) };
        if !self.materials.contains_key(&source.id()) {
            let mut material = Material::named(source.attribute("name").or(source.attribute("id")).unwrap_or_default());
            let effect =
                child(source, "instance_effect").and_then(|used| self.xml.find(used.attribute("url")?, "effect"));
            if let Some(effect) = effect {
                self.apply_effect(effect, &mut material)?;
            }
            self.materials.insert(source.id(), self.scene.add_material(material));
        }
        Ok(self.materials.get(&source.id()).copied())
    }

    fn apply_effect(&mut self, effect: Element<'a>, material: &mut Material) -> Result<()> {
        material.is_double_sided =
            descendant(effect, "double_sided").is_some_and(|flag| matches!(text(flag), "1" | "true"));
        let technique = child(effect, "profile_COMMON").and_then(|profile| child(profile, "technique"));
        let shaders = ["phong", "blinn", "lambert", "constant"];
        let Some(shader) = shaders.into_iter().find_map(|name| child(technique?, name)) else { return Ok(()) };
        let color = |name| {
            let numbers =
                child(shader, name).and_then(|term| child(term, "color")).map(|color| self.xml.numbers::<f32>(color));
            Ok(numbers
                .transpose()?
                .map(|numbers| std::array::from_fn::<_, 4, _>(|n| numbers.get(n).copied().unwrap_or(1.0))))
        };
        material.is_unlit = shader.tag_name().name() == "constant";
        let surface = if material.is_unlit { "emission" } else { "diffuse" };
        if let Some([r, g, b, _]) = color(surface)? {
            material.color = [r, g, b];
        }
        if let Some([r, g, b, _]) = color("emission")?.filter(|_| !material.is_unlit) {
            material.emission = [r, g, b];
        }
        if let Some([r, g, b, a]) = color("transparent")? {
            let amount = child(shader, "transparency").and_then(|term| child(term, "float"));
            let amount = amount.map_or(Ok([1.0]), |amount| self.xml.array(amount))?[0] as f32;
            let alpha = match child(shader, "transparent").and_then(|term| term.attribute("opaque")) {
                Some("RGB_ZERO") => 1.0 - amount * (r + g + b) / 3.0,
                Some("RGB_ONE") => amount * (r + g + b) / 3.0,
                Some("A_ZERO") => 1.0 - amount * a,
                _ => amount * a,
            };
            // Exporters disagree on which end is opaque, and nobody models what is wholly invisible.
            material.alpha = if alpha > 0.0 { alpha } else { 1.0 };
        }
        match child(shader, surface).and_then(|term| child(term, "texture")) {
            Some(texture) => self.apply_texture(effect, texture, material),
            None => Ok(()),
        }
    }

    /// A texture names a sampler, which names a surface, which names an image; exporters skip any of the steps.
    fn apply_texture(&mut self, effect: Element<'a>, texture: Element<'a>, material: &mut Material) -> Result<()> {
        let parameter = |sid: &str, kind| {
            let scopes = [effect].into_iter().chain(child(effect, "profile_COMMON"));
            let mut parameters = scopes.flat_map(|scope| children(scope, "newparam"));
            child(parameters.find(|parameter| parameter.attribute("sid") == Some(sid))?, kind)
        };
        let mut name = texture.attribute("texture").unwrap_or_default();
        if let Some(sampler) = parameter(name, "sampler2D") {
            let image = child(sampler, "instance_image").and_then(|image| image.attribute("url"));
            name = image.or(child(sampler, "source").map(text)).unwrap_or(name);
            material.is_pixelated = child(sampler, "magfilter").map(text) == Some("NEAREST");
            material.wrap = ["wrap_s", "wrap_t"].map(|axis| match child(sampler, axis).map(text) {
                Some("MIRROR") => Wrap::Mirror,
                Some("CLAMP" | "BORDER") => Wrap::Clamp,
                _ => Wrap::Repeat,
            });
        }
        name = parameter(name, "surface").and_then(|surface| child(surface, "init_from")).map_or(name, text);
        let file = self.xml.find(name, "image").and_then(|image| child(image, "init_from"));
        match file.map(|file| text(child(file, "ref").unwrap_or(file))).filter(|file| !file.is_empty()) {
            Some(file) => {
                let picture = Picture::named(self.xml.job, file.trim_start_matches("file://"));
                material.picture = Some(self.scene.add_picture(picture));
            }
            None => {
                self.xml.job.warn(format!("material {:?}: its texture names no file, so it is plain", material.name))
            }
        }
        Ok(())
    }
}
