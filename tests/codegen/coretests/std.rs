//! Stands in for `std` and the test runner, so that the standard library's own tests build for qemu.
//!
//! This is not a member of the workspace: it needs unstable features, and cannot build for the host.
#![no_std]
#![feature(core_float_math, macro_attr, rustc_attrs)]
#![allow(internal_features)]

extern crate alloc as heap;

pub use core::*;

pub use heap::{borrow, boxed, collections, fmt, format, rc, slice, str, string, vec};

pub mod prelude {
    pub mod rust_2024 {
        pub use core::prelude::rust_2024::*;

        pub use heap::{
            borrow::ToOwned,
            boxed::Box,
            format,
            string::{String, ToString},
            vec::Vec,
        };

        pub use crate::{print, println, thread_local};
        pub use macros::vec;

        mod macros {
            // Hides the module of the same name.
            #[expect(hidden_glob_reexports)]
            mod vec {}
            pub use heap::*;
        }
    }
}

pub mod sync {
    pub use core::sync::*;

    pub use heap::sync::*;

    /// Named only to check that it is not `Send`.
    pub struct MutexGuard<'a, T>(core::marker::PhantomData<(&'a T, *const ())>);

    // SAFETY: none is ever made.
    unsafe impl<T: Sync> Sync for MutexGuard<'_, T> {}
}

pub mod panic {
    pub use core::panic;
    pub use core::panic::*;

    /// Panics abort, so this tries `body` in a child process first. After a panic the parent sees
    /// none of its effects.
    pub fn catch_unwind<T>(body: impl FnOnce() -> T) -> Result<T, ()> {
        let mut body = Some(body);
        match dc_test_qemu::isolate(&mut || drop(body.take().map(|body| body()))) {
            Ok(()) => Ok(body.unwrap()()),
            Err(ending) if ending.is_panic() => Err(()),
            Err(ending) => panic!("{}", ending.describe()),
        }
    }
}

/// Formats its arguments and drops the text.
#[macro_export]
macro_rules! print {
    ($($format:tt)*) => { drop($crate::format!($($format)*)) };
}
pub use print as println;

/// There is one thread.
#[macro_export]
macro_rules! thread_local {
    (static $name:ident: $type:ty = $value:expr;) => {
        static $name: $crate::Local<$type> = $crate::Local($value);
    };
}

pub struct Local<T>(pub T);

// SAFETY: there is one thread.
unsafe impl<T> Sync for Local<T> {}

impl<T> ops::Deref for Local<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The float methods that `std` adds: from `core` where it has them, and otherwise from `libm`.
macro_rules! float_methods {
    ($($type:ident)*) => {$(
        impl $type {
            float_methods!(@each [const] core::$type::math, floor() ceil() round() round_ties_even() trunc() fract());
            float_methods!(@each [const] core::$type::math, mul_add(a: Self, b: Self));
            float_methods!(@each [] core::$type::math, sqrt() cbrt() powi(n: i32));
            float_methods!(@each [] core::$type::math, div_euclid(n: Self) rem_euclid(n: Self));
            float_methods!(@libm exp=exp exp2=exp2 ln=log log2=log2 log10=log10 gamma=tgamma);
            float_methods!(@libm sinh=sinh cosh=cosh tanh=tanh asinh=asinh acosh=acosh atanh=atanh);

            #[rustc_allow_incoherent_impl]
            pub fn powf(self, power: Self) -> Self {
                libm::Libm::<Self>::pow(self, power)
            }

            #[rustc_allow_incoherent_impl]
            pub fn log(self, base: Self) -> Self {
                self.ln() / base.ln()
            }

            #[rustc_allow_incoherent_impl]
            pub fn ln_gamma(self) -> (Self, i32) {
                libm::Libm::<Self>::lgamma_r(self)
            }
        }
    )*};
    (@each $qualifier:tt core::$type:ident::math, $($name:ident $parameters:tt)*) => {
        $(float_methods!(@core $qualifier $type $name $parameters);)*
    };
    (@core [$($qualifier:tt)?] $type:ident $name:ident ($($parameter:ident: $kind:ty),*)) => {
        #[rustc_allow_incoherent_impl]
        pub $($qualifier)? fn $name(self, $($parameter: $kind),*) -> Self {
            core::$type::math::$name(self, $($parameter),*)
        }
    };
    (@libm $($name:ident=$function:ident)*) => {$(
        #[rustc_allow_incoherent_impl]
        pub fn $name(self) -> Self {
            libm::Libm::<Self>::$function(self)
        }
    )*};
}
float_methods!(f32 f64);

pub struct Test {
    pub name: &'static str,
    /// As they were written, for `should_panic` and `ignore`.
    pub attributes: &'static [&'static str],
    pub run: fn(),
}

/// Takes the place of `#[test]`: lists the function in a section that the linker script keeps.
#[macro_export]
macro_rules! test {
    attr() ($(#[$($attribute:tt)*])* const fn $name:ident() $body:block) => {
        #[$crate::test]
        $(#[$($attribute)*])*
        fn $name() $body
    };
    attr() ($(#[$($attribute:tt)*])* $visibility:vis fn $name:ident() $body:block) => {
        $(#[$($attribute)*])*
        $visibility fn $name() $body

        const _: () = {
            #[used]
            #[unsafe(link_section = ".tests")]
            static TEST: $crate::Test = $crate::Test {
                name: concat!(module_path!(), "::", stringify!($name)),
                attributes: &[$(stringify!($($attribute)*)),*],
                run: $name,
            };
        };
    };
}

/// Prints `#test NAME`, each `#attribute TEXT`, any panic message, and `#result HOW`, for each test.
pub fn run_tests(_: &mut dc_test_report::Report) {
    use fmt::Write;

    unsafe extern "Rust" {
        static __tests_start: [Test; 0];
        static __tests_end: [Test; 0];
    }
    let (start, end) = ((&raw const __tests_start).cast::<Test>(), (&raw const __tests_end).cast::<Test>());
    let count = (end.addr() - start.addr()) / size_of::<Test>();
    // SAFETY: the linker script puts the two symbols around the tests, which are all of one size.
    let tests = unsafe { slice::from_raw_parts(hint::black_box(start), count) };

    let say = |kind: &str, text: &str| writeln!(dc_test_qemu::Output, "#{kind} {}", text.replace('\n', " ")).unwrap();
    for test in tests {
        say("test", test.name);
        test.attributes.iter().for_each(|attribute| say("attribute", attribute));
        let result = match test.attributes.iter().any(|attribute| attribute.starts_with("ignore")) {
            true => "ignored",
            false => {
                dc_test_qemu::isolate(&mut || (test.run)()).map_or_else(|ending| ending.describe(), |()| "returned")
            }
        };
        say("result", result);
    }
}
