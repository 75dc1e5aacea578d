//! Light, sky and fog, from a scene or from a `.chenv` file.

use dc_formats::scene::{Environment, Fog, SkyMapping};

use super::fields::{Choices, Fields};
use super::import::{Import, Wanted};
use super::values::FromNode;
use super::yaml::Node;
use crate::Result;

const MAPPINGS: &Choices<SkyMapping> =
    &[(0, "sphere", SkyMapping::Sphere), (1, "cross", SkyMapping::Cross), (2, "cubemap", SkyMapping::Cubemap)];

/// What the files that have been read so far say. Each overrides only the keys that it has.
#[derive(Default)]
pub struct Layers<'a> {
    environment: Environment<'a>,
    /// Linked at the end, as a sky that is overridden need not exist.
    sky: Option<Node<'a>>,
    fog: Fog,
    has_fog: bool,
}

impl<'a> Layers<'a> {
    pub fn add_file(&mut self, import: &'a Import<'a>, document: Node<'a>) -> Result<()> {
        if document.get("Environment").is_none_or(|node| node.is_blank()) {
            return Err(import.error(document, "this is no environment, or it is cut short: it has no `Environment`"));
        }
        Fields::read(import, document, |fields| fields.section("Environment", |fields| self.add(fields)))
    }

    pub fn add(&mut self, fields: &mut Fields<'a>) -> Result<()> {
        self.lighting(fields, ["LightDirection", "LightColor", "AmbientIntensity"])?;
        fields.section("Lighting", |fields| {
            fields.drop_unless("Exposure", 1.0);
            fields.drop_unless("Gamma", 2.2);
            self.lighting(fields, ["Direction", "LightColor|Color", "Ambient"])
        })?;
        fields.section("Skybox", |fields| {
            self.sky = fields.take("TexturePath|Path").or(self.sky);
            fields.drop_unless("Exposure", 1.0);
            fields.drop_unless("Brightness", 0.0);
            fields.drop_unless("Contrast", 1.0);
            fields.choice("Mode", &mut self.environment.sky_mapping, MAPPINGS)
        })?;
        fields.section("Fog", |fields| {
            self.has_fog = fields.get("Enabled")?.unwrap_or(true);
            fields.set("Color", &mut self.fog.color)?;
            fields.amount("Density", &mut self.fog.density)?;
            fields.amount("Start", &mut self.fog.start)?;
            fields.amount("End", &mut self.fog.end)?;
            fields.require(!self.has_fog || self.fog.start < self.fog.end, "`Start` must be less than `End`")
        })
    }

    fn lighting(&mut self, fields: &mut Fields<'a>, [direction, color, ambient]: [&'static str; 3]) -> Result<()> {
        if let Some(node) = fields.take(direction) {
            let vector = <[f32; 3]>::from_node(fields.import, node)?.map(f64::from);
            let length = vector.iter().map(|axis| axis * axis).sum::<f64>().sqrt();
            if length == 0.0 {
                return Err(fields.import.error(node, "the light's direction is zero; [0, -1, 0] is straight down"));
            }
            self.environment.sun_direction = vector.map(|axis| (axis / length) as f32);
        }
        fields.set(color, &mut self.environment.sun_color)?;
        fields.amount(ambient, &mut self.environment.ambient)
    }

    pub fn finish(mut self, import: &Import<'a>) -> Result<Environment<'a>> {
        if let Some(node) = self.sky {
            let path = import.path(node)?.unwrap_or_default().to_ascii_lowercase();
            if path.ends_with(".hdr") || path.ends_with(".exr") {
                import.drop(node, "a high-dynamic-range sky");
            } else {
                self.environment.sky = import.link(node, Wanted::TEXTURE)?;
            }
        }
        self.environment.fog = self.has_fog.then_some(self.fog);
        Ok(self.environment)
    }
}
