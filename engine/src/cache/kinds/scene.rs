//! Scenes, prefabs, environments and projects. The assets that they name are for whoever uses them to request.

use dc_formats::scene::{Environment, Project, Scene};
use self_cell::self_cell;

use super::{Kind, about};
use crate::cache::Cache;
use crate::files::Buffer;
use crate::{Error, asset};

macro_rules! checked_file {
    ($(#[$doc:meta])* $data:ident($cell:ident), $getter:ident -> $format:ident, $($kind:ident: $extension:literal),+) => {
        self_cell!(
            struct $cell {
                owner: Buffer,
                #[covariant]
                dependent: $format,
            }
        );

        $(#[$doc])*
        pub struct $data($cell);

        crate::describe::debug_with!($data {});

        impl $data {
            /// What the file says.
            pub fn $getter(&self) -> &$format<'_> {
                self.0.borrow_dependent()
            }
        }

        $(impl Kind for asset::$kind {
            type Data = $data;
            type Device = ();
            const EXTENSIONS: &'static [&'static str] = &[$extension];

            fn decode(file: Buffer, path: &str, _cache: &Cache) -> Result<$data, Error> {
                $cell::try_new(file, |file| $format::parse(file)).map($data).map_err(about(path))
            }

            fn size(data: &$data) -> usize {
                data.0.borrow_owner().len()
            }
        })+
    };
}

checked_file! {
    /// A scene or a prefab in RAM.
    SceneData(SceneFile), scene -> Scene, Scene: "dcscene", Prefab: "dcprefab"
}

checked_file! {
    /// Light, sky and fog in RAM.
    EnvironmentData(EnvironmentFile), environment -> Environment, Environment: "dcenv"
}

checked_file! {
    /// A project's settings in RAM.
    ProjectData(ProjectFile), project -> Project, Project: "dcproject"
}
