//! The loader's calls, against a real dcload where there is one, and otherwise the simulator's.

use alloc::vec;

use dc_boot::testing::skip;
use dc_hal::dcload::{self, Error, File, Link};
use dc_hal::{Peripherals, flash, performance, println, serial};
use embedded_io::{Read, Seek, SeekFrom};

const PATH: &str = "levels/Numbers.txt";
const NUMBERS: &[u8] = include_bytes!("../../files/levels/Numbers.txt");

fn read_and_seek() -> Result<(), Error> {
    let mut file = File::open(PATH)?;
    assert_eq!(file.len() as usize, NUMBERS.len());
    let mut bytes = vec![b'-'; NUMBERS.len() + 100];
    file.read_exact(&mut bytes[..5]).unwrap();
    // This asks for more than there is, and dc-tool would fill the rest with rubbish.
    assert!(file.read_exact(&mut bytes[5..]).is_err());
    assert!(bytes.starts_with(NUMBERS) && bytes.ends_with(&[b'-'; 100]));

    let mut other = File::open(PATH)?;
    let mut line = [0; 5];
    for (to, expected) in
        [(SeekFrom::End(-5), b"2000\n"), (SeekFrom::Start(45), b"0010\n"), (SeekFrom::Current(-10), b"0009\n")]
    {
        other.seek(to)?;
        assert_eq!((other.read(&mut line)?, &line), (5, expected));
    }
    assert_eq!((other.seek(SeekFrom::Current(-46)), other.position()), (Err(Error::InvalidSeek), 45));
    other.seek(SeekFrom::End(1))?;
    assert_eq!((other.read(&mut line)?, File::open("empty")?.read(&mut line)?), (0, 0));
    assert_eq!(File::open("absent").err(), Some(Error::NotFound));
    assert_eq!(File::open("a\0b").err(), Some(Error::BadPath));
    Ok(())
}

fn use_what_is_free(mut console: Peripherals, link: Link) {
    assert_eq!(dcload::link(), Some(link));
    let owned = Err(performance::Unavailable::OwnedByLoader);
    let is_owned = console.counters.each_mut().map(|counter| counter.start(performance::Event::Cycles) == owned);
    assert_eq!(is_owned, [false, link == Link::Ip]);
    let port = serial::Port::new(console.serial, serial::Config::CONSOLE);
    assert_eq!(port.err(), (link == Link::Serial).then_some(serial::Error::OwnedByLoader));
}

#[dc_boot::test(machine = "loader=serial")]
fn the_simulated_serial_loader_serves_files_and_keeps_its_port(console: Peripherals) -> Result<(), Error> {
    use_what_is_free(console, Link::Serial);
    read_and_seek()
}

#[dc_boot::test(machine = "loader=ip")]
fn the_simulated_ip_loader_serves_files_and_keeps_its_counter(console: Peripherals) -> Result<(), Error> {
    use_what_is_free(console, Link::Ip);
    read_and_seek()
}

#[dc_boot::test(timeout = 60)]
fn the_loader_at_hand_serves_files(console: Peripherals) -> Result<(), Error> {
    let Some(link) = dcload::link() else {
        assert_eq!(File::open(PATH).err(), Some(Error::NoHost));
        skip("needs dcload")
    };
    // For the report of `cargo dc selftest`.
    println!("{link:?}, {:?}", flash::settings());
    use_what_is_free(console, link);
    read_and_seek()
}
