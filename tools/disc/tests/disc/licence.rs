//! Finding and keeping the licence block. The block itself comes from the file that `DC_IP_TEMPLATE` names.

use std::fs;

use dc_disc::{Layout, Licence, LicenceStore};

use crate::support::*;

#[test]
fn files_without_the_block_are_refused() {
    let shop = Workshop::new();
    let image = shop.image(&shop.disc(&[9, 0], Layout::AudioData));
    assert_refused(Licence::extract(shop.path("game.cdi")), &["game.cdi", "this disc's IP.BIN"]);
    assert_refused(Licence::extract(shop.put("IP.BIN", image.ip_bin().unwrap())), &["no intact licence block"]);
    assert_refused(Licence::extract(shop.put("empty", "")), &["no intact licence block"]);
    assert_refused(Licence::extract(shop.put("half.cdi", noise(1, 99_999))), &["its end is missing"]);
}

#[test]
fn an_empty_store_is_not_an_error_and_a_damaged_one_is() {
    let shop = Workshop::new();
    let store = LicenceStore::in_folder(shop.path(""));
    assert!(store.load().unwrap().is_none());
    fs::write(store.path(), noise(1, 13_312)).unwrap();
    assert_refused(store.load(), &["licence.bin", "damaged"]);
}

#[test]
fn the_block_travels_from_every_source_to_a_disc() {
    let Some(template) = outside("DC_IP_TEMPLATE", "ip.tmpl") else { return };
    let shop = Workshop::new();
    let mut ip_bin = fs::read(&template).unwrap();
    let block = ip_bin[0x300..0x3700].to_vec();
    let mut rom = noise(1, 2 << 20);
    rom[0x8000..][..block.len()].copy_from_slice(&block);

    // The image that one round writes is a source for the next.
    let sources = [template, shop.path("game.cdi"), shop.put("dc_boot.bin", rom), shop.path("game.cdi")];
    for (source, layout) in sources.iter().zip([LAYOUTS[0], LAYOUTS[1], LAYOUTS[1], LAYOUTS[0]]) {
        let store = LicenceStore::in_folder(shop.path("config/reverie"));
        store.save(&Licence::extract(source).unwrap()).unwrap();
        let mut disc = shop.disc(&[9, 0], layout);
        disc.licence = store.load().unwrap();
        let image = shop.image(&disc);
        assert_eq!(broken_rules(&image), []);
        assert!(image.ip_bin().unwrap()[0x300..0x3700] == block);
        fs::remove_file(store.path()).unwrap();
    }

    ip_bin[0x36FF] ^= 1;
    assert_refused(Licence::extract(shop.put("IP.BIN", ip_bin)), &["no intact licence block"]);
}
