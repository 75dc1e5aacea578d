//! serde's traits without its derive macros, which every game would have to compile.

/// Declares structs, and enums without fields, that can go in a [saved game](crate::save).
///
/// ```
/// dc_engine::saved! {
///     #[derive(Clone, Copy, Default)]
///     pub enum Weapon { #[default] Fists, Sword }
///
///     #[derive(Default)]
///     pub struct Progress { pub room: u8, pub gold: u32, pub weapon: Weapon }
/// }
/// ```
///
/// Fields and variants are stored by their order, so changing that needs a [migration](crate::save::Saves::migrate).
/// The bytes are those that serde's derive macros would give.
#[macro_export]
macro_rules! saved {
    () => {};
    (
        $(#[$meta:meta])* $visibility:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])* $visibility struct $name { $($(#[$field_meta])* $field_visibility $field: $type),* }

        impl $crate::save::serde::Serialize for $name {
            fn serialize<S: $crate::save::serde::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                $crate::save::serde::Serialize::serialize(&$crate::saved!(@pairs $((&self.$field))*), to)
            }
        }

        impl<'de> $crate::save::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::save::serde::Deserializer<'de>>(from: D) -> ::core::result::Result<Self, D::Error> {
                let $crate::saved!(@pairs $($field)*) = $crate::save::serde::Deserialize::deserialize(from)?;
                Ok(Self { $($field),* })
            }
        }

        $crate::saved!($($rest)*);
    };
    (
        $(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident),* $(,)? }
        $($rest:tt)*
    ) => {
        $(#[$meta])* $visibility enum $name { $($(#[$variant_meta])* $variant),* }

        impl $crate::save::serde::Serialize for $name {
            fn serialize<S: $crate::save::serde::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                to.serialize_u32(match self { $(Self::$variant => Self::$variant as u32),* })
            }
        }

        impl<'de> $crate::save::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::save::serde::Deserializer<'de>>(from: D) -> ::core::result::Result<Self, D::Error> {
                let index: u32 = $crate::save::serde::Deserialize::deserialize(from)?;
                let variant = [$(Self::$variant),*].into_iter().nth(index as usize);
                variant.ok_or_else(|| $crate::save::serde::de::Error::custom("no such variant"))
            }
        }

        $crate::saved!($($rest)*);
    };
    // serde's tuples stop at 16 items. Nested pairs have no limit, and the same bytes.
    (@pairs) => { () };
    (@pairs $first:tt $($rest:tt)*) => { ($first, $crate::saved!(@pairs $($rest)*)) };
}
