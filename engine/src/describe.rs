//! `Debug` for the types that hold closures, or too much to print.

/// Shows the type's name and the fields that are listed.
macro_rules! debug_with {
    ($name:ident $(<$lifetime:lifetime>)? { $($field:ident),* }) => {
        impl core::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &self.$field))*.finish_non_exhaustive()
            }
        }
    };
}

pub(crate) use debug_with;
