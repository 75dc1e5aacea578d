//! Colliders and bodies.

use dc_formats::scene::{BodyKind, Collider, ColliderShape, Component, RigidBody};

use super::entity::Draft;
use super::fields::{Choices, Fields, choose};
use super::import::{Import, Wanted};
use super::values::{Extent, whole};
use super::visuals::built_in_shape;
use super::yaml::Node;
use crate::Result;

const SHAPES: &Choices<ColliderShape> = &[
    (0, "box", ColliderShape::Box),
    (1, "sphere", ColliderShape::Sphere),
    (2, "capsule", ColliderShape::Capsule),
    (3, "mesh", ColliderShape::Mesh),
];
/// Inferred from old scenes, in which arenas and stairs have 1, and people 2.
const EARLY_SHAPES: [(ColliderShape, &str); 3] =
    [(ColliderShape::Box, "box"), (ColliderShape::Mesh, "mesh"), (ColliderShape::Capsule, "capsule")];
const BODIES: &Choices<BodyKind> =
    &[(0, "static", BodyKind::Static), (1, "dynamic", BodyKind::Dynamic), (2, "kinematic", BodyKind::Kinematic)];

/// Early editors numbered shapes differently, and some wrote stray bytes above the one that counts.
fn shape(import: &Import, node: Node) -> Result<ColliderShape> {
    let early_code = node.scalar().and_then(whole).filter(|&code| node.is_legacy || u8::try_from(code).is_err());
    let Some(&(shape, name)) = early_code.and_then(|code| EARLY_SHAPES.get(usize::from(code as u8))) else {
        return choose(import, node, SHAPES);
    };
    import.warn_once(node, name, || {
        format!(
            "this `Type` and others like it are an early editor's, and are taken for a {name}; write `{name}` if so"
        )
    });
    Ok(shape)
}

pub fn collider<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let (mut collider, import) = (Collider::default(), fields.import);
    collider.shape = fields.take("Type").map_or(Ok(collider.shape), |node| shape(import, node))?;
    // The editor lets a box be dragged inside out.
    collider.size = fields.get::<Extent<3>>("Size")?.map_or(collider.size, |size| size.0.map(f32::abs));
    fields.set("Offset", &mut collider.offset)?;
    fields.amount("Radius", &mut collider.radius)?;
    fields.amount("Height", &mut collider.height)?;
    fields.amount("Friction", &mut collider.friction)?;
    fields.within("Restitution", &mut collider.restitution, 0.0..=1.0)?;
    fields.set("IsTrigger", &mut collider.is_trigger)?;
    fields.set("Enabled", &mut collider.is_enabled)?;
    fields.set("AutoCalculate", &mut collider.fits_model)?;
    fields.ignore("UseFastBuildQuality|ModelUUID|ModelHandle|IsColliding");
    let own_model = fields.take("ModelPath").filter(|node| node.scalar().and_then(built_in_shape).is_none());
    if collider.shape == ColliderShape::Mesh || collider.fits_model {
        let shown = draft.components.iter().find_map(|component| match component {
            Component::Model(model) => Some(Some(model.path)),
            Component::Primitive(_) => Some(None),
            _ => None,
        });
        collider.model = own_model.map_or(Ok(None), |node| import.link(node, Wanted::MODEL))?.or(shown.flatten());
        let has_form = collider.model.is_some() || shown.is_some();
        collider.fits_model &= has_form;
        let rule = "a mesh needs a `ModelPath`, or a `Model` or a `Primitive` on its entity";
        fields.require(has_form || collider.shape != ColliderShape::Mesh, rule)?;
    }
    draft.components.push(Component::Collider(collider));
    Ok(())
}

pub fn body<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut body = RigidBody::default();
    if fields.node.get("Type").is_none() && fields.get("IsKinematic")? == Some(true) {
        body.kind = BodyKind::Kinematic;
    }
    fields.choice("Type", &mut body.kind, BODIES)?;
    fields.amount("Mass", &mut body.mass)?;
    fields.require(body.mass > 0.0 || body.kind != BodyKind::Dynamic, "a dynamic body's `Mass` must be more than 0")?;
    fields.amount("LinearDamping", &mut body.linear_damping)?;
    fields.amount("AngularDamping", &mut body.angular_damping)?;
    fields.set("UseGravity", &mut body.uses_gravity)?;
    fields.set("IsFixedRotation", &mut body.has_fixed_rotation)?;
    fields.ignore("Handle|Velocity|IsGrounded|VelocityForced|IsKinematic|IsNetworkDriven");
    draft.components.push(Component::RigidBody(body));
    Ok(())
}
