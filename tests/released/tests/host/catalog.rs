//! The public API of `dc-catalog`.

use dc_catalog::classes::{self, Output, plain};
use dc_catalog::{Catalog, Error, Patterns};

use crate::formats::samples;

#[test]
fn a_folder_is_listed_and_its_assets_are_named() {
    let mut kinds = Patterns::default();
    kinds.add("*.{ch*,ink}", classes::by_name("skip").unwrap()).unwrap();
    kinds.add("beep.wav", &plain::COPY).unwrap();
    let catalog = Catalog::scan(&samples().join("0.1/sources"), &kinds).unwrap();
    let outputs = Vec::from_iter(catalog.assets().map(|(_, output)| output));
    assert_eq!(outputs, ["beep.wav", "hero.dcspr", "mill.dcadv", "ramp.dcmesh", "stone.dctex"]);

    let hero = catalog.find("yard.chscene", "C:\\art\\HERO.sprites").unwrap();
    assert_eq!(
        (hero.name(), hero.stem(), &*hero.extension(), hero.is_folder()),
        ("hero.sprites", "hero", "sprites", true)
    );
    let files = Vec::from_iter(catalog.files_in(&hero).iter().map(|file| (file.file_name(), file.output_name())));
    assert_eq!(files, ["7.png", "idle.png", "10.png", "2.png"].map(|name| (name, None)));
    assert!(catalog.find_beside("yard.chscene", "idle.png").is_none());

    // Games are written against these names and numbers.
    let code = dc_catalog::constants(&catalog, "a").unwrap();
    let ramp = r#"pub const RAMP_OBJ: a::Asset<a::Model> = a::Asset::new("ramp.dcmesh");"#;
    for item in [ramp, "pub mod r#hero_sprites", "pub const WALK_10: u32 = 2;", "pub const _7: u32 = 7;"] {
        assert!(code.contains(item), "{item} is not in {code}");
    }
}

#[test]
fn a_lone_file_finds_its_neighbors() {
    let path = samples().join("0.1/sources/ramp.obj");
    let catalog = Catalog::lone(&path, None).unwrap();
    let [ramp] = catalog.sources() else { panic!() };
    assert_eq!((ramp.path(), ramp.class()), (&*path, classes::by_extension("OBJ")));
    assert_eq!((ramp.class().name, ramp.class().output), ("model", Output::Extension("dcmesh")));
    assert!(catalog.find(ramp.name(), "Stone.png").unwrap().read().unwrap().starts_with(b"\x89PNG"));
    let absent = path.with_extension("stl");
    assert_eq!(Catalog::lone(&absent, None).unwrap_err().path(), absent);
}

#[test]
fn patterns_are_ranked_and_errors_name_their_place() {
    let mut patterns = Patterns::default();
    for (pattern, value) in [("ui/logo.png", 1), ("*.png", 2), ("music", 3)] {
        patterns.add(pattern, value).unwrap();
    }
    assert_eq!(patterns.covering("UI/logo.png"), [("*.png", &2), ("ui/logo.png", &1)]);
    assert!(patterns.add("../up", 4).is_err() && classes::by_name("modle").is_err());
    assert_eq!(Error::at_line("a.obj".as_ref(), 3, "no such vertex").to_string(), "a.obj:3: no such vertex");
}
