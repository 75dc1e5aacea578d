//! Echoes the serial port in capitals, until it has been quiet for a second. Try a script of `10 serial send hello`.

#![no_std]
#![no_main]

use dc_hal::serial::{Config, Error, Port};
use embedded_io::{Read, Write};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    let config = Config::new(115_200)?;
    let mut port = Port::new(console.serial, config)?;
    dc_hal::println!("Listening at {} baud", config.baud_rate());
    let mut bytes = [0; 64];
    loop {
        match port.read(&mut bytes) {
            Ok(count) => {
                bytes.make_ascii_uppercase();
                port.write_all(&bytes[..count])?;
            }
            Err(Error::TimedOut) => return port.write_all(b"\nGoodbye\n"),
            Err(error) => dc_hal::println!("{error}"),
        }
    }
}
