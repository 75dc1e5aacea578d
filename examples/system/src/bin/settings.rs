//! The console's region, language and date. Try `--machine "region=europe language=french"`.

#![no_std]
#![no_main]

use dc_hal::time::TimedOut;
use dc_hal::{flash, println, rtc};

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) -> Result<(), TimedOut> {
    println!("{:?}", flash::settings()?);
    let now = rtc::now()?;
    println!("It is {:?}, {now}", now.weekday());
    Ok(())
}
