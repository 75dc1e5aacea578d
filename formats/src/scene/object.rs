//! Behaviours and the game's own components: named values that only the game understands.

use alloc::string::String;
use core::fmt;

use super::codec::{choices, records};
use super::{Color, Id, List};

choices! {
    /// What a [`Property`] holds.
    #[non_exhaustive]
    pub enum Value<'a> {
        /// Nothing.
        Null = 0,
        /// Yes or no.
        Bool(bool) = 1,
        /// A whole number.
        Integer(i64) = 2,
        /// Any other number.
        Float(f32) = 3,
        /// Text.
        Text(&'a str) = 4,
        /// A colour.
        Color(Color) = 5,
        /// Another entity of the scene.
        Entity(Id) = 6,
        /// The path of an asset.
        Asset(&'a str) = 7,
        /// A list, or a vector.
        List(List<'a, Value<'a>>) = 8,
        /// Named values.
        Object(Object<'a>) = 9,
    }
}

records! {
    /// Named values. Names are compared without regard to ASCII letter case, spaces, `_` and `-`, so `max_speed`
    /// finds `MaxSpeed`.
    pub struct Object<'a> {
        /// The component or the behaviour that they are for.
        name: &'a str,
        /// In the source's order.
        properties: List<'a, Property<'a>>,
    }

    /// One of an [`Object`]'s values.
    pub struct Property<'a> {
        /// Its name.
        name: &'a str,
        /// Its value.
        value: Value<'a> = Value::Null,
    }
}

fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

impl Property<'_> {
    /// Whether it has this name, whatever the letter case, spaces, `_` and `-`.
    pub fn is(&self, name: &str) -> bool {
        is_same_name(self.name, name)
    }
}

impl<'a> Object<'a> {
    /// Whether it has this name. A namespace before its own, as in `Game.Scripts.Turret`, may be left out.
    pub fn is(&self, name: &str) -> bool {
        is_same_name(self.name, name) || self.name.rsplit_once('.').is_some_and(|(_, last)| is_same_name(last, name))
    }

    /// A property that must be there, unless `T` is an `Option`.
    pub fn get<T: FromValue<'a>>(&self, name: &str) -> Result<T, PropertyError> {
        let property = self.properties.iter().find(|property| property.is(name));
        let value = property.map_or(Value::Null, |property| property.value);
        T::from_value(value).ok_or_else(|| PropertyError {
            object: self.name.into(),
            property: name.into(),
            expected: T::EXPECTED,
            is_missing: matches!(value, Value::Null),
        })
    }

    /// A property that may be left out. One of the wrong sort is still an error.
    pub fn get_or<T: FromValue<'a>>(&self, name: &str, default: T) -> Result<T, PropertyError> {
        Ok(self.get::<Option<T>>(name)?.unwrap_or(default))
    }
}

/// A property is missing, or of the wrong sort.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PropertyError {
    object: String,
    property: String,
    expected: &'static str,
    is_missing: bool,
}

impl fmt::Display for PropertyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { object, property, expected, is_missing } = self;
        let fault = if *is_missing { "is missing" } else { "has the wrong sort of value" };
        write!(f, "`{property}` of `{object}` {fault}; the scene must give {expected}")
    }
}

impl core::error::Error for PropertyError {}

/// A type that a property can be read as.
pub trait FromValue<'a>: Sized {
    /// Completes "the scene must give".
    const EXPECTED: &'static str;

    /// Converts a value, if it is of the right sort.
    fn from_value(value: Value<'a>) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty, $expected:literal { $($pattern:pat => $result:expr),* })*) => {$(
        impl<'a> FromValue<'a> for $type {
            const EXPECTED: &'static str = $expected;

            fn from_value(value: Value<'a>) -> Option<Self> {
                match value {
                    $($pattern => $result,)*
                    _ => None,
                }
            }
        }
    )*};
}

from_value! {
    bool, "true or false" { Value::Bool(flag) => Some(flag) }
    u8, "a whole number from 0 to 255" { Value::Integer(number) => number.try_into().ok() }
    u32, "a whole number from 0 to 4294967295" { Value::Integer(number) => number.try_into().ok() }
    i32, "a whole number that fits 32 bits" { Value::Integer(number) => number.try_into().ok() }
    i64, "a whole number" { Value::Integer(number) => Some(number) }
    f32, "a number" { Value::Float(number) => Some(number), Value::Integer(number) => Some(number as f32) }
    &'a str, "text or an !asset" { Value::Text(text) | Value::Asset(text) => Some(text) }
    Color, "a !color" { Value::Color(color) => Some(color) }
    Id, "an !entity" { Value::Entity(id) => Some(id) }
    List<'a, Value<'a>>, "a list" { Value::List(list) => Some(list) }
    Object<'a>, "keys with values" { Value::Object(object) => Some(object) }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    fn from_value(value: Value<'a>) -> Option<Self> {
        if matches!(value, Value::Null) { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<'a, const N: usize> FromValue<'a> for [f32; N] {
    const EXPECTED: &'static str = "a list with a number for each axis";

    fn from_value(value: Value<'a>) -> Option<Self> {
        let list = List::from_value(value).filter(|list| list.len() == N)?;
        let mut vector = [0.0; N];
        for (axis, item) in vector.iter_mut().zip(list) {
            *axis = f32::from_value(item)?;
        }
        Some(vector)
    }
}
