//! The methods that `f32` has only with `std`.

macro_rules! methods {
    ($($name:ident($($other:ident)?) -> $result:ty;)*) => {
        /// This module's functions as methods, so that `angle.sin()` compiles without `std`. They are as rough as each
        /// function says. Where `std` is linked, as in a test on the host, its own methods are chosen.
        pub trait FloatMath {
            $(
                #[doc = concat!("See [`", stringify!($name), "`](super::", stringify!($name), ").")]
                #[must_use]
                fn $name(self $(, $other: f32)?) -> $result;
            )*
        }

        impl FloatMath for f32 {
            $(
                #[inline]
                fn $name(self $(, $other: f32)?) -> $result {
                    super::$name(self $(, $other)?)
                }
            )*
        }
    };
}

methods! {
    sqrt() -> f32;
    sin() -> f32;
    cos() -> f32;
    sin_cos() -> (f32, f32);
    tan() -> f32;
    asin() -> f32;
    acos() -> f32;
    atan2(x) -> f32;
    exp() -> f32;
    ln() -> f32;
    powf(exponent) -> f32;
    floor() -> f32;
    ceil() -> f32;
    round() -> f32;
}
