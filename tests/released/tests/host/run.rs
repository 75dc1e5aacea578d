//! `dc-run`, as released.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use dc_run::{Address, Cable, Dcload, Gdb, GdbServer, Image, MachineSettings, Outcome, Picture, Platform, Rule};
use dc_run::{RunOptions, Setup};

use crate::disc::write_elf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Sends `text` down the serial port, and then idles.
fn speaker(text: &str) -> String {
    format!(
        r#"mov.l scif, r1; mov #0x20, r0; mov.w r0, @(8, r1)
        mova text, r0; mov r0, r2
    1:  mov.b @r2+, r0; tst r0, r0; bt 2f
        bra 1b; mov.b r0, @(12, r1)
    2:  bra 2b; nop
        .balign 4
    scif: .long 0xFFE80000
    text: .asciz "{text}"; .balign 4"#
    )
}

fn run(image: &Image, setup: &Setup, options: &RunOptions) -> (Outcome, Vec<u8>) {
    let mut printed = Vec::new();
    (dc_run::run(image, setup, options, &mut printed, &AtomicBool::new(false)).unwrap(), printed)
}

#[test]
fn a_program_prints_and_exits_from_an_elf_and_from_a_disc() {
    let folder = tempfile::tempdir().unwrap();
    let elf = write_elf(folder.path(), &speaker(r"hi\n\033_dc:exit=7\033\\"));
    let cdi = elf.with_extension("cdi");
    dc_disc::Disc::new(dc_disc::BootFile::from_elf(&elf).unwrap()).write_cdi(&cdi).unwrap();
    let mut options = RunOptions::default();
    options.timeout = Some(Duration::from_secs(60));
    for path in [&elf, &cdi] {
        let image = Image::open(path).unwrap();
        assert_eq!((image.path(), image.elf()), (&**path, Some(&*elf)));
        assert_eq!(run(&image, &Setup::new(Platform::Simulator), &options), (Outcome::Exited(7), b"hi\n".to_vec()));
    }
}

#[test]
fn a_run_ends_at_its_frame_or_its_fault_and_leaves_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let stray = "mov.l 1f, r1; mov.l r1, @r1; 2: bra 2b; nop; .balign 4; 1: .long 0x8C000200";
    let image = Image::Elf(write_elf(folder.path(), stray));
    let (mut setup, mut options) = (Setup::new(Platform::Simulator), RunOptions::default());
    options.frames = Some(2);
    assert!(matches!(run(&image, &setup, &options).0, Outcome::Stopped(report) if report.contains("low-memory")));

    (setup.allowed, setup.cable, setup.seed) = (vec![Rule::LowMemory], Cable::Vga, Some(1));
    (setup.wav, setup.profile) = (Some(path("le son.wav")), Some(path("profile.txt")));
    options.screenshot = Some(path("l'écran.png"));
    assert_eq!(run(&image, &setup, &options).0, Outcome::Finished);
    assert!(dc_run::profile_files(&path("profile.txt")).iter().chain(&setup.wav).all(|file| file.is_file()));
    let picture = Picture::load(&path("l'écran.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (640, 480));
    assert!(picture.pixel(639, 479).is_some() && picture.pixel(640, 0).is_none());
}

#[test]
fn places_and_settings_keep_their_words() {
    assert_eq!("serial:COM3".parse::<Address>().unwrap(), Address::Serial("COM3".into()));
    assert_eq!("ip:console:53535".parse::<Address>().unwrap().to_string(), "ip:console:53535");
    let settings: MachineSettings = "cable=rgb region=europe".parse().unwrap();
    assert!(settings.check(Platform::Flycast).is_ok() && settings.check(Platform::Console).is_err());
    assert!(Platform::Lxdream.is_remote() && !Platform::Simulator.is_remote());
    assert_eq!([Platform::Simulator, Platform::Console].map(Platform::gdb_server), [GdbServer::Own, GdbServer::Stub]);

    let mut orders = Setup::new(Platform::Console).orders;
    assert_eq!(orders.feature(), None);
    (orders.frames, orders.send_screen) = (Some(60), true);
    assert_eq!(orders.feature(), Some("dc-boot/remote"));
}

#[test]
fn a_console_can_be_debugged() {
    fn debug(address: Address, image: &Path, files: &Path) -> Result<Outcome> {
        let mut link = Dcload::new(address)?;
        (link.baud, link.reset, link.patience) = (Some(115_200), Some("restart".into()), Duration::from_secs(5));
        link.tool_options.push("-E".into());
        link.serve(&[files.into()])?;
        println!("{} {:?}", link.address(), (dc_run::find_gdb()?, dc_run::find_flycast()?, dc_run::find_lxdream()?));
        let mut setup = Setup::new(Platform::Console);
        setup.dcload = Some(Arc::new(link));
        setup.gdb = Some(Gdb::new(0, GdbServer::Stub, |port| println!("{port}")));
        Ok(run(&Image::open(image)?, &setup, &RunOptions::default()).0)
    }
    let _: fn(Address, &Path, &Path) -> Result<Outcome> = debug;
}
